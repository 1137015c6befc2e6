"""What the user has chosen: the settings, the filter, and the examples that are listed."""

from dataclasses import dataclass

from workbench.core import query
from workbench.core.task.scored import Settings


@dataclass(frozen=True)
class State:
    settings: Settings
    filter: str = ""  # the metrics are of these examples
    opened: str = ""  # the cell, row or other set that is listed, within the filter
    sort: str = ""  # a field, after a minus for falling order; by default the worst come first
    previous: Settings | None = None  # what is:flipped compares with; by default the rule without thresholds
    compared: int = 0  # which of the other runs is b
    margin: tuple[str, float] | None = None  # the score, and the difference in it, that is:better means
    metrics: tuple[str, ...] = ()  # that the user has chosen to see on screen
    weights: tuple[tuple[str, float], ...] = ()  # of the metrics that rank the runs

    @property
    def query(self) -> str:
        return query.both(self.filter, self.opened)
