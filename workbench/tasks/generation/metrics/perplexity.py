"""Perplexity, from natural log-probabilities."""

import numpy as np

from workbench.arrays import Floats, Ints, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric


def statistics(logprobs: Floats, lengths: Ints) -> Floats:
    """(examples, 4): summed surprisal, scored tokens, mean surprisal, and 1 if any token is scored.

    `logprobs` holds all the sequences end to end, with NaN for a token that has none.
    """
    owner, scored = np.repeat(np.arange(len(lengths)), lengths), ~np.isnan(logprobs)
    surprisal = np.bincount(owner[scored], -logprobs[scored], len(lengths))
    tokens = np.bincount(owner[scored], minlength=len(lengths))
    return np.column_stack([surprisal, tokens, surprisal / np.maximum(tokens, 1), tokens > 0])


def _one_more(totals: Floats) -> Floats:
    """The totals with one more sequence of the usual length, half and twice as surprising as usual."""
    return np.asarray(totals + np.array([[0.5, 1, 0.5, 1], [2, 1, 2, 1]]) * totals / totals[-1])


def _perplexity(name: str, title: str, first: int, card: Card) -> Metric:
    """A metric that is exp of the statistic at `first` over the next one."""

    def compute(totals: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(ratio(totals[..., first], totals[..., first + 1]))

    return Metric(name, title, "logprobs", compute, card, False, "amount", Bounds(1, None), unseen=_one_more)


_MISLEADS = "Two perplexities compare only on one vocabulary, tokenizer and data set."
_BY_TOKEN = Card(
    "Giving each token a high probability. It is exp of the mean surprisal of all tokens.", _MISLEADS
)
_BY_SEQUENCE = Card(
    "The same, with each sequence counted once: the geometric mean of their perplexities.",
    f"A one-token sequence counts as much as a page. {_MISLEADS}",
)
METRICS = (
    _perplexity("perplexity", "perplexity", 0, _BY_TOKEN),
    _perplexity("perplexity_by_sequence", "sequence perplexity", 2, _BY_SEQUENCE),
)
