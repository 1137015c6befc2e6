"""Metrics that are the mean of one mark an example."""

import numpy as np

from workbench.arrays import Floats, Mask, ratio
from workbench.core.metrics.metric import Card, Metric


def with_counts(values: Floats | Mask) -> Floats:
    """(examples, 2): each value, and 1."""
    return np.column_stack([values, np.ones(len(values))])


def mean(totals: Floats) -> Floats:
    return ratio(totals[..., 0], totals[..., 1])


GRADE = Metric(
    "grade",
    "grade",
    "grade",
    mean,
    Card(
        "Whatever the run's grader rewards. It is the mean of the grade column, and under 0.5 is an error.",
        "It is only as good as the grader. A strict match fails right answers in the wrong format, and a judge can "
        "be talked round.",
    ),
    is_proportion=True,
)
METRICS = (
    GRADE,
    Metric(
        "exact_match",
        "exact match",
        "exact",
        mean,
        Card(
            "Writing one of the references exactly, after trimming and normalising.",
            "One stray character scores the same as nonsense.",
        ),
        is_proportion=True,
    ),
)
