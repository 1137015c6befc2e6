"""Chinese and Japanese put no spaces between words, which word tokenizers rely on."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import Message

_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_SAMPLED = 200
_LONGEST_MEAN_WORD = 4


def tokenizer_warning(texts: pa.ChunkedArray, tokenizer: str) -> Message | None:
    """Judged from the starts of a few texts, spread over the run."""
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
