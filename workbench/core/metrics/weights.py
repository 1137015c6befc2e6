"""Sample weights: an example with a weight of 5 counts as five in every total, and as one observation."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics.statistics import (
    Additive,
    ByUnit,
    Reweigh,
    Statistics,
    joint_kinds,
    sparse_by_unit,
)


@dataclass(frozen=True)
class Weighted(Statistics):
    plain: Statistics
    weights: Floats

    def total(self, mask: Mask | None) -> Floats:
        chosen = self if mask is None else self.take(np.flatnonzero(mask))
        return chosen.plain.weighted_total(chosen.weights) if len(chosen.weights) else self.plain.total(mask)

    def reweigh(self, units: Ints) -> Reweigh:
        by_example = self.plain.reweigh(np.arange(len(units)))
        # One sample at a time, since each has a weight for every example.
        return lambda samples: np.concatenate(
            [by_example(each[None, units] * self.weights) for each in samples]
        )

    def kinds(self) -> Ints | None:
        kinds = self.plain.kinds()
        return None if kinds is None else joint_kinds([kinds, self.weights])

    def on_common_scale(self) -> Self:
        return replace(self, plain=self.plain.on_common_scale())

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, plain=self.plain.take(rows), weights=self.weights[rows])

    def followed_by(self, other: Self) -> Self:
        weights = np.concatenate([self.weights, other.weights])
        return replace(self, plain=self.plain.followed_by(other.plain), weights=weights)

    def differs_from(self, other: Self) -> Mask:
        return np.asarray(self.plain.differs_from(other.plain) & (self.weights > 0))


@dataclass(frozen=True)
class _WeightedSums(Additive, Weighted):
    plain: Additive

    def by_unit(self, units: Ints) -> ByUnit:
        rows = np.arange(len(units))
        return sparse_by_unit(units, rows, self.weights, len(rows)) @ self.plain.by_unit(rows)


def weighted(statistics: Statistics, weights: Floats | None) -> Statistics:
    if weights is None:
        return statistics
    if isinstance(statistics, Additive):
        return _WeightedSums(statistics, weights)
    return Weighted(statistics, weights)


def in_observations(weights: Floats) -> Floats:
    """The weights, scaled to add up to the number of equal ones that would tell as much (Kish's effective size)."""
    if not weights.any():
        return weights
    relative = weights / weights.max()
    return np.asarray(relative * (relative.sum() / (relative @ relative)))
