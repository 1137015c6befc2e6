"""The minimum edit alignment of two sequences of words."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Literal, NamedTuple, TypeVar

from rapidfuzz.distance import Levenshtein

from workbench import apart

T = TypeVar("T")
Op = Literal["match", "sub", "del", "ins"]
OPS: dict[str, Op] = {"equal": "match", "replace": "sub", "delete": "del", "insert": "ins"}
SLOW_CELLS = 10**9  # the product of two lengths, from which aligning them takes a tenth of a second


class Step(NamedTuple):
    """One column of an alignment: a position on each side, or None for a gap."""

    op: Op
    ref: int | None
    hyp: int | None


def aligned_by(method: Callable[..., T], first: Sequence[Any], second: Sequence[Any], **options: int) -> T:
    """One of rapidfuzz's alignments. A long one is made in another process, so that the screen does not freeze."""
    if len(first) * len(second) < SLOW_CELLS:
        return method(first, second, **options)
    return apart.called(partial(method, **options), first, second)


def align(reference: Sequence[str], hypothesis: Sequence[str]) -> list[Step]:
    """The alignment that WER counts: rapidfuzz breaks ties by position, whatever the codes."""
    codes: dict[str, int] = {}
    ref, hyp = ([codes.setdefault(word, len(codes)) for word in side] for side in (reference, hypothesis))
    return [
        Step(OPS[tag], None if tag == "insert" else ref_start + i, None if tag == "delete" else hyp_start + i)
        for tag, ref_start, ref_end, hyp_start, hyp_end in aligned_by(Levenshtein.opcodes, ref, hyp).as_list()
        for i in range(max(ref_end - ref_start, hyp_end - hyp_start))
    ]


_JOINER = "\u200d"


@cache
def _is_attached(character: str) -> bool:
    """Marks, joiners, the vowel am of Thai and Lao, skin tones, and the later parts of a Hangul syllable."""
    return (
        unicodedata.category(character)[0] == "M"
        or character in ("\u200c", _JOINER, "\u0e33", "\u0eb3")
        or "\U0001f3fb" <= character <= "\U0001f3ff"
        or "\u1160" <= character <= "\u11ff"
    )


def continues(text: str, at: int) -> bool:
    """Whether the character at `at` is drawn as one with the one before."""
    return 0 < at < len(text) and (_is_attached(text[at]) or text[at - 1] == _JOINER)
