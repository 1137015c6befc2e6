"""Telling a timed transcript's format, and reading one file of it."""

from collections.abc import Callable

from workbench.errors import Notices
from workbench.readers.formats.side_tables import PROSE_ROLES, TABLE_SUFFIXES
from workbench.readers.formats.timed import nist, subtitles
from workbench.readers.formats.timed.cues import Recordings, transcript_of
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

PARSERS: dict[str, Callable[[Source, Notices], Recordings]] = {
    "srt": subtitles.read_srt,
    "vtt": subtitles.read_vtt,
    "whisper": subtitles.read_printed,
    "stm": nist.read_stm,
    "ctm": nist.read_ctm,
}


def format_of(source: Source, needs_name: bool) -> str | None:
    """By content, or else by extension. Other text can look like STM or CTM, which `needs_name` guards against."""
    named = source.suffix[1:] if source.suffix[1:] in PARSERS else None
    if subtitles.is_vtt(source):
        return "vtt"
    if named is None and subtitles.is_srt(source):
        return "srt"
    if named is None and subtitles.is_printed(source):
        return "whisper"
    if named or needs_name or source.suffix in TABLE_SUFFIXES:
        return named
    return "ctm" if nist.is_ctm(source) else "stm" if nist.is_stm(source) else None


def read(format: str, source: Source, reading: Reading) -> Sheet:
    if reading.role not in PROSE_ROLES:
        raise source.fault(
            "This is a transcript in {name}, which is scored against another.",
            "Name the two with --ref and --hyp.",
            name=format.upper(),
        )
    return transcript_of(source.name, PARSERS[format](source, reading.notices), reading.role)
