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

    def equals(self, other: "Tokens") -> Mask:
        """Which segments are the same in both."""
        same = self.lengths == other.lengths
        ours, theirs = (each.codes[np.repeat(same, each.lengths)] for each in (self, other))
        same[np.repeat(np.flatnonzero(same), self.lengths[same])[ours != theirs]] = False
        return np.asarray(same)

    def part(self, start: int, end: int) -> "Tokens":
        offsets = self.offsets[start : end + 1]
        return Tokens(self.codes[offsets[0] : offsets[-1]], offsets - offsets[0])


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
    whole, vocabulary = _split(texts.combine_chunks())
    size = len(columns[0])
    return Corpus([whole.part(i * size, (i + 1) * size) for i in range(len(columns))], vocabulary)


def _split(texts: pa.Array) -> tuple[Tokens, pa.Array]:
    def part(start: int, end: int) -> tuple[pa.Array, Ints]:
        lists = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts[start:end]))
        return pc.dictionary_encode(lists.flatten()), np.diff(lists.offsets.to_numpy())

    parts, lengths = zip(*in_threads(part, len(texts), _WORTH_A_THREAD), strict=True)
    encoded = pa.chunked_array(parts).unify_dictionaries().combine_chunks()
    codes, offsets = encoded.indices.to_numpy(), np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)
    # Arrow splits an empty text into one empty word.
    if (empty := pc.index(encoded.dictionary, "").as_py()) >= 0:
        offsets = offsets - np.searchsorted(np.flatnonzero(codes == empty), offsets)
        codes = codes[codes != empty]
    return Tokens(codes, offsets), encoded.dictionary


def split_further(corpus: Corpus, tokenize: Callable[[str], str]) -> Corpus:
    """Apply a tokenizer that never looks past a word's edges. Each distinct word is tokenized once."""
    pieces, vocabulary = _split(pa.array(map(tokenize, corpus.vocabulary.to_pylist()), pa.large_string()))

    def expanded(tokens: Tokens) -> Tokens:
        sizes = pieces.lengths[tokens.codes]
        ends = np.concatenate([[0], np.cumsum(sizes)])
        positions = np.repeat(pieces.offsets[tokens.codes] - ends[:-1], sizes) + np.arange(ends[-1])
        return Tokens(pieces.codes[positions], ends[tokens.offsets])

    return Corpus([expanded(tokens) for tokens in corpus.columns], vocabulary)


_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


def characters(column: pa.ChunkedArray) -> Tokens:
    """Each text's code points, without its whitespace."""
    texts = column.cast(pa.large_string()).combine_chunks()
    offsets = np.concatenate([[0], np.cumsum(pc.utf8_length(texts).to_numpy())])
    codes = np.frombuffer("".join(texts.to_pylist()).encode("utf-32-le"), "<i4")
    is_space = _IS_SPACE[np.minimum(codes, len(_IS_SPACE) - 1)]
    return Tokens(codes[~is_space], offsets - np.searchsorted(np.flatnonzero(is_space), offsets))
