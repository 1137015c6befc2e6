"""What the workspace needs from any task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from workbench.arrays import Floats, Ints, Mask
from workbench.metrics.calibration import BINS
from workbench.metrics.costs import Costs
from workbench.metrics.statistics import Statistics
from workbench.query.fields import Field
from workbench.runs.column import Column


@dataclass(frozen=True)
class Rule:
    """The choices that can change while a run is open. With nothing set, its own predictions stand."""

    threshold: float | None = None  # on P(positive) for two classes, on the top confidence for more
    per_class: tuple[tuple[int, float], ...] = ()
    costs: Costs = field(default_factory=Costs)
    beta: float = 1.0
    bins: int = BINS
    normalize: tuple[str, ...] = ()  # a generator's
    error_when: str = ""  # a query that replaces the task's own idea of an error

    @property
    def has_thresholds(self) -> bool:
        return self.threshold is not None or bool(self.per_class)

    def deciding_as(self, other: "Rule") -> "Rule":
        """This rule with the thresholds of another."""
        return replace(self, threshold=other.threshold, per_class=other.per_class)

    @property
    def thresholds(self) -> "Rule":
        return Rule().deciding_as(self)

    def of(self, label: int | None) -> float | None:
        return self.threshold if label is None else dict(self.per_class).get(label)

    def with_threshold(self, label: int | None, value: float | None) -> "Rule":
        if label is None:
            return replace(self, threshold=value)
        others = {each: x for each, x in self.per_class if each != label}
        return replace(
            self, per_class=tuple(sorted((others if value is None else others | {label: value}).items()))
        )


class Outcome(Protocol):
    """A run under one rule."""

    @property
    def errors(self) -> Mask: ...

    @property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        """The fields that the task adds to the run's columns, each made when first asked for."""

    def statistics(self, family: str) -> Statistics: ...

    def severity(self, rows: Ints) -> Floats:
        """Higher for the examples that a list should show first."""

    @property
    def order(self) -> str:
        """That order, in words."""

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str | tuple[str, ...]]]:
        """The gold and predicted labels, or sets of them, where the task has them."""

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        """The numbers shown with each example. `every` adds those that are too slow for a keypress."""


class Task(Protocol):
    @property
    def rule(self) -> Rule:
        """The rule that the options set."""

    @property
    def metric_names(self) -> Sequence[str]: ...

    @property
    def headline(self) -> Sequence[str]:
        """The few metrics that stay on screen."""

    @property
    def texts(self) -> Mapping[str, Column]:
        """The columns of prose, under the names that queries and exports use."""

    def apply(self, rule: Rule) -> Outcome: ...

    def signature(self, rule: Rule) -> Mapping[str, str]:
        """Each choice that could change a number."""
