"""A quick test of a whole column of texts, which spares most of them the detectors.

Only this module of the package imports Arrow and NumPy at once, so none of the others may import it.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.redaction.detectors import DETECTORS, births, people, spoken
from workbench.redaction.normalised import MAY_BE_DISGUISED

# All patterns here are RE2. A text with a digit, or with any character but these, is never cleared.
_UNUSUAL = r"[^\t\n\r !\"#$&'()*+,\-.:;>?A-Z\[\]^_`a-z{|}~]"
_EDGE = "[^a-zß-ÿ]"
# What the detectors that need neither a digit nor a cue word look for, and what `keyed_spans` does.
_SHAPES = (
    r"\S{18}",
    "PRIVATE KEY",
    "[\"']:",
    "ame: ",
    MAY_BE_DISGUISED,
    "(?i:(?:user|customer|account|member)[ _]?id)",
)


def may_hold_values(texts: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
    """For each text, False if the built-in policy is certain to find nothing in it. A null gives False."""
    if pa.types.is_dictionary(texts.type) or pa.types.is_null(texts.type):
        texts = texts.cast(pa.large_string())
    found = pc.match_substring_regex(texts, _pattern()).fill_null(False)
    return np.array(found.to_numpy(zero_copy_only=False), dtype=bool)


def _any_word(words: Iterable[str]) -> str:
    return rf"(?i:(?:^|{_EDGE})(?:{'|'.join(sorted(words))})(?:$|{_EDGE}))"


@cache
def _pattern() -> str:
    # Cues that are everyday words, and more of what their detectors need.
    narrowed = {
        frozenset({"at"}): r"(?i: dot |[\[({](?:at|dot)[\])}]| at \S+\.\S)",
        spoken.DIGIT_WORDS: spoken.THREE_IN_A_ROW,
        births.CUES: f"{_any_word(births.CUES - {'b'})}|(?i:d.o.b|b-day)",
        people.INTRODUCTION_CUES: f"{_any_word(people.INTRODUCTION_CUES - {'this', 'here'})}"
        "|(?i:this is |calling)",
    }
    cue_sets = [frozenset(each.cues) for each in DETECTORS if each.cues and not each.digits]
    words = {word for cues in cue_sets if cues not in narrowed for word in cues}
    return "|".join([_UNUSUAL, *_SHAPES, _any_word(words), *narrowed.values()])
