"""Why each field is not right, and what mending some of them would gain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.display.numbers import counted
from workbench.core.example import Example
from workbench.core.task.diagnosis import GENERAL_CAUSES, UNEXPLAINED, Diagnosis, Explanation
from workbench.core.task.subset import Subset
from workbench.redaction import Redactor, one_line
from workbench.tasks.generation.fields import metrics
from workbench.tasks.generation.fields.comparison import Comparison
from workbench.tasks.generation.fields.diff import EXTRA, MISSING, Change, frozen, name_of, words_in
from workbench.tasks.generation.fields.parsing import is_cut_off

CAUSES = {
    "cut-off": Explanation(
        "The JSON is cut off",
        "It starts and never ends, so all of gold's fields are lost.",
        "Raise the limit on tokens, or ask for less.",
    ),
    "invalid-json": Explanation(
        "No valid JSON",
        "Nothing in the output parses, so all of gold's fields are lost.",
        "Constrain the decoding to the schema, or retry when the output does not parse.",
    ),
    "wrong-type": Explanation(
        "Right value, wrong type",
        'The value is there as another type, such as "2" for 2, or a list for one item.',
        "State the types in the schema, or convert them after parsing.",
    ),
    "format": Explanation(
        "Case or punctuation",
        "The values differ only in case, punctuation or spacing.",
        "If that does not matter, pass --normalize lower,punct.",
    ),
    "wrong-key": Explanation(
        "Under another key",
        "A value that is missing from one field is extra in another.",
        "Give the exact keys and their nesting in the prompt or the schema.",
    ),
    "partial-value": Explanation(
        "More or fewer words",
        "One value holds the other, so the right thing was found with other edges.",
        "Write down where a value starts and ends, and check that gold keeps to it.",
    ),
    "wrong-value": Explanation(
        "Wrong value",
        "The field is there with another value.",
        "The table of mistakes, under Fields, shows which values are confused. Add examples that tell them apart.",
    ),
    "missing-field": Explanation(
        "Missing",
        "Gold has a field or an item that the output lacks.",
        "Make the field required, or add examples that have it.",
    ),
    "extra-field": Explanation(
        "Extra",
        "The output has a field or an item that gold lacks.",
        "Say when to leave a field out, and check whether gold is incomplete.",
    ),
    UNEXPLAINED: GENERAL_CAUSES[UNEXPLAINED],
}
_OF_WHOLE_OUTPUTS = ("cut-off", "invalid-json")
_NAMED = 3


def diagnosis(found: Comparison, outputs: Sequence[str], errors: Mask) -> Diagnosis:
    kinds: list[str] = []
    for row, places in groupby(range(len(found.rows)), found.rows.__getitem__):
        changes = [found.changes[i] for i in places]
        if found.is_valid[row]:
            kinds += (_kind_of(each, changes) for each in changes)
        else:
            kinds += [_OF_WHOLE_OUTPUTS[not is_cut_off(outputs[row])]] * len(changes)
    chosen = np.flatnonzero(errors[found.rows])
    given = np.array(kinds, object)[chosen]
    causes = [FieldCause(kind, given == kind, found, chosen) for kind in CAUSES if kind != UNEXPLAINED]
    whole = int(np.count_nonzero(errors & (found.statistics[:, metrics.MATCH] == 1)))
    return Diagnosis(
        "field errors",
        found.rows[chosen],
        causes,
        lambda subset, family, units: totals_if_mended(subset, family, found, chosen[units]),
        [f"Every field is right in {counted(whole, 'error')}, for which no cause is given."] if whole else [],
    )


def _kind_of(change: Change, others: Sequence[Change]) -> str:
    if change.gold is None or change.output is None:
        item = change.gold or change.output
        assert item is not None
        is_telling = item.counts and not isinstance(item.value, bool | None)
        opposite = (each for each in others[:200] if {each.kind, change.kind} == {MISSING, EXTRA})
        twins = ((each.gold or each.output or item).value for each in opposite if each.path != change.path)
        if is_telling and frozen(item.value) in map(frozen, twins):
            return "wrong-key"
        return "missing-field" if change.gold else "extra-field"
    gold, output = change.gold.value, change.output.value
    if frozen(gold) == frozen(output):
        return "wrong-type"
    pairs = [(gold.get(key), output.get(key)) for key in change.keys] or [(gold, output)]
    return max((_of_values(*pair) for pair in pairs), key=list(CAUSES).index)


def _of_values(gold: Any, output: Any) -> str:
    ours, theirs = words_in(gold), words_in(output)
    if ours == theirs or ("".join(ours) == "".join(theirs) and "".join(ours).isalpha()):
        return "format" if type(gold) is type(output) else "wrong-type"
    if isinstance(gold, str) and isinstance(output, str):
        # A label such as alarm_set is one word, and not a longer form of alarm.
        shorter, longer = sorted((f" {each.casefold()} " for each in (gold, output)), key=len)
        if shorter.strip() and shorter in longer:
            return "partial-value"
    return "wrong-value"


@dataclass(eq=False, repr=False)
class FieldCause:
    kind: str
    fits: Mask
    found: Comparison
    chosen: Ints  # the place in `found` of each unit of the diagnosis

    def _places(self, units: Ints, redactor: Redactor) -> list[tuple[str, int]]:
        counts = Counter(name_of(self.found.changes[i].narrowed.path) for i in self.chosen[units].tolist())
        return [(one_line(redactor.name(name)), count) for name, count in counts.most_common()]

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        said = CAUSES[self.kind]
        if self.kind in _OF_WHOLE_OUTPUTS:
            return said
        places = self._places(units, redactor)
        names = ", ".join([*(name for name, _ in places[:_NAMED]), "…"][: len(places)])
        counts = ", ".join(f"{name} {count:,}" for name, count in places[:_NAMED])
        return said._replace(title=f"{said.title}: {names}", reason=f"{said.reason[:-1]}: {counts}.")

    def evidence(self, units: Ints, example: Example) -> str:
        if self.kind in _OF_WHOLE_OUTPUTS:
            return ""
        return ", ".join(name for name, _ in self._places(units, example.text.placeholders.redactor)[:_NAMED])


def totals_if_mended(subset: Subset[Any], family: str, found: Comparison, units: Ints) -> Floats:
    totals = subset.totals(family).copy()
    if family != metrics.FAMILY:
        return totals
    units = units if subset.mask is None else units[subset.mask[found.rows[units]]]
    mended = np.bincount(found.rows[units], minlength=found.size)
    is_whole = (mended > 0) & (mended == np.bincount(found.rows, minlength=found.size))
    every = np.arange(found.size)
    in_gold, in_output = (
        subset.summed(each[units], found.rows[units]) for each in (found.in_gold, found.in_output)
    )
    totals[metrics.VALID] += subset.summed(is_whole & ~found.is_valid, every)
    totals[metrics.MATCH] += subset.summed(is_whole, every)
    totals[metrics.HITS] += in_gold
    totals[metrics.GIVEN] += in_gold - in_output
    return totals
