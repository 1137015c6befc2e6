"""Metrics of predicted labels. They need only each class's hits, gold count and predicted count."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, ratio
from workbench.metrics.metric import Card, Metric


class Margins(NamedTuple):
    """Each is (..., classes)."""

    hits: Floats
    gold: Floats
    predicted: Floats

    @classmethod
    def of(cls, totals: Floats) -> "Margins":
        """From `Confusion.margins`, less the column for no class, which stays out of every average."""
        return cls(*(part[..., :-1] for part in np.split(totals, 3, axis=-1)))

    def pooled(self) -> "Margins":
        return Margins(*(part.sum(axis=-1) for part in self))


PerClass = Callable[[Margins], Floats]


def precision(margins: Margins) -> Floats:
    return ratio(margins.hits, margins.predicted)


def recall(margins: Margins) -> Floats:
    return ratio(margins.hits, margins.gold)


def f1(margins: Margins) -> Floats:
    return ratio(2 * margins.hits, margins.gold + margins.predicted)


def macro(score: PerClass, totals: Floats) -> Floats:
    """The mean over the classes that occur in gold or in the predictions. An undefined score counts as 0."""
    margins = Margins.of(totals)
    return ratio(np.nansum(score(margins), axis=-1), (margins.gold + margins.predicted > 0).sum(axis=-1))


def weighted(score: PerClass, totals: Floats) -> Floats:
    margins = Margins.of(totals)
    return ratio(np.nansum(score(margins) * margins.gold, axis=-1), margins.gold.sum(axis=-1))


def micro(score: PerClass, totals: Floats) -> Floats:
    return score(Margins.of(totals).pooled())


def always_majority(totals: Floats) -> Floats:
    """The totals of a model that always answers with the commonest gold label."""
    gold = np.split(totals, 3)[1]
    chosen = np.arange(len(gold)) == gold.argmax()
    return np.concatenate([gold * chosen, gold, gold.sum() * chosen])


_F1 = "F1 is the harmonic mean of precision and recall, and ignores cells outside the class's row and column."
METRICS = (
    Metric(
        "accuracy",
        "accuracy",
        "cells",
        partial(micro, recall),
        Card(
            "0 to 1",
            "Getting as many examples right as possible, whatever their class.",
            "It hides how large the classes are and which of them fail. If one class holds 90% of the examples, "
            "always naming it scores 0.9.",
        ),
        is_proportion=True,
    ),
    Metric(
        "macro_f1",
        "macro F1",
        "cells",
        partial(macro, f1),
        Card(
            "0 to 1",
            f"Doing well on every class. {_F1}",
            "A class of five examples counts as much as one of 5,000.",
        ),
    ),
    Metric(
        "weighted_f1",
        "weighted F1",
        "cells",
        partial(weighted, f1),
        Card(
            "0 to 1",
            f"Doing well on the large classes. {_F1}",
            "It follows the largest class, as accuracy does.",
        ),
    ),
    Metric(
        "micro_f1",
        "micro F1",
        "cells",
        partial(micro, f1),
        Card(
            "0 to 1",
            f"Right decisions, pooled over classes. {_F1}",
            "With one label an example, it is accuracy.",
        ),
    ),
)
