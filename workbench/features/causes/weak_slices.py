"""The errors that no other cause fits, and that lie in a slice which fails far more often than the rest."""

import numpy as np

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.display.numbers import counted, percent
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.core.task.diagnosis import GENERAL_CAUSES, WEAK_SLICE, Explanation, Item, and_more, by_size
from workbench.core.task.scored import Units
from workbench.features.slices.weak import find_slices
from workbench.progress import Progress
from workbench.redaction import Redactor

_TIMES = 2  # the rate of the rest, so that most of a slice's errors are its own


class WeakSlices:
    kind = WEAK_SLICE

    def __init__(self, whole: Selection, rows: Ints, is_open: Mask, progress: Progress) -> None:
        """`rows` has each unit's example, and `is_open` whether it still lacks a cause."""
        size = len(whole.workspace.run)
        counts = np.bincount(rows[is_open], minlength=size)
        searched = (counts > 0) | ~mask_at(rows, size)
        found = (
            find_slices(whole.within(searched), Units("errors", counts), progress) if is_open.any() else []
        )
        self._is_wrong, self._slices, self._of_unit = mask_at(rows, size), [], np.full(len(rows), -1)
        for each in found:
            inside = mask_at(each.rows, size)
            # Against those outside it, among the examples that an earlier slice has not taken.
            here, elsewhere = counts[searched & inside], counts[searched & ~inside]
            if len(here) and len(elsewhere) and here.mean() >= _TIMES * elsewhere.mean() and here.sum() > 1:
                self._of_unit[(self._of_unit < 0) & inside[rows]] = len(self._slices)
                self._slices.append(each)
                searched &= ~inside
        self._whole = whole
        self.fits = self._of_unit >= 0

    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        groups = by_size(self._of_unit, units)
        return [
            Item(self._slices[i].title(redactor), self._slices[i].query(redactor), its) for i, its in groups
        ]

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        items = self.items(units, redactor)
        lead = "" if len(items) == 1 else f"The largest of {len(items)} slices: "
        reason = f"{lead}{self._fact(self._of_unit[items[0].units[0]], redactor)}."
        return GENERAL_CAUSES[WEAK_SLICE]._replace(title=f"Weak slice: {and_more(items)}", reason=reason)

    def evidence(self, units: Ints, example: Example) -> str:
        # Revealing one example does not reveal what the others of its slice share.
        number, redactor = self._of_unit[units[0]], self._whole.workspace.redactor
        return f"{self._slices[number].title(redactor)}: {self._fact(number, redactor)}"

    def _fact(self, number: int, redactor: Redactor) -> str:
        """Of all that its query matches, as the Slices view would count them."""
        inside = self._whole.matching(self._slices[number].query(redactor).raw)
        here, elsewhere = (
            percent(self._is_wrong[each].sum() / max(1, each.sum())) for each in (inside, ~inside)
        )
        return (
            f"{here} of its {counted(int(inside.sum()), 'example')} are wrong, and {elsewhere} of the others"
        )
