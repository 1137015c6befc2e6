"""What errors cost, and what abstaining buys."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, ratio
from workbench.metrics import marks
from workbench.metrics.metric import Card, Metric


@dataclass(frozen=True)
class Costs:
    """An error costs 1 unless a (gold, predicted, cost) entry says otherwise. None is any other class."""

    entries: tuple[tuple[int | None, int | None, float], ...] = ()

    def of(self, gold: Ints | int, pred: Ints | int) -> Floats:
        wrong = np.not_equal(gold, pred)
        costs = np.asarray(wrong, np.float64)
        # The more specific entry wins, and then the later one.
        for row, column, cost in sorted(self.entries, key=lambda entry: -entry[:2].count(None)):
            in_row = wrong if row is None else np.equal(gold, row)
            costs = np.where(in_row & (wrong if column is None else np.equal(pred, column)), cost, costs)
        return costs

    def with_entry(self, gold: int | None, pred: int | None, cost: float) -> "Costs":
        return Costs((*(entry for entry in self.entries if entry[:2] != (gold, pred)), (gold, pred, cost)))


ABSTAINING = (
    Metric(
        "coverage",
        "coverage",
        "answered",
        lambda totals: ratio(totals[..., 1], totals[..., 2]),
        Card(
            "0 to 1",
            "Answering. It is the share of examples whose confidence reaches the floor.",
            "It does not say whether the answers are right, or which classes go unanswered.",
        ),
        is_proportion=True,
    ),
    Metric(
        "covered_accuracy",
        "accuracy of answers",
        "answered",
        marks.mean,
        Card(
            "0 to 1",
            "Being right on the examples whose confidence reaches the floor.",
            "A high floor lifts it by leaving the hard examples out, so read it beside coverage.",
        ),
        is_proportion=True,
    ),
)
METRICS = (
    Metric(
        "cost",
        "cost",
        "costs",
        marks.mean,
        Card(
            "0 and up",
            "Avoiding the errors that you priced highest. It is the mean cost of an example; an error costs 1 "
            "unless you say otherwise.",
            "It is only as true as the costs, and it assumes that the classes are as common in use as they are here.",
        ),
        higher_is_better=False,
    ),
    *ABSTAINING,
)
