"""Some of a scored run's examples, and their metrics."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined
from workbench.core.metrics.intervals import Interval, bootstrap, percentile_interval, wilson
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Sums
from workbench.core.task.scored import Scored
from workbench.progress import Progress

S = TypeVar("S", bound=Scored, covariant=True)


class Subset(Generic[S]):
    """Some examples of a scored run. Each number is worked out when first asked for, and kept."""

    mask: Mask | None  # None for the whole run

    def __init__(self, scored: S, size: int, groups: Ints | None) -> None:
        self.scored, self._size = scored, size
        self.groups = groups  # the unit that each example is resampled with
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

    def totals(self, family: str) -> Floats:
        if family not in self._totals:
            self._totals[family] = self.scored.statistics(family).total(self.mask)
        return self._totals[family]

    def metric(self, name: str) -> float | None:
        metric = self.definition(name)
        if not self.n and metric.shown_as != "count":
            return None
        return defined(metric.compute(self.totals(metric.statistics)))

    def metrics(self, names: Iterable[str]) -> dict[str, float | None]:
        return {name: self.metric(name) for name in names}

    @property
    def can_be_resampled(self) -> bool:
        return self.n > 1 and (self.groups is None or bool(np.ptp(self.groups[self.rows])))

    def _trials(self, metric: Metric) -> int | None:
        """How many independent yes-or-no outcomes the metric is a share of, if it is such a share."""
        if not metric.is_proportion or self.groups is not None:
            return None
        if metric.trials is not None:
            return int(metric.trials(self.totals(metric.statistics)))
        statistics = self.scored.statistics(metric.statistics)
        return None if isinstance(statistics, Sums) and statistics.has_part_marks else self.n

    def intervals(self, names: Sequence[str], resamples: int, progress: Progress) -> dict[str, list[float]]:
        """Each metric's interval, if it has one. Proportions need no resamples, unless there are groups."""
        found: dict[str, Interval] = {}
        by_family = defaultdict(list)
        for metric in map(self.definition, names):
            if metric.shown_as == "count" or (value := self.metric(metric.name)) is None:
                continue
            if trials := self._trials(metric):
                found[metric.name] = wilson(value, trials)
            elif resamples and self.can_be_resampled:
                by_family[metric.statistics].append(metric)
        for family, metrics in by_family.items():
            batches = []
            for totals in bootstrap(self.scored.statistics(family), self.rows, self.groups, resamples):
                progress.step("Resampling")
                batches.append([metric.compute(totals) for metric in metrics])
            for metric, values in zip(metrics, np.concatenate(batches, axis=1), strict=True):
                if interval := percentile_interval(values):
                    found[metric.name] = interval
        return {name: list(found[name]) for name in names if name in found}
