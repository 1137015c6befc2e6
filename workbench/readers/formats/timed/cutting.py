"""Cutting a text where the cues of its reference end, so that the cuts add no edits."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from workbench.core.text.normalizing import Normalizer
from workbench.core.text.words import is_piece
from workbench.readers.formats.timed.cues import Recording

_REACH = 8  # how many words a cut may move, among places with equal edits
_LOOSE = Normalizer(["lower", "punct"])


def cut(references: Sequence[str], output: Recording, normalizer: Normalizer) -> list[str]:
    """A part of the output's text for each reference."""
    text = output.text
    if len(references) == 1:
        return [text]

    @cache
    def compared(unit: str) -> list[str]:
        return _units(normalizer.one(unit))

    units = _units(text)
    heard = [compared(unit) for unit in units]
    wanted = [_flat(map(compared, _units(each))) for each in references]
    starts = _starts(units, text)
    breaks = set(accumulate(len(_units(cue.text)) for cue in output.cues if not cue.is_ignored))
    cuts = _aligned_cuts(wanted, heard)

    def edits(i: int, at: int) -> int:
        before, after = _flat(heard[cuts[i - 1] : at]), _flat(heard[at : cuts[i + 1]])
        return Levenshtein.distance(wanted[i - 1], before) + Levenshtein.distance(wanted[i], after)

    def edits_under(steps: Normalizer, split: Callable[[str], Sequence[str]], i: int, at: int) -> int:
        parts = text[starts[cuts[i - 1]] : starts[at]], text[starts[at] : starts[cuts[i + 1]]]
        pairs = zip(references[i - 1 : i + 1], parts, strict=True)
        return sum(Levenshtein.distance(*(split(steps.one(each.strip())) for each in pair)) for pair in pairs)

    def likeliest(i: int) -> int:
        """A wrong word at a boundary may cost the same on either side. Its likeness and the output's cues decide."""
        places = list(range(max(cuts[i - 1], cuts[i] - _REACH), min(cuts[i + 1], cuts[i] + _REACH) + 1))
        places = _least(places, lambda at: edits(i, at))
        # Some steps of normalisation read several words together.
        places = _least(places, lambda at: edits_under(normalizer, _units, i, at))
        places = _least(places, lambda at: edits_under(_LOOSE, _units, i, at))
        places = [at for at in places if at in breaks] or places
        return _least(places, lambda at: edits_under(_LOOSE, list, i, at))[-1]

    for i in range(1, len(references)):
        if heard[cuts[i] - 1 : cuts[i] + 1] != [wanted[i - 1][-1:], wanted[i][:1]]:
            cuts[i] = likeliest(i)
    return [text[starts[a] : starts[b]].strip() for a, b in pairwise(cuts)]


def _aligned_cuts(wanted: Sequence[list[str]], heard: Sequence[list[str]]) -> list[int]:
    """Where each reference starts among the output's units, and then where the last one ends."""
    ours = _flat(wanted)
    places = np.zeros(len(ours) + 1, np.int64)
    for step in Levenshtein.opcodes(ours, _flat(heard)):
        onward = np.arange(step.src_end - step.src_start)
        places[step.src_start : step.src_end] = step.dest_start + (0 if step.tag == "delete" else onward)
    places[-1] = sum(map(len, heard))
    inner = places[np.cumsum([len(each) for each in wanted[:-1]])]
    offsets = np.cumsum([0, *map(len, heard)])
    return [0, *np.searchsorted(offsets, inner).tolist(), len(heard)]


def _units(text: str) -> list[str]:
    """The words, or in a script without spaces the characters."""
    if text.isascii():
        return text.split()
    runs = (run for word in text.split() for run in groupby(word, is_piece))
    return _flat(list(run) if is_apart else ["".join(run)] for is_apart, run in runs)


def _starts(units: Sequence[str], text: str) -> list[int]:
    starts, end = [], 0
    for unit in units:
        starts.append(text.index(unit, end))
        end = starts[-1] + len(unit)
    return [*starts, len(text)]


def _flat(lists: Iterable[list[str]]) -> list[str]:
    return [item for each in lists for item in each]


def _least(places: list[int], cost: Callable[[int], int]) -> list[int]:
    if len(places) == 1:
        return places
    costs = [cost(at) for at in places]
    return [at for at, each in zip(places, costs, strict=True) if each == min(costs)]
