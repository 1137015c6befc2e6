"""A quick test of a whole column of texts, which spares most of them the detectors.

Only this module of the package imports Arrow and NumPy at once, so none of the others may import it.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.redaction.detectors import DETECTORS, GUESSES, births, lexicon, spoken, uncued_names
from workbench.redaction.detectors.cues import letters_only
from workbench.redaction.normalised import MAY_BE_DISGUISED

# All patterns here are RE2. A text with a digit, or with any character but these, is never cleared.
_UNUSUAL = r"[^\t\n\r !\"#$&'()*+,\-.:;>?A-Z\[\]^_`a-z{|}~]"
_EDGE = "[^a-z]"
# What the detectors that need neither a digit nor a cue word look for, and what `keyed_spans` does.
_SHAPES = (
    *(r"\S{18}", "PRIVATE KEY", uncued_names.INITIAL, MAY_BE_DISGUISED),
    *("[\"']:", "ame: ", "(?i:(?:user|customer|account|member)[ _]?id)"),
)
_BLOCK = 65_536  # texts, whose words are held at once


def may_hold_values(texts: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
    """For each text, False if the built-in policy is certain to find nothing in it. A null gives False."""
    found = np.zeros(len(texts), bool)
    for start in range(0, len(texts), _BLOCK):
        block = texts[start : start + _BLOCK].cast(pa.large_string()).fill_null("")
        block = block.combine_chunks() if isinstance(block, pa.ChunkedArray) else block
        matches = pc.match_substring_regex(block, _pattern()).to_numpy(zero_copy_only=False)
        found[start : start + _BLOCK] = matches | _may_hold_names(block)
    return found


def _may_hold_names(texts: pa.LargeStringArray) -> NDArray[np.bool_]:
    """Whether each ASCII text has a given name in any case, or a capital on a word that is not unremarkable."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    letters = letters_only(bytes(memoryview(data)[bounds[0] : bounds[-1]]))
    blanked = pa.LargeStringArray.from_buffers(
        len(texts), pa.py_buffer(bounds - bounds[0]), pa.py_buffer(letters)
    )
    lists = pc.ascii_split_whitespace(blanked)
    words = lists.flatten().dictionary_encode()
    is_telling = _is_telling(words.dictionary, words.indices.to_numpy())
    found = np.zeros(len(texts), bool)
    found[lists.offsets.to_numpy().searchsorted(np.flatnonzero(is_telling), "right") - 1] = True
    return found


def _is_telling(words: pa.Array, order: NDArray[np.int32]) -> NDArray[np.bool_]:
    """For each word of the texts, given as its place in `words`, whether it may start or be a name."""
    lower = pc.ascii_lower(words)
    is_start, is_surname = (np.asarray(pc.is_in(lower, each)) for each in _name_lists())
    is_short = np.asarray(pc.binary_length(words)) <= uncued_names.SHORT
    # Few words have capitals, and Arrow would hash this long list anew at each call.
    is_remarkable = np.array(pc.match_substring_regex(words, "^[A-Z][a-z]"))
    titled = lower.filter(is_remarkable).to_pylist()
    is_remarkable[is_remarkable] = [word not in uncued_names.unremarkable() for word in titled]
    found: NDArray[np.bool_] = (is_remarkable | (is_start & ~is_short))[order]
    found[:-1] |= is_start[order[:-1]] & is_surname[order[1:]]
    return found


@cache
def _name_lists() -> list[pa.Array]:
    lists = uncued_names.uncased_starts(), lexicon.english_family_names()
    return [pa.array(list(each), pa.large_string()) for each in lists]


def _any_word(words: Iterable[str]) -> str:
    return rf"(?i:(?:^|{_EDGE})(?:{'|'.join(sorted(words))})(?:$|{_EDGE}))"


@cache
def _pattern() -> str:
    # Cues that are everyday words, and more of what their detectors need.
    narrowed = {
        frozenset({"at"}): r"(?i: dot |[\[({](?:at|dot)[\])}]| at \S+\.\S)",
        spoken.DIGIT_WORDS: spoken.THREE_IN_A_ROW,
        births.CUES: f"{_any_word(births.CUES - {'b'})}|(?i:d.o.b|b-day)",
    }
    cue_sets = [frozenset(each.cues) for each in DETECTORS + GUESSES if each.cues and not each.digits]
    words = {word for cues in cue_sets if cues not in narrowed for word in cues}
    return "|".join([_UNUSUAL, *_SHAPES, _any_word(words), *narrowed.values()])
