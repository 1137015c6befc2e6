"""Examples that say what a training text says, in other words. docs/embeddings.md has the measurements."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, mask_at
from workbench.core.column import Column, encode
from workbench.core.text.stop_words import stop_words
from workbench.core.text.words import words_of
from workbench.errors import Message
from workbench.features.embeddings.encoder import MOST_TEXTS, SentenceEncoder
from workbench.features.leakage.matching import PARAPHRASE, Leaks
from workbench.progress import Progress
from workbench.readers.embeddings import Vectors

MOST_PAIRS = 10**10
# A cosine alone is as high for two texts on one subject, so details that differ are taken off it.
_CUTOFF = 0.7
_UNMATCHED_WORDS, _OTHER_NUMBERS, _EXTRA_NUMBERS = 0.8, 0.32, 0.07
_CANDIDATES = 3
_ASKED, _KNOWN = 1024, 8192  # rows of one matrix product, which takes 32 MB
_SAMPLED, _FEWEST_SAMPLED = 500, 20
_CONTRACTED = {"s", "d", "m", "ll", "re", "ve"}  # what follows an apostrophe
_NUMBER = re.compile(r"\d+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


@dataclass(frozen=True)
class Unread:
    """How many texts the encoder could not read whole, and so were not compared."""

    examples: int
    training: int


def past_the_limit(examples: int, training: int) -> Message | None:
    if max(examples, training) <= MOST_TEXTS and examples * training <= MOST_PAIRS:
        return None
    return Message(
        "{examples:,} example(s) against {training:,} in training (is|are) past the limit for finding paraphrases: "
        "{texts:,} texts a side and {pairs:,} pairs.",
        examples=examples,
        training=training,
        texts=MOST_TEXTS,
        pairs=MOST_PAIRS,
    )


def with_paraphrases(
    copies: Leaks, texts: Column, train: Column, encoder: SentenceEncoder, progress: Progress
) -> tuple[Leaks, Unread]:
    """The copies, and the best paraphrase of each example that is no copy."""
    ours, theirs = _Side(texts, encoder, progress), _Side(train, encoder, progress)
    is_open = ~mask_at(copies.rows, len(texts))
    unread = Unread(int((ours.is_unread & is_open).sum()), int(theirs.is_unread.sum()))
    asked = np.unique(ours.places[is_open & (ours.places >= 0)])
    if not len(asked) or not len(theirs.texts):
        return copies, unread
    vectors = encoder.encode(ours.texts, progress)
    known = encoder.encode(theirs.texts, progress, "Encoding the training texts")
    usual = _usual_cosine(vectors, known)
    asking, found, cosines = _nearest(vectors[asked], known, usual + _CUTOFF * (1 - usual), progress)
    asking = asked[asking]
    pairs = zip(ours.texts.take(asking).to_pylist(), theirs.texts.take(found).to_pylist(), strict=True)
    scores = _less_differences((cosines - usual) / (1 - usual), list(pairs), encoder, progress)

    order = np.lexsort((found, -scores, asking))
    best = order[(np.diff(asking[order], prepend=-1) > 0) & (scores[order] >= _CUTOFF)]
    pair_of = np.full(len(ours.texts) + 1, -1)  # The last stands for the texts that have no place.
    pair_of[asking[best]] = best
    rows = np.flatnonzero(is_open & (pair_of[ours.places] >= 0))
    chosen = pair_of[ours.places[rows]]
    order = np.argsort(np.concatenate([copies.rows, rows]))
    return Leaks(
        np.concatenate([copies.rows, rows])[order],
        np.concatenate([copies.train_rows, theirs.first_rows[found[chosen]]])[order],
        np.concatenate([copies.kinds, np.full(len(rows), PARAPHRASE)])[order],
        np.concatenate([copies.similarities, np.round(100 * cosines[chosen].clip(max=1), 2)])[order],
    ), unread


class _Side:
    """A column's distinct texts that can be compared. Texts that are cut short or unknown all look alike."""

    def __init__(self, column: Column, encoder: SentenceEncoder, progress: Progress) -> None:
        codes, distinct = encode(column.strings)
        first_rows = np.unique(codes, return_index=True)[1]
        is_usable = encoder.reads_whole(distinct, progress) & ~column.blank[first_rows]
        self.texts = distinct.take(np.flatnonzero(is_usable))
        self.first_rows = first_rows[is_usable]
        self.places = np.where(is_usable, np.cumsum(is_usable) - 1, -1)[codes]  # of each row, in `texts`
        self.is_unread = (self.places < 0) & ~column.blank


def _usual_cosine(vectors: Vectors, known: Vectors) -> float:
    """That of unrelated texts. It is high in a narrow field, in a language new to the model, and for some models."""
    if max(len(vectors), len(known)) < _FEWEST_SAMPLED:
        return 0.0
    ours, theirs = (each[:: -(-len(each) // _SAMPLED)] for each in (vectors, known))
    return float(np.quantile(ours @ theirs.T, 0.25).clip(0, 0.99))


def _nearest(vectors: Vectors, known: Vectors, least: float, progress: Progress) -> tuple[Ints, Ints, Floats]:
    """Pairs of places, with their cosines: each vector's few nearest, of those that reach `least`."""
    rows, cosines = (
        np.zeros((len(vectors), _CANDIDATES), np.int64),
        np.full((len(vectors), _CANDIDATES), -1.0),
    )
    for start in range(0, len(vectors), _ASKED):
        for low in range(0, len(known), _KNOWN):
            progress.step("Finding paraphrases", start / len(vectors))
            products = vectors[start : start + _ASKED] @ known[low : low + _KNOWN].T
            close = np.flatnonzero(products.max(axis=1) >= least)
            products, each, at = products[close], np.arange(len(close)), start + close
            for _ in range(_CANDIDATES):
                top, worst = products.argmax(axis=1), cosines[at].argmin(axis=1)
                better = products[each, top] > cosines[at, worst]
                rows[at[better], worst[better]] = low + top[better]
                cosines[at[better], worst[better]] = products[each, top][better]
                products[each, top] = -1
    kept = cosines >= least
    return np.nonzero(kept)[0], rows[kept], cosines[kept]


def _less_differences(
    scores: Floats, pairs: list[tuple[str, str]], encoder: SentenceEncoder, progress: Progress
) -> Floats:
    scores = scores.copy()
    scores -= [_number_penalty(*pair) for pair in pairs]
    standing = np.flatnonzero(scores >= _CUTOFF).tolist()
    vocabulary = sorted({word for at in standing for text in pairs[at] for word in words_of(text)})
    if not vocabulary:
        return np.zeros(len(scores))
    # A hash of one word is soon guessed, so these stay out of the cache.
    vectors = encoder.encode(pa.array(vocabulary), progress, "Encoding words", is_cached=False)
    places = {word: place for place, word in enumerate(vocabulary)}
    for at in standing:
        progress.step("Comparing words", at / len(pairs))
        ours, theirs = (set(words_of(text)) for text in pairs[at])
        unmatched = max(_unmatched(ours, theirs, places, vectors), _unmatched(theirs, ours, places, vectors))
        scores[at] -= _UNMATCHED_WORDS * unmatched
    return scores


def _number_penalty(*texts: str) -> float:
    ours, theirs = (set(_NUMBER.findall(_THOUSANDS.sub("", text))) for text in texts)
    if ours == theirs:
        return 0
    return _OTHER_NUMBERS if ours - theirs and theirs - ours else _EXTRA_NUMBERS


def _unmatched(words: set[str], others: set[str], places: Mapping[str, int], vectors: Vectors) -> float:
    """How far, on average, each word that carries meaning is from the nearest of the others."""
    if not words or not others:
        return 1
    ours, theirs = (
        sorted(map(places.__getitem__, each))
        for each in (words - stop_words() - _CONTRACTED or words, others)
    )
    return 1 - float((vectors[ours] @ vectors[theirs].T).max(axis=1).mean())
