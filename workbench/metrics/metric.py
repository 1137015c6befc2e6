"""What every metric declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from workbench.arrays import Floats


@dataclass(frozen=True)
class Card:
    bounds: str
    rewards: str
    misleads: str


@dataclass(frozen=True)
class Metric:
    """`compute` maps summed statistics (..., d) to values (...), so one call scores a whole bootstrap."""

    name: str
    title: str
    statistics: str  # the family of per-example statistics that it is computed from
    compute: Callable[..., Floats]
    card: Card
    higher_is_better: bool = True
    shown_as: Literal["fraction", "hundredths", "count", "amount"] = "fraction"
    is_proportion: bool = False  # a share of the examples, unless they have part marks
    takes_beta: bool = False  # `compute` has a keyword `beta`
    resampled_unasked: bool = True  # False where an interval is too slow to give by default
    compute_one: Callable[[Floats], Floats] | None = None  # for a single example, if that differs
