"""95% intervals of shares, and the constants of every interval and test."""

import math

import numpy as np
from numpy.typing import ArrayLike

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.jackknife import Interval, LeftOut, hull
from workbench.core.metrics.weights import in_observations

RESAMPLES = 1000
FEW_EXAMPLES = 30  # too few to judge a class or a slice by

_Z = 1.959963984540054
_POISSON_BOUNDS = {
    0: 0.0,
    1: 0.051293294387550,
    2: 0.355361510698662,
}  # one-sided 95%, by the number of events


def wilson(share: float, count: int) -> Interval:
    """Wilson's interval. Within two events of 0 or 1 it covers as little as 84%, so there it is widened."""

    def low(part: float) -> float:
        spread, events = _Z**2 / count, round(part * count)
        if events in _POISSON_BOUNDS:
            return _POISSON_BOUNDS[events] / count
        half = math.sqrt(spread * (part * (1 - part) + spread / 4))
        usual = (part + spread / 2 - half) / (1 + spread)
        return min(usual, float(0.025 ** (1 / count))) if events == count else usual

    return low(share), 1 - low(1 - share)


def share_interval(hits: ArrayLike, trials: ArrayLike) -> Interval | None:
    """From each group's counts, or from two numbers where the examples are independent."""
    hits, trials = np.asarray(hits, float), np.asarray(trials, float)
    right, count = float(hits.sum()), float(trials.sum())
    if not count:
        return None
    independent = wilson(min(1, right / count), max(1, round(count)))
    if trials.ndim == 0 or trials.max() <= 1 + 1e-9:
        return independent
    hits, trials = hits[trials > 0], trials[trials > 0]
    unseen = np.array([right, right + 1]) / (count + 1) - right / count
    by_group = LeftOut(ratio(right - hits, count - trials), np.ones(len(trials))).interval(
        right / count, unseen
    )
    return hull([by_group, independent], 0, 1)


def weighted_share_interval(
    hits: Floats | Mask, trials: Floats | Mask, weights: Floats, groups: Ints | None
) -> Interval | None:
    """From each example's counts. The jackknife widens it where the heavy examples are the ones that differ."""
    tried = np.flatnonzero(trials)
    scaled, units = (
        in_observations(weights[tried]),
        np.arange(len(tried)) if groups is None else groups[tried],
    )
    return share_interval(*(np.bincount(units, scaled * each[tried]) for each in (hits, trials)))
