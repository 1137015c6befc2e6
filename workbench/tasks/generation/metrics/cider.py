"""CIDEr-D, as pycocoevalcap has it: the clipped cosine of TF-IDF n-gram vectors, averaged over references."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.arrays import Floats, Mask, factorize, ratio
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.ngrams import end_to_end

ORDERS = 4
_SIGMA = 6


def word_or_nothing(token: str) -> str:
    """Captions are scored in lower case, and without the tokens that are only punctuation."""
    return token.lower() if any(map(str.isalnum, token)) else ""


def statistics(
    references: Sequence[Tokens], present: Mask, hypothesis: Tokens, advance: Callable[[float], None]
) -> Floats:
    """(examples, 2): the score, and 1. The IDF is of these examples, so one alone has no score."""
    size, sides = len(hypothesis), (hypothesis, *references)
    if size < 2:
        return np.zeros((size, 2))
    codes, example, segment_end = end_to_end(sides)
    side_ends = np.cumsum([len(side.codes) for side in sides])
    width = int(codes.max(initial=0)) + 1

    cosines = np.zeros((len(references), size))
    starts, grams = np.arange(len(codes)), np.zeros(len(codes), np.int64)
    for order in range(ORDERS):
        advance(order / ORDERS)
        fits = starts + order < segment_end[starts]
        starts = starts[fits]
        grams, distinct = factorize(grams[fits] * width + codes[starts + order])
        # A term is one n-gram in one example.
        terms, keys = factorize(grams * size + example[starts])
        gram_of, example_of = np.divmod(keys, size)
        produced, *wanted = np.split(terms, np.searchsorted(starts, side_ends[:-1]))
        in_references = np.bincount(terms[len(produced) :], minlength=len(keys)) > 0
        documents = np.bincount(gram_of[in_references], minlength=len(distinct))
        idf = np.log(size / np.maximum(documents, 1))[gram_of]
        output = np.bincount(produced, minlength=len(keys)) * idf
        output_norm = np.bincount(example_of, output**2, size)
        for i, each in enumerate(wanted):
            reference = np.bincount(each, minlength=len(keys)) * idf
            shared = np.bincount(example_of, np.minimum(output, reference) * reference, size)
            norms = np.sqrt(output_norm * np.bincount(example_of, reference**2, size))
            cosines[i] += np.nan_to_num(ratio(shared, norms))

    # pycocoevalcap measures length in bigrams.
    bigrams = np.maximum(np.stack([side.lengths for side in sides]) - 1, 0)
    closeness = np.exp(-((bigrams[1:] - bigrams[0]) ** 2) / (2 * _SIGMA**2))
    return marks.with_counts(10 * (cosines * closeness).sum(axis=0) / ORDERS / present.sum(axis=0))


METRICS = (
    Metric(
        "cider",
        "CIDEr-D",
        "cider",
        marks.mean,
        Card(
            "Saying what several references agree on, at their length, in words that are rare in the rest of the run.",
            "Rarity is judged from this run's references, so it needs many examples, each with several references, "
            "and does not compare across data sets. A run of one example has no score.",
        ),
        bounds=Bounds(0, 10),
    ),
)
