"""95% intervals of any metric, from how it moves when each example, or each group, is left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics, joint_kinds
from workbench.progress import Progress

SEED = 0
Interval = tuple[float, float]


class LeftOut(NamedTuple):
    values: Floats  # (..., kinds of unit): a metric's value without one unit of that kind
    counts: Floats  # how many units there are of each kind

    def of(self, side: int, metric: int) -> "LeftOut":
        return LeftOut(self.values[side, metric], self.counts)

    def difference(self, metric: int) -> "LeftOut":
        with np.errstate(invalid="ignore"):
            return LeftOut(self.values[1, metric] - self.values[0, metric], self.counts)

    def interval(self, estimate: float, unseen: Floats) -> Interval | None:
        """Student's interval with the jackknife's standard error. It always holds the estimate.

        `unseen` is how one more example could move the estimate. A sample says nothing of the errors that it happens
        to lack, so each end allows for one more, as Fay and Feuer's interval for a weighted count does.
        """
        from scipy.special import stdtrit

        units, influences = self.counts.sum(), estimate - self.values
        if units < 2 or not np.isfinite(influences).all():
            return None
        mean = self.counts @ influences / units
        influences = influences - mean
        variance = self.counts @ influences**2 * (units - 1) / units
        bias, skew, t = -(units - 1) * mean, influences.max() + influences.min(), stdtrit(units - 1, 0.975)

        def reach(side: int) -> float:
            step = max(0.0, side * skew, np.nanmax(side * unseen, initial=0))
            return float(max(0.0, -side * bias) + step + t * np.sqrt(variance + step**2))

        return estimate - reach(-1), estimate + reach(1)


def left_out(
    sides: Sequence[Statistics], size: int, groups: Ints | None, metrics: Sequence[Metric], progress: Progress
) -> list[LeftOut]:
    """Values (sides, metrics, kinds of unit). Every side has the same `size` examples, and loses the same ones.

    A few groups can agree by luck, so examples are left out too, and an interval must span the results of both.
    """
    if sides[0].is_by_group:
        return [_left_out(sides, size, groups, metrics, progress)]
    by_example = _left_out(sides, size, None, metrics, progress)
    return [by_example] if groups is None else [by_example, _left_out(sides, size, groups, metrics, progress)]


def _left_out(
    sides: Sequence[Statistics], size: int, groups: Ints | None, metrics: Sequence[Metric], progress: Progress
) -> LeftOut:
    most, units = sides[0].most_units(), np.arange(size) if groups is None else groups
    counts: Floats = np.ones(int(units.max()) + 1)
    kinds = [codes for each in sides if groups is None and (codes := each.kinds()) is not None]
    if len(kinds) == len(sides):
        # One example of each kind stands for all of them, which is far quicker.
        codes = joint_kinds(kinds)
        if len(alike := np.bincount(codes)) <= most:
            first = np.empty(len(alike), np.int64)
            first[codes] = np.arange(size)
            sides, units, counts = (
                [each.take(first) for each in sides],
                np.arange(len(first)),
                alike.astype(float),
            )
    if len(counts) > most:
        units, counts = in_blocks(units, most), np.ones(most)
    return left_out_in_turn(sides, units, counts, metrics, progress)


def left_out_in_turn(
    sides: Sequence[Statistics], units: Ints, counts: Floats, metrics: Sequence[Metric], progress: Progress
) -> LeftOut:
    """Example i belongs to `units[i]`, and each unit stands for its count of them."""
    # A count falls with each unit that goes, which is no bias.
    scales = np.array(
        [counts.sum() / (counts.sum() - 1) if each.shown_as == "count" else 1 for each in metrics]
    )

    def values(side: Statistics) -> Floats:
        batches = []
        for totals in side.without_each(units, counts):
            progress.step("Finding intervals")
            batches.append([metric.compute(totals) for metric in metrics])
        return np.asarray(np.concatenate(batches, axis=1) * scales[:, None])

    return LeftOut(np.stack([values(each) for each in sides]), counts)


def in_blocks(units: Ints, count: int) -> Ints:
    """The sums of random blocks vary as the sums of their units do, and there are far fewer of them."""
    return np.asarray((np.random.default_rng(SEED).permutation(int(units.max()) + 1) % count)[units])


def hull(intervals: Sequence[Interval | None], low: float | None, high: float | None) -> Interval | None:
    """The interval that spans them all, within these bounds. There is none if one is missing or it has no width."""
    if None in intervals:
        return None
    ends = np.clip(np.array(intervals), -np.inf if low is None else low, np.inf if high is None else high)
    start, end = float(ends.min()), float(ends.max())
    return (start, end) if end - start > 1e-12 * max(abs(start), abs(end)) else None
