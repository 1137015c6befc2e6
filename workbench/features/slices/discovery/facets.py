"""The conditions that one field offers, and sums over all of them at once."""

from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.text.words import SparseMatrix, SplitTexts, pattern_for
from workbench.features.slices import partition
from workbench.features.slices.partition import Condition, Partition, Source
from workbench.progress import Progress

_MOST_NUMBERS = 1000  # up to this many distinct numbers may be codes, such as a shop's, so each is tried
_MOST_WORDS = 20_000
_WORTH_COPYING = 0.15  # of the rows. For more, it is quicker to read them all where they lie
_ROWS_A_BIN, _FEWEST_BINS, _MOST_BINS = 80, 8, 100


class Facet(Protocol):
    """Candidates are numbered from 0, and rows count within those searched."""

    field: str
    is_text: bool  # a text holds many words, so two of them make a pair
    costs: Floats  # what each candidate's p-value is multiplied by; the reciprocals sum to at most 1

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        """(terms, candidates), given the terms of `rows`. The first term is all ones."""

    def mask(self, candidate: int) -> Mask: ...

    def variants(self, candidate: int) -> Mask:
        """The candidates that say much the same, itself among them."""

    def conditions(self, candidate: int) -> tuple[Condition, ...]: ...


class _Spans:
    """Stretches of a partition, from a first part to a last. A category is a stretch of one."""

    is_text = False

    def __init__(self, parts: Partition, codes: Ints, first: Ints, last: Ints, costs: Floats) -> None:
        self.field, self.costs = parts.field, costs
        self._parts, self._first, self._last = parts, first, last
        self._codes = codes.astype(np.min_scalar_type(len(parts)))

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        codes = (self._codes if rows is None else self._codes[rows]).astype(np.intp) + 1
        running = np.cumsum(
            [np.bincount(codes, term, len(self._parts) + 1) for term in (None, *terms[1:])], axis=1
        )
        return np.asarray(running[:, self._last + 1] - running[:, self._first], np.float64)

    def mask(self, candidate: int) -> Mask:
        return (self._codes >= int(self._first[candidate])) & (self._codes <= int(self._last[candidate]))

    def variants(self, candidate: int) -> Mask:
        first, last = self._first[candidate], self._last[candidate]
        shared = np.minimum(last, self._last) - np.maximum(first, self._first) + 1
        return np.asarray(2 * shared >= np.minimum(last - first, self._last - self._first) + 1)

    def conditions(self, candidate: int) -> tuple[Condition, ...]:
        return self._parts.conditions(int(self._first[candidate]), int(self._last[candidate]))


def _values(parts: Partition, rows: Ints, fewest: int) -> Facet:
    codes = parts.codes[rows]
    counts = np.bincount(codes)
    common = np.flatnonzero((counts >= fewest) & (counts <= len(rows) - fewest))
    return _Spans(parts, codes, common, common, np.full(len(common), float(len(common))))


def _ranges(parts: Partition, rows: Ints) -> Facet:
    first, last = (side.astype(np.int64) for side in np.triu_indices(parts.known))
    is_proper = last - first + 1 < parts.known
    first, last = first[is_proper], last[is_proper]
    if parts.missing:
        first, last = np.append(first, parts.known), np.append(last, parts.known)
    # The few ranges with one bound share as much as the many with two, so the plainer wins a close call.
    is_open = (first == 0) | (last >= parts.known - 1)
    costs = 2.0 * np.where(is_open, is_open.sum(), (~is_open).sum())
    return _Spans(parts, parts.codes[rows], first, last, costs)


class Words:
    is_text = True

    def __init__(self, field: str, texts: SplitTexts, rows: Ints, fewest: int, progress: Progress) -> None:
        words = texts.held(progress)
        held = words.counts if len(rows) == words.counts.shape[0] else words.counts[rows]
        by_word = held.tocsc()
        by_word.data = by_word.data.astype(np.int32)
        holders = np.diff(by_word.indptr)
        usable = np.flatnonzero((holders >= fewest) & (holders <= len(rows) - fewest) & words.has_letter)
        common = np.sort(usable[np.argsort(-holders[usable], kind="stable")[:_MOST_WORDS]])
        self.field, self.costs = field, np.full(len(common), float(len(common)))
        self.vocabulary, self.holders, self.size = words.vocabulary.take(common), holders[common], len(rows)
        self._by_row, self._by_word, self._common = held, by_word, common
        self._texts, self._rows, self._tokens, self._of_token = texts, rows, words.tokens, words.of_token
        self._patterns: dict[str, str] = {}

    def held(self, rows: Ints) -> SparseMatrix:
        """(rows, candidates)"""
        return self._by_row[rows][:, self._common]

    def holders_among(self, rows: Ints) -> Ints:
        if len(rows) < _WORTH_COPYING * self.size:
            return np.bincount(self._by_row[rows].indices, minlength=self._by_row.shape[1])[self._common]
        return np.asarray(mask_at(rows, self.size).astype(np.int32) @ self._by_word)[self._common]

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        def summed(term: Floats) -> Floats:
            # Most rows have no error, and need not be read.
            used = np.flatnonzero(term)
            return np.asarray(term[used] @ self._by_row[used if rows is None else rows[used]])[self._common]

        counts = self.holders if rows is None else self.holders_among(rows)
        return np.stack([counts, *map(summed, terms[1:])])

    def mask(self, candidate: int) -> Mask:
        start, end = self._by_word.indptr[self._common[candidate] + np.arange(2)]
        return mask_at(self._by_word.indices[start:end], self.size)

    def variants(self, candidate: int) -> Mask:
        return np.asarray(np.arange(len(self.costs)) == candidate)

    def conditions(self, candidate: int) -> tuple[Condition, ...]:
        word = self.vocabulary[candidate].as_py()
        if word not in self._patterns:
            self._patterns[word] = pattern_for(
                word,
                lambda: (self._tokens, self._of_token[:, [self._common[candidate]]].toarray().ravel()),
                lambda: (self._texts.texts.take(self._rows), self.mask(candidate)),
            )
        return (Condition(self.field, "~", word, self._patterns[word]),)


def facets_of(
    metadata: Mapping[str, Source],
    texts: Mapping[str, SplitTexts],
    rows: Ints,
    fewest: int,
    progress: Progress,
) -> Iterator[Facet]:
    bins = int(np.clip(len(rows) // _ROWS_A_BIN, _FEWEST_BINS, _MOST_BINS))
    for done, (field, source) in enumerate(metadata.items()):
        progress.step("Reading fields", done / len(metadata))
        by_value = partition.categories(field, source, _MOST_NUMBERS)
        if by_value:
            yield _values(by_value, rows, fewest)
        if (not by_value or by_value.known > 2) and (by_range := partition.ranges(field, source, rows, bins)):
            yield _ranges(by_range, rows)
    for field, split in texts.items():
        yield Words(field, split, rows, fewest, progress)
