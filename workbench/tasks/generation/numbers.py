"""Numbers written in digits, whose punctuation is part of their value."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask
from workbench.core.column import to_mask
from workbench.core.text.normalizing import Normalizer
from workbench.tasks.generation.parallel import Parallel

_NUMBER = re.compile(
    r"""
    (?=[-−–$€£.\d])  # which passes quickly over all that cannot start one
    (?P<sign>(?<![\w\-–—%)])[-−–](?=[$€£]?\.?\d))? (?P<currency>[$€£])?
    (?: (?P<grouped>
            \d{3}-\d{3}-\d{4}  # a phone number
          | (?!0)\d{1,3} (?: (?:[,'’ \u00a0\u202f]\d{3})+ | (?:\.\d{3}){2,} )
        )(?!\d)
      | (?P<whole>\d+ | (?<![\w.,!?)])(?=\.\d)) )
    (?P<parts>(?:[.,:/．，：]\d+)*) (?P<percent>\s?[%％‰])?
    """,
    re.VERBOSE,
)
# 1,5 is 1.5 in another country, and 3.30 is 3:30.
_ONE_SEPARATOR = str.maketrans(",:．，：％", ".....%")
_NO_PUNCTUATION = str.maketrans("-./%‰", "\ue001\ue002\ue003\ue004\ue005")
BRACKETS = re.compile(r"[][()<>]")  # the English normaliser deletes what is inside them
_START = "\ue000"


def _canonical(match: re.Match[str]) -> str:
    whole = re.sub(r"[^\d\s]", "", match["grouped"] or match["whole"])
    rest = (match["parts"] + (match["percent"] or "")).translate(_ONE_SEPARATOR)
    return ("-" if match["sign"] else "") + whole + rest


def numbers_in(text: str) -> list[str]:
    """Each number in one spelling: 1,000 is 1000, but 1.5 is not 15, -5 is not 5, and 5% is not 5."""
    found = ("".join(_canonical(match).split()) for match in _NUMBER.finditer(text))
    return [each if each.isascii() else re.sub(r"\d", lambda m: str(int(m[0])), each) for each in found]


def rows_with_digits(columns: Sequence[pa.ChunkedArray]) -> Ints:
    return np.flatnonzero(np.any([to_mask(pc.match_substring_regex(c, r"\p{Nd}")) for c in columns], axis=0))


def with_numbers_kept(column: pa.ChunkedArray, marks_start: bool) -> pa.ChunkedArray:
    """The texts, rewritten so that two numbers still differ once punctuation and spaces are removed.

    `marks_start` keeps `1 5` apart from `15`, at the price of a character.
    """
    start = _START if marks_start else ""

    def kept(match: re.Match[str]) -> str:
        return (match["currency"] or "") + start + _canonical(match).translate(_NO_PUNCTUATION)

    texts = column.to_pylist()
    for row in rows_with_digits([column]).tolist():
        texts[row] = _NUMBER.sub(kept, texts[row])
    return pa.chunked_array([texts], pa.large_string())


def hidden_changes(written: Parallel, normalizer: Normalizer) -> Mask:
    """The outputs with a number that differs from the reference's as written, and not once normalised."""
    found, rewritten = np.zeros(len(written.hypothesis), bool), cache(normalizer.one)
    if not normalizer.steps:
        return found

    def hides(reference: str, output: str) -> bool:
        ours, theirs = (Counter(re.findall(r"(?<!\S)[^\s\d]*\d\S*", text)) for text in (reference, output))
        lost: dict[str, list[str]] = {}
        for word in ours - theirs:
            lost.setdefault(rewritten(word).strip(), []).append(word)
        pairs = ((old, new) for new in theirs - ours for old in lost.get(rewritten(new).strip(), ()))
        return any(numbers_in(old) != numbers_in(new) for old, new in pairs)

    rows = rows_with_digits([written.hypothesis])
    for row, *sides, output in zip(rows, *(c.take(rows).to_pylist() for c in written.columns), strict=True):
        references = list(compress(sides, written.present[:, row]))
        if output not in references and any(hides(each, output) for each in references):
            found[row] = numbers_in(output) not in map(numbers_in, references)
    return found
