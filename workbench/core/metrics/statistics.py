"""Per-example statistics, scored once. Any selection or resample is a weighted sum of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from workbench.arrays import Floats, Ints, Mask, factorize

Reweigh = Callable[[Floats], Floats]


class Statistics(Protocol):
    def total(self, mask: Mask | None) -> Floats:
        """The sum (d,) over the selected examples, or over all."""

    def kinds(self) -> Ints | None:
        """A code that examples with equal statistics share, if there are few such kinds."""

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        """A map from weights (resamples, units) to sums (resamples, d). Row i belongs to units[i]."""


@dataclass(frozen=True)
class Sums:
    """Statistics held as an (examples, d) array."""

    values: Floats | Ints | Mask
    few_kinds: bool = False

    def total(self, mask: Mask | None) -> Floats:
        if self.values.dtype == bool:
            return np.array(
                [np.count_nonzero(each if mask is None else each & mask) for each in self.values.T], float
            )
        selected = self.values if mask is None else self.values[mask]
        return np.asarray(selected.sum(axis=0), np.float64)

    def kinds(self) -> Ints | None:
        if not self.few_kinds:
            return None
        return joint_kinds(self.values.T)

    @property
    def has_part_marks(self) -> bool:
        return bool(((self.values[:, 0] > 0) & (self.values[:, 0] < 1)).any())

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        by_unit = np.stack([np.bincount(units, column) for column in self.values[rows].T], axis=1)
        return lambda weights: weights @ by_unit


def joint_kinds(columns: Iterable[Floats | Ints | Mask]) -> Ints:
    """A code for each distinct combination of these columns' values."""
    codes: Any = 0
    for column in columns:
        inverse, distinct = factorize(column)
        codes = factorize(codes * len(distinct) + inverse)[0]
    return np.asarray(codes)


def sparse_reweigh(units: Ints, positions: Ints, values: Any, width: int) -> Reweigh:
    """Reweighing for wide statistics that are nearly all zero: each entry adds to one unit and position."""
    from scipy import sparse

    values = np.broadcast_to(np.asarray(values, np.float64), units.shape)
    by_unit = sparse.csr_array((values, (units, positions)), shape=(int(units.max()) + 1, width))
    return lambda weights: np.asarray(weights @ by_unit)
