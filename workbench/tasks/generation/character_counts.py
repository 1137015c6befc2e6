"""The same counts as of words, for text without spaces, where the edits are those that CER counts."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein

from workbench.arrays import Ints
from workbench.core.text.alignment import aligned_by
from workbench.core.text.scripts import UNSPACED, piece_pattern
from workbench.core.text.tokens import Corpus, Tokens
from workbench.tasks.generation.metrics.edits import NARROW_BAND
from workbench.tasks.generation.word_counts import SPACE, Words

_OUTER_SPACE = re.compile(r"^\s+|\s+$")


class Characters(Words):
    """A phrase is widened so that it cuts neither a Latin word or a number, nor a letter from its marks."""

    unit = "character"

    @cached_property
    def written(self) -> tuple[list[str], list[str]]:
        """The closest references, and the outputs."""
        columns = self._texts.aligned_references, self._texts.hypothesis
        references, outputs = (pc.utf8_trim_whitespace(each).to_pylist() for each in columns)
        return references, outputs

    @cached_property
    def sides(self) -> tuple[Tokens, Tokens]:
        references, outputs = (
            Tokens(np.frombuffer("".join(texts).encode("utf-32-le"), "<i4"), np.cumsum([0, *map(len, texts)]))
            for texts in self.written
        )
        return references, outputs

    @cached_property
    def _counted_gaps(self) -> Ints:
        pairs = enumerate(zip(*self.written, strict=True))
        found = [(row, *gap) for row, (ref, hyp) in pairs if ref != hyp for gap in _gaps(ref, hyp)]
        return np.array(found, np.int64).reshape(-1, 6).T

    @cached_property
    def gaps(self) -> Ints:
        return self._counted_gaps[:5]

    @cached_property
    def edit_counts(self) -> Ints:
        return np.asarray(self._counted_gaps[5])

    @cached_property
    def _phrases(self) -> tuple[pa.Array, pa.Array]:
        rows, *ends = self.gaps.tolist()
        ref, hyp = (
            pa.array(
                [with_spaces_shown(texts[row][a:b]) for row, a, b in zip(rows, *span, strict=True)],
                pa.large_string(),
            )
            for texts, span in zip(self.written, (ends[:2], ends[2:]), strict=True)
        )
        return ref, hyp

    @property
    def edit_totals(self) -> Ints:
        return np.asarray(self._texts.scored("characters")[:, 0], np.int64)

    def _equally_long(self) -> tuple[Ints, Sequence[pa.Array]]:
        return np.arange(self.gaps.shape[1]), self._phrases

    def _corpus(self) -> Corpus:
        return self._texts.pieces

    def _ngram_names(self, spaced: pa.Array) -> pa.Array:
        after = pc.replace_substring_regex(spaced, f"([{UNSPACED}]) ", r"\1")
        return pc.replace_substring_regex(after, f" ([{UNSPACED}])", r"\1")


def with_spaces_shown(phrase: str) -> str:
    return _OUTER_SPACE.sub(SPACE, phrase)


def _inner_places(text: str) -> set[int]:
    spans = (each.span() for each in piece_pattern().finditer(text))
    return {at for start, end in spans if end - start > 1 for at in range(start + 1, end)}


def _gaps(ref: str, hyp: str) -> Iterator[tuple[int, int, int, int, int]]:
    """Where each run of edits starts and ends in the reference, then in the output, and how many edits it has."""
    in_ref, in_hyp = _inner_places(ref), _inner_places(hyp)
    start, done, count = (0, 0), (0, 0), 0
    for i, j, size in aligned_by(Levenshtein.editops, ref, hyp, score_hint=NARROW_BAND).as_matching_blocks():
        count, done = count + max(i - done[0], j - done[1]), (i + size, j + size)
        cuts = [at for at in range(size + 1) if i + at not in in_ref and j + at not in in_hyp]
        if len(cuts) > 1 or done == (len(ref), len(hyp)):
            if count:
                yield start[0], i + cuts[0], start[1], j + cuts[0], count
            start, count = (i + cuts[-1], j + cuts[-1]), 0
