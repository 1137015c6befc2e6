"""A histogram whose bins are rows, and a scatter of two numbers."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from workbench.arrays import Floats
from workbench.core.display import palette
from workbench.core.display.charts import Axes, Chart, Series, plot
from workbench.core.display.lines import bar
from workbench.core.display.numbers import metric_value
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.metrics.binning import is_skewed
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.features.scores.histogram import Correlation, Histogram, chosen, correlations, histogram
from workbench.progress import Progress
from workbench.redaction import Redactor

_BAR = 36
_MOST_DOTS = 2000


def _span(low: float | None, high: float | None) -> str:
    if low is None:
        return "undefined" if high is None else f"under {high:,.10g}"
    return f"{low:,.10g} up" if high is None else f"{low:,.10g} to {high:,.10g}"


def histogram_table(histogram: Histogram) -> Table:
    most = max(1, *(each["n"] for each in histogram["bins"]))
    rows = []
    for each in histogram["bins"]:
        n, errors = each["n"], each["errors"]
        length = max(n / most, 1 / 8 / _BAR) if n else 0  # A bin that holds anything is visible.
        drawn = Cell(bar(length, _BAR), palette.BAD if 2 * errors > n else palette.ACCENT)
        wrong = Cell(f"{errors:,}", palette.BAD if errors else palette.QUIET)
        rows.append(Row([_span(each["low"], each["high"]), f"{n:,}", wrong, drawn], each["query"]))
    return Table([histogram["field"], "examples", "errors", ""], rows, left=(0, 3))


def agreement_table(
    field: str, others: Sequence[Correlation], scatter: Callable[[Correlation], Chart] | None = None
) -> Table:
    rows = []
    for each in others:
        drawn = Cell(bar(abs(each["spearman"] or 0), 20), palette.ACCENT)
        cells = each["field"], f"{each['n']:,}", metric_value("", each["spearman"]), drawn
        chart = partial(scatter, each) if scatter else None
        rows.append(Row(cells, "", sort=each["sort"].raw, key=each["field"], chart=chart))
    header = [f"{field} against", "examples", "Spearman", ""]
    return Table(header, rows, empty="The run has no other number.", left=(0, 3))


def _unskewed(name: str, values: Floats) -> tuple[str, Floats]:
    if not is_skewed(values):
        return name, values
    return f"log10 {name}", np.log10(np.where(values > 0, values, np.nan))


def scatter_chart(x_name: str, x: Floats, y_name: str, y: Floats) -> Chart:
    (x_name, x), (y_name, y) = _unskewed(x_name, x), _unskewed(y_name, y)
    both = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    kept = both[:: max(1, len(both) // _MOST_DOTS)]
    x_span, y_span = (
        tuple(np.quantile(each[kept], [0.002, 0.998], method="nearest")) if len(kept) else (0, 1)
        for each in (x, y)
    )
    series, axes = Series(x[kept], y[kept], joined=False), Axes(x_name, x_span, y_span)
    return Chart(y_name, partial(plot, [series], axes), "enter lists where the two disagree most")


def scores_output(selection: Selection, redactor: Redactor, field: str, progress: Progress) -> Output:
    name = chosen(selection, redactor, field)
    found, agreement = (
        histogram(selection, redactor, name),
        list(correlations(selection, redactor, name, progress)),
    )
    return Output(
        {**found, "agreement": agreement},
        lambda: [histogram_table(found), agreement_table(found["field"], agreement)],
    )
