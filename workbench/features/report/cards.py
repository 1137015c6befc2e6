"""What each metric rewards, and where it misleads."""

import re
from collections.abc import Callable
from dataclasses import astuple
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled
from workbench.core.metrics.hard_labels import CLASS_CARDS
from workbench.core.metrics.metric import METRICS, Bounds, Metric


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
    """The card of any metric, or of a class's precision, recall, F1 or F-beta."""
    typed = re.sub(r"[\s-]+", "_", name.strip()).casefold()
    # A score of the user's may be spelled much like a built-in one, so a run's own names are taken as they are.
    alike = (each for each in METRICS if each.casefold().replace("_", "") == typed.replace("_", ""))
    name = name if definition else next(alike, typed)
    if name in CLASS_CARDS:
        return MetricCard(name, name, str(Bounds()), "higher", *astuple(CLASS_CARDS[name]))
    metric = definition(name) if definition else METRICS[name]
    better = "higher" if metric.higher_is_better else "lower"
    return MetricCard(name, METRICS.title(name), str(metric.bounds), better, *astuple(metric.card))
