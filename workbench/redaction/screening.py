"""A quick test of a whole column of texts, which spares most of them the detectors.

Only this module of the package imports Arrow and NumPy at once, so none of the others may import it.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.redaction.detectors import (
    DETECTORS,
    GUESSES,
    address_words,
    addresses,
    births,
    lexicon,
    spoken,
    street_words,
    uncued_names,
)
from workbench.redaction.detectors.cues import letters_only
from workbench.redaction.normalised import MAY_BE_DISGUISED

# All patterns here are RE2. A text with any character but these is never cleared.
_UNUSUAL = r"[^0-9\t\n\r !\"#$&'()*+,\-.:;>?A-Z\[\]^_`a-z{|}~]"
_EDGE = "[^a-z]"
# What the detectors that need neither a digit nor a cue word look for, a code with a check letter,
# and what `keyed_spans` looks for.
_SHAPES = (
    *(r"\S{18}", "PRIVATE KEY", uncued_names.INITIAL, MAY_BE_DISGUISED),
    r"[0-9]{6} [A-Za-z]\b",
    *("[\"']:", "ame: ", "(?i:(?:user|customer|account|member)[ _]?id)"),
)
# One short number, and no capitals that could be a place's. Then only a cue or a word of addresses can make it a value.
_PROSE = r"(?:[^0-9A-Z_]|\bI\b)*"
_LONE_NUMBER = rf"^(?:[A-Z]?{_PROSE} )?[$(]?[0-9]{{1,6}}[).,:;!?]?(?: {_PROSE})?$"
_BLOCK = 65_536  # texts, whose words are held at once


def may_hold_values(texts: pa.Array | pa.ChunkedArray) -> NDArray[np.bool_]:
    """For each text, False if the built-in policy is certain to find nothing in it. A null gives False."""
    found = np.zeros(len(texts), bool)
    for start in range(0, len(texts), _BLOCK):
        block = texts[start : start + _BLOCK].cast(pa.large_string()).fill_null("")
        block = block.combine_chunks() if isinstance(block, pa.ChunkedArray) else block
        found[start : start + _BLOCK] = _may_hold(block)
    return found


def _matching(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return np.array(pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False))


def _may_hold(texts: pa.LargeStringArray) -> NDArray[np.bool_]:
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    letters = letters_only(bytes(memoryview(data)[bounds[0] : bounds[-1]]))
    blanked = pa.LargeStringArray.from_buffers(
        len(texts), pa.py_buffer(bounds - bounds[0]), pa.py_buffer(letters)
    )
    lists = pc.ascii_split_whitespace(blanked)
    words = lists.flatten().dictionary_encode()
    order = words.indices.to_numpy()

    def holding(is_wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
        found = np.zeros(len(texts), bool)
        found[lists.offsets.to_numpy().searchsorted(np.flatnonzero(is_wanted), "right") - 1] = True
        return found

    found = _matching(texts, _pattern()) | holding(_is_telling(words.dictionary, order))
    if (has_digit := _matching(texts, "[0-9]")).any():
        found |= has_digit & (
            ~_matching(texts, _LONE_NUMBER) | holding(_explains_a_number(words.dictionary)[order])
        )
    return found


def _explains_a_number(words: pa.Array) -> NDArray[np.bool_]:
    lower, endings = pc.ascii_lower(words), "|".join(address_words.ENDINGS + street_words.COMMON_ENDINGS)
    return np.asarray(_matching(lower, f"(?:{endings})$") | np.asarray(pc.is_in(lower, _number_words())))


@cache
def _number_words() -> pa.Array:
    cues = {cue for each in DETECTORS + GUESSES if each.digits for cue in each.cues}
    return pa.array(
        [*cues, *address_words.STREET_WORDS, *street_words.UNITS, *addresses.WORDS], pa.large_string()
    )


def _is_telling(words: pa.Array, order: NDArray[np.int32]) -> NDArray[np.bool_]:
    """For each word of the texts, given as its place in `words`, whether it may start or be a name."""
    lower = pc.ascii_lower(words)
    is_start, is_surname = (np.asarray(pc.is_in(lower, each)) for each in _name_lists())
    is_short = np.asarray(pc.binary_length(words)) <= uncued_names.SHORT
    # Few words have capitals, and Arrow would hash this long list anew at each call.
    is_remarkable = _matching(words, "^[A-Z][a-z]")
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
