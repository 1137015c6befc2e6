"""Outputs beside their references, normalised, and each family of statistics that compares them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.metrics import bleu, chrf, edits, marks
from workbench.metrics.tokenizers import Tokenizer
from workbench.metrics.tokens import Corpus, characters, split_words
from workbench.runs.column import to_mask


class Parallel:
    def __init__(
        self,
        references: Sequence[pa.ChunkedArray],
        hypothesis: pa.ChunkedArray,
        present: Mask,
        tokenizer: Tokenizer,
    ) -> None:
        """`present` is (references, examples)."""
        self.references = references
        self.hypothesis = hypothesis
        self.present = present
        self.tokenizer = tokenizer
        self._scored: dict[str, Floats | Ints] = {}

    @property
    def columns(self) -> list[pa.ChunkedArray]:
        return [*self.references, self.hypothesis]

    @cached_property
    def words(self) -> Corpus:
        return split_words(self.columns)

    @cached_property
    def closest(self) -> tuple[Ints, Ints]:
        """The word edits against the reference that needs fewest, and which one that is."""
        *references, hypothesis = self.words.columns
        return edits.closest_reference(references, self.present, hypothesis)

    def is_scored(self, family: str) -> bool:
        return family in self._scored

    def scored(self, family: str) -> Floats | Ints:
        """(examples, d)."""
        if family not in self._scored:
            self._scored[family] = FAMILIES[family](self)
        return self._scored[family]

    def scored_rows(self, family: str, rows: Ints) -> Floats | Ints:
        """The same for a few examples, without scoring all the others first."""
        if self.is_scored(family) or not 0 < 2 * len(rows) < len(self.hypothesis):
            return self.scored(family)[rows]
        *references, hypothesis = (column.take(rows) for column in self.columns)
        return Parallel(references, hypothesis, self.present[:, rows], self.tokenizer).scored(family)


def _bleu(texts: Parallel) -> Ints:
    *references, hypothesis = texts.tokenizer.corpus(texts.columns, texts.words).columns
    return bleu.statistics(references, texts.present, hypothesis)


def _chrf(texts: Parallel) -> Ints:
    *references, hypothesis = map(characters, texts.columns)
    return chrf.statistics(references, texts.present, hypothesis)


def _characters(texts: Parallel) -> Ints:
    *references, hypothesis = (pc.utf8_trim_whitespace(column).to_pylist() for column in texts.columns)
    return edits.character_edits(references, texts.present, hypothesis)


def _exact(texts: Parallel) -> Floats:
    *references, hypothesis = (
        pc.utf8_trim_whitespace(column).cast(pa.large_string()) for column in texts.columns
    )
    equal = np.stack([to_mask(pc.equal(reference, hypothesis)) for reference in references])
    return marks.with_counts(np.logical_or.reduce(equal & texts.present))


# Cheapest first.
FAMILIES: dict[str, Callable[[Parallel], Floats | Ints]] = {
    "words": lambda texts: texts.closest[0],
    "bleu": _bleu,
    "exact": _exact,
    "characters": _characters,
    "chrf": _chrf,
}
