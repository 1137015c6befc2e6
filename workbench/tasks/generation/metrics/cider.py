"""CIDEr-D, as pycocoevalcap has it: the clipped cosine of TF-IDF n-gram vectors, averaged over references."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.ngrams import changes, end_to_end, sorted_with_places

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
    side = np.repeat(np.arange(len(sides), dtype=np.int16), [len(each.codes) for each in sides])
    # With an example's sides next to each other, sorting the n-grams also groups each by example.
    starts = sorted_with_places(example)[1]
    room = (segment_end - np.arange(len(codes))).astype(np.int32)[starts]
    codes, example, side = codes.astype(np.int32)[starts], example.astype(np.int32)[starts], side[starts]
    width = int(codes.max(initial=0)) + 1

    cosines = np.zeros((len(references), size))
    starts, grams = np.arange(len(codes)), np.zeros(len(codes), np.int64)
    for order in range(ORDERS):
        advance(order / ORDERS)
        fits = room[starts] > order
        starts = starts[fits]
        grams, example_of, idf, counts = _terms(
            grams[fits] * width + codes[order:][starts], example[starts], side[starts], sides
        )
        output = counts[0] * idf
        output_norm = np.bincount(example_of, output**2, size)
        for i, each in enumerate(counts[1:]):
            reference = each * idf
            shared = np.bincount(example_of, np.minimum(output, reference) * reference, size)
            norms = np.sqrt(output_norm * np.bincount(example_of, reference**2, size))
            cosines[i] += np.nan_to_num(ratio(shared, norms))

    # pycocoevalcap measures length in bigrams.
    bigrams = np.maximum(np.stack([side.lengths for side in sides]) - 1, 0)
    closeness = np.exp(-((bigrams[1:] - bigrams[0]) ** 2) / (2 * _SIGMA**2))
    return marks.with_counts(10 * (cosines * closeness).sum(axis=0) / ORDERS / present.sum(axis=0))


def _terms(
    keys: Ints, example: Ints, side: Ints, sides: Sequence[Tokens]
) -> tuple[Ints, Ints, Floats, list[Ints]]:
    """A code for each n-gram. Then for each term, which is one n-gram in one example: that example, its IDF, and
    its count on each side."""
    keys, places = sorted_with_places(keys)
    is_new_gram, side = changes(keys), side.take(places)
    firsts = np.flatnonzero(is_new_gram | changes(example.take(places)))
    codes, grams = np.cumsum(is_new_gram, dtype=np.int32) - 1, np.empty(len(keys), np.int64)
    grams[places] = codes
    counts = [np.add.reduceat(side == i, firsts, dtype=np.int32) for i in range(len(sides))]
    gram_of = codes.take(firsts)
    documents = np.bincount(gram_of, np.any(counts[1:], axis=0))
    idf = np.log(len(sides[0]) / np.maximum(documents, 1)).take(gram_of)
    # In the order of the text, so that the sums are rounded alike whatever the codes.
    at, order = sorted_with_places(places.take(firsts))
    return grams, example.take(at), idf.take(order), [each.take(order) for each in counts]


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
