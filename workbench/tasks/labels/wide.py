"""Tables with a column for each label, such as `owl_true`, `owl_pred` and `owl_proba`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.arrays import Mask
from workbench.core.column import Column, encode
from workbench.core.run import Columns
from workbench.core.task.evidence import Given
from workbench.readers.hints import FAIR, hints, is_derived, names_score, subject
from workbench.readers.values import Values, label_key

Family = dict[str, Column]  # by label
_SEPARATOR = re.compile(r"[\s_.:-]+")


def with_label_sets(columns: Columns, given: Given) -> Columns:
    """The columns with the flags of each label as lists of labels, if gold is to be found in no other way."""
    if "gold" in columns or "gold" in given.stated:
        return columns
    free = [*columns.metadata, *columns.roles.get("probs", ()), *columns.roles.get("logits", ())]
    found = _families(free, given)
    outputs = [*found["pred"], *found["probs"]]
    matches = [(gold, each) for gold in found["gold"] for each in outputs if each.keys() <= gold.keys()]
    if not matches:
        return columns
    gold, widest = max(matches, key=lambda match: len(match[1]))
    labels = tuple(widest)
    preds, scores = ([each for each in found[role] if each.keys() >= {*labels}] for role in ("pred", "probs"))
    flags = [_flags(gold[label]) for label in labels]
    # Several models side by side repeat their gold, or have several families of predictions.
    if all(np.array_equal(flags[0], each) for each in flags) or len(preds) > 1:
        return columns
    for role, family in (("gold", gold), *(("pred", each) for each in preds)):
        columns = columns.assigned(role, *(family[label] for label in labels))
        columns = columns.with_role(role, _as_lists(columns.roles[role], labels))
    if len(scores) == 1 and "logits" not in columns:
        columns = columns.assigned("probs", *(scores[0][label] for label in labels))
        columns = columns.with_role("probs", *(replace(scores[0][each], classes=(each,)) for each in labels))
    _warn_of_leftovers(columns, gold, labels, given)
    return columns


def _warn_of_leftovers(columns: Columns, gold: Family, labels: tuple[str, ...], given: Given) -> None:
    if unpredicted := [
        each.name for label, each in gold.items() if label not in labels and label != each.name
    ]:
        given.notices.warn(
            "These labels have no predictions, and are not scored: {names}.", names=unpredicted
        )
    namesakes = (each for each in columns.metadata if labels[0] in each.name and not is_derived(each.name))
    if "pred" not in columns and (unused := [each.name for each in namesakes if _are_flags(Values(each))]):
        given.notices.warn(
            "The scores decide, though flags such as {names} may be the predictions. If so, name them pred_LABEL.",
            names=unused,
        )


def _families(columns: list[Column], given: Given) -> dict[str, list[Family]]:
    """By role, the groups of columns whose names differ only in a label."""
    groups: dict[tuple[str, str, bool], Family] = defaultdict(dict)
    for column in columns:
        for affix, label, leads in _readings(next(iter(column.sources), column.name)):
            groups[column.file, affix, leads][label] = column
    found: dict[str, list[Family]] = {"gold": [], "pred": [], "probs": []}
    affixed = {
        label for (_, affix, _), family in groups.items() if affix and len(family) > 1 for label in family
    }
    if not affixed and not given.files:
        return found
    values = {id(column): Values(column) for column in columns}
    for (file, affix, _), family in groups.items():
        is_beside_gold = not affix and given.files.get("gold", file) != file
        is_output = hints(affix).pred >= FAIR or names_score(affix) or is_beside_gold
        flags = {label: each for label, each in family.items() if _are_flags(values[id(each)])}
        scores = {label: each for label, each in family.items() if values[id(each)].has_fractions}
        if not is_output:
            # Bare names hold scores only where other columns are named after them.
            scores = {
                k: c
                for k, c in scores.items()
                if not affix and k in affixed and values[id(c)].are_probabilities
            }
        found["probs"] += [scores] if len(scores) > 1 else []
        if len(flags) > 1 and not (is_output and scores):
            found["pred" if is_output else "gold"].append(flags)
    # Names that say gold come before bare ones.
    found["gold"].sort(key=lambda family: all(label == each.name for label, each in family.items()))
    return found


def _readings(name: str) -> Iterator[tuple[str, str, bool]]:
    """The ways to cut a name into words for a role and a label, and whether those words lead."""
    yield "", name, True
    for gap in _SEPARATOR.finditer(name):
        before, after = name[: gap.start()], name[gap.end() :]
        for affix, label, leads in ((before, after, True), (after, before, False)):
            is_gold = hints(affix).gold and len(_SEPARATOR.split(affix)) <= 2
            if (
                label
                and affix
                and (is_gold or ((hints(affix).pred >= FAIR or names_score(affix)) and not subject(affix)))
            ):
                yield affix, label, leads


def _are_flags(values: Values) -> bool:
    """A stray cell does not make it something else. It is refused by its line."""
    return values.distinct < 5 and values.counts["0"] + values.counts["1"] >= 0.9 * len(values.column)


def _flags(column: Column) -> Mask:
    codes, spellings = encode(column.strings)
    keys = np.array([label_key(each) for each in spellings.to_pylist()])
    if (is_odd := ~np.isin(keys, ("0", "1"))[codes]).any():
        raise column.fault(int(is_odd.argmax()), "Column {column} holds something other than 0 or 1.")
    return np.asarray((keys == "1")[codes])


def _as_lists(columns: tuple[Column, ...], labels: tuple[str, ...]) -> Column:
    held = np.stack([_flags(each) for each in columns], axis=1)
    offsets = np.append(0, np.cumsum(held.sum(axis=1)))
    lists = pa.LargeListArray.from_arrays(offsets, pa.array(labels).take(np.nonzero(held)[1]))
    name = f"{columns[0].name} and {len(columns) - 1} more"
    return replace(
        columns[0].holding(lists), name=name, classes=labels, sources=tuple(each.name for each in columns)
    )
