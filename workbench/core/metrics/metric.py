"""What every metric declares about itself, and the registry of them by name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.arrays import Floats
from workbench.errors import unknown

Format = Literal["fraction", "hundredths", "count", "amount", "measure"]  # a measure is in gold's units


@dataclass(frozen=True)
class Bounds:
    low: float | None = 0
    high: float | None = 1
    remark: str = ""  # follows the range, with its own punctuation
    wording: str = ""  # stands in for the range, where that depends on the data

    def __str__(self) -> str:
        if self.low is None:
            span = "any number" if self.high is None else f"up to {self.high:g}"
        else:
            span = f"{self.low:g} and up" if self.high is None else f"{self.low:g} to {self.high:g}"
        return (self.wording or span.replace("-", "−")) + self.remark


UNBOUNDED = Bounds(0, None)


@dataclass(frozen=True)
class Card:
    rewards: str
    misleads: str


@dataclass(frozen=True)
class Metric:
    """`compute` maps summed statistics (..., d) to values (...), so one call scores many samples."""

    name: str
    title: str
    statistics: str  # the family of per-example statistics that it is computed from
    compute: Callable[..., Floats]
    card: Card
    higher_is_better: bool = True
    shown_as: Format = "fraction"
    bounds: Bounds = Bounds()
    is_rate: bool = False  # people quote it as a percentage, though it can pass 1
    is_proportion: bool = False  # a share of the examples, unless they have part marks
    is_share_right: bool = False  # it is 1 less the share of errors
    is_neutral: bool = False  # neither direction is better, and `higher_is_better` only gives an order
    takes_beta: bool = False  # `compute` has a keyword `beta`
    same_as: str = ""  # another metric that it equals, under the settings that it was asked for with
    origin: str = ""  # the function or the model that gives each example's value, where an option named one
    resampled_unasked: bool = True  # False where an interval is too slow to give by default
    compute_one: Callable[[Floats], Floats] | None = None  # for a single example, if that differs
    worst_first: str = ""  # the sort that leads with the examples which weigh most on it
    misses: str = ""  # the query for the examples that count against it, if they are not the errors
    # From the totals, those with one more example of each kind that would move it most. By default that is an
    # example at each of its bounds.
    unseen: Callable[[Floats], Floats] | None = None
    excess: Callable[[Floats], float] | None = None  # from the totals, how much of it noise alone may make
    # From the totals and the examples in a group, how much it may lack because the sample does.
    shortfall: Callable[[Floats, float], float] | None = None

    def moves(self, totals: Floats, size: float) -> Floats:
        """How one more example could change it, beside these `size`."""
        value = self.compute(totals)
        if self.unseen is not None:
            return np.asarray(self.compute(self.unseen(totals)) - value)
        low, high = self.bounds.low, 1 if self.is_rate else self.bounds.high
        return np.zeros(0) if low is None or high is None else (np.array([low, high]) - value) / (size + 1)


Pattern = Callable[[str], Metric | None]  # makes the metrics whose names hold a parameter


class _Metrics(dict[str, Metric]):
    def __init__(self) -> None:
        self._patterns: set[Pattern] = set()

    def add(self, metrics: Iterable[Metric], patterns: Iterable[Pattern]) -> None:
        """Where two tasks define one name, the first stands for it wherever no task is known."""
        for metric in metrics:
            self.setdefault(metric.name, metric)
        self._patterns.update(patterns)

    def find(self, name: str) -> Metric | None:
        return self.get(name) or next(filter(None, (pattern(name) for pattern in self._patterns)), None)

    def title(self, name: str) -> str:
        """A score of the user's belongs to one run and is never listed here. Its title is its name."""
        return metric.title if (metric := self.find(name)) else name

    def __missing__(self, name: str) -> Metric:
        if metric := self.find(name):
            return metric
        raise unknown("There is no metric {name}.", name, self)


METRICS = _Metrics()  # filled as the tasks are loaded
