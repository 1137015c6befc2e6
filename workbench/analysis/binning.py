"""Equal bins with edges that are easy to read and to type."""

import math

import numpy as np

from workbench.arrays import Floats

_STEPS = (1, 2, 2.5, 5, 10, 20)


def round_edges(values: Floats, most_bins: int) -> Floats:
    """The inner edges. The first and last bin are open, so that a few outliers do not squeeze the rest."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    low, high = np.quantile(finite, [0.005, 0.995], method="nearest")
    low, high = (finite.min(), finite.max()) if low == high else (low, high)
    if not high - low > 1e-11 * abs(high):
        return np.array([float(high)])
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
