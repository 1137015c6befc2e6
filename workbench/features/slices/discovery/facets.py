"""The conditions that one field offers, and sums over all of them at once."""

from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.text.words import count_words, pattern_for
from workbench.features.slices import partition
from workbench.features.slices.partition import Condition, Partition, Source
from workbench.progress import Progress

_MOST_NUMBERS = 1000  # up to this many distinct numbers may be codes, such as a shop's, so each is tried
_MOST_WORDS = 20_000
_ROWS_A_BIN, _FEWEST_BINS, _MOST_BINS = 80, 8, 100


class Facet(Protocol):
    """Candidates are numbered from 0, and rows count within those searched."""

    field: str
    is_text: bool  # a text holds many words, so two of them make a pair
    costs: Floats  # what each candidate's p-value is multiplied by; the reciprocals sum to at most 1

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        """(terms, candidates), given the terms of `rows`."""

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
        running = np.cumsum([np.bincount(codes, term, len(self._parts) + 1) for term in terms], axis=1)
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

    def __init__(self, field: str, texts: pa.ChunkedArray, fewest: int, progress: Progress) -> None:
        words = count_words(texts, progress)
        holders = np.bincount(words.counts.indices, minlength=len(words.vocabulary))
        usable = np.flatnonzero((holders >= fewest) & (holders <= len(texts) - fewest) & words.has_letter)
        common = np.sort(usable[np.argsort(-holders[usable], kind="stable")[:_MOST_WORDS]])
        self.field, self.costs = field, np.full(len(common), float(len(common)))
        self.texts, self.vocabulary = texts, words.vocabulary.take(common)
        self.by_row = words.counts[:, common].sign().astype(np.float64)
        self._patterns: dict[str, str] = {}
        self.holders = holders[common]
        self._by_word = self.by_row.astype(bool).tocsc()

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        return np.asarray(terms @ (self.by_row if rows is None else self.by_row[rows]))

    def mask(self, candidate: int) -> Mask:
        start, end = self._by_word.indptr[candidate : candidate + 2]
        mask = np.zeros(len(self.texts), bool)
        mask[self._by_word.indices[start:end]] = True
        return mask

    def variants(self, candidate: int) -> Mask:
        return np.asarray(np.arange(len(self.costs)) == candidate)

    def conditions(self, candidate: int) -> tuple[Condition, ...]:
        word = self.vocabulary[candidate].as_py()
        if word not in self._patterns:
            self._patterns[word] = pattern_for(word, self.texts, self.mask(candidate))
        return (Condition(self.field, "~", word, self._patterns[word]),)


def facets_of(
    metadata: Mapping[str, Source], texts: Mapping[str, Column], rows: Ints, fewest: int, progress: Progress
) -> Iterator[Facet]:
    bins = int(np.clip(len(rows) // _ROWS_A_BIN, _FEWEST_BINS, _MOST_BINS))
    for done, (field, source) in enumerate(metadata.items()):
        progress.step("Reading fields", done / len(metadata))
        by_value = partition.categories(field, source, _MOST_NUMBERS)
        if by_value:
            yield _values(by_value, rows, fewest)
        if (not by_value or by_value.known > 2) and (by_range := partition.ranges(field, source, rows, bins)):
            yield _ranges(by_range, rows)
    for field, column in texts.items():
        yield Words(field, column.strings.take(rows), fewest, progress)
