"""What each metric rewards, and where it misleads."""

import re
from collections.abc import Callable
from typing import TypedDict

from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled
from workbench.core.metrics.hard_labels import CLASS_CARDS
from workbench.core.metrics.metric import METRICS, Bounds, Metric


class MetricCard(TypedDict):
    metric: str
    title: str
    better: str
    bounds: str
    rewards: str
    misleads: str


def metric_card(name: str, definition: Callable[[str], Metric] = METRICS.__getitem__) -> MetricCard:
    """Of any metric, or of a class's precision, recall, F1 or F-beta."""
    typed = re.sub(r"[\s-]+", "_", name.strip()).casefold()
    name = next(
        (each for each in METRICS if each.casefold().replace("_", "") == typed.replace("_", "")), typed
    )
    if name in CLASS_CARDS:
        title, card, bounds, is_higher = name, CLASS_CARDS[name], Bounds(), True
    else:
        metric = definition(name)
        title, card, bounds, is_higher = (
            METRICS[name].title,
            metric.card,
            metric.bounds,
            metric.higher_is_better,
        )
    return {
        "metric": name,
        "title": title,
        "better": "higher" if is_higher else "lower",
        "bounds": str(bounds),
        "rewards": card.rewards,
        "misleads": card.misleads,
    }


def card_lines(card: MetricCard, width: int, title_style: Style = palette.STRONG) -> list[Text]:
    parts = {
        "bounds": card["bounds"],
        "better": card["better"],
        "rewards": card["rewards"],
        "misleads": card["misleads"],
    }
    lines = (line for part, text in parts.items() for line in labelled(part, Text(text), min(width, 100), 10))
    return [Text(card["title"], title_style), *lines]
