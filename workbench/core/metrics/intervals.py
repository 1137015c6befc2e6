"""95% intervals."""

import math
from collections.abc import Iterator

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.metrics.statistics import Statistics

RESAMPLES = 1000
SEED = 0

FEW_EXAMPLES = 30  # too few to judge a class or a slice by
_Z = 1.959963984540054
_MOST_UNITS = 100_000
_BLOCKS = 20_000
_WEIGHTS_AT_ONCE = 2**22

Interval = tuple[float, float]


def wilson(share: float, count: int) -> Interval:
    spread = _Z**2 / count
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return (0.0 if share == 0 else centre - half), (1.0 if share == 1 else centre + half)


def bootstrap(
    statistics: Statistics, rows: Ints, groups: Ints | None, resamples: int, seed: int = SEED
) -> Iterator[Floats]:
    """Batches (resamples, d) of the sums of `rows` drawn with replacement, whole groups at a time if given."""
    shares = None
    draws = len(rows)
    random = np.random.default_rng(seed)
    if groups is not None:
        units = np.unique(groups[rows], return_inverse=True)[1]
        draws = int(units.max()) + 1
    elif (kinds := statistics.kinds()) is not None:
        # Drawing how many of each kind there are is the same as drawing the examples, and far quicker.
        _, first, counts = np.unique(kinds[rows], return_index=True, return_counts=True)
        rows, units, shares = rows[first], np.arange(len(first)), counts / draws
    else:
        units = np.arange(draws)
    if shares is None and draws > _MOST_UNITS:
        # The sums of random blocks vary as the sums of their examples do, and there are far fewer to draw.
        units, draws = (random.permutation(draws) % _BLOCKS)[units], _BLOCKS
    reweigh = statistics.reweigh(rows, units)
    batch = min(250, max(1, _WEIGHTS_AT_ONCE // (int(units.max()) + 1)))
    for done in range(0, resamples, batch):
        size = min(batch, resamples - done)
        if shares is not None:
            weights = random.multinomial(draws, shares, size)
        else:
            weights = np.stack(
                [np.bincount(random.integers(draws, size=draws), minlength=draws) for _ in range(size)]
            )
        yield reweigh(weights.astype(np.float64))


def percentile_interval(values: Floats) -> Interval | None:
    """The 95% interval, or None when the metric is undefined in most resamples."""
    finite = values[np.isfinite(values)]
    if 2 * len(finite) <= len(values):
        return None
    low, high = np.percentile(finite, [2.5, 97.5])
    return float(low), float(high)
