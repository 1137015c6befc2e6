"""Pairs of classes that are confused both ways, and whose texts mix."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.example import Example
from workbench.core.query.links import any_of
from workbench.core.task.diagnosis import CLASS_OVERLAP, Explanation, Item, Known, by_size, titled
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks.labels.labelled import Labelled

OVERLAP = Explanation(
    "Classes overlap",
    "These classes are mistaken for each other, both ways.",
    "Merge them, or relabel by a written rule.",
)
_FEWEST, _MOST_LOPSIDED = 3, 8  # errors in all, and one way for each the other way
_OF_EXAMPLES, _OF_ERRORS = 0.03, 0.2  # the least share of the pair's examples, and of its errors
_LIFT = 2  # how much more a class must lean to its partner than to the other classes, for their sizes
_LEAST_MIX = 0.1  # of a class's neighbours, those of its partner over its own, for their sizes
_TEXTS_A_CLASS, _NEAREST, _MOST_PAIRS = 150, 10, 200
_LEVEL = 0.05


class Pair(NamedTuple):
    first: int
    second: int
    there: int  # how often the second came in place of the first
    back: int


class Mixing:
    """How far the known texts of two classes lie among each other."""

    def __init__(self, known: Known, has: Callable[[int], Mask], progress: Progress) -> None:
        """`has` gives the known examples of a label."""
        self.is_training = known.is_training
        self._has = has = cache(has)

        @cache
        def around(label: int) -> tuple[Ints, Floats]:
            rows = np.random.default_rng(0).permutation(np.flatnonzero(has(label)))[:_TEXTS_A_CLASS]
            near = known.near_own(rows, progress)
            is_found = near.rows[:, :_NEAREST] >= 0
            return near.rows[:, :_NEAREST][is_found], near.similarities[:, :_NEAREST][is_found]

        self._around = around

    def leans(self, label: int, other: int) -> bool:
        """Whether a class's texts lie among the other's, far more than among those of the rest."""
        rows, weights = self._around(label)
        own, theirs = self._has(label), self._has(other) & ~self._has(label)
        sides = own, theirs, ~own & ~theirs
        says = np.array([weights[side[rows]].sum() for side in sides])
        to_own, to_other, to_rest = np.nan_to_num(ratio(says, [side.sum() for side in sides]))
        return bool(to_other > 0 and to_other >= max(_LEAST_MIX * to_own, _LIFT * to_rest))


def overlapping(table: Ints, sizes: Floats, mixing: Mixing | None) -> list[Pair]:
    """`table` has rows of (missed label, the label in its place, count), and `sizes` each label's gold count."""
    from scipy.special import bdtrc

    classes = np.count_nonzero(sizes)
    if classes < 3:  # Every error of two classes is between them, so that says nothing.
        return []
    counts = {(first, second): count for first, second, count in table.tolist()}
    lost = np.bincount(table[:, 0], table[:, 2], len(sizes))
    found = []
    for (first, second), there in sorted(counts.items(), key=lambda item: -item[1]):
        back = counts.get((second, first), 0)
        if (there, second) < (back, first) or back < there / _MOST_LOPSIDED:
            continue
        both, pair = np.array([there, back]), [first, second]
        # The share of each one's errors that the other would get, were they spread by the classes' sizes.
        fair = sizes[pair[::-1]] / (sizes.sum() - sizes[pair])
        stands_out = (both * (1 - fair) >= _LIFT * fair * (lost[pair] - both)).all()
        fewest = max(_FEWEST, _OF_EXAMPLES * sizes[pair].sum(), _OF_ERRORS * lost[pair].sum())
        if not stands_out or both.sum() < fewest:
            continue
        if mixing is None:
            chance = bdtrc(both.sum() - 1, int(lost[pair].sum()), lost[pair] @ fair / lost[pair].sum())
            overlaps = chance * classes * (classes - 1) / 2 <= _LEVEL
        else:
            overlaps = mixing.leans(first, second) and mixing.leans(second, first)
        if overlaps:
            found.append(Pair(first, second, there, back))
        if len(found) == _MOST_PAIRS:
            break
    return found


class Overlap:
    kind = CLASS_OVERLAP

    def __init__(self, task: Labelled, pairs: Sequence[Pair], of_unit: Ints, mixing: Mixing | None) -> None:
        """`of_unit` is the number of each unit's pair, or -1."""
        self._task, self._pairs, self._of_unit = task, pairs, of_unit
        self._texts = "" if mixing is None else "training texts" if mixing.is_training else "texts"
        self.fits = of_unit >= 0

    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        found = []
        for number, its_units in by_size(self._of_unit, units):
            names = [self._task.labels[label] for label in self._pairs[number][:2]]
            link = f"{any_of('gold', names, redactor)} {any_of('pred', names, redactor)}"
            shown = [*map(redactor.name, names)]
            found.append(Item(" ↔ ".join(shown), link, its_units, shown))
        return found

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        items = self.items(units, redactor)
        # The pair is named again, since long labels do not fit in a title.
        reason = f"{items[0].title} are {self._fact(self._of_unit[items[0].units[0]])}."
        title = titled("Overlap", "{} pairs overlap", [each.title for each in items])
        return OVERLAP._replace(title=title, reason=reason)

    def evidence(self, units: Ints, example: Example) -> str:
        (item,) = self.items(units[:1], example.text.placeholders.redactor)
        return f"{item.title} are {self._fact(self._of_unit[units[0]])}"

    def _fact(self, number: int) -> str:
        pair = self._pairs[number]
        confused = f"mistaken both ways, {pair.there:,} and {pair.back:,} times"
        return f"{confused}, and their {self._texts} mix too" if self._texts else confused
