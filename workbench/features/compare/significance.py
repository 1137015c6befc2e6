"""Tests of whether two systems differ on the same examples."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics.statistics import Reweigh, Statistics, joint_kinds


@dataclass(frozen=True)
class Paired:
    """Two systems' statistics, end to end, so that each resample draws the same examples for both."""

    first: Statistics
    second: Statistics

    def total(self, mask: Mask | None) -> Floats:
        return np.concatenate([self.first.total(mask), self.second.total(mask)])

    def kinds(self) -> Ints | None:
        first, second = self.first.kinds(), self.second.kinds()
        return None if first is None or second is None else joint_kinds([first, second])

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        sides = self.first.reweigh(rows, units), self.second.reweigh(rows, units)
        return lambda weights: np.hstack([side(weights) for side in sides])


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))) if fixed != broken else 1.0


def bootstrap_p(differences: Floats) -> float:
    """Twice the share of resamples on the rarer side of 0, so it is under 0.05 when the interval leaves 0 out."""
    finite = np.round(differences[np.isfinite(differences)], 12)
    return min(1.0, 2 * (1 + min(int((finite <= 0).sum()), int((finite >= 0).sum()))) / (len(finite) + 1))


def holm(p_values: list[float]) -> list[float]:
    """Corrected, so that the chance of any false alarm among them is that of one."""
    order = np.argsort(p_values)
    corrected = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(each)) for each in corrected[np.argsort(order)]]
