"""The mean cost of an example, and what abstaining buys."""

from dataclasses import replace

import numpy as np

from workbench.arrays import ratio
from workbench.core.metrics import marks
from workbench.core.metrics.costs import Costs
from workbench.core.metrics.metric import UNBOUNDED, Card, Metric

ABSTAINING = (
    Metric(
        "coverage",
        "coverage",
        "answered",
        lambda totals: ratio(totals[..., 1], totals[..., 2]),
        Card(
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
            "Being right on the examples whose confidence reaches the floor.",
            "A high floor lifts it by leaving the hard examples out, so read it beside coverage.",
        ),
        is_proportion=True,
    ),
)

COST = Metric(
    "cost",
    "cost",
    "costs",
    marks.mean,
    Card(
        "Avoiding the errors that you priced highest. It is the mean cost of an example; an error costs 1 "
        "unless you say otherwise.",
        "It is only as true as the costs, and it assumes that the classes are as common in use as they are here.",
    ),
    higher_is_better=False,
    bounds=UNBOUNDED,
)


def cost_under(costs: Costs) -> Metric:
    """With no costs set it is the share of errors."""
    one_more = np.array([[0, 1], [costs.dearest, 1]])
    return replace(COST, is_proportion=not costs.entries, unseen=lambda totals: totals + one_more)
