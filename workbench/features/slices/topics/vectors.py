"""Texts as vectors of their words and of the pieces of those, for when there are no embeddings."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.text.words import SparseMatrix, count_words
from workbench.features.slices.grouping import content_weights
from workbench.progress import Progress

_READ = 400  # characters of each text
_GRAM = 4


def text_vectors(texts: pa.ChunkedArray, progress: Progress) -> SparseMatrix:
    """Rows of length 1, or 0 for a text that shares nothing. The pieces tie `refunded` to `refund`."""
    from scipy.sparse import csr_array, hstack

    words = count_words(pc.utf8_slice_codeunits(texts, 0, _READ), progress)
    kept = np.flatnonzero(words.has_letter)
    vocabulary: list[str] = words.vocabulary.take(kept).to_pylist()
    held = words.counts[:, kept].sign().multiply(content_weights(vocabulary, 0.5)).tocsr()
    grams: dict[str, int] = {}
    pairs = [
        (number, grams.setdefault(f" {word} "[start : start + _GRAM], len(grams)))
        for number, word in enumerate(vocabulary)
        for start in range(len(word) + 3 - _GRAM)
    ]
    places = np.array(pairs, np.int64).reshape(-1, 2).T
    pieces = csr_array((np.ones(len(pairs)), tuple(places)), (len(vocabulary), len(grams)))
    return _unit(hstack([_tfidf(held), _tfidf(held @ pieces)], "csr")).astype(np.float32)


def _tfidf(counts: SparseMatrix) -> SparseMatrix:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    shared = np.flatnonzero(holders > 1)
    return _unit(counts[:, shared].multiply(1 + np.log(counts.shape[0] / holders[shared])).tocsr())


def _unit(rows: SparseMatrix) -> SparseMatrix:
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    return rows.multiply(1 / np.where(lengths > 0, lengths, 1)[:, None]).tocsr()
