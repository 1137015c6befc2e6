"""One set of classes from the many ways in which gold, predictions and probabilities spell them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.core.column_names import INTEGER, natural_key
from workbench.core.run import Run
from workbench.errors import Message, Notices, WorkbenchError, nearest
from workbench.readers import limits
from workbench.readers.probabilities import ScoreTable
from workbench.readers.values import without_exponent
from workbench.redaction.pseudonyms import stands_for

_WHOLE = re.compile(r"(-?[0-9]+)[.,]0+")
_FRACTION = re.compile(r"-?[0-9]+[.,][0-9]*[1-9][0-9]*")
_MISSING_WORDS = {"nan", "na", "n/a", "none", "null"}


@dataclass(frozen=True)
class Classes:
    labels: tuple[str, ...]
    index: dict[str, int]  # of every spelling met; a blank one has none

    def find(self, spelling: str) -> int | None:
        """The class that someone means by a label that they typed."""
        name = _tidy(spelling)
        whole = _WHOLE.fullmatch(name)
        for key in (name, whole[1] if whole else name):
            if key in self.labels:
                return self.labels.index(key)
            if key in self.index:
                return self.index[key]
        matches = {i for label, i in self.index.items() if label.strip().casefold() == name.casefold()}
        matches = matches or {i for i, label in enumerate(self.labels) if stands_for(name, label)}
        return matches.pop() if len(matches) == 1 else None

    def plus(self, label: str, first: bool) -> "Classes":
        index = {spelling: i + first for spelling, i in self.index.items()}
        index[label] = 0 if first else len(self.labels)
        return Classes((label, *self.labels) if first else (*self.labels, label), index)


def label_hint(typed: str, labels: Sequence[str], run: Run) -> Message:
    """The remedy for an unknown label. Options are checked before the run's redaction knows its labels."""
    if (run.masks("gold") or run.masks("pred")) and not run.options.raw:
        return Message("This run's labels are masked, so none is suggested.")
    return nearest(typed, labels)


def find_classes(
    gold: Sequence[str], pred: Sequence[str], scored: Sequence[str], declared: Sequence[str], notices: Notices
) -> Classes:
    """`gold` and `pred` are distinct spellings; `scored` are those that have probabilities, in order."""
    if (count := max(len(gold), len(pred), len(scored), len(declared))) > 3 * limits.CLASSES:
        raise _too_many(count)
    # Declared names get keys of their own: the class named `1` need not be class number 1.
    declared = [f" {label}\n" for label in declared]
    name = {spelling: _tidy(spelling) for spelling in (*declared, *gold, *pred, *scored) if spelling.strip()}

    def rename(changes: dict[str, str]) -> None:
        name.update({spelling: changes.get(label, label) for spelling, label in name.items()})

    def names_of(spellings: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(name[spelling] for spelling in spellings if spelling in name))

    rename(_whole_numbers(set(name.values())))
    rename(_numbers_of_defaults(names_of([*gold, *pred, *scored]), names_of(declared)))
    rename(_booleans_as_numbers(names_of([*gold, *pred, *scored])))
    numbered = _by_number(names_of([*gold, *pred, *scored]), names_of(declared))
    name |= {each: numbered[name[each]] for each in {*gold, *pred, *scored} if name.get(each) in numbered}
    rename(_same_but_for_case(names_of(declared), names_of(gold), names_of(pred), names_of(scored), notices))
    rename(_as_in_headers(names_of(scored), names_of([*declared, *gold, *pred])))

    found = set(name.values())
    if len(found) > limits.CLASSES:
        raise _too_many(len(found))
    lead = names_of(declared) or ([] if all(map(INTEGER.fullmatch, found)) else names_of(scored))
    rest = sorted(found - set(lead), key=natural_key)
    if declared and rest:
        notices.warn("These labels are not among those declared: {labels}.", labels=rest)
    words = [label for label in found if not INTEGER.fullmatch(label)]
    if len(words) == 1 and len(found) > 2 and words[0].casefold() in _MISSING_WORDS:
        notices.warn(
            "{label} is scored as a class. If it means no label, leave those cells empty.", label=words[0]
        )
    position = {label: i for i, label in enumerate([*lead, *rest])}
    index = position | {spelling: position[label] for spelling, label in name.items()}
    # Declared classes can still be called by their numbers.
    return Classes(tuple(position), {str(i): i for i in range(len(declared))} | index)


def _tidy(spelling: str) -> str:
    return without_exponent(unicodedata.normalize("NFC", spelling.strip()))


def _too_many(count: int) -> WorkbenchError:
    return WorkbenchError(
        "There are {count:,} different labels, past the limit of {limit:,} classes.",
        "If they are free text or quantities, pass --task generation or --task regression.",
        count=count,
        limit=limits.CLASSES,
    )


def _whole_numbers(labels: set[str]) -> dict[str, str]:
    """`1.0` is the class `1`. Beside `3.1`, though, `3.0` is left as written unless `3` occurs too."""
    has_fractions = any(map(_FRACTION.fullmatch, labels))
    wholes = {label: match[1] for label in labels if (match := _WHOLE.fullmatch(label))}
    return {label: whole for label, whole in wholes.items() if whole in labels or not has_fractions}


def _numbers_of_defaults(used: list[str], declared: list[str]) -> dict[str, str]:
    """Transformers calls a class with no name `LABEL_1`. Beside numbers or declared names, that is class 1."""
    numbers = {label: match[1] for label in used if (match := re.fullmatch(r"LABEL_([0-9]+)", label))}
    is_number = bool(declared) or any(map(INTEGER.fullmatch, used))
    return numbers if is_number and numbers.keys().isdisjoint(declared) else {}


def _booleans_as_numbers(used: list[str]) -> dict[str, str]:
    """Beside 0 and 1 and nothing else, false and true are those."""
    numbers = {"false": "0", "true": "1"}
    words = {label: numbers[label.casefold()] for label in used if label.casefold() in numbers}
    return words if set() < set(used) - set(words) <= {"0", "1"} else {}


def _by_number(used: list[str], declared: list[str]) -> dict[str, str]:
    """Class numbers take the declared names, unless the numbers are those names."""
    numbers = [label for label in used if label.isascii() and label.isdigit() and INTEGER.fullmatch(label)]
    if not declared or set(numbers) <= set(declared):
        return {}
    if past := [label for label in numbers if int(label) >= len(declared)]:
        if all(map(INTEGER.fullmatch, declared)):
            return {}
        raise WorkbenchError(
            "Class number {number} has no name: the {count} labels given are numbered 0 to {last}.",
            "Add the missing names to --labels.",
            number=past[0],
            count=len(declared),
            last=len(declared) - 1,
        )
    return {label: declared[int(label)] for label in numbers}


def _same_but_for_case(
    declared: list[str], gold: list[str], pred: list[str], scored: list[str], notices: Notices
) -> dict[str, str]:
    spellings = defaultdict(list)
    for label in dict.fromkeys([*declared, *gold, *pred]):
        spellings[label.casefold()].append(label)
    changes: dict[str, str] = {}
    for alike in (each for each in spellings.values() if len(each) > 1):
        in_gold, in_pred, in_declared, in_scored = (
            len(set(alike) & set(s)) > 1 for s in (gold, pred, declared, scored)
        )
        if not (in_gold and in_pred) and not in_declared and not in_scored:
            changes |= dict.fromkeys(alike[1:], alike[0])
    if changes:
        merged = [f"{old} as {new}" for old, new in changes.items()]
        notices.warn("Labels that differ only in case were merged: {merged}.", merged=merged)
    return changes


def _as_in_headers(scored: list[str], labels: list[str]) -> dict[str, str]:
    """A column's name may bend its label: `PROB_VERY_GOOD` stands for `very good`."""

    def loose(label: str) -> str:
        return re.sub(r"(?<=.)[\s_.-]+", "_", label).casefold()

    unmatched = {loose(label): label for label in set(labels) - set(scored)}
    bent = (label for label in scored if label not in labels)
    return {label: unmatched.pop(loose(label)) for label in bent if loose(label) in unmatched}


def numbered_labels(table: ScoreTable, run: Run, gold: list[str]) -> list[str]:
    """The labels of scores that came as a bare list."""
    width = table.values.shape[1]
    if run.labels and len(run.labels) != width:
        raise WorkbenchError(
            "There are {width} scores an example, but {count} labels were given.",
            "--labels must name each class once, in the order of the scores.",
            file=table.column.file,
            width=width,
            count=len(run.labels),
        )
    if width == 2 and {label.strip().casefold() for label in gold} <= {"true", "false"} and not run.labels:
        return ["false", "true"]
    return list(run.labels) or [str(i) for i in range(width)]
