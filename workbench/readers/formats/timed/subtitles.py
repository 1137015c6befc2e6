"""SubRip (SRT) and WebVTT: the words of each cue, without its number, times, settings and markup."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.errors import Notices
from workbench.readers.formats.timed.cues import UNNAMED, Cue, Recording, Recordings, in_time_order, joined
from workbench.readers.source import Source

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[,.](\d{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s+[\w-]+:\S+)*")
_PRINTED = re.compile(rf"\[{_TIME}\s*-->\s*{_TIME}\](.*)")
_BROKEN_TIMING = re.compile(r"\d+:\d\d:\d\d[,.]\d|[\d:,.]*\d:\d[\d:,.]*\s*[-–—]+\s*>|.*-->\s*\d+:\d")
_VTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?(?:\s+([^>]*))?>")
# Only the tags that the formats know, since `<unk>` and `<laugh>` are what a transcript says.
_MARKUP = re.compile(
    r"<rt\b[^>]*>.*?(?:</rt>|(?=</ruby>))"
    r"|</?(?:[ibuscv]|font|lang|ruby|span|em|strong)(?:[.\s][^<>]*)?>|<[\d:]+[.,]\d+>"
    r"|\{\\[^{}]*\}|\{/?[ibu]\}|\{[yc]:[^{}]*\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<[bB][rR] ?/?>|\\[Nh]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_DIRECTION_MARK = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


class _Block(NamedTuple):
    start: float
    duration: float
    lines: list[str]


def is_vtt(source: Source) -> bool:
    return source.head.lstrip().startswith(b"WEBVTT")


def is_srt(source: Source) -> bool:
    filled = [line.strip() for line in source.head_lines[:20] if line.strip()]
    return any(map(_TIMING.fullmatch, filled[:2]))


def is_printed(source: Source) -> bool:
    filled = [line.strip() for line in source.head_lines[:20] if line.strip()]
    return any(map(_PRINTED.fullmatch, filled[:3]))


def read_printed(source: Source, notices: Notices) -> Recordings:
    """Whisper's console output, with the times before each line. Its other lines are its own messages."""
    lines = [line.strip() for line in source.stream() if line.strip()]
    cues = []
    for found in filter(None, map(_PRINTED.fullmatch, lines)):
        start, end = _seconds(*found.groups()[:4]), _seconds(*found.groups()[4:8])
        cues.append(Cue(_bare(found[9]), start, max(0, end - start)))
    if count := len(lines) - len(cues):
        notices.warn(
            "{count:,} line(s) of {file} (has|have) no times, and (is|are) left out.",
            count=count,
            file=source.name,
        )
    return {UNNAMED: Recording(source.name, "vtt", in_time_order(cues))}


def read_srt(source: Source, notices: Notices) -> Recordings:
    return _read(source, "srt", notices)


def read_vtt(source: Source, notices: Notices) -> Recordings:
    return _read(source, "vtt", notices)


def _read(source: Source, format: str, notices: Notices) -> Recordings:
    blocks = _blocks(source, format == "vtt")
    if _are_rolling(blocks):
        notices.warn(
            "{file} has rolling captions, so the lines that they repeat were read once.", file=source.name
        )
        blocks = _without_repeats(blocks)
    cues = [cue for block in blocks for cue in _voices(block)]
    if (ordered := in_time_order(cues)) != cues:
        notices.warn("The cues of {file} were out of order, and were sorted by time.", file=source.name)
    return {UNNAMED: Recording(source.name, format, ordered)}


def _blocks(source: Source, is_vtt: bool) -> list[_Block]:
    """Each line of times starts a cue. Blank lines do not end one, as editors and models leave them in its text."""
    lines = ["", *(line.replace("\ufeff", "").strip() for line in source.stream()), ""]
    filled = [number for number, line in enumerate(lines) if line]
    blocks: list[_Block] = []
    is_comment = False
    for number, following in pairwise([*filled, 0]):
        line, is_after_blank = lines[number], not lines[number - 1]
        if is_after_blank:
            is_comment = is_vtt and bool(_VTT_BLOCK.match(line))
        if timing := _TIMING.fullmatch(line):
            start, end = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
            if end < start:
                raise source.fault("This cue ends before it starts.", "Mend its times.", line=number)
            blocks.append(_Block(start, end - start, []))
            is_comment = False
            continue
        if is_comment and "-->" not in line:
            continue
        # A cue may say just a number, even after a blank line. The next cue's number then tells them apart.
        is_next = line == str(len(blocks) + 1) and not lines[following].isdecimal()
        is_number = line.isdecimal() and is_after_blank and (is_next or not blocks or bool(blocks[-1].lines))
        is_name = following == number + 1 and (is_after_blank if is_vtt else line.isdecimal())
        if _BROKEN_TIMING.match(line):
            raise source.fault(
                "These times cannot be read.", "Write them as 00:01:02,500 --> 00:01:04,000.", line=number
            )
        if (is_number or is_name) and (
            _TIMING.fullmatch(lines[following]) or _BROKEN_TIMING.match(lines[following])
        ):
            continue
        if is_number or not blocks:
            raise source.fault(
                "No line of times goes with this line.",
                "The file may be cut short. If it is plain text, pass --format lines.",
                line=number,
            )
        blocks[-1].lines.append(line)
    return blocks


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return float(f"{int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction or 0}")


def _repeats(before: _Block, block: _Block) -> bool:
    return bool(before.lines and block.lines) and _bare(before.lines[-1]) == _bare(block.lines[0])


def _are_rolling(blocks: Sequence[_Block]) -> bool:
    """Whether most cues start with the last line of the one before, as YouTube's own captions do."""
    scrolls = any(_repeats(a, b) and len(b.lines) > 1 for a, b in pairwise(blocks))
    return scrolls and 2 * sum(_repeats(*pair) for pair in pairwise(blocks)) > len(blocks)


def _without_repeats(blocks: Sequence[_Block]) -> list[_Block]:
    rest = (b._replace(lines=b.lines[1:]) if _repeats(a, b) else b for a, b in pairwise(blocks))
    return [block for block in (blocks[0], *rest) if block.lines]


def _voices(block: _Block) -> Iterator[Cue]:
    """A cue for each speaker in turn."""
    first, *rest = _VOICE.split("\n".join(block.lines))
    if (text := _bare(first)) or not rest:
        yield Cue(text, block.start, block.duration)
    for speaker, said in zip(rest[::2], rest[1::2], strict=True):
        yield Cue(_bare(said), block.start, block.duration, _bare(speaker or "") or None)


def _bare(text: str) -> str:
    text = _MARKUP.sub("", _BREAK.sub("\n", text))
    text = _DIRECTION_MARK.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return joined(" ".join(line.split()) for line in text.split("\n"))
