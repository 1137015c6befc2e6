"""BLEU's tokenizers, which are sacrebleu's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.text.tokens import Corpus, split_further, split_words
from workbench.errors import WorkbenchError

NAMES = ("13a", "intl", "zh", "char", "none")
# The others treat the two ends of a line differently from the edges of a word.
_WORD_BY_WORD = ("13a", "char", "none")


@dataclass(frozen=True)
class Tokenizer:
    name: str = "13a"

    def __post_init__(self) -> None:
        if self.name not in NAMES:
            raise WorkbenchError(
                "There is no tokenizer {name}.", "--tokenize takes: {known}.", name=self.name, known=NAMES
            )

    @cached_property
    def _spaced(self) -> Callable[[str], str]:
        from sacrebleu.metrics.bleu import BLEU

        spaced: Callable[[str], str] = BLEU(tokenize=self.name).tokenizer
        return spaced

    def one(self, text: str) -> list[str]:
        return self._spaced(text.rstrip()).split()

    def corpus(self, columns: Sequence[pa.ChunkedArray], words: Corpus) -> Corpus:
        """`words` is `columns` already split on whitespace."""
        # 13a joins a word that is hyphenated across lines.
        joins_lines = self.name == "13a" and any(pc.any(pc.match_substring(c, "\n")).as_py() for c in columns)
        if self.name in _WORD_BY_WORD and not joins_lines:
            return words if self.name == "none" else split_further(words, self._spaced)
        spaced = ([self._spaced(text.rstrip()) for text in column.to_pylist()] for column in columns)
        return split_words([pa.chunked_array([texts], pa.large_string()) for texts in spaced])
