"""The words of texts in any script, and the pattern that finds each again.

A word is a run of letters, marks, digits and underscores, in any case. Where a script has no spaces,
each pair of neighbouring characters stands for a word, and so does each Chinese character.
"""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Mask
from workbench.core.column import encode, to_mask
from workbench.core.text.scripts import HAN, UNSPACED
from workbench.core.text.tokens import split_further, split_words
from workbench.progress import Progress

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


def count_words(texts: pa.ChunkedArray, progress: Progress, stage: str = "Reading words") -> Words:
    from scipy.sparse import csr_array

    sizes = np.cumsum(pc.binary_length(texts).to_numpy()) // _BLOCK_BYTES
    starts = np.flatnonzero(np.diff(sizes, prepend=-1)).tolist()
    vocabularies, codes, lengths = [], [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
    known = 0
    for start, end in zip(starts, [*starts[1:], len(texts)], strict=False):
        progress.step(stage, start / len(texts))
        corpus = split_further(split_words([texts[start:end]]), _spaced)
        vocabularies.append(corpus.vocabulary)
        codes.append(corpus.columns[0].codes + known)
        lengths.append(corpus.columns[0].lengths)
        known += len(corpus.vocabulary)
    shared, vocabulary = encode(pa.chunked_array(vocabularies, pa.large_string()))
    words, offsets = shared[np.concatenate(codes)], np.cumsum(np.concatenate(lengths))
    offsets = offsets.astype(np.int32 if len(words) < 2**31 else np.int64)
    counts = csr_array((np.ones(len(words), np.float32), words, offsets), (len(texts), len(vocabulary)))
    counts.sum_duplicates()
    # Splitting a text without words leaves an empty entry in the vocabulary.
    kept = np.flatnonzero(to_mask(pc.not_equal(vocabulary, "")))
    return Words(counts if len(kept) == len(vocabulary) else counts[:, kept], vocabulary.take(kept))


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


def pattern_for(word: str, texts: pa.ChunkedArray, holders: Mask) -> str:
    r"""The plainest RE2 pattern that matches just the texts that hold the word.

    RE2's \b knows only ASCII: it finds `caf` in `café`, and never finds `été`.
    """
    if is_piece(word):
        return word
    for pattern in (rf"\b{word}\b", rf"(^|\PL){word}(\PL|$)"):
        if np.array_equal(to_mask(pc.match_substring_regex(texts, pattern, ignore_case=True)), holders):
            return pattern
    return f"(^|{_EDGE}){word}({_EDGE}|$)"
