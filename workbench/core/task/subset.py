"""Some of a scored run's examples, and their metrics."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar, cast

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined, mask_at
from workbench.core.metrics.intervals import share_interval, weighted_share_interval
from workbench.core.metrics.jackknife import Interval, LeftOut, hull, left_out
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Additive, Statistics, Sums, dense
from workbench.core.metrics.weights import in_observations, weighted
from workbench.core.task.scored import Picked, Scored
from workbench.progress import Progress

S = TypeVar("S", bound=Scored, covariant=True)


class Subset(Generic[S]):
    """Some examples of a scored run. Each number is worked out when first asked for, and kept."""

    mask: Mask | None  # None for the whole run
    repeats: Ints | None = None  # how many examples each stands for, if not one
    picked = Picked()
    left_out: Sequence[str] = ()  # the metrics that say nothing, given how these examples were picked

    def __init__(self, scored: S, size: int, groups: Ints | None, weights: Floats | None = None) -> None:
        self.scored, self._size = scored, size
        self.groups = groups  # of the whole run: the examples of one group are not independent
        self.weights = weights  # of the whole run
        self.definition = scored.definition
        self._totals: dict[str, Floats] = {}

    def among(self, found: Mask) -> Mask:
        """Those of these examples that are in a mask of the whole run."""
        return found if self.mask is None else found & self.mask

    @cached_property
    def rows(self) -> Ints:
        return np.arange(self._size) if self.mask is None else np.flatnonzero(self.mask)

    @cached_property
    def n(self) -> int:
        return self._size if self.mask is None else int(np.count_nonzero(self.mask))

    @cached_property
    def weight(self) -> float:
        """What these examples weigh in all."""
        return self.n if self.weights is None else float(self.weights[self.rows].sum())

    @property
    def compact(self) -> "Subset[S]":
        """A subset with the same totals of the decisions, in which one example may stand for many."""
        return self

    def compact_by(self, groups: Ints) -> "tuple[Subset[S], Ints]":
        """The same, where examples stand only for others of their group, and the group of each."""
        return self, groups

    def statistics(self, family: str) -> Statistics:
        """Those of the whole run, under its sample weights."""
        return weighted(self.scored.statistics(family), self.weights)

    def totals(self, family: str) -> Floats:
        if family not in self._totals:
            self._totals[family] = self.statistics(family).total(self.mask)
        return self._totals[family]

    def counts(self, family: str) -> Floats:
        """The totals without weights, which say how much there is to go on."""
        return (
            self.totals(family) if self.weights is None else self.scored.statistics(family).total(self.mask)
        )

    def observed(self, family: str) -> tuple[Floats, float]:
        """The totals on a scale where one more example adds 1, and how many examples they stand for there."""
        if self.weights is None:
            return self.totals(family), self.n
        scaled = in_observations(self.weights[self.rows])
        return self.scored.statistics(family).take(self.rows).weighted_total(scaled), float(scaled.sum())

    def summed(self, values: Floats | Ints | Mask, rows: Ints) -> Floats:
        """The sum of numbers that belong to these rows of the whole run, under their weights."""
        return np.asarray(values.sum(axis=0) if self.weights is None else self.weights[rows] @ values, float)

    def totals_with(self, family: str, rows: Ints, values: Floats | Ints) -> Floats:
        """The totals, were these the statistics of some of its examples."""
        before = self.statistics(family).total(mask_at(rows, self._size))
        return np.asarray(self.totals(family) - before + self.summed(values, rows))

    def metric(self, name: str) -> float | None:
        metric = self.definition(name)
        if not self.weight and metric.shown_as != "count":
            return None
        return defined(metric.compute(self.totals(metric.statistics)))

    def metrics(self, names: Iterable[str]) -> dict[str, float | None]:
        return {name: self.metric(name) for name in names}

    def repeated(self, name: str) -> str:
        """The metric that this one is another name for, on these examples. Most stand for themselves."""
        if (other := self.scored.equivalents.get(name)) is None:
            return name
        ours, theirs = self.metric(name), self.metric(other)
        return other if ours is not None and theirs is not None and abs(ours - theirs) < 1e-12 else name

    @cached_property
    def group_codes(self) -> Ints | None:
        """The group of each of `rows`, from 0. None where no two share one."""
        if self.groups is None:
            return None
        distinct, codes = np.unique(self.groups[self.rows], return_inverse=True)
        return codes if len(distinct) < self.n else None

    @property
    def independent(self) -> int:
        """How many groups there are, or else examples."""
        return self.n if self.group_codes is None else int(self.group_codes.max()) + 1

    def marks(self, metric: Metric) -> Floats | None:
        """1 or 0 for each of `rows`, if the metric is the share that pass. One that it leaves out gets NaN."""
        if metric.is_share_right:
            return np.where(self.scored.errors[self.rows], 0.0, 1.0)
        if not metric.is_proportion:
            return None
        marks = metric.compute(cast(Sums, self.scored.statistics(metric.statistics)).values[self.rows])
        return None if ((marks > 0) & (marks < 1)).any() else marks

    def share_intervals(self, family: str, places: Iterable[tuple[int, int]]) -> list[list[float] | None]:
        """The intervals of shares, from where each one's hits and trials stand in a family's totals."""
        if self.weights is not None and self.n:
            statistics = cast(Additive, self.scored.statistics(family)).take(self.rows)
            by_place, weights = statistics.by_unit(np.arange(self.n)).T.tocsr(), self.weights[self.rows]
            counts = (dense(by_place[[*pair]]) for pair in places)
            found = [weighted_share_interval(each[0], each[1], weights, self.group_codes) for each in counts]
        elif self.group_codes is None:
            found = [share_interval(*self.totals(family)[[*pair]]) for pair in places]
        else:
            statistics = cast(Additive, self.scored.statistics(family)).take(self.rows)
            by_place = statistics.by_unit(self.group_codes).T.tocsr()
            found = [share_interval(*dense(by_place[[*pair]])) for pair in places]
        return [ends and list(ends) for ends in found]

    def intervals(self, names: Sequence[str], resamples: int, progress: Progress) -> dict[str, list[float]]:
        """Each metric's interval, if it has one. With no `resamples`, only shares of independent examples do."""
        found: dict[str, Interval | None] = {}
        by_family, repeated = defaultdict(list), {name: self.repeated(name) for name in names}
        for metric in map(self.definition, dict.fromkeys(repeated.values())):
            if metric.shown_as == "count" or self.metric(metric.name) is None:
                continue
            if (marks := self.marks(metric)) is not None:
                if resamples or self.group_codes is None:
                    found[metric.name] = self._of_share(marks)
            elif resamples and self.independent > 1:
                by_family[metric.statistics].append(metric)
        for metrics in by_family.values():
            found |= self._by_jackknife(metrics, progress)
        return {name: list(ends) for name in names if (ends := found.get(repeated[name]))}

    def _of_share(self, marks: Floats) -> Interval | None:
        counted = marks == 1, ~np.isnan(marks)
        if self.weights is not None:
            return weighted_share_interval(*counted, self.weights[self.rows], self.group_codes)
        if self.group_codes is None:
            return share_interval(*map(np.count_nonzero, counted))
        return share_interval(*(np.bincount(self.group_codes, each) for each in counted))

    def _left_out(self, metrics: Sequence[Metric], progress: Progress) -> list[LeftOut]:
        statistics = self.statistics(metrics[0].statistics)
        statistics = statistics.take(slice(None) if self.mask is None else self.rows)
        return left_out([statistics], self.n, self.group_codes, metrics, progress)

    def _by_jackknife(self, metrics: Sequence[Metric], progress: Progress) -> dict[str, Interval | None]:
        family, passes = metrics[0].statistics, self._left_out(metrics, progress)
        found, (totals, size) = {}, self.observed(family)
        for i, metric in enumerate(metrics):
            value, moves = float(metric.compute(self.totals(family))), metric.moves(totals, size)
            if ends := hull([each.of(0, i).interval(value, moves) for each in passes], None, None):
                low = ends[0] - (metric.excess(totals) if metric.excess else 0)
                high = ends[1] + (
                    metric.shortfall(totals, self.n / self.independent) if metric.shortfall else 0
                )
                ends = hull([(low, high)], metric.bounds.low, metric.bounds.high)
            found[metric.name] = ends
        return found
