"""Bins with edges that are easy to read and to type."""

import math

import numpy as np

from workbench.arrays import Floats

_STEPS = (1, 2, 2.5, 5, 10, 20)
_SKEWED = 100


def is_skewed(values: Floats) -> bool:
    finite = values[np.isfinite(values)]
    if not len(finite):
        return False
    low, middle, high = np.quantile(finite, [0.005, 0.5, 0.995], method="nearest")
    return bool(low > 0 and high > _SKEWED * middle)


def round_edges(values: Floats, most_bins: int) -> Floats:
    """The inner edges. The first and last bin are open, so that a few outliers do not squeeze the rest."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    low, high = np.quantile(finite, [0.005, 0.995], method="nearest")
    low, high = (finite.min(), finite.max()) if low == high else (low, high)
    if not high - low > 1e-11 * abs(high):
        return np.array([float(high)])
    if is_skewed(finite):
        return _rising(low, high, most_bins)
    power = 10.0 ** math.floor(math.log10((high - low) / most_bins))
    power = max(power, 1) if (finite == np.round(finite)).all() else power
    step = next(
        each * power
        for each in _STEPS
        if math.ceil(high / (each * power)) - math.floor(low / (each * power)) <= most_bins + 1
        and each * power != 2.5
    )
    places = range(math.floor(low / step) + 1, math.ceil(high / step) + (step == 1))
    return np.array([float(f"{place * step:.13g}") for place in places] or [float(high)])


def _rising(low: float, high: float, most_bins: int) -> Floats:
    """Ever wider bins, for numbers such as perplexities, most of which would share the first of equal bins."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        edges = [
            edge for power in powers for lead in leads if low < (edge := float(f"{lead}e{power}")) < high
        ]
        if len(edges) <= most_bins:
            break
    return np.array(edges[:: math.ceil(len(edges) / most_bins)])
