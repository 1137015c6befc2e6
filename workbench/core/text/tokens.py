"""Whole columns of text as integer tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask, in_threads

_WORTH_A_THREAD = 5000


@dataclass(frozen=True)
class Tokens:
    """Segment i is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The segment of each token."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def equals(self, other: "Tokens") -> Mask:
        """Which segments are the same in both."""
        same = self.lengths == other.lengths
        ours, theirs = (each.codes[np.repeat(same, each.lengths)] for each in (self, other))
        same[np.repeat(np.flatnonzero(same), self.lengths[same])[ours != theirs]] = False
        return np.asarray(same)

    def part(self, start: int, end: int) -> "Tokens":
        offsets = self.offsets[start : end + 1]
        return Tokens(self.codes[offsets[0] : offsets[-1]], offsets - offsets[0])

    def sums(self, values: Ints | Mask) -> Ints:
        """Each segment's sum of a value that each token has."""
        return np.diff(np.append(0, np.cumsum(values))[self.offsets])

    def stretches(self, starts: Ints, sizes: Ints) -> "Tokens":
        """Segments that start at these places in `codes`."""
        return Tokens(self.codes[spread(starts, sizes)], np.append(0, np.cumsum(sizes)))

    def take(self, rows: Ints) -> "Tokens":
        return self.stretches(self.offsets[rows], self.lengths[rows])


def spread(starts: Ints, sizes: Ints) -> Ints:
    """The positions of these stretches, end to end."""
    return np.asarray(np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum()))


@dataclass(frozen=True)
class Corpus:
    """Parallel columns whose tokens share one vocabulary."""

    columns: Sequence[Tokens]
    vocabulary: pa.Array

    def segments(self) -> list[list[list[str]]]:
        """Each column's segments, as lists of tokens."""
        words = np.array(self.vocabulary.to_pylist(), object)
        flat = [words[column.codes].tolist() for column in self.columns]
        return [
            [tokens[start:end] for start, end in pairwise(column.offsets.tolist())]
            for tokens, column in zip(flat, self.columns, strict=True)
        ]


def split_words(columns: Sequence[pa.ChunkedArray]) -> Corpus:
    """Split on any whitespace, as `str.split` does."""
    texts = pa.chunked_array(
        [chunk.cast(pa.large_string()) for c in columns for chunk in c.chunks], pa.large_string()
    )
    parts = in_threads(lambda start, end: _cut_after_spaces(texts[start:end]), len(texts), _WORTH_A_THREAD)
    encoded = pa.chunked_array([words for words, _ in parts]).unify_dictionaries().combine_chunks()
    offsets = np.cumsum(np.concatenate([[0], *(lengths for _, lengths in parts)]), dtype=np.int64)
    # Other whitespace is rare, so it is looked for only in the distinct words.
    pieces, vocabulary = _split(encoded.dictionary)
    whole, size = _expanded(Tokens(encoded.indices.to_numpy(), offsets), pieces), len(columns[0])
    return Corpus([whole.part(i * size, (i + 1) * size) for i in range(len(columns))], vocabulary)


def _cut_after_spaces(texts: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The words, each with the space after it, and how many each text has. Only offsets are made, and no copies."""
    nothing, space = (pa.scalar(each, texts.type) for each in ("", " "))
    ended = pc.binary_join_element_wise(texts, nothing, space, null_handling="replace").combine_chunks()
    _, edges, letters = ended.buffers()
    ends = np.frombuffer(edges, np.int64, len(ended) + 1)
    is_start = np.ones(ends[-1] + 1, bool)
    np.equal(np.frombuffer(letters, np.uint8, ends[-1]), ord(" "), out=is_start[1:])
    starts = np.flatnonzero(is_start).astype(np.int64, copy=False)
    words = pa.Array.from_buffers(texts.type, len(starts) - 1, [None, pa.py_buffer(starts), letters])
    return pc.dictionary_encode(words), np.diff(np.searchsorted(starts, ends))


def _split(texts: pa.Array) -> tuple[Tokens, pa.Array]:
    lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
    encoded = pc.dictionary_encode(lists.flatten())
    codes, offsets = encoded.indices.to_numpy(), lists.offsets.to_numpy().astype(np.int64)
    # Arrow splits an empty text into one empty word.
    if (empty := pc.index(encoded.dictionary, "").as_py()) >= 0:
        offsets = offsets - np.searchsorted(np.flatnonzero(codes == empty), offsets)
        codes = codes[codes != empty]
    return Tokens(codes, offsets), encoded.dictionary


def _expanded(tokens: Tokens, pieces: Tokens) -> Tokens:
    """Each token replaced by the segment of `pieces` that its code stands for."""
    if pieces.lengths.max(initial=0) <= 1:
        single = np.full(len(pieces), -1, pieces.codes.dtype)
        single[pieces.lengths == 1] = pieces.codes
        if np.array_equal(single, np.arange(len(single))):
            return tokens
        codes = single.take(tokens.codes)
        lost = np.flatnonzero(codes < 0)
        return Tokens(np.delete(codes, lost), tokens.offsets - np.searchsorted(lost, tokens.offsets))
    found = pieces.take(tokens.codes)
    return Tokens(found.codes, found.offsets[tokens.offsets])


def split_further(corpus: Corpus, tokenize: Callable[[str], str]) -> Corpus:
    """Apply a tokenizer that never looks past a word's edges. Each distinct word is tokenized once."""
    pieces, vocabulary = _split(pa.array(map(tokenize, corpus.vocabulary.to_pylist()), pa.large_string()))
    return Corpus([_expanded(tokens, pieces) for tokens in corpus.columns], vocabulary)


_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


def characters(column: pa.ChunkedArray) -> Tokens:
    """Each text's code points, without its whitespace."""
    texts = column.cast(pa.large_string()).combine_chunks()
    offsets = np.concatenate([[0], np.cumsum(pc.utf8_length(texts).to_numpy())])
    codes = np.frombuffer("".join(texts.to_pylist()).encode("utf-32-le"), "<i4")
    is_space = _IS_SPACE[np.minimum(codes, len(_IS_SPACE) - 1)]
    return Tokens(codes[~is_space], offsets - np.searchsorted(np.flatnonzero(is_space), offsets))
