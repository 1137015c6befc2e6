"""Whether a probability of 0.8 comes true eight times in ten."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.metric import Card, Metric
from workbench.core.metrics.statistics import Additive, ByUnit, sparse_by_unit

BINS = 10
THIN = 20
_TEMPERATURES = (0.01, 100.0)


def edges(bins: int) -> Floats:
    return np.arange(bins + 1) / bins


@dataclass(frozen=True)
class Reliability(Additive):
    """Its totals are each bin's count, summed probability and number that came true, end to end."""

    probabilities: Floats
    came_true: Mask
    bins: int

    @cached_property
    def _bin(self) -> Ints:
        # Compared with the edges themselves: 0.57 * 100 is a hair under 57.
        return np.searchsorted(edges(self.bins)[1:-1], self.probabilities, "right")

    def _parts(self, rows: Ints | Mask | slice) -> list[Floats]:
        stated = np.clip(self.probabilities[rows], 0, 1)
        return [np.ones(len(stated)), stated, self.came_true[rows].astype(np.float64)]

    def total(self, mask: Mask | None) -> Floats:
        rows = slice(None) if mask is None else mask
        return np.concatenate([np.bincount(self._bin[rows], part, self.bins) for part in self._parts(rows)])

    def by_unit(self, units: Ints) -> ByUnit:
        from scipy.sparse import hstack

        return hstack(
            [sparse_by_unit(units, self._bin, part, self.bins) for part in self._parts(slice(None))], "csr"
        )


def ece(totals: Floats) -> Floats:
    counts, stated, came_true = np.split(totals, 3, axis=-1)
    return ratio(np.abs(stated - came_true).sum(axis=-1), counts.sum(axis=-1))


def _by_chance(totals: Floats) -> float:
    """How much of the ECE may be noise, since a gap counts whichever way it goes. Clear gaps have none."""
    counts, stated, came_true = np.split(totals, 3)
    gaps, noise = (
        np.abs(stated - came_true),
        np.sqrt(np.nan_to_num(ratio(stated * (counts - stated), counts))),
    )
    return float(np.minimum(gaps, noise)[gaps < 3 * noise].sum() / counts.sum())


def at_temperature(probs: Floats, temperature: float) -> Floats:
    from scipy.special import softmax

    return np.asarray(softmax(_logits(probs) / temperature, axis=1))


def _logits(probs: Floats) -> Floats:
    """A probability that was rounded to 0 is taken as half the smallest that was not."""
    return np.asarray(np.log(np.maximum(probs, probs[probs > 0].min(initial=1) / 2)))


def fit_temperature(probs: Floats, gold: Ints, weights: Floats | None = None) -> float:
    """The temperature that gives these examples the lowest log loss. Above 1, the model was too sure."""
    from scipy.optimize import minimize_scalar
    from scipy.special import logsumexp

    logits = _logits(probs)
    of_gold = np.average(logits[np.arange(len(gold)), gold], weights=weights)

    def loss(log_temperature: float) -> float:
        sharpness = np.exp(-log_temperature)
        return float(np.average(logsumexp(logits * sharpness, axis=1), weights=weights) - of_gold * sharpness)

    return float(np.exp(minimize_scalar(loss, bounds=np.log(_TEMPERATURES), method="bounded").x))


ECE = Metric(
    "ece",
    "ECE",
    "reliability",
    ece,
    Card(
        "Probabilities that come true as often as they say. It is the gap between the two in each bin, "
        "weighted by the bin's size.",
        f"Few bins hide gaps, and bins of under {THIN} examples invent them, so it leans high. A model "
        "that always states the base rate scores 0.",
    ),
    higher_is_better=False,
    worst_first="-top_prob",
    excess=_by_chance,
)
