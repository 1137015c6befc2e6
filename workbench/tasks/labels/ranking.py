"""ROC AUC and average precision. They are not sums, so the "totals" here are the two scores themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.metrics.statistics import Reweigh, sparse_reweigh


def _areas(positives: Floats, below: Floats, tied: Floats, negatives: Floats) -> Floats:
    """(..., 2), from the positives at each rising score, the negatives below and at it, and all negatives."""
    count = positives.sum(axis=-1)
    found = count[..., None] - np.cumsum(positives, axis=-1) + positives
    precision = np.nan_to_num(ratio(found, found + negatives[..., None] - below))
    auc = ratio((positives * (below + tied / 2)).sum(axis=-1), count * negatives)
    return np.stack([auc, ratio((positives * precision).sum(axis=-1), count)], axis=-1)


def areas(scores: Floats, is_positive: Mask) -> Floats:
    """AUC and average precision of one class against the rest."""
    levels, positives = np.unique(scores[is_positive], return_counts=True)
    negatives = np.sort(scores[~is_positive])
    below, up_to = np.searchsorted(negatives, levels, "left"), np.searchsorted(negatives, levels, "right")
    return _areas(*(np.asarray(each, float) for each in (positives, below, up_to - below, len(negatives))))


@dataclass(frozen=True)
class Ranking:
    scores: Floats  # (examples, classes)
    is_gold: Callable[[int], Mask]
    classes: Sequence[int]  # those to average over

    def _mean(self, by_class: list[Floats]) -> Floats:
        """The mean over the classes that have both positives and negatives."""
        if len(by_class) == 1:
            return by_class[0]
        stacked = np.stack(by_class)
        counts = ~np.isnan(stacked[..., :1])
        return ratio(np.where(counts, stacked, 0).sum(axis=0), counts.sum(axis=0))

    def total(self, mask: Mask | None) -> Floats:
        rows = slice(None) if mask is None else mask
        return self._mean([areas(self.scores[:, i][rows], self.is_gold(i)[rows]) for i in self.classes])

    def kinds(self) -> None:
        return None

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        by_class = [_reweighed(self.scores[rows, i], self.is_gold(i)[rows], units) for i in self.classes]
        return lambda weights: self._mean([each(weights) for each in by_class])


def _reweighed(scores: Floats, is_positive: Mask, units: Ints) -> Reweigh:
    levels = np.unique(scores[is_positive])
    # Three slots a level: the negatives under it, the negatives at it, and its positives.
    level = np.searchsorted(levels, scores)
    is_at = np.append(levels, np.nan)[level] == scores
    summed = sparse_reweigh(units, 3 * level + is_at + is_positive, 1, 3 * len(levels) + 1)

    def reweigh(weights: Floats) -> Floats:
        slots = summed(weights)
        under, tied, positives = slots[:, :-1:3], slots[:, 1::3], slots[:, 2::3]
        below = np.cumsum(under + tied, axis=-1) - tied
        return _areas(positives, below, tied, (under + tied).sum(axis=-1) + slots[:, -1])

    return reweigh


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
        worst_first="gold_prob",
        bounds=Bounds(remark="; chance is the share of positives"),
    ),
)
