"""Metrics of whole probability vectors. Each works column by column, so as to copy no matrix."""

import re

import numpy as np

from workbench.arrays import ROWS_IN_CACHE, Floats, Ints, ratio
from workbench.core.metrics import marks
from workbench.core.metrics.metric import UNBOUNDED, Bounds, Card, Metric

EPSILON = float(np.finfo(np.float64).eps)
# Half precision keeps 8 bits of each probability, and two decimals lose about as much.
SUM_TOLERANCE = 0.01 + 1e-12


def totals_of(probs: Floats) -> Floats:
    """What each row is divided by once it is clipped. NaN for a row that is no distribution."""
    given, clipped = np.zeros(len(probs)), np.zeros(len(probs))
    for column in probs.T:
        given += column
        clipped += np.clip(column, 0, 1)
    return np.where(np.abs(given - 1) <= SUM_TOLERANCE, clipped, np.nan)


def _surprisal(probabilities: Floats) -> Floats:
    return np.asarray(-np.log(np.clip(probabilities, EPSILON, 1 - EPSILON)))


def _if_missed(probs: Floats) -> Floats:
    """The least that each example would lose if its top class were wrong."""
    return _surprisal(1 - probs.max(axis=1))


def _one_more(totals: Floats) -> Floats:
    """The totals with one more example that is right, or missed with the model's usual confidence."""
    missed = totals[2] / totals[-1]
    return np.asarray(totals + np.array([[0, 0, 0, 1], [missed, missed, 0, 1]]))


def log_losses(probs: Floats, gold: Ints, total: Floats | None = None) -> Floats:
    total = totals_of(probs) if total is None else total
    return _surprisal(np.clip(probs[np.arange(len(probs)), gold], 0, 1) / total)


def losses(probs: Floats, gold: Ints) -> Floats:
    """(examples, 4): log loss, Brier score, the loss of a miss, and 1."""
    if len(probs) > ROWS_IN_CACHE:
        blocks = (slice(start, start + ROWS_IN_CACHE) for start in range(0, len(probs), ROWS_IN_CACHE))
        return np.concatenate([losses(probs[rows], gold[rows]) for rows in blocks])
    total = totals_of(probs)
    squared = np.zeros(len(probs))
    for label, column in enumerate(probs.T):
        squared += (np.clip(column, 0, 1) / total - (gold == label)) ** 2
    brier = squared / (2 if probs.shape[1] == 2 else 1)
    return np.column_stack([log_losses(probs, gold, total), brier, _if_missed(probs), np.ones(len(gold))])


def soft_losses(probs: Floats, gold: Floats) -> Floats:
    """(examples, 4): KL(gold ‖ predicted), cross-entropy, the loss of a miss, and 1."""
    total, gold_total = totals_of(probs), totals_of(gold)
    cross, entropy = np.zeros(len(probs)), np.zeros(len(probs))
    for predicted, wanted in zip(probs.T, gold.T, strict=True):
        share = np.clip(wanted, 0, 1) / gold_total
        cross += share * _surprisal(np.clip(predicted, 0, 1) / total)
        entropy += share * _surprisal(share)
    return np.column_stack([cross - entropy, cross, _if_missed(probs), np.ones(len(probs))])


def gold_ranks(scores: Floats, gold: Ints) -> Ints:
    """1 where gold has the top score. Of tied classes the later ranks higher, as in scikit-learn's top-k."""
    of_gold = scores[np.arange(len(scores)), gold]
    ranks = np.ones(len(scores), np.int64)
    for label, column in enumerate(scores.T):
        ranks += (column > of_gold) | ((column == of_gold) & (label > gold))
    return ranks


def margins(scores: Floats) -> Floats:
    """The top score less the second."""
    top, second = np.full(len(scores), -np.inf), np.full(len(scores), -np.inf)
    for column in scores.T:
        np.maximum(second, np.minimum(top, column), out=second)
        np.maximum(top, column, out=top)
    return np.asarray(np.round(top - second, 15))


def top_k_in(name: str) -> int | None:
    match = re.fullmatch(r"top([1-9]\d{0,3})_accuracy", name)
    return int(match[1]) if match else None


def top_k(k: int) -> Metric:
    card = Card(
        f"Ranking the gold class among the first {k}. Far above accuracy, it means that errors are near misses.",
        "It hides class sizes as accuracy does, and says little when there are not many more classes than that.",
    )
    name, misses = f"top{k}_accuracy", f"gold_rank>{k}"
    return Metric(name, f"top-{k} accuracy", name, marks.mean, card, is_proportion=True, misses=misses)


def named_top_k(name: str) -> Metric | None:
    """There is a top-k accuracy for every k."""
    return top_k(k) if (k := top_k_in(name)) else None


def _mean_of(name: str, title: str, family: str, position: int, card: Card, bounds: Bounds) -> Metric:
    def mean(totals: Floats) -> Floats:
        return ratio(totals[..., position], totals[..., -1])

    worst_first = "-loss" if family == "losses" else "-kl"
    unseen = _one_more if bounds.high is None else None
    return Metric(
        name, title, family, mean, card, False, bounds=bounds, worst_first=worst_first, unseen=unseen
    )


_ONE_MISS = "One confident miss can outweigh hundreds of good answers."
_LOG_LOSS = Card("Giving the gold class a high probability. It is the mean of −ln P(gold).", _ONE_MISS)
_BRIER = Card(
    "Probabilities that lie close to what happened. It is their mean squared error.",
    "Confident misses dominate it, and with a rare class it looks good for a model that never predicts it.",
)
_KL = Card(
    "Matching the gold distribution. It is the mean of KL(gold ‖ predicted).",
    f"{_ONE_MISS} Gold shares from a few raters are themselves noisy.",
)
_CROSS_ENTROPY = Card(
    "Giving probability to the classes that gold gives it to.",
    "It includes the raters' own disagreement, so even a perfect model does not score 0. KL leaves that out.",
)
_BRIER_BOUNDS = Bounds(0, 2, wording="0 to 1 for two classes, 0 to 2 for more")
_FROM_ENTROPY = Bounds(0, None, ", in nats", "from the entropy of gold up")
TOP_K = top_k(3), top_k(5)
METRICS = (
    _mean_of("log_loss", "log loss", "losses", 0, _LOG_LOSS, UNBOUNDED),
    _mean_of("brier", "Brier", "losses", 1, _BRIER, _BRIER_BOUNDS),
    _mean_of("kl", "KL", "soft", 0, _KL, Bounds(0, None, ", in nats")),
    _mean_of("soft_cross_entropy", "soft cross-entropy", "soft", 1, _CROSS_ENTROPY, _FROM_ENTROPY),
)
