"""Metrics of predicted labels. They need only each class's hits, gold count and predicted count."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric


class Margins(NamedTuple):
    """Each class's hits, gold count and predicted count, as (..., classes)."""

    hits: Floats
    gold: Floats
    predicted: Floats

    @classmethod
    def of(cls, totals: Floats) -> "Margins":
        """The margins in these totals, less the column for no class, which stays out of every average."""
        return cls(*(part[..., :-1] for part in np.split(totals, 3, axis=-1)))

    def pooled(self) -> "Margins":
        return Margins(*(part.sum(axis=-1) for part in self))


PerClass = Callable[[Margins], Floats]
_RAREST = 5


def precision(margins: Margins) -> Floats:
    return ratio(margins.hits, margins.predicted)


def recall(margins: Margins) -> Floats:
    return ratio(margins.hits, margins.gold)


def f1(margins: Margins) -> Floats:
    return ratio(2 * margins.hits, margins.gold + margins.predicted)


def fbeta(margins: Margins, beta: float = 1.0) -> Floats:
    return ratio((1 + beta**2) * margins.hits, beta**2 * margins.gold + margins.predicted)


def macro(score: PerClass, totals: Floats) -> Floats:
    """The mean over the classes that occur in gold or in the predictions. An undefined score counts as 0."""
    margins = Margins.of(totals)
    return ratio(np.nansum(score(margins), axis=-1), (margins.gold + margins.predicted > 0).sum(axis=-1))


def weighted(score: PerClass, totals: Floats) -> Floats:
    margins = Margins.of(totals)
    return ratio(np.nansum(score(margins) * margins.gold, axis=-1), margins.gold.sum(axis=-1))


def micro(score: PerClass, totals: Floats) -> Floats:
    return score(Margins.of(totals).pooled())


def balanced_accuracy(totals: Floats) -> Floats:
    margins = Margins.of(totals)
    return ratio(np.nansum(recall(margins), axis=-1), (margins.gold > 0).sum(axis=-1))


def _beyond_chance(totals: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """n·hits − Σ gold·predicted, then n², gold and predicted. An abstention is one more class here."""
    hits, gold, predicted = np.split(totals, 3, axis=-1)
    n = gold.sum(axis=-1)
    return n * hits.sum(axis=-1) - (gold * predicted).sum(axis=-1), n**2, gold, predicted


def mcc(totals: Floats) -> Floats:
    excess, pairs, gold, predicted = _beyond_chance(totals)
    spread = (pairs - (gold**2).sum(axis=-1)) * (pairs - (predicted**2).sum(axis=-1))
    return ratio(excess, np.sqrt(np.maximum(spread, 0)))


def kappa(totals: Floats) -> Floats:
    excess, pairs, gold, predicted = _beyond_chance(totals)
    return ratio(excess, pairs - (gold * predicted).sum(axis=-1))


def one_more(totals: Floats) -> Floats:
    """The totals with one more hit, miss or false alarm of the rarest classes. The other class is the commonest."""
    _, gold, predicted = np.split(totals, 3)
    present, width, added = np.flatnonzero((gold + predicted)[:-1]), len(gold), []
    in_gold = np.flatnonzero(gold)[np.argsort(gold[gold > 0])]
    for label in {*in_gold[:_RAREST], *present[np.argsort(predicted[present])][:_RAREST]}:
        other = next((each for each in in_gold[::-1] if each != label), width - 1)
        added.append([width + other, 2 * width + label])
        # A first gold example would add a class to the average, which is no longer the same quantity.
        if gold[label]:
            added += [[label, width + label, 2 * width + label], [width + label, 2 * width + other]]
    rows = np.tile(totals, (len(added), 1))
    for row, positions in zip(rows, added, strict=True):
        row[positions] += 1
    return rows


def _never_gold(totals: Floats, group_size: float) -> float:
    """A class that is never gold scores 0. This is what those would add with one group each that was all right."""
    margins = Margins.of(totals)
    false_alarms = margins.predicted[(margins.gold == 0) & (margins.predicted > 0)]
    scores = 2 * group_size / (2 * group_size + false_alarms)
    return float(scores.sum() / np.count_nonzero(margins.gold + margins.predicted))


_F = "It ignores every cell outside the class's own row and column."
_SCORES: dict[str, tuple[str, Callable[..., Floats], str, str]] = {
    "f1": ("F1", f1, "F1 is the harmonic mean of a class's precision and recall.", _F),
    "precision": (
        "precision",
        precision,
        "Precision is the share of a class's predictions that are right.",
        "A model lifts a class's precision by rarely guessing it.",
    ),
    "recall": (
        "recall",
        recall,
        "Recall is the share of a class's examples that are found.",
        "A model lifts a class's recall by always guessing it.",
    ),
    "fbeta": ("F-beta", fbeta, "F-beta is like F1, with recall counted beta times as much as precision.", _F),
}
Average = Callable[[PerClass, Floats], Floats]
_AVERAGES: dict[Average, tuple[str, str]] = {
    macro: ("Doing well on every class.", "A class of five examples counts as much as one of 5,000."),
    weighted: ("Doing well on the large classes.", "It follows the largest class, as accuracy does."),
    micro: (
        "Right decisions, pooled over classes.",
        "It follows the largest class. With one label an example and no abstentions, it is accuracy.",
    ),
}
CLASS_CARDS = {name: Card(*texts) for name, (_, _, *texts) in _SCORES.items()}


def _averaged(name: str, average: Average) -> Metric:
    (title, score, meaning, trap), (rewards, misleads) = _SCORES[name], _AVERAGES[average]
    return Metric(
        f"{average.__name__}_{name}",
        f"{average.__name__} {title}",
        "cells",
        lambda totals, **beta: average(partial(score, **beta), totals),
        Card(f"{rewards} {meaning}", f"{misleads} {trap}"),
        takes_beta=name == "fbeta",
        unseen=one_more,
        shortfall=_never_gold if average is macro else None,
    )


AVERAGED = tuple(_averaged(name, average) for name in _SCORES for average in _AVERAGES)
METRICS = (
    Metric(
        "accuracy",
        "accuracy",
        "cells",
        partial(micro, recall),
        Card(
            "Getting as many examples right as possible, whatever their class.",
            "It hides how large the classes are and which of them fail. If one class holds 90% of the examples, "
            "always naming it scores 0.9.",
        ),
        is_proportion=True,
        is_share_right=True,
    ),
    *AVERAGED,
    Metric(
        "balanced_accuracy",
        "balanced accuracy",
        "cells",
        balanced_accuracy,
        Card(
            "Finding the examples of every gold class. It is their mean recall.",
            "It takes no account of how rare a class is, so it hides the false alarms that drown a small class.",
        ),
        unseen=one_more,
    ),
    Metric(
        "mcc",
        "MCC",
        "cells",
        mcc,
        Card(
            "Predictions that correlate with gold, over the whole matrix.",
            "It is undefined when only one class is gold or is predicted, and does not say which classes fail.",
        ),
        bounds=Bounds(-1, 1, "; 0 is chance"),
        unseen=one_more,
    ),
    Metric(
        "kappa",
        "kappa",
        "cells",
        kappa,
        Card(
            "Agreeing with gold more often than guessing with the same class shares would.",
            "The same model gets another kappa when the classes' sizes change.",
        ),
        bounds=Bounds(-1, 1, "; 0 is chance"),
        unseen=one_more,
    ),
)
