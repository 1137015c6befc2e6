"""ROC AUC and average precision. They are not sums, so the "totals" here hold the two scores themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.arrays import ROWS_IN_CACHE, Floats, Ints, Mask, each_in_threads, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.metrics.statistics import Reweigh, Statistics, ranks, sparse_by_unit


def _areas(positives: Floats, below: Floats, tied: Floats, negatives: Floats) -> Floats:
    """(..., 3), from the positives at each rising score, the negatives below and at it, and all negatives."""
    count = positives.sum(axis=-1)
    found = count[..., None] - np.cumsum(positives, axis=-1) + positives
    precision = np.nan_to_num(ratio(found, found + negatives[..., None] - below))
    auc = ratio((positives * (below + tied / 2)).sum(axis=-1), count * negatives)
    one_more = 1 / (np.minimum(count, negatives) + 1)
    return np.stack([auc, ratio((positives * precision).sum(axis=-1), count), one_more], axis=-1)


def areas(scores: Floats, is_positive: Mask) -> Floats:
    """The totals of one class against the rest."""
    levels, positives = np.unique(scores[is_positive], return_counts=True)
    negatives = np.sort(scores[~is_positive])
    below, up_to = np.searchsorted(negatives, levels, "left"), np.searchsorted(negatives, levels, "right")
    return _areas(*(np.asarray(each, float) for each in (positives, below, up_to - below, len(negatives))))


@dataclass(frozen=True)
class Ranking(Statistics):
    """Its totals are the two scores, and the share of them that the scarcest positive or negative holds."""

    scores: Floats  # (examples, classes)
    gold: Ints | Mask  # a class for each example, or (examples, classes)
    classes: Sequence[int]  # those to average over

    def _is_gold(self, label: int) -> Mask:
        return np.asarray(self.gold == label if self.gold.ndim == 1 else self.gold[:, label])

    def _mean(self, by_class: list[Floats]) -> Floats:
        """The mean over the classes that have both positives and negatives."""
        if len(by_class) == 1:
            return by_class[0]
        stacked = np.stack(by_class)
        counts = ~np.isnan(stacked[..., :1])
        known = np.where(counts, stacked, 0)
        summed = np.concatenate([known[..., :2].sum(axis=0), known[..., 2:].max(axis=0)], axis=-1)
        return ratio(summed, counts.sum(axis=0))

    def total(self, mask: Mask | None) -> Floats:
        rows = slice(None) if mask is None else mask

        def of_class(label: int) -> Floats:
            return areas(self.scores[:, label][rows], self._is_gold(label)[rows])

        is_large = len(self.scores) > ROWS_IN_CACHE
        return self._mean(
            each_in_threads(of_class, self.classes) if is_large else [*map(of_class, self.classes)]
        )

    def on_common_scale(self) -> Self:
        return replace(self, scores=ranks(self.scores))

    def reweigh(self, units: Ints) -> Reweigh:
        by_class = [_reweighed(self.scores[:, i], self._is_gold(i), units) for i in self.classes]
        return lambda weights: self._mean([each(weights) for each in by_class])


def _reweighed(scores: Floats, is_positive: Mask, units: Ints) -> Reweigh:
    levels = np.unique(scores[is_positive])
    # Three slots a level: the negatives under it, the negatives at it, and its positives.
    level = np.searchsorted(levels, scores)
    is_at = np.append(levels, np.nan)[level] == scores
    by_unit = sparse_by_unit(units, 3 * level + is_at + is_positive, 1, 3 * len(levels) + 1)

    def reweigh(weights: Floats) -> Floats:
        slots = np.asarray(weights @ by_unit)
        under, tied, positives = slots[:, :-1:3], slots[:, 1::3], slots[:, 2::3]
        below = np.cumsum(under + tied, axis=-1) - tied
        return _areas(positives, below, tied, (under + tied).sum(axis=-1) + slots[:, -1])

    return reweigh


def _one_more(totals: Floats) -> Floats:
    """The totals with one more of the scarcest examples, ranked worst and ranked best."""
    return np.asarray(totals + totals[2] * (np.array([[0], [1]]) - totals))


_MEAN = "With more than two classes, it is the mean of each class against the rest."
METRICS = (
    Metric(
        "roc_auc",
        "ROC AUC",
        "ranking",
        lambda totals: totals[..., 0],
        Card(
            f"Scoring a positive above a negative: it is the chance of that for a random pair. {_MEAN}",
            "It flatters a model when positives are rare, as a small share of the negatives can still swamp them. "
            "It picks no threshold.",
        ),
        resampled_unasked=False,
        unseen=_one_more,
        worst_first="gold_prob",
        bounds=Bounds(remark="; 0.5 is chance"),
    ),
    Metric(
        "average_precision",
        "average precision",
        "ranking",
        lambda totals: totals[..., 1],
        Card(
            f"Putting the positives first. It is the precision at each positive, averaged. {_MEAN}",
            "It moves with the share of positives, so it does not compare across data sets. It picks no threshold.",
        ),
        resampled_unasked=False,
        unseen=_one_more,
        worst_first="gold_prob",
        bounds=Bounds(remark="; chance is the share of positives"),
    ),
)
