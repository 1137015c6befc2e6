"""A transcript as stretches of text, each with its recording, times and speaker where the file gives them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from workbench.core.text.words import is_piece
from workbench.readers.sheet import Sheet, array_of

UNNAMED = ""  # the recording of a file that does not name it


@dataclass(frozen=True, slots=True)
class Cue:
    """A subtitle, an STM segment, a CTM word or a line of plain text."""

    text: str
    start: float | None = None  # in seconds
    duration: float = 0
    speaker: str | None = None
    channel: str | None = None
    labels: str | None = None
    choices: Sequence[str] = ()  # if the text has alternatives, as `lattice.parse` gives them
    is_ignored: bool = False  # nothing that is said in its time is scored

    @property
    def end(self) -> float:
        return round((self.start or 0) + self.duration, 6)

    @property
    def middle(self) -> float:
        return (self.start or 0) + self.duration / 2


@dataclass(frozen=True)
class Recording:
    file: str
    format: str
    cues: Sequence[Cue]  # in order of time
    line: int | None = None  # where the file first names it

    @property
    def text(self) -> str:
        texts = (cue.text for cue in self.cues if not cue.is_ignored)
        return " ".join(texts) if self.format in ("ctm", "stm") else joined(texts)

    @property
    def is_timed(self) -> bool:
        return all(cue.start is not None for cue in self.cues)

    @property
    def channels(self) -> dict[str | None, list[int]]:
        """The positions of each channel's cues. As in sclite, the case of its name does not matter."""
        found = defaultdict(list)
        for i, cue in enumerate(self.cues):
            found[cue.channel and cue.channel.casefold()].append(i)
        return dict(found)


Recordings = Mapping[str, Recording]


@dataclass(frozen=True)
class Transcript(Sheet):
    """A sheet that keeps its cues, so that it can be cut to fit another transcript."""

    recordings: Recordings = field(default_factory=dict)


def transcript_of(file: str, recordings: Recordings, role: str) -> Transcript:
    """Its table is for joining other tables: a row for each recording by ID, or else for each cue by position."""
    if UNNAMED in recordings:
        cues = recordings[UNNAMED].cues
        table = pa.table({role: text_array(cue.text for cue in cues), **fields_of(cues)})
        return Transcript(file, table, roles=[(role, role)], recordings=recordings)
    texts = text_array(each.text for each in recordings.values())
    table = pa.table({"id": text_array(recordings), role: texts})
    return Transcript(
        file, table, roles=[("id", "id"), (role, role)], is_unordered=True, recordings=recordings
    )


def fields_of(cues: Sequence[Cue]) -> dict[str, pa.Array]:
    """The columns of metadata that any of the cues has."""
    columns: dict[str, list[Any]] = {
        "speaker": [cue.speaker for cue in cues],
        "start": [cue.start for cue in cues],
        "end": [None if cue.start is None else cue.end for cue in cues],
        "duration": [None if cue.start is None else round(cue.duration, 6) for cue in cues],
        "channel": [cue.channel for cue in cues],
        "subset": [cue.labels for cue in cues],
        "alternatives": [cue.text if cue.choices else None for cue in cues],
    }
    return {name: array_of(each) for name, each in columns.items() if each.count(None) < len(each)}


def text_array(texts: Iterable[str]) -> pa.Array:
    return pa.array(list(texts), pa.large_string())


def in_time_order(cues: Iterable[Cue]) -> list[Cue]:
    return sorted(cues, key=lambda cue: cue.start or 0)


def joined(lines: Iterable[str]) -> str:
    """Lines as one text. In a script without spaces, the end of a line is not one."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts and not all(map(_is_unspaced, (parts[-1][-1], line[0]))):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _is_unspaced(character: str) -> bool:
    return is_piece(character) or character in "、。，．！？：；「」『』（）《》"
