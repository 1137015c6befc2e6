"""The spans of one side of a run, as arrays."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Spans:
    """In the order of the text. Starts and ends count tokens or characters, and an end is exclusive."""

    rows: Ints
    starts: Ints
    ends: Ints
    types: Ints
    scores: Floats  # NaN where there is none
    ranks: Ints  # each one's place in its file, by which nervaluate breaks ties

    @classmethod
    def in_order(cls, rows: Ints, starts: Ints, ends: Ints, types: Ints, scores: Floats | None) -> Self:
        scores = np.full(len(rows), np.nan) if scores is None else scores
        return cls(rows, starts, ends, types, scores, np.arange(len(rows)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints | Mask) -> Self:
        return replace(self, **{each.name: getattr(self, each.name)[places] for each in fields(self)})

    def of_row(self, row: int) -> range:
        return range(*np.searchsorted(self.rows, [row, row + 1]))

    def counts(self, size: int) -> Ints:
        return np.bincount(self.rows, minlength=size)

    def retyped(self, places: Ints) -> Self:
        return replace(self, types=places[self.types])

    def differs_from(self, other: "Spans", size: int) -> Mask:
        """The examples in which the two do not hold the same spans."""
        both = np.concatenate(
            [[each.types, each.ends, each.starts, each.rows] for each in (self, other)], axis=1
        )
        ranked = both[:, np.lexsort(both)]
        is_twin = (ranked[:, 1:] == ranked[:, :-1]).all(axis=0)
        return np.asarray(
            np.bincount(ranked[3], minlength=size) != 2 * np.bincount(ranked[3, 1:][is_twin], minlength=size)
        )


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The whole numbers of several ranges, end to end."""
    return np.asarray(np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum()))
