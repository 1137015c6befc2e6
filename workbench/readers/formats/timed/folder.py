"""A folder of transcripts, in which each file is known by its name without the extension."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core.column_names import natural_key
from workbench.core.run import files_in
from workbench.errors import Notices, WorkbenchError
from workbench.options import TRANSCRIPT_SUFFIXES, Options
from workbench.readers.compression import unpacked
from workbench.readers.encoding import as_utf8
from workbench.readers.formats.timed.cues import Cue, Recording, Recordings, Transcript, transcript_of
from workbench.readers.formats.timed.files import PARSERS, format_of
from workbench.readers.sheet import Reading
from workbench.readers.source import read_source

# whisper.cpp writes call1.wav.txt.
_EXTENSIONS = re.compile(
    rf"(\.(wav|mp3|m4a|flac|ogg|opus|mp4))?({'|'.join(map(re.escape, TRANSCRIPT_SUFFIXES))})(\.gz|\.zst|\.bz2)?$",
    re.IGNORECASE,
)
_ABOUT_THE_FOLDER = ("readme.txt", "license.txt", "licence.txt")
_PREFERRED = ("stm", "vtt", "srt", "ctm", "folder")


def transcript_files(folder: Path, options: Options) -> list[Path]:
    """The transcripts in the folder and its subfolders, apart from what another option names."""
    given = (
        each for value in options.given.values() for each in (value if type(value) is tuple else [value])
    )
    named = [each.resolve() for each in given if isinstance(each, Path)]
    root = folder.resolve()
    inner = [folder / each.relative_to(root) for each in named if root in each.parents]
    return [
        path
        for path in files_in(folder)
        if _EXTENSIONS.search(path.name)
        and path.name.lower() not in _ABOUT_THE_FOLDER
        and not any(map(path.is_relative_to, inner))
    ]


def read(folder: Path, paths: Sequence[Path], reading: Reading, forced: str | None) -> Transcript:
    found: dict[str, list[Recording]] = {}
    for path in paths:
        name = unicodedata.normalize("NFC", _EXTENSIONS.sub("", path.relative_to(folder).as_posix()))
        for key, recording in _read_file(path, name, reading, forced).items():
            found.setdefault(key, []).append(recording)
    recordings = {name: _one_of(found[name], name) for name in sorted(found, key=natural_key)}
    _tell(folder, paths, len(recordings), reading.notices)
    format = min((each.format for each in recordings.values()), key=_PREFERRED.index)
    return replace(transcript_of(str(folder), recordings, reading.role or "text"), format=format)


def _read_file(path: Path, name: str, reading: Reading, forced: str | None) -> Recordings:
    source = unpacked(read_source(path, reading.progress), reading.progress)
    source = as_utf8(source, reading.notices, reading.options.encoding)
    format = forced or format_of(source, needs_name=True)
    if format not in PARSERS:
        cues = [Cue(line.strip()) for line in source.stream() if line.strip()]
        return {name: Recording(source.name, "folder", cues)}
    recordings = PARSERS[format](source, reading.notices)
    if len(recordings) > 1:
        return recordings
    return {name: next(iter(recordings.values()), Recording(source.name, format, []))}


def _one_of(namesakes: Sequence[Recording], name: str) -> Recording:
    """Whisper writes each transcript in several formats. Where their words are the same, any will do."""
    if len(namesakes) > 1 and len({"".join(each.text.split()) for each in namesakes}) > 1:
        raise WorkbenchError(
            "Several files hold {ids}, and their words differ: {files}.",
            "Keep one of them in the folder.",
            ids=[name],
            files=[Path(each.file) for each in namesakes],
        )
    return min(namesakes, key=lambda each: _PREFERRED.index(each.format))


def _tell(folder: Path, paths: Sequence[Path], count: int, notices: Notices) -> None:
    others = sorted({path.suffix or path.name for path in set(files_in(folder)) - set(paths)})
    notices.guess(
        "{file} was read as {count:,} transcript(s), known by file name."
        + (" Other files in it were skipped: {others}." if others else ""),
        file=folder,
        count=count,
        others=others,
    )
