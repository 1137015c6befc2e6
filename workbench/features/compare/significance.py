"""Tests of whether two systems differ on the same examples."""

import math
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from workbench.arrays import Floats, Ints, Mask, factorize
from workbench.core.metrics.jackknife import SEED, Interval, in_blocks
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Additive, Reweigh, Statistics
from workbench.progress import Progress

LEVEL = 0.05
_MOST_EXACT = 12  # units that differ, for which every flip is tried
_MOST_FLIPPED = 1000
_FEWEST_FLIPS, _CLOSE_FLIPS = 100, 10_000
_BATCH = 128

Pair = Sequence[Statistics]  # of a, and of b


def fewest_units(tests: int = 1) -> int:
    """With fewer, not even all of them leaning one way would be significant."""
    return math.floor(math.log2(tests / LEVEL)) + 2


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5))) if fixed != broken else 1.0


def sign_flip(
    a: Statistics,
    b: Statistics,
    groups: Ints | None,
    metrics: Sequence[Metric],
    flips: int,
    progress: Progress,
) -> list[float]:
    """Each metric's two-sided p-value: how often swapping whole units between the runs leaves as large a difference.

    This is SciPy's `permutation_test` for paired samples, with every metric scored from the same sums.
    """
    swapping = _Swapping([(a, b)], groups, progress)
    if not (count := swapping.count):
        return [1.0] * len(metrics)

    def p_values(wanted: Sequence[Metric], flips: int) -> dict[str, float]:
        found = swapping.scored(0, wanted, flips)
        return {each.name: _p(found[0, i], found[1, i], count) for i, each in enumerate(wanted)}

    flips = max(flips, _FEWEST_FLIPS)
    p = p_values(metrics, flips)
    # Near the level, the luck of the draw could decide the verdict, so there it draws more.
    close = [each for each in metrics if each.resampled_unasked and 1 / flips < p[each.name] < 2 * LEVEL]
    if close and count > _MOST_EXACT and flips < _CLOSE_FLIPS:
        p |= p_values(close, _CLOSE_FLIPS)
    return list(p.values())


def sign_flip_of_mix(
    pairs: Sequence[Pair], metrics: Sequence[Metric], weights: Floats, groups: Ints | None, progress: Progress
) -> float:
    """The same test of a weighted sum of metrics, each of which reads its own pair of statistics."""
    swapping = _Swapping(pairs, groups, progress)
    if not swapping.count:
        return 1.0
    flips = _CLOSE_FLIPS if all(each.resampled_unasked for each in metrics) else _MOST_FLIPPED
    parts = [swapping.scored(i, [each], flips)[:, 0] for i, each in enumerate(metrics)]
    a, b = np.tensordot(weights, parts, 1)
    return _p(a, b, swapping.count)


class _Swapping:
    """Every pair of statistics gets the same swaps."""

    def __init__(self, pairs: Sequence[Pair], groups: Ints | None, progress: Progress) -> None:
        pairs = [(a.on_common_scale(), b.on_common_scale()) for a, b in pairs]
        differs = np.logical_or.reduce([a.differs_from(b) for a, b in pairs])
        self.count, self._progress = 0, progress
        if not differs.any():
            return
        units = np.zeros(len(differs), np.int64)  # 0 holds the examples that swapping would not change
        flipped = np.arange(differs.sum()) if groups is None else factorize(groups[differs])[0]
        self.count = count = min(int(flipped.max()) + 1, _MOST_FLIPPED)
        units[differs] = 1 + (in_blocks(flipped, count) if count == _MOST_FLIPPED else flipped)
        self._reweighs = [_reweighing(a, b, units, count) for a, b in pairs]

    def scored(self, pair: int, metrics: Sequence[Metric], flips: int) -> Floats:
        """(2, metrics, swaps)"""
        reweigh, found = self._reweighs[pair], []
        for swaps in _swaps(self.count, flips):
            self._progress.step("Testing the difference")
            taken = np.column_stack([np.zeros(len(swaps)), swaps])
            sides = reweigh(np.hstack([1 - taken, taken])), reweigh(np.hstack([taken, 1 - taken]))
            found.append([[metric.compute(totals) for metric in metrics] for totals in sides])
        return np.concatenate(found, axis=2)


def _reweighing(a: Statistics, b: Statistics, units: Ints, count: int) -> Reweigh:
    """From weights for a's units and then b's, of which one side's unit 0 is always taken, to totals."""
    if not isinstance(a, Additive):
        return a.followed_by(b).reweigh(np.concatenate([units, units + count + 1]))
    rows, unchanged = np.flatnonzero(units), a.total(units == 0)
    changed = a.take(rows).followed_by(cast(Additive, b).take(rows))
    reweigh = changed.reweigh(np.concatenate([units[rows], units[rows] + count + 1]))
    return lambda weights: unchanged + reweigh(weights)


def _swaps(count: int, flips: int) -> Iterator[Mask]:
    """Batches of which units change places. The very first is the runs as they are."""
    if count <= _MOST_EXACT:
        # Swapping all the others only turns the sign, so the last unit can stay.
        every = np.arange(2 ** (count - 1))[:, None] >> np.arange(count) & 1 == 1
        yield from np.array_split(every, math.ceil(len(every) / _BATCH))
        return
    random = np.random.default_rng(SEED)
    yield np.zeros((1, count), bool)
    for done in range(0, flips, _BATCH):
        yield random.random((min(_BATCH, flips - done), count)) < 0.5


def _p(a: Floats, b: Floats, count: int) -> float:
    from scipy.special import stdtr

    with np.errstate(invalid="ignore"):
        gaps = np.abs(b - a)
    # An undefined score counts as extreme, and so does a tie that rounding has hidden.
    extreme = np.count_nonzero(~(gaps < gaps[0] - 1e-11 * max(abs(a[0]), abs(b[0]))))
    if extreme > 1 or count <= _MOST_EXACT:
        return float(extreme / len(gaps))
    # No sampled flip came near. A correction for many tests needs to know by how much, which their spread says.
    spread = math.sqrt(np.mean(gaps[1:] ** 2))
    tail = 2 * float(stdtr(len(gaps) - 1, -gaps[0] / spread)) if spread else 0
    return min(1 / len(gaps), max(tail, 2.0 ** (1 - count)))


def agreeing(interval: Interval, difference: float, p: float) -> Interval:
    """An interval that leaves 0 out just when p is significant. Where they disagree, the test sets that end."""
    from scipy.special import ndtri

    low, high = interval
    if (low > 0 or high < 0) == (p < LEVEL):
        return interval
    near = difference * (1 - 1 / max(0.5, float(ndtri(max(p, 1e-300) / 2) / ndtri(LEVEL / 2))))
    return (near, high) if difference > 0 else (low, near)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected, so that the chance of any false alarm among them is that of one."""
    order = np.argsort(p_values)
    corrected = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(each)) for each in corrected[np.argsort(order)]]
