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

OF_REVIEW = (
    Metric(
        "review_load",
        "review load",
        "answered",
        lambda totals: ratio(1.0 * totals[..., 2] - totals[..., 1], totals[..., 2]),
        Card(
            "Deciding without help. It is the share of examples that go to a person, or 1 less coverage.",
            "It does not say how many errors pass unseen.",
        ),
        higher_is_better=False,
        is_proportion=True,
    ),
    Metric(
        "remaining_errors",
        "remaining errors",
        "answered",
        lambda totals: ratio(1.0 * totals[..., 1] - totals[..., 0], totals[..., 2]),
        Card(
            "Sending the errors to a person. It is the share of all examples that are decided wrongly without one.",
            "It takes the reviewers to be always right, and sending everything to them scores 0.",
        ),
        higher_is_better=False,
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
