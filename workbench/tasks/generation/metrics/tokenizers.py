"""BLEU's tokenizers, which are sacrebleu's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.text.tokens import Corpus, split_further, split_words
from workbench.errors import Message

# The others treat the two ends of a line differently from the edges of a word.
_WORD_BY_WORD = ("13a", "char", "none")
# Chinese and Japanese put no spaces between words, which word tokenizers rely on.
_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_SAMPLED = 200
_LONGEST_MEAN_WORD = 4


@dataclass(frozen=True)
class Tokenizer:
    name: str = "13a"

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


def tokenizer_warning(texts: pa.ChunkedArray, tokenizer: str) -> Message | None:
    """A warning if the tokenizer does not suit the script, judged from the starts of a few texts across the run."""
    some = texts.take(list(range(0, len(texts), max(1, len(texts) // _SAMPLED))))
    sample = " ".join(pc.utf8_slice_codeunits(some, 0, 200).to_pylist())
    kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
    if 3 * (kana + han) <= sum(map(str.isalpha, sample)):
        return None
    language, right = ("Japanese", "char") if 10 * kana > han else ("Chinese", "zh")
    if tokenizer in (right, "char"):
        return None
    if kana + han <= _LONGEST_MEAN_WORD * len(sample.split()) and sample.count(" ") >= 2 * len(some):
        why = "This text is already cut into words, so BLEU under {used} and WER depend on what cut it."
    else:
        why = "Under {used}, BLEU takes a whole phrase for one word. WER and ROUGE always do: read CER and chrF."
    return Message(
        "For {language}, pass --tokenize {right}. " + why, language=language, right=right, used=tokenizer
    )
