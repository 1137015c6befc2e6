"""What a table of periods says above its rows: a small plot, and any drift."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.charts import sparkline
from workbench.core.display.numbers import metric_value
from workbench.core.display.tables import warning
from workbench.core.metrics.metric import Metric
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.features.slices.by_field import SliceScores, timeline_of
from workbench.features.slices.drift import drift
from workbench.redaction import Redactor, SafeText

_WIDTH = 40


class Drift(TypedDict):
    text: SafeText
    query: Link


class Trend(TypedDict):
    period: str
    drift: Drift | None


def trend_of(selection: Selection, field: str, redactor: Redactor) -> Trend | None:
    if (timeline := timeline_of(selection, field)) is None:
        return None
    found = drift(selection, *timeline)
    said = (
        None
        if found is None
        else Drift(text=found.message.render(redactor), query=Link(found.query, redactor))
    )
    return {"period": timeline[1], "drift": said}


def trend_lines(trend: Trend, slices: Sequence[SliceScores], metric: Metric) -> list[Text]:
    """Periods that are too small to judge are left blank, unless all are."""
    dated = [each for each in slices if not each["query"].raw.endswith('=""')]
    has_large = not all(each["too_small"] for each in dated)
    values = np.array(
        [None if has_large and each["too_small"] else each["metrics"][metric.name] for each in dated], float
    )
    lines = []
    if np.count_nonzero(~np.isnan(values)) > 1:
        span = " to ".join(metric_value(metric.name, each) for each in (np.nanmin(values), np.nanmax(values)))
        plot = sparkline(values, _WIDTH)
        lines.append(
            Text.assemble(
                f"{metric.title} by {trend['period']}  ", (plot, palette.ACCENT), (f"  {span}", palette.QUIET)
            )
        )
    return [*lines, warning(trend["drift"]["text"])] if trend["drift"] else lines
