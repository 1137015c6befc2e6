"""Scripts that put no spaces between words, and the pieces that a text in any script is cut into."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Thai and Lao, Burmese, Khmer, and Japanese repeat marks and kana.
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\uff66-\uff9f{HAN}"
SPACED_LETTER = rf"[^\W{UNSPACED}]"  # or digit
_UNSPACED_LETTER = re.compile(rf"(?=\w)[{UNSPACED}]")
_CUT = re.compile(rf"(?<=[{UNSPACED}])\s+(?=[{UNSPACED}])")
_SPACED_WORD = re.compile(f"{SPACED_LETTER}+")
_LONGEST_MEAN_WORD = 5
_SAMPLED = 200


@cache
def piece_pattern() -> re.Pattern[str]:
    """A whole word, such as `don't`, `e-mail` or `1,200.50`, or else one character with its marks."""
    marks = "".join(each for each in map(chr, range(0x300, 0x10000)) if unicodedata.category(each)[0] == "M")
    inner = rf"[{marks}\u200c\u200d]+|[-'’.&@](?={SPACED_LETTER})|(?<=\d)[,:/](?=\d)"
    return re.compile(rf"{SPACED_LETTER}+(?:(?:{inner}){SPACED_LETTER}*)*|\S[{marks}\u0e33\u0eb3]*")


def pieces(text: str) -> list[str]:
    return piece_pattern().findall(text)


def spread_rows(size: int) -> Ints:
    return np.linspace(0, size - 1, min(size, _SAMPLED)).astype(np.int64)


def sample_of(texts: pa.ChunkedArray, length: int = 200) -> list[str]:
    """The starts of a few texts from across the run. Columns of one run give the same rows."""
    return [each.strip()[:length] for each in texts.take(spread_rows(len(texts))).to_pylist()]


def unspaced_share(texts: Sequence[str]) -> float:
    """The share of these texts that are mostly in such a script, or 0 if a tokenizer has cut those into words."""
    letters = [0 if text.isascii() else len(_UNSPACED_LETTER.findall(text)) for text in texts]
    held = [
        (text, n) for text, n in zip(texts, letters, strict=True) if n and n > len(_SPACED_WORD.findall(text))
    ]
    cuts = sum(len(_CUT.findall(text)) for text, _ in held)
    is_cut = sum(n for _, n in held) <= _LONGEST_MEAN_WORD * cuts
    return 0.0 if is_cut else len(held) / sum(map(bool, texts))
