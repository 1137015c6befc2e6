"""The metrics of predicted quantities."""

from dataclasses import dataclass
from functools import partial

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
    expected = ratio(totals[..., first] * totals[..., second], totals[..., COUNT])
    return np.asarray(totals[..., product] - expected)


def pearson(totals: Floats) -> Floats:
    spreads = _spread(totals, GOLD, GOLD, GOLD_SQUARED) * _spread(totals, PRED, PRED, PRED_SQUARED)
    return np.clip(ratio(_spread(totals, GOLD, PRED, PRODUCT), np.sqrt(np.maximum(spreads, 0))), -1, 1)


def _mae(totals: Floats) -> Floats:
    return ratio(totals[..., ABSOLUTE], totals[..., COUNT])


def _mse(totals: Floats) -> Floats:
    return ratio(totals[..., SQUARED], totals[..., COUNT])


def _r2(totals: Floats) -> Floats:
    return 1 - ratio(totals[..., SQUARED], _spread(totals, GOLD, GOLD, GOLD_SQUARED))


_OUTLIERS = "A few large misses dominate it, and it depends on the scale of gold."
_NO_SCALE = "It ignores scale and offset: predictions that are all ten times too large still score 1."
_MAE = Card("Small misses, on average.", "It hides a few large misses, and their direction.")
_RMSE = Card("Avoiding large misses. It is the root of MSE.", _OUTLIERS)
_MSE = Card("Avoiding large misses. It is the mean squared residual.", _OUTLIERS)
_R2 = Card(
    "Explaining how gold varies.",
    "Under a filter that narrows the range of gold it falls, though the misses are no larger.",
)
_PEARSON = Card("Rising with gold, along a straight line.", _NO_SCALE)
_SPEARMAN = Card("Putting the examples in the same order as gold.", _NO_SCALE)

_GOLD_UNITS, _CORRELATION = Bounds(0, None, ", in gold's units"), Bounds(-1, 1)
_miss = partial(Metric, higher_is_better=False, shown_as="measure", bounds=_GOLD_UNITS)
METRICS = (
    _miss("mae", "MAE", "moments", _mae, _MAE),
    _miss("rmse", "RMSE", "moments", lambda totals: np.sqrt(_mse(totals)), _RMSE),
    _miss("mse", "MSE", "moments", _mse, _MSE, bounds=UNBOUNDED),
    Metric("r2", "R²", "moments", _r2, _R2, bounds=Bounds(None, 1, "; always answering the mean scores 0")),
    Metric("pearson", "Pearson", "moments", pearson, _PEARSON, bounds=_CORRELATION),
    Metric("spearman", "Spearman", "ranks", pearson, _SPEARMAN, bounds=_CORRELATION, resampled_unasked=False),
)
