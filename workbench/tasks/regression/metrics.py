"""Predicted quantities."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import UNBOUNDED, Bounds, Card, Metric
from workbench.core.metrics.statistics import Reweigh, Sums

COUNT, ABSOLUTE, SQUARED, GOLD, PRED, GOLD_SQUARED, PRED_SQUARED, PRODUCT = range(8)


def moments(gold: Floats, pred: Floats) -> Floats:
    """(examples, 8). Each side is measured from one of its own values, so a constant one has no variance at all."""
    residual, x, y = pred - gold, gold - gold[:1], pred - pred[:1]
    return np.stack([np.ones(len(gold)), np.abs(residual), residual**2, x, y, x * x, y * y, x * y]).T


@dataclass(frozen=True)
class Moments:
    gold: Floats
    pred: Floats

    def total(self, mask: Mask | None) -> Floats:
        rows = slice(None) if mask is None else mask
        return np.asarray(moments(self.gold[rows], self.pred[rows]).sum(axis=0))

    def kinds(self) -> None:
        return None

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        return Sums(moments(self.gold[rows], self.pred[rows])).reweigh(np.arange(len(rows)), units)


class Ranks(Moments):
    """The moments of the ranks, which are taken anew for each selection and resample."""

    def total(self, mask: Mask | None) -> Floats:
        rows = np.arange(len(self.gold)) if mask is None else np.flatnonzero(mask)
        return np.asarray(self.reweigh(rows, np.zeros(len(rows), np.int64))(np.ones((1, 1)))[0])

    def reweigh(self, rows: Ints, units: Ints) -> Reweigh:
        levels = [np.unique(side[rows], return_inverse=True)[1] for side in (self.gold, self.pred)]

        def of_resample(weights: Floats) -> Floats:
            counts = [np.bincount(each, weights) for each in levels]
            gold, pred = ((np.cumsum(n) - n / 2)[each] for n, each in zip(counts, levels, strict=True))
            return np.asarray(weights @ moments(gold, pred))

        return lambda weights: np.stack([of_resample(each[units]) for each in weights])


def _spread(totals: Floats, first: int, second: int, product: int) -> Floats:
    return np.asarray(
        totals[..., product] - ratio(totals[..., first] * totals[..., second], totals[..., COUNT])
    )


def pearson(totals: Floats) -> Floats:
    spreads = _spread(totals, GOLD, GOLD, GOLD_SQUARED) * _spread(totals, PRED, PRED, PRED_SQUARED)
    return np.clip(ratio(_spread(totals, GOLD, PRED, PRODUCT), np.sqrt(np.maximum(spreads, 0))), -1, 1)


def _mse(totals: Floats) -> Floats:
    return ratio(totals[..., SQUARED], totals[..., COUNT])


_OUTLIERS = "A few large misses dominate it, and it depends on the scale of gold."
_NO_SCALE = "It ignores scale and offset: predictions that are all ten times too large still score 1."
METRICS = (
    Metric(
        "mae",
        "MAE",
        "moments",
        lambda totals: ratio(totals[..., ABSOLUTE], totals[..., COUNT]),
        Card(
            "Small misses, on average.",
            "It hides a few large misses, and their direction.",
        ),
        higher_is_better=False,
        bounds=Bounds(0, None, ", in gold's units"),
        shown_as="measure",
    ),
    Metric(
        "rmse",
        "RMSE",
        "moments",
        lambda totals: np.sqrt(_mse(totals)),
        Card("Avoiding large misses. It is the root of MSE.", _OUTLIERS),
        higher_is_better=False,
        bounds=Bounds(0, None, ", in gold's units"),
        shown_as="measure",
    ),
    Metric(
        "mse",
        "MSE",
        "moments",
        _mse,
        Card("Avoiding large misses. It is the mean squared residual.", _OUTLIERS),
        higher_is_better=False,
        bounds=UNBOUNDED,
        shown_as="measure",
    ),
    Metric(
        "r2",
        "R²",
        "moments",
        lambda totals: 1 - ratio(totals[..., SQUARED], _spread(totals, GOLD, GOLD, GOLD_SQUARED)),
        Card(
            "Explaining how gold varies.",
            "Under a filter that narrows the range of gold it falls, though the misses are no larger.",
        ),
        bounds=Bounds(None, 1, "; always answering the mean scores 0"),
    ),
    Metric(
        "pearson",
        "Pearson",
        "moments",
        pearson,
        Card("Rising with gold, along a straight line.", _NO_SCALE),
        bounds=Bounds(-1, 1),
    ),
    Metric(
        "spearman",
        "Spearman",
        "ranks",
        pearson,
        Card("Putting the examples in the same order as gold.", _NO_SCALE),
        resampled_unasked=False,
        bounds=Bounds(-1, 1),
    ),
)
