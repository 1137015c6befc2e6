"""What the training texts say about an example: the nearest of them, and the words that none holds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.column import Column
from workbench.core.text.words import SparseMatrix, count_words, spans_of, words_of
from workbench.progress import Progress

# Entries of the index that a search may read: in all, at least for each text, and at once.
_EFFORT, _LEAST_EFFORT, _BLOCK_EFFORT = 500_000_000, 5_000, 5_000_000
_SPARE = 35  # candidates beyond the neighbours wanted, since common words may have been skipped


@dataclass(frozen=True)
class Neighbours:
    """(texts, k), nearest first. A place that no training text fills has row -1 and similarity 0."""

    rows: Ints
    similarities: Floats  # cosines, from 0 to 1

    def take(self, places: Ints) -> "Neighbours":
        return Neighbours(self.rows[places], self.similarities[places])

    def without(self, own: Ints) -> "Neighbours":
        """One fewer for each text: not the text itself, whose row is given."""
        kept = np.argsort(self.rows == own[:, None], axis=1, kind="stable")[:, :-1]
        return Neighbours(
            np.take_along_axis(self.rows, kept, 1), np.take_along_axis(self.similarities, kept, 1)
        )

    @property
    def weights(self) -> Floats:
        """Each neighbour's say, which adds up to 1 for a text that has any. The nearest count for most."""
        squares = self.similarities**2
        return np.nan_to_num(ratio(squares, squares.sum(axis=1, keepdims=True)))

    def share(self, agrees: Mask) -> Floats:
        """For each text, the say of the neighbours that are marked."""
        return np.asarray((self.weights * agrees).sum(axis=1))

    def vote(self, labels: Ints) -> Ints:
        """For each text, the code in `labels` with the most similarity behind it, or -1."""
        given = np.append(labels, -1)[self.rows]
        votes = np.where(given < 0, 0, self.similarities)
        support = np.stack([(votes * (given == label[:, None])).sum(axis=1) for label in given.T], axis=1)
        return np.asarray(given[np.arange(len(given)), support.argmax(axis=1)])


class TrainingIndex:
    """TF-IDF vectors of the training texts, looked up by word."""

    def __init__(self, train: Column, progress: Progress) -> None:
        from sklearn.feature_extraction.text import TfidfTransformer

        words = count_words(train.strings, progress, "Reading the training texts")
        self._codes = {word: code for code, word in enumerate(words.vocabulary.to_pylist())}
        # The last column stands for every word that training never saw.
        words.counts.resize(len(train), len(self._codes) + 1)
        self._holders = np.bincount(words.counts.indices, minlength=len(self._codes) + 1)
        self._tfidf = TfidfTransformer(sublinear_tf=True).fit(words.counts) if len(train) else None
        progress.step("Indexing the training texts")
        self.vectors = self._weighted(words.counts)
        self._by_word = self.vectors.T.tocsr()

    def nearest(self, texts: Column, progress: Progress, k: int = 5) -> Neighbours:
        """Exact for a few texts. With many, the candidates come from each text's rarer words alone."""
        vectors = self._weighted(self._counts(texts, progress))
        rows, similarities = np.full((len(texts), k), -1), np.zeros((len(texts), k))
        allowed = max(_EFFORT // max(len(texts), 1), _LEAST_EFFORT)
        step = max(1, _BLOCK_EFFORT // min(allowed, self.vectors.shape[0] + 1))
        for start in range(0, len(texts), step):
            progress.step("Finding neighbours", start / len(texts))
            block = vectors[start : start + step]
            asking, found = _largest(self._rarer(block, allowed) @ self._by_word, k + _SPARE)
            cosines = block[asking].multiply(self.vectors[found]).sum(axis=1)
            order = np.lexsort((found, -cosines, asking))
            places = np.arange(len(asking)) - np.searchsorted(asking, asking)
            best, at = order[places < k], (start + asking[places < k], places[places < k])
            rows[at], similarities[at] = found[best], cosines[best].clip(max=1)
        return Neighbours(rows, similarities)

    def unseen_counts(self, texts: Column, progress: Progress) -> Ints:
        """How many distinct words of each text training never saw."""
        counts = self._counts(texts, progress)
        return np.asarray(np.diff(counts[:, [len(self._codes)]].indptr), np.int64)

    def unseen_words(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(words_of(text)) if word not in self._codes]

    def unseen_spans(self, text: str) -> list[tuple[int, int]]:
        return spans_of(text, set(self.unseen_words(text)))

    def _counts(self, texts: Column, progress: Progress) -> SparseMatrix:
        """The texts' word counts. Each unseen word keeps an entry of its own in the last column."""
        from scipy.sparse import csr_array

        words, unseen = count_words(texts.strings, progress), len(self._codes)
        codes = np.array([self._codes.get(word, unseen) for word in words.vocabulary.to_pylist()], np.int32)
        counts = words.counts
        return csr_array((counts.data, codes[counts.indices], counts.indptr), (len(texts), unseen + 1))

    def _weighted(self, counts: SparseMatrix) -> SparseMatrix:
        from scipy.sparse import csr_array

        return (
            csr_array(self._tfidf.transform(counts, copy=False))
            if self._tfidf and counts.shape[0]
            else counts
        )

    def _rarer(self, vectors: SparseMatrix, allowed: int) -> SparseMatrix:
        """Each text with as many of its rarest words as `allowed` entries cover, and at least one."""
        owners = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
        order = np.lexsort((self._holders[vectors.indices], owners))
        costs = self._holders[vectors.indices[order]]
        before = np.cumsum(costs) - costs
        before -= before[vectors.indptr[owners]]
        kept = vectors.copy()
        kept.data[order[(before > 0) & (before + costs > allowed)]] = 0
        kept.eliminate_zeros()
        return kept


def _largest(scores: SparseMatrix, most: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's largest entries, by row."""
    starts, sizes = scores.indptr.tolist(), np.diff(scores.indptr)
    places = [
        start + np.argpartition(scores.data[start:end], max(end - start - most, 0))[-most:]
        for start, end in pairwise(starts)
        if end > start
    ]
    rows = np.repeat(np.arange(len(sizes)), sizes.clip(max=most))
    return rows, scores.indices[np.concatenate([np.empty(0, np.intp), *places])]
