"""Which interval each metric of a selection gets."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.metrics import intervals
from workbench.metrics.intervals import Interval
from workbench.metrics.metric import Metric
from workbench.metrics.statistics import Sums
from workbench.progress import Progress

if TYPE_CHECKING:
    from workbench.workspace.selection import Selection


def trials_of(selection: "Selection", metric: Metric) -> int | None:
    """How many independent yes-or-no outcomes the metric is a share of, if it is such a share."""
    if not metric.is_proportion or selection.workspace.groups is not None:
        return None
    if metric.name == "covered_accuracy":
        return int(selection.totals("answered")[1])
    statistics = selection.outcome.statistics(metric.statistics)
    return None if isinstance(statistics, Sums) and statistics.has_part_marks else selection.n


def intervals_of(
    selection: "Selection", names: Sequence[str], resamples: int, progress: Progress
) -> dict[str, Interval]:
    """For those of these metrics that have one. Proportions need no resamples, unless there are groups."""
    groups = selection.workspace.groups
    found: dict[str, Interval] = {}
    by_family = defaultdict(list)
    for metric in map(selection.definition, names):
        if metric.shown_as == "count" or (value := selection.metric(metric.name)) is None:
            continue
        if trials := trials_of(selection, metric):
            found[metric.name] = intervals.wilson(value, trials)
        elif resamples and selection.n > 1 and (groups is None or np.ptp(groups[selection.rows])):
            by_family[metric.statistics].append(metric)
    for family, metrics in by_family.items():
        batches = []
        for totals in intervals.bootstrap(
            selection.outcome.statistics(family), selection.rows, groups, resamples
        ):
            progress.step("Resampling")
            batches.append([metric.compute(totals) for metric in metrics])
        for metric, values in zip(metrics, np.concatenate(batches, axis=1), strict=True):
            if interval := intervals.percentile_interval(values):
                found[metric.name] = interval
    return {name: found[name] for name in names if name in found}
