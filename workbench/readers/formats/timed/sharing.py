"""Sharing the words of one recording among the cues of its reference: by time, or by alignment."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

import numpy as np

from workbench.core.text.normalizing import Normalizer
from workbench.errors import WorkbenchError
from workbench.readers.formats.segments import lattice
from workbench.readers.formats.timed.cues import Cue, Recording, joined
from workbench.readers.formats.timed.cutting import cut

_BOUNDARY = " |"  # No phrase starts with a space.


def shared(reference: Recording, other: Recording, normalizer: Normalizer) -> list[str]:
    """The other transcript's words for each of the reference's cues."""
    texts = [""] * len(reference.cues)
    for rows, heard in _by_channel(reference, other):
        if (reference.format, heard.format) == ("stm", "ctm"):
            parts = [" ".join(each) for each in _by_time([reference.cues[i] for i in rows], heard.cues)]
        else:
            heard = _outside_ignored([reference.cues[i] for i in rows], heard)
            rows = [i for i in rows if not reference.cues[i].is_ignored]
            wanted = chosen([reference.cues[i] for i in rows], heard.text, normalizer, reference.file)
            parts = cut(wanted, heard, normalizer) if rows else []
        for row, part in zip(rows, parts, strict=True):
            texts[row] = part
    return texts


def shared_source(reference: Recording, source: Recording) -> list[str]:
    """The source's text for each of the reference's cues. It may be in another language, so it is not aligned."""
    if len(reference.cues) == 1:
        return [source.text]
    if reference.is_timed and source.is_timed:
        return [joined(each) for each in _by_time(reference.cues, source.cues)]
    if len(source.cues) != len(reference.cues):
        raise WorkbenchError(
            "It has {count:,} line(s) or cue(s) but {other} has {wanted:,}, with no times to pair them by.",
            "Give it one for each.",
            file=source.file,
            count=len(source.cues),
            other=reference.file,
            wanted=len(reference.cues),
        )
    return [cue.text for cue in source.cues]


def chosen(cues: Sequence[Cue], heard: str, normalizer: Normalizer, file: str) -> list[str]:
    """The text of each cue, with the alternatives that bring them all closest to what was heard."""
    if not any(cue.choices for cue in cues):
        return [cue.text for cue in cues]

    def compared(text: str) -> list[str]:
        return [] if text == _BOUNDARY else normalizer.one(text).split()

    tokens = [token for cue in cues for token in (*(cue.choices or [cue.text]), _BOUNDARY)]
    path = iter(lattice.closest_path(tokens, compared(heard), compared, file))
    return [" ".join(takewhile(_BOUNDARY.__ne__, path)) for _ in cues]


def _by_channel(reference: Recording, other: Recording) -> Iterator[tuple[list[int], Recording]]:
    """The rows of each channel with its part of the other transcript. Without channels on both sides, the whole."""
    ours, theirs = reference.channels, other.channels
    # Tools name a lone channel as they please.
    if None in ours or None in theirs or len(ours) == len(theirs) == 1:
        yield list(range(len(reference.cues))), other
        return
    if surplus := [other.cues[rows[0]].channel for name, rows in theirs.items() if name not in ours]:
        raise WorkbenchError(
            "This recording has the channel {name}, but in {other} it has only {known}.",
            "Name the channels alike in both files.",
            file=other.file,
            line=other.line,
            name=surplus[0],
            other=reference.file,
            known=[reference.cues[rows[0]].channel for rows in ours.values()],
        )
    for name, rows in ours.items():
        yield rows, replace(other, cues=[other.cues[i] for i in theirs.get(name, ())])


def _by_time(segments: Sequence[Cue], words: Sequence[Cue]) -> list[list[str]]:
    """As in sclite, each segment in turn takes the words whose middle is before its end, and the last the rest."""
    parts: list[list[str]] = [[] for _ in segments]
    # sclite keeps the ends in single precision, which decides where a word goes that is centred on one.
    ends = np.array([each.end for each in segments], np.float32).tolist()
    at = 0
    for word in words:
        while at < len(segments) - 1 and word.middle >= ends[at]:
            at += 1
        if word.text and not word.is_ignored:
            parts[at].append(word.text)
    return parts


def _outside_ignored(segments: Sequence[Cue], heard: Recording) -> Recording:
    """Without the cues whose middle is in a time that is ignored, and that no other segment scores."""
    if not heard.is_timed or not any(each.is_ignored for each in segments):
        return heard

    def covered(cues: Sequence[Cue]) -> list[bool]:
        starts = [cue.start or 0 for cue in cues]
        reach = [0.0, *accumulate((cue.end for cue in cues), max)]
        return [cue.middle < reach[bisect_right(starts, cue.middle)] for cue in heard.cues]

    ignored = covered([each for each in segments if each.is_ignored])
    scored = covered([each for each in segments if not each.is_ignored])
    rows = zip(heard.cues, ignored, scored, strict=True)
    return replace(heard, cues=[cue for cue, is_ignored, is_scored in rows if is_scored or not is_ignored])
