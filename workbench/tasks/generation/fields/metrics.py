"""Whether an output is JSON, whether it equals gold, and how many of its fields do."""

import numpy as np

from workbench.arrays import Floats, ratio
from workbench.core.metrics.metric import Card, Metric

FAMILY = "json"
VALID, MATCH, HITS, GOLD, GIVEN, COUNT = range(6)


def _share(top: int, bottom: int, totals: Floats) -> Floats:
    return ratio(totals[..., top], totals[..., bottom])


def _f1(totals: Floats) -> Floats:
    return ratio(2 * totals[..., HITS], totals[..., GOLD] + totals[..., GIVEN])


METRICS = (
    Metric(
        "json_match",
        "JSON match",
        FAMILY,
        lambda totals: _share(MATCH, COUNT, totals),
        Card(
            "Getting every field right. The order of keys and of a list's items is ignored, and 2 equals 2.0.",
            "One wrong field scores the same as no JSON at all, and a list in the wrong order passes.",
        ),
        is_proportion=True,
    ),
    Metric(
        "field_f1",
        "field F1",
        FAMILY,
        _f1,
        Card(
            "Giving gold's fields with gold's values, and no others. Each item of a list is a field.",
            "Easy fields that every example has can hide a hard one. The table of fields shows each.",
        ),
        compute_one=lambda each: np.where(np.isnan(f1 := _f1(each)), each[..., MATCH], f1),
    ),
    Metric(
        "field_precision",
        "field precision",
        FAMILY,
        lambda totals: _share(HITS, GIVEN, totals),
        Card("Giving only fields that are right.", "An output that leaves out the hard fields scores well."),
    ),
    Metric(
        "field_recall",
        "field recall",
        FAMILY,
        lambda totals: _share(HITS, GOLD, totals),
        Card("Giving each of gold's fields.", "Fields that are made up cost nothing."),
    ),
    Metric(
        "json_valid",
        "valid JSON",
        FAMILY,
        lambda totals: _share(VALID, COUNT, totals),
        Card(
            "Having an object or a list that parses: alone, in a code fence or in prose.",
            "It says nothing of the content, and a strict parser would fail on the fence or the prose.",
        ),
        is_proportion=True,
        misses="json_valid=0",
    ),
)
