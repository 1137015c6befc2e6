"""The statistics and metrics of sets of labels."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics import hard_labels
from workbench.core.metrics.metric import Card, Metric
from workbench.core.metrics.statistics import Additive, ByUnit, sparse_by_unit


@dataclass(frozen=True)
class LabelSets(Additive):
    """Gold and predictions, each (examples, labels). The totals are laid out like a confusion matrix's margins."""

    gold: Mask
    pred: Mask

    def total(self, mask: Mask | None) -> Floats:
        counts = np.zeros((3, self.gold.shape[1] + 1))
        for label, sides in enumerate(zip(self.gold.T, self.pred.T, strict=True)):
            gold, pred = sides if mask is None else (side & mask for side in sides)
            counts[:, label] = [np.count_nonzero(each) for each in (gold & pred, gold, pred)]
        return counts.ravel()

    def weighted_total(self, weights: Floats) -> Floats:
        counts = np.zeros((3, self.gold.shape[1] + 1))
        for label, (gold, pred) in enumerate(zip(self.gold.T, self.pred.T, strict=True)):
            counts[:, label] = [weights[each].sum() for each in (gold & pred, gold, pred)]
        return counts.ravel()

    def by_unit(self, units: Ints) -> ByUnit:
        gold, pred, gap = self.gold, self.pred, np.zeros((len(units), 1), bool)
        parts = np.hstack([gold & pred, gap, gold, gap, pred, gap])
        example, position = np.nonzero(parts)
        # A unit with no label at all must still have its row.
        owners, values = np.append(units[example], units.max()), np.append(np.ones(len(example)), 0)
        return sparse_by_unit(owners, np.append(position, 0), values, parts.shape[1])

    def mistakes(self) -> Ints:
        """How many labels each example has wrong."""
        counts = np.zeros(len(self.gold), np.int16)
        for gold, pred in zip(self.gold.T, self.pred.T, strict=True):
            counts += gold != pred
        return counts

    def swaps(self, mask: Mask, weights: Floats | None = None) -> Floats | Ints:
        """(missed, labels + 1): how often each label came in a missed one's place. The last column is for none."""
        missed, extra = self.gold[mask] & ~self.pred[mask], self.pred[mask] & ~self.gold[mask]
        extra = np.column_stack([extra, ~extra.any(axis=1)])
        if weights is not None:
            return np.stack([weights[mask][rows] @ extra[rows] for rows in missed.T])
        return np.stack([np.count_nonzero(extra[rows], axis=0) for rows in missed.T])


def set_marks(mistakes: Ints, labels: int) -> Floats:
    """(examples, 3): 1 if the whole set is right, the share of labels that are wrong, and 1."""
    return np.column_stack([mistakes == 0, mistakes / labels, np.ones(len(mistakes))])


ACCURACY = replace(
    hard_labels.METRICS[0],
    statistics="sets",
    compute=lambda totals: ratio(totals[..., 0], totals[..., 2]),
    unseen=None,
    card=Card("Getting an example's whole set of labels right.", "One wrong label counts as much as ten."),
)
HAMMING_LOSS = Metric(
    "hamming_loss",
    "Hamming loss",
    "sets",
    lambda totals: ratio(totals[..., 1], totals[..., 2]),
    Card(
        "Getting each label of each example right. It is the share of those decisions that are wrong.",
        "Most labels are absent from most examples, so predicting nothing scores well.",
    ),
    higher_is_better=False,
    # No example has every label wrong, so one more is taken to have a few times the usual share.
    unseen=lambda totals: totals + np.array([[1, 0, 1], [0, min(1, 4 * totals[1] / totals[2]), 1]]),
)
