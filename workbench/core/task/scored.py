"""A run scored under one choice of settings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics.metric import METRICS, Format, Metric
from workbench.core.metrics.statistics import Statistics
from workbench.core.query.fields import Field
from workbench.progress import Progress

Fields = Mapping[str, Callable[[], Field]]  # each is made when it is first asked for
States = Mapping[str, Callable[[], Mask]]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The choices that can change while a run is open. A task adds its own in a subclass, as plain values."""

    error_when: str = ""  # a query that replaces the task's own idea of an error

    def judged_as(self, other: Self) -> Self:
        """These decisions, weighed as the other's are. A change on screen is shown against this."""
        return self

    @property
    def shown(self) -> Mapping[str, str]:
        """The choices that the header names when they are set."""
        return {"error when": self.error_when}


@dataclass(frozen=True)
class Units:
    """How many units of error each example holds."""

    name: str
    values: Floats | Ints | Mask
    weights: Floats | Ints | None = None  # each example's chances of error
    size_unit: str = "examples"  # what the weights count


@dataclass(frozen=True)
class Picked:
    """What a filter picks its examples by."""

    fields: frozenset[str] = frozenset()
    by_answer: bool = False  # by anything that a model gave
    by_outcome: bool = False  # by whether the answers are right


@dataclass(frozen=True)
class Score:
    """How a number that each example has is shown and judged."""

    title: str = ""  # in a list, if it is not the name
    higher_is_better: bool = True
    shown_as: Format = "fraction"
    step: float | None = None  # of the keys that move a cut-off on it; by default a hundredth of its range
    cutoff: Callable[[Floats], Any] = np.median  # from its values, where that cut-off starts

    @classmethod
    def of(cls, metric: Metric, **changes: Any) -> "Score":
        step = 0.01 if metric.bounds.low == 0 and metric.shown_as != "count" else None
        return replace(cls("", metric.higher_is_better, metric.shown_as, step), **changes)


class Scored(ABC):
    settings: Settings
    errors: Mask
    fields: Fields  # what the task adds to queries. A column of the file that has such a name is renamed
    class_fields: Fields = {}  # the same for each class, which are too many to offer first
    spare_fields: Fields = {}  # those that give way to a column of the same name
    answer_fields: Collection[str] = ()  # those that describe the answer, and do not set it against gold
    metric_names: Sequence[str]  # those that say something under these settings
    headline: Sequence[str]  # the few metrics that stay on screen, the leading one first
    also_in_json: Sequence[str] = ()  # metrics that JSON has always had beside the leading ones
    has_costs = False  # errors have costs, and the leading metric, which sums them, decides alone
    equivalents: Mapping[str, str] = {}  # metrics that are often another under a second name
    in_band: Mask | None = None  # the errors that a review band sends to a person
    order = "errors first"  # that of `severity`, in words

    @abstractmethod
    def statistics(self, family: str) -> Statistics: ...

    def paired(self, family: str, other: Self, rows: Ints) -> tuple[Statistics, Statistics]:
        """This run's statistics of these rows and another run's, laid out alike so that they can change places."""
        return self.statistics(family).take(rows), other.statistics(family).take(rows)

    @abstractmethod
    def same_answer(self, other: Self) -> Mask:
        """Where another run of the same examples answers alike."""

    def errs_alike(self, other: Self) -> Mask:
        """Where another run gives an answer that would be the same mistake. Giving none is no such answer."""
        return self.same_answer(other)

    @abstractmethod
    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        """The numbers shown with each example. `every` adds those that are too slow for a keypress."""

    def errors_at(self, rows: Ints) -> Mask:
        return self.errors[rows]

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str | tuple[str, ...]]]:
        """The gold and predicted labels, or sets of them."""
        return {}

    def severity(self, rows: Ints) -> Floats:
        """A number that is higher for the examples that a list should show first."""
        return np.zeros(len(rows))

    def units(self) -> Units:
        return Units("errors", self.errors)

    def weighted_units(self) -> Units:
        """What each example's errors weigh, when the places that they gather in are ranked."""
        return self.units()

    @property
    def usual_metrics(self) -> Sequence[str]:
        """Those that suit the run. The others are shown when they are named, and JSON always has them."""
        return self.metric_names

    @property
    def key_metrics(self) -> Sequence[str]:
        """Those that stand for the run where there is little room."""
        return self.headline[: 3 if self.has_costs else 2]

    def states(self, previous: Any) -> States:
        """What follows `is:` in a query. `previous` is the settings before their last move, or None."""
        return {}

    def definition(self, name: str) -> Metric:
        return METRICS[name]

    def score_ahead(self, name: str, progress: Progress) -> None:  # noqa: B027
        """Score a slow metric now, with progress, so that asking for it later is quick."""
