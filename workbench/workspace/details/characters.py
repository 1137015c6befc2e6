"""The character alignment that CER counts."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from rapidfuzz.distance import Levenshtein

from workbench.metrics.edits import OPS, Op
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import cleared, masks, references_of, scored_text
from workbench.workspace.examples import Example

_JOINER = "\u200d"
_LONGEST_RUN = 12


@dataclass(frozen=True)
class Stretch:
    """A few matching characters, or one that differs. A letter with its marks, or a masked value, stays whole."""

    ref: Cleared
    hyp: Cleared
    edits: list[Op]


@dataclass(frozen=True)
class CharacterAlignment:
    reference: str
    reference_length: int
    stretches: list[Stretch]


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


def character_alignment(outcome: Generated, example: Example) -> CharacterAlignment:
    hyp = scored_text(outcome, example, "hypothesis")
    texts = {name: scored_text(outcome, example, name) for name in references_of(outcome, example)}
    # The hint lets rapidfuzz search a narrow band first, which is what makes a long transcript quick.
    edits = {name: Levenshtein.editops(text, hyp, score_hint=64) for name, text in texts.items()}
    name = min(edits, key=lambda each: len(edits[each]))
    ref = texts[name]
    ref_masks, hyp_masks = masks(example.text, name, ref), masks(example.text, "hypothesis", hyp)
    ref_joins, hyp_joins = _joins(ref, ref_masks), _joins(hyp, hyp_masks)

    stretches, start, ops = [], (0, 0), []
    for op, i, j, ends_run in _steps(edits[name].as_opcodes().as_list(), ref, hyp):
        ops += [op] * (op != "match")
        if (ends_run or ops or i - start[0] >= _LONGEST_RUN) and i not in ref_joins and j not in hyp_joins:
            stretches.append(
                Stretch(
                    cleared(example.text, ref, ref_masks, range(start[0], i)),
                    cleared(example.text, hyp, hyp_masks, range(start[1], j)),
                    # Their order would tell where in a masked value the edits fall.
                    sorted(ops, reverse=True),
                )
            )
            start, ops = (i, j), []
    return CharacterAlignment(name, len(ref), stretches)


def _joins(text: str, hidden: dict[int, Cleared]) -> set[int]:
    """The positions before which the text may not be cut."""
    attached = () if text.isascii() else (at for at in range(len(text)) if continues(text, at))
    return {*attached, *(at for at, mark in hidden.items() if hidden.get(at - 1) == mark)}


def _steps(
    blocks: list[tuple[str, int, int, int, int]], ref: str, hyp: str
) -> Iterator[tuple[Op, int, int, bool]]:
    """Each step, the positions after it, and whether a run of matches should end there."""
    for tag, i, ref_end, j, hyp_end in blocks:
        op, size = OPS[tag], max(ref_end - i, hyp_end - j)
        for left in reversed(range(size)):
            i, j = i + (op != "ins"), j + (op != "del")
            # The last letter of a run is set apart if a mark on it is what differs next.
            before_marked = left == 1 and (continues(ref, i + 1) or continues(hyp, j + 1))
            yield op, i, j, op != "match" or not left or before_marked or ref[i - 1].isspace()
