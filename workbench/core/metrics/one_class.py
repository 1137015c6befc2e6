"""Metrics of one class against the rest, such as `spam:recall`. Without a label, the class is the positive one."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, ratio
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import CLASS_CARDS, Margins
from workbench.core.metrics.metric import Card, Metric

FAMILY = "class:"  # and then the label. Its statistics are the hits, gold, predictions and examples
# A hit, a miss, a false alarm and a right rejection.
_OUTCOMES = np.array([[1, 1, 1, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]])


class Score(NamedTuple):
    of: Callable[..., Floats]  # from a class's margins and the number of examples
    card: Card
    higher_is_better: bool = True
    needs_negatives: bool = False  # which a tagger cannot count


SCORES = {
    "precision": Score(lambda margins, size: hard_labels.precision(margins), CLASS_CARDS["precision"]),
    "recall": Score(lambda margins, size: hard_labels.recall(margins), CLASS_CARDS["recall"]),
    "f1": Score(lambda margins, size: hard_labels.f1(margins), CLASS_CARDS["f1"]),
    "fbeta": Score(lambda margins, size, beta=1.0: hard_labels.fbeta(margins, beta), CLASS_CARDS["fbeta"]),
    "fpr": Score(
        lambda margins, size: ratio(margins.predicted - margins.hits, _rest(size, margins.gold)),
        Card(
            "Raising few false alarms. It is the share of the other classes' examples that get this one.",
            "A small rate of many negatives can still outnumber the hits, and predicting nothing scores 0.",
        ),
        higher_is_better=False,
        needs_negatives=True,
    ),
    "fnr": Score(
        lambda margins, size: ratio(margins.gold - margins.hits, margins.gold),
        Card(
            "Missing few of a class's examples. The false negative rate is 1 less recall.",
            "A model lowers it by always guessing the class.",
        ),
        higher_is_better=False,
    ),
    "flagged": Score(
        lambda margins, size: ratio(margins.predicted, size),
        Card(
            "Nothing by itself. It is the share of examples that are predicted as the class.",
            "It does not say whether they are the right ones.",
        ),
        higher_is_better=False,
        needs_negatives=True,
    ),
}


def _rest(size: Floats, gold: Floats) -> Floats:
    """Two sums of the same weights can differ by rounding."""
    return np.where(size - gold > 1e-12 * size, size - gold, 0)


def parts_of(name: str) -> tuple[str, str] | None:
    """The label, which may be empty, and the score. A label may hold a colon itself."""
    label, _, score = name.rpartition(":")
    return (label.strip(), score.strip()) if score.strip() in SCORES else None


def _compute(score: Score, totals: Floats, **beta: float) -> Floats:
    *margins, size = np.moveaxis(np.asarray(totals, float), -1, 0)
    return score.of(Margins(*margins), size, **beta)


def find(name: str) -> Metric | None:
    if (parts := parts_of(name)) is None:
        return None
    label, kind = parts
    return Metric(
        name,
        name,
        FAMILY + label,
        partial(_compute, SCORES[kind]),
        SCORES[kind].card,
        SCORES[kind].higher_is_better,
        is_proportion=kind not in ("f1", "fbeta"),
        is_neutral=kind == "flagged",
        takes_beta=kind == "fbeta",
        unseen=lambda totals: totals + _OUTCOMES,
    )
