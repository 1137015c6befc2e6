"""The errors that no other cause fits, and that lie in a slice which fails far more often than the rest."""

from dataclasses import replace

import numpy as np

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.display.numbers import percent
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.core.task.diagnosis import (
    GENERAL_CAUSES,
    UNEXPLAINED,
    UNLIKE_TRAINING,
    WEAK_SLICE,
    Diagnosis,
    Explanation,
    Item,
    by_size,
    titled,
)
from workbench.core.task.scored import Units
from workbench.features.slices.weak import FoundSlice, find_slices
from workbench.progress import Progress
from workbench.redaction import Redactor

_FOR_CLASSES = "Add training examples of the failing classes, or weigh them more."
_SMALL = 0.1  # of the run
_FEWEST = 5  # errors that no earlier slice has
_TIMES = 3  # the odds of an error elsewhere, so that most of a slice's errors are its own


def _is_far_worse(here: Mask, elsewhere: Mask) -> bool:
    return bool(
        here.sum() >= _FEWEST and here.sum() * (~elsewhere).sum() >= _TIMES * elsewhere.sum() * (~here).sum()
    )


def _is_about_words(found: FoundSlice) -> bool:
    return found.topic is not None or any(each.operator == "~" for each in found.conditions)


class WeakSlices:
    kind = WEAK_SLICE

    def __init__(self, whole: Selection, diagnosis: Diagnosis, progress: Progress) -> None:
        rows, size = diagnosis.rows, len(whole.workspace.run)
        self._whole, self._is_wrong = whole, mask_at(rows, size)
        self._are = "are wrong" if (self._is_wrong == whole.errors).all() else "count as errors"
        is_open, is_unlike = (
            mask_at(rows[diagnosis.given(kind)], size) for kind in (UNEXPLAINED, UNLIKE_TRAINING)
        )
        wrong = is_open | is_unlike
        left = wrong | ~self._is_wrong
        found = find_slices(whole.within(left), Units("errors", wrong), progress) if wrong.any() else []
        self._slices: list[FoundSlice] = []
        self._facts: dict[int, str] = {}
        self._of_unit, self.named = np.full(len(rows), -1), np.zeros(len(rows), bool)
        # Words may only stand in for a class or a column, which says it more plainly.
        for each in sorted(found, key=_is_about_words):
            inside, columns = mask_at(each.rows, size), whole.workspace.fields.metadata
            is_named = not each.topic and all(condition.field in columns for condition in each.conditions)
            is_named &= len(each.rows) <= _SMALL * size
            among = left if is_named else left & ~is_unlike
            if _is_far_worse(wrong[among & inside], wrong[among & ~inside]):
                self._of_unit[(self._of_unit < 0) & inside[rows]] = len(self._slices)
                self._slices.append(each)
                self.named |= is_named & inside[rows]
                left = left & ~(among & inside)
        self.fits = self._of_unit >= 0

    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        """In the order in which they were taken, which puts a small and much worse slice before a broad one."""
        groups = sorted(by_size(self._of_unit, units), key=lambda group: group[0])
        return [
            Item(self._slices[i].title(redactor), self._slices[i].query(redactor), its) for i, its in groups
        ]

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        items = self.items(units, redactor)
        numbers = [self._of_unit[each.units[0]] for each in items[:3]]
        facts = [f"{each.title}: {self._fact(number)}" for each, number in zip(items, numbers, strict=False)]
        reason = " ".join([f"{facts[0]} {self._are}.", *(f"{each}." for each in facts[1:])])
        reason += f" In the whole run it is {percent(self._is_wrong.mean())}."
        title = titled("Weak slice", "{} weak slices", [each.title for each in items])
        first = self._slices[numbers[0]]
        is_class = not first.topic and [(each.field, each.operator) for each in first.conditions] == [
            ("gold", "=")
        ]
        return Explanation(title, reason, _FOR_CLASSES if is_class else GENERAL_CAUSES[WEAK_SLICE].remedy)

    def evidence(self, units: Ints, example: Example) -> str:
        # Revealing one example does not reveal what the others of its slice share.
        number, redactor = self._of_unit[units[0]], self._whole.workspace.redactor
        return f"{self._slices[number].title(redactor)}: {self._fact(number)} {self._are}"

    def _fact(self, number: int) -> str:
        """Of all that its query matches, as the Slices view would count them."""
        if number not in self._facts:
            wrong = self._is_wrong[
                self._whole.matching(self._slices[number].query(self._whole.workspace.redactor).raw)
            ]
            self._facts[number] = f"{percent(wrong.mean())} of {len(wrong):,}"
        return self._facts[number]


def with_weak_slices(whole: Selection, diagnosis: Diagnosis, progress: Progress) -> Diagnosis:
    """A small slice that a column names, such as a language, says more than that its texts are unlike training."""
    slices = WeakSlices(whole, diagnosis, progress)
    for cause in diagnosis.causes:
        if cause.kind == UNLIKE_TRAINING:
            cause.fits = cause.fits & ~slices.named
    return replace(diagnosis, causes=[*diagnosis.causes, slices])
