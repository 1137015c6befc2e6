"""The words of texts in any script, and the pattern that finds each again.

A word is a run of letters, marks, digits and underscores, in any case. Where a script has no spaces,
each pair of neighbouring characters stands for a word, and so does each Chinese character.
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.arrays import Ints, Mask
from workbench.core.column import Column, encode, to_mask
from workbench.core.text.scripts import HAN, UNSPACED
from workbench.core.text.tokens import Tokens, split_words
from workbench.progress import Once, Progress

SparseMatrix = Any  # a scipy.sparse array, for which there are no types

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_HAN_CHARACTER = re.compile(f"[{HAN}]")
# Spelt as code points, since a query is shown and some of these are no printable character.
_EDGE = r"[^\pL\pM\pN_]|[" + re.sub("[^-]", lambda match: rf"\x{{{ord(match[0]):x}}}", UNSPACED) + "]"
_BLOCK_BYTES = 4_000_000


@dataclass(frozen=True)
class Words:
    counts: SparseMatrix  # (texts, words), by rows
    vocabulary: pa.Array
    tokens: pa.Array  # the distinct stretches between white space
    of_token: SparseMatrix  # (tokens, words)

    @property
    def has_letter(self) -> Mask:
        return to_mask(pc.match_substring_regex(self.vocabulary, r"\pL"))


class _Folding(dict[int, str]):
    """Folds case as RE2 does, one character to one, and turns what is no part of a word into a space."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        in_word = character == "_" or unicodedata.category(character)[0] in "LMN"
        folded = next(each for each in (character.casefold(), character.lower(), character) if len(each) == 1)
        return self.setdefault(code, folded if in_word else " ")


_FOLDING = _Folding()


def _pieces(run: str) -> list[str]:
    return [*map(str.__add__, run, run[1:]), *_HAN_CHARACTER.findall(run)]


def _spaced(text: str) -> str:
    folded = text.translate(_FOLDING)
    return folded if folded.isascii() else _UNSPACED_RUN.sub(lambda m: f" {' '.join(_pieces(m[0]))} ", folded)


class _Split(NamedTuple):
    tokens: Tokens
    vocabulary: pa.Array


class SplitTexts:
    """Texts that are split at white space once, for their lengths, their words and their duplicates."""

    def __init__(self, texts: pa.ChunkedArray | Column, stage: str = "Reading words") -> None:
        self._texts, self._stage = texts, stage
        self._split = Once(self._split_in_blocks)
        self.held = Once(partial(self.words, kind=bool))

    @property
    def texts(self) -> pa.ChunkedArray:
        return self._texts.strings if isinstance(self._texts, Column) else self._texts

    def _split_in_blocks(self, progress: Progress) -> _Split:
        texts = self.texts
        sizes = np.cumsum(pc.binary_length(texts).to_numpy()) // _BLOCK_BYTES
        starts = np.flatnonzero(np.diff(sizes, prepend=-1)).tolist()
        blocks = []
        for start, end in zip(starts, [*starts[1:], len(texts)], strict=False):
            progress.step(self._stage, start / len(texts))
            blocks.append(split_words([texts[start:end]]))
        shared, vocabulary = encode(pa.chunked_array([each.vocabulary for each in blocks], pa.large_string()))
        offsets = np.cumsum(np.concatenate([[0], *(each.columns[0].lengths for each in blocks)]))
        codes, done = np.empty(offsets[-1], np.int32), 0
        for block in blocks:
            own = block.columns[0].codes
            codes[done : done + len(own)] = shared[own]
            shared, done = shared[len(block.vocabulary) :], done + len(own)
        return _Split(Tokens(codes, offsets), vocabulary)

    def lengths(self) -> Ints:
        return self._split().tokens.lengths

    def fingerprints(self, progress: Progress) -> NDArray[np.uint64]:
        """A number that texts share if they differ only in case and spacing. Other texts may share one too."""
        tokens, vocabulary = self._split(progress)
        folded, distinct = encode(pa.array(map(str.casefold, vocabulary.to_pylist()), pa.large_string()))
        numbers = np.random.default_rng(0).integers(2**64, size=len(distinct), dtype=np.uint64)[folded]
        return np.asarray(_matrix(tokens, len(vocabulary), np.uint64) @ numbers)

    def words(self, progress: Progress, kind: type = np.float32) -> Words:
        """Each distinct token is taken apart once. With `bool`, the counts only say whether a text holds a word."""
        tokens, vocabulary = self._split(progress)
        parts = split_words([pa.chunked_array([[*map(_spaced, vocabulary.to_pylist())]], pa.large_string())])
        of_token = _matrix(parts.columns[0], len(parts.vocabulary), kind)
        # Splitting a token without words leaves an empty entry in the vocabulary.
        kept = np.flatnonzero(to_mask(pc.not_equal(parts.vocabulary, "")))
        of_token = of_token[:, kept]
        counts = _matrix(tokens, len(vocabulary), kind) @ of_token
        return Words(counts, parts.vocabulary.take(kept), vocabulary, of_token)


def _matrix(tokens: Tokens, width: int, kind: type) -> SparseMatrix:
    from scipy.sparse import csr_array

    offsets = tokens.offsets.astype(np.int32 if len(tokens.codes) < 2**31 else np.int64)
    return csr_array((np.ones(len(tokens.codes), kind), tokens.codes, offsets), (len(tokens), width))


def count_words(texts: pa.ChunkedArray, progress: Progress, stage: str = "Reading words") -> Words:
    words = SplitTexts(texts, stage).words(progress)
    words.counts.sort_indices()
    return words


def words_of(text: str) -> list[str]:
    return _spaced(text).split()


def spans_of(text: str, words: Collection[str]) -> list[tuple[int, int]]:
    """Where these words stand in the text. Pieces that overlap make one span."""
    marked = [False] * len(text)
    folded = text.translate(_FOLDING)
    found = list(re.finditer(f"[^ {UNSPACED}]+", folded)) + list(_HAN_CHARACTER.finditer(folded))
    places = [match.span() for match in found]
    for run in _UNSPACED_RUN.finditer(folded):
        places += [(start, start + 2) for start in range(run.start(), run.end() - 1)]
    for start, end in places:
        if folded[start:end] in words:
            marked[start:end] = [True] * (end - start)
    changes = np.flatnonzero(np.diff([False, *marked, False])).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def is_piece(word: str) -> bool:
    """Whether it comes from a script without spaces, and so may be only a part of a word."""
    return bool(_UNSPACED_RUN.match(word))


def pattern_for(word: str, *samples: Callable[[], tuple[pa.ChunkedArray | pa.Array, Mask]]) -> str:
    r"""The plainest RE2 pattern that matches just the texts that hold the word.

    RE2's \b knows only ASCII: it finds `caf` in `café`, and never finds `été`.
    Each sample gives some texts and which of them hold the word. A pattern serves if it is right about any one.
    """
    if is_piece(word):
        return word
    for pattern in (rf"\b{word}\b", rf"(^|\PL){word}(\PL|$)"):
        for texts, holders in (sample() for sample in samples):
            if np.array_equal(to_mask(pc.match_substring_regex(texts, pattern, ignore_case=True)), holders):
                return pattern
    return f"(^|{_EDGE}){word}({_EDGE}|$)"
