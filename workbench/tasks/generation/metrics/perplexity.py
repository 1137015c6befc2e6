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


def _exponential(totals: Floats, first: int) -> Floats:
    with np.errstate(over="ignore"):
        return np.exp(ratio(totals[..., first], totals[..., first + 1]))


_MISLEADS = "Two perplexities compare only on one vocabulary, tokenizer and data set."
METRICS = (
    Metric(
        "perplexity",
        "perplexity",
        "logprobs",
        lambda totals: _exponential(totals, 0),
        Card(
            "Giving each token a high probability. It is exp of the mean surprisal of all tokens.",
            _MISLEADS,
        ),
        higher_is_better=False,
        shown_as="amount",
        bounds=Bounds(1, None),
    ),
    Metric(
        "perplexity_by_sequence",
        "sequence perplexity",
        "logprobs",
        lambda totals: _exponential(totals, 2),
        Card(
            "The same, with each sequence counted once: the geometric mean of their perplexities.",
            f"A one-token sequence counts as much as a page. {_MISLEADS}",
        ),
        higher_is_better=False,
        shown_as="amount",
        bounds=Bounds(1, None),
    ),
)
