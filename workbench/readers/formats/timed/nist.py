"""NIST's time-marked files: STM, with a segment a line, and CTM, with a word a line."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from workbench.errors import Notices
from workbench.readers.formats.segments import lattice
from workbench.readers.formats.timed.cues import Cue, Recording, Recordings, in_time_order
from workbench.readers.source import Source

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_STM = re.compile(
    rf"(\S+)\s+(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})(?:\s+<([^\s>]*|[^>]*,[^>]*)>)?(?:\s+(.*))?"
)
# After the word may come its confidence, and then its type and speaker.
_CTM = re.compile(
    rf"(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})\s+(\S+)(?:\s+(?:{_NUMBER}|(?i:<?na>?|nan|-?inf))(?:\s+\S+){{0,2}})?"
)
_FRACTION = re.compile(r"\d\.\d")
_IGNORED = "ignore_time_segment_in_scoring"


def is_stm(source: Source) -> bool:
    return _fits(source, _STM, 4)


def is_ctm(source: Source) -> bool:
    return _fits(source, _CTM, 3)


def _fits(source: Source, pattern: re.Pattern[str], time: int) -> bool:
    """Most lines are enough, so that a damaged one is refused. One line, or whole numbers, may be prose."""
    matches = [pattern.fullmatch(line) for _, line in _lines(source.head_lines[:200])]
    found = [match for match in matches if match]
    has_fractions = any(_FRACTION.search(match[time]) or _FRACTION.search(match[time + 1]) for match in found)
    return has_fractions and matches[0] is not None and 2 * len(found) > len(matches) > 1


def read_stm(source: Source, notices: Notices) -> Recordings:
    def segment(match: re.Match[str], line: int) -> Cue:
        _, channel, speaker, start, end, labels, text = match.groups()
        cue = with_alternatives(" ".join((text or "").split()), source.name, line)
        return replace(
            cue,
            start=_seconds(start),
            duration=_seconds(end) - _seconds(start),
            speaker=speaker,
            channel=channel,
            labels=labels or None,
            is_ignored=_IGNORED in cue.text.lower(),
        )

    return _read(source, "stm", _STM, "RECORDING CHANNEL SPEAKER START END [<LABELS>] WORDS", segment)


def read_ctm(source: Source, notices: Notices) -> Recordings:
    def word(match: re.Match[str], line: int) -> Cue:
        _, channel, start, duration, text = match.groups()
        return Cue("" if text == "@" else text, _seconds(start), _seconds(duration), channel=channel)

    return _read(source, "ctm", _CTM, "RECORDING CHANNEL START DURATION WORD [CONFIDENCE]", word)


def with_alternatives(text: str, file: str, line: int) -> Cue:
    tokens = lattice.parse_line(text, file, line)
    return Cue(text, choices=tokens) if lattice.OPEN in tokens else Cue(" ".join(tokens))


def _read(
    source: Source,
    format: str,
    pattern: re.Pattern[str],
    shape: str,
    cue_of: Callable[[re.Match[str], int], Cue],
) -> Recordings:
    found: dict[str, tuple[int, list[Cue]]] = {}
    for number, line in _lines(source.stream()):
        if "<ALT_BEGIN>" in line.upper():
            raise source.fault("Alternatives in a CTM file are not read.", "Keep one of them.", line=number)
        if (match := pattern.fullmatch(line)) is None:
            raise source.fault(
                "This is not a line of {name}, which is {shape}.",
                "If the file is plain text, pass --format lines.",
                line=number,
                name=format.upper(),
                shape=shape,
            )
        cue = cue_of(match, number)
        if cue.duration < 0:
            raise source.fault("This line ends before it starts.", "Mend its times.", line=number)
        found.setdefault(match[1], (number, []))[1].append(cue)
    return {
        name: Recording(source.name, format, in_time_order(cues), line)
        for name, (line, cues) in found.items()
    }


def _lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, written in enumerate(lines, 1):
        if (line := written.replace("\ufeff", "").strip()) and not line.startswith(";;"):
            yield number, line


def _seconds(written: str) -> float:
    return float(written.replace(",", "."))
