"""What each metric rewards, and where it misleads."""

import re
from collections.abc import Callable
from dataclasses import astuple
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled
from workbench.core.metrics import one_class
from workbench.core.metrics.metric import METRICS, Metric


class MetricCard(NamedTuple):
    metric: str
    title: str
    bounds: str
    better: str
    rewards: str
    misleads: str

    def lines(self, width: int, title_style: Style = palette.STRONG) -> list[Text]:
        parts = list(self._asdict().items())[2:]
        lines = (line for part, text in parts for line in labelled(part, Text(text), min(width, 100), 10))
        return [Text(self.title, title_style), *lines]


def metric_card(name: str, definition: Callable[[str], Metric] | None = None) -> MetricCard:
    """The card of any metric, or of a score of one class."""
    typed = re.sub(r"[\s-]+", "_", name.strip()).casefold()
    # A score of the user's may be spelled much like a built-in one, so a run's own names are taken as they are.
    alike = (each for each in METRICS if each.casefold().replace("_", "") == typed.replace("_", ""))
    # A label is left out, since no run's redaction is known here.
    name = name if definition else next(alike, typed.rpartition(":")[2])
    metric = definition(name) if definition else one_class.find(name) or METRICS[name]
    better = "neither" if metric.is_neutral else "higher" if metric.higher_is_better else "lower"
    return MetricCard(name, METRICS.title(name), str(metric.bounds), better, *astuple(metric.card))
