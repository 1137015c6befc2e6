"""Whether the score changes with time, by more than chance."""

from collections.abc import Iterator

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core import query
from workbench.core.column import encode
from workbench.core.display.numbers import metric_value
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.selection import Selection
from workbench.core.task.analysis import Finding
from workbench.errors import Message
from workbench.features.slices.dates import Dates
from workbench.progress import Progress

_LEVEL = 0.01
_FEWEST_ERRORS = 5  # expected on each side, for the normal curve to hold
_LEAST_CHANGE = 0.15  # in the rate of errors, as a share of the higher one
_MOST_COLUMNS = 3


def change_point(values: Floats, sizes: Floats, periods: Ints, groups: Ints | None) -> int | None:
    """The first period of a new rate of errors. Each boundary is tried, and the level is shared among them."""
    from scipy.special import ndtr

    if not (values.sum() > 0 and sizes.sum() > 0):
        return None
    residuals = values - sizes * values.sum() / sizes.sum()
    errors, weight, count = (np.cumsum(np.bincount(periods, each))[:-1] for each in (values, sizes, None))
    share = weight / sizes.sum()
    is_usable = np.minimum(count, len(values) - count) >= FEW_EXAMPLES
    is_usable &= np.minimum(share, 1 - share) * np.count_nonzero(values) >= _FEWEST_ERRORS
    best, found = 0.0, None
    for cut in np.flatnonzero(is_usable).tolist():
        parts = residuals * ((periods <= cut) - share[cut])
        # The larger variance, since a side that happens to have no errors shows none of its own.
        variance = max(parts @ parts, share[cut] * (1 - share[cut]) * (residuals @ residuals))
        if groups is not None:
            variance = max(variance, np.square(np.bincount(groups, parts)).sum())
        rates = errors[cut] / weight[cut], (values.sum() - errors[cut]) / (sizes.sum() - weight[cut])
        if (
            variance
            and (z := abs(parts.sum()) / np.sqrt(variance)) > best
            and min(rates) <= (1 - _LEAST_CHANGE) * max(rates)
        ):
            best, found = z, cut + 1
    return found if 2 * ndtr(-best) * is_usable.sum() < _LEVEL else None


def drift(selection: Selection, column: str, period: str) -> Finding | None:
    """It is tested on the errors, and told by the leading metric, which must have moved the same way."""
    if selection.picked.by_answer or not selection.n:
        return None
    field, values = selection.workspace.extension(Dates).field_of(column, period)
    rows = selection.rows[~values.column.blank[selection.rows]]
    codes, distinct = encode(values.column.strings)
    used = sorted(np.flatnonzero(np.bincount(codes[rows])).tolist(), key=lambda code: distinct[code].as_py())
    places = np.zeros(len(distinct), np.int64)
    places[used] = np.arange(len(used))
    units, weights = selection.weighted_units(), 1.0 if selection.weights is None else selection.weights[rows]
    errors = np.nan_to_num(units.values[rows].astype(float), posinf=0) * weights
    sizes = (np.ones(len(rows)) if units.weights is None else units.weights[rows].astype(float)) * weights
    periods, groups = places[codes[rows]], None if selection.groups is None else selection.groups[rows]
    if (first := change_point(errors, sizes, periods, groups)) is None:
        return None
    start, metric = distinct[used[first]].as_py(), selection.definition(selection.scored.headline[0])
    since, until = query.term(field, start, ">="), query.term(field, start, "<")
    before, after = (
        selection.within(selection.matching(each)).metric(metric.name) for each in (until, since)
    )
    is_worse = errors[periods >= first].sum() / sizes[periods >= first].sum() > errors.sum() / sizes.sum()
    if before is None or after is None or ((after < before) == metric.higher_is_better) != is_worse:
        return None
    text = "The score {moves} over time: {title} is {before} before {start}, and {after} from then on."
    written = {
        name: Message(metric_value(metric.name, x)) for name, x in (("before", before), ("after", after))
    }
    moves = Message("gets worse" if is_worse else "gets better")
    message = Message(text, moves=moves, title=metric.title, start=Message(start), **written)
    return Finding("drift", 0.68 if is_worse else 0.35, message, since if is_worse else until)


def drift_findings(selection: Selection, progress: Progress) -> Iterator[Finding]:
    dates = selection.workspace.extension(Dates)
    for column in dates.columns()[:_MOST_COLUMNS]:
        progress.step("Looking for drift")
        timeline = dates.timeline(selection.scope, column, selection.rows)
        if timeline and (found := drift(selection, *timeline)):
            yield found
            return
