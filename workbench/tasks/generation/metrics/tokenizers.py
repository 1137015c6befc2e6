"""BLEU's tokenizers, which are sacrebleu's."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.text.scripts import unspaced_share
from workbench.core.text.tokens import Corpus, split_further, split_words
from workbench.errors import Message

# The others treat the two ends of a line differently from the edges of a word.
_WORD_BY_WORD = ("13a", "char", "none")
# Chinese and Japanese put no spaces between words, which word tokenizers rely on.
_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_MANY = 0.1


@dataclass(frozen=True)
class Tokenizer:
    name: str = "13a"

    @cached_property
    def _spaced(self) -> Callable[[str], str]:
        from sacrebleu.metrics.bleu import BLEU

        spaced: Callable[[str], str] = BLEU(tokenize=self.name).tokenizer
        return spaced

    def _spaced_word(self, word: str) -> str:
        """Most words are letters with at most one mark after them, and sacrebleu is slow to load and to call."""
        if self.name == "13a" and word.isalnum():
            return word
        if self.name == "13a" and word[:-1].isalpha() and word[-1] in ".,;:!?":
            return f"{word[:-1]} {word[-1]}"
        return self._spaced(word)

    def one(self, text: str) -> list[str]:
        return self._spaced(text.rstrip()).split()

    def corpus(self, columns: Sequence[pa.ChunkedArray], words: Corpus) -> Corpus:
        """`words` is `columns` already split on whitespace."""
        # 13a joins a word that is hyphenated across lines.
        joins_lines = self.name == "13a" and any(map(_is_hyphenated_across_lines, columns))
        if self.name in _WORD_BY_WORD and not joins_lines:
            return words if self.name == "none" else split_further(words, self._spaced_word)
        spaced = ([self._spaced(text.rstrip()) for text in column.to_pylist()] for column in columns)
        return split_words([pa.chunked_array([texts], pa.large_string()) for texts in spaced])


def _is_hyphenated_across_lines(texts: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, r"-(<skipped>)*\n")).as_py())


def suited_tokenizer(texts: Sequence[str]) -> tuple[str, str]:
    """For texts in a script without spaces: what to call them, and the tokenizer that they need."""
    kana, han = (len(each.findall(" ".join(texts))) for each in (_KANA, _HAN))
    if not kana + han:
        return "text without spaces", "char"
    return ("Japanese", "char") if 10 * kana > han else ("Chinese", "zh")


def tokenizer_warning(texts: Sequence[str], tokenizer: str, by_character: bool) -> Message | None:
    """A warning if the tokenizer does not suit the script of these references."""
    language, right = suited_tokenizer(texts)
    if not by_character and (share := unspaced_share(texts)) >= _MANY:
        text = "About {share:.0%} of the references have no spaces between words. WER, ROUGE and BLEU take a whole "
        return Message(text + "phrase there for one word: read CER and chrF.", share=share)
    if tokenizer in (right, "char"):
        return None
    sample = " ".join(texts)
    if by_character:
        why = "Under {used}, BLEU takes a whole phrase for one word. WER and ROUGE always do: read CER and chrF."
    elif 3 * len(_KANA.findall(sample) + _HAN.findall(sample)) > sum(map(str.isalpha, sample)):
        why = "This text is already cut into words, so BLEU under {used} and WER depend on what cut it."
    else:
        return None
    return Message(
        "For {language}, pass --tokenize {right}. " + why, language=language, right=right, used=tokenizer
    )
