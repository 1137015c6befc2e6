"""The metrics of predicted quantities."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import UNBOUNDED, Bounds, Card, Metric
from workbench.core.metrics.statistics import Additive, ByUnit, Reweigh, Statistics, Sums, ranks

COUNT, ABSOLUTE, SQUARED, GOLD, PRED, GOLD_SQUARED, PRED_SQUARED, PRODUCT = range(8)
_LARGE = 3  # times the RMSE


def moments(gold: Floats, pred: Floats) -> Floats:
    """(examples, 8). Each side is measured from one of its own values, so a constant one has no variance at all."""
    residual, x, y = pred - gold, gold - gold[:1], pred - pred[:1]
    return np.stack([np.ones(len(gold)), np.abs(residual), residual**2, x, y, x * x, y * y, x * y]).T


@dataclass(frozen=True)
class Moments(Additive):
    gold: Floats
    pred: Floats

    def total(self, mask: Mask | None) -> Floats:
        rows = slice(None) if mask is None else mask
        return np.asarray(moments(self.gold[rows], self.pred[rows]).sum(axis=0))

    def by_unit(self, units: Ints) -> ByUnit:
        return Sums(moments(self.gold, self.pred)).by_unit(units)


@dataclass(frozen=True)
class Ranks(Statistics):
    """The moments of the ranks, which are taken anew for each selection."""

    gold: Floats
    pred: Floats

    def total(self, mask: Mask | None) -> Floats:
        chosen = self if mask is None else self.take(np.flatnonzero(mask))
        return np.asarray(chosen.reweigh(np.zeros(len(chosen.gold), np.int64))(np.ones((1, 1)))[0])

    def on_common_scale(self) -> Self:
        return replace(self, pred=ranks(self.pred))

    def reweigh(self, units: Ints) -> Reweigh:
        levels = [np.unique(side, return_inverse=True)[1] for side in (self.gold, self.pred)]

        def of_sample(weights: Floats) -> Floats:
            counts = [np.bincount(each, weights) for each in levels]
            gold, pred = ((np.cumsum(n) - n / 2)[each] for n, each in zip(counts, levels, strict=True))
            return np.asarray(weights @ moments(gold, pred))

        return lambda weights: np.stack([of_sample(each[units]) for each in weights])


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


def _one_more(totals: Floats) -> Floats:
    """The totals with one more large miss of a middling gold value, and with one more hit of an extreme one."""
    gold, pred = totals[[GOLD, PRED]] / totals[COUNT]
    # Of normal misses, MSE is π/2 times the square of MAE. Where it is more, the tail is longer and so is this miss.
    tail = np.nan_to_num(ratio(_mse(totals), np.pi / 2 * _mae(totals) ** 2)).clip(1, 2)
    miss = _LARGE * np.sqrt(_mse(totals)) * tail**2
    far = _LARGE / 2 * np.sqrt(max(0, _spread(totals, GOLD, GOLD, GOLD_SQUARED)) / totals[COUNT])
    added = (miss, gold, pred + miss), (0, gold + far, pred + far)
    return np.asarray(totals + np.array([[1, e, e * e, x, y, x * x, y * y, x * y] for e, x, y in added]))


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

_metric = partial(Metric, unseen=_one_more)
_miss = partial(
    _metric, higher_is_better=False, shown_as="measure", bounds=Bounds(0, None, ", in gold's units")
)
METRICS = (
    _miss("mae", "MAE", "moments", _mae, _MAE),
    _miss("rmse", "RMSE", "moments", lambda totals: np.sqrt(_mse(totals)), _RMSE),
    _miss("mse", "MSE", "moments", _mse, _MSE, bounds=UNBOUNDED),
    _metric("r2", "R²", "moments", _r2, _R2, bounds=Bounds(None, 1, "; always answering the mean scores 0")),
    _metric("pearson", "Pearson", "moments", pearson, _PEARSON, bounds=Bounds(-1, 1)),
    _metric(
        "spearman", "Spearman", "ranks", pearson, _SPEARMAN, bounds=Bounds(-1, 1), resampled_unasked=False
    ),
)
