"""A list of phrases that the user keeps in a file, and the search for them in a text."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.errors import Notices, WorkbenchError
from workbench.progress import Progress
from workbench.readers.encoding import as_utf8
from workbench.readers.source import read_source

Phrase = tuple[str, ...]  # its pieces


def read_lines(path: Path, flag: str, notices: Notices) -> dict[int, str]:
    """The lines that are not blank, by their numbers."""
    lines = enumerate(as_utf8(read_source(path, Progress()), notices).stream(), 1)
    if not (found := {number: line.strip("\r\n") for number, line in lines if line.strip()}):
        raise WorkbenchError("It is empty.", "Fill it in, or drop {flag}.", file=path, flag=flag)
    return found


def signature_of(entries: Sequence[object]) -> str:
    """It tells two lists apart, and quotes neither."""
    return f"{len(entries)},{hashlib.sha256(repr(entries).encode()).hexdigest()[:8]}"


class Finder:
    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._phrases = set(phrases)
        self._sizes: dict[str, list[int]] = {}  # by first piece, the longest first
        for first, size in sorted({(each[0], len(each)) for each in self._phrases}, reverse=True):
            self._sizes.setdefault(first, []).append(size)

    def find(self, pieces: Sequence[str]) -> Iterator[tuple[int, Phrase]]:
        """Each phrase and where it starts, from left to right. At one place the longest comes first."""
        if self._sizes.keys().isdisjoint(pieces):
            return
        for at, piece in enumerate(pieces):
            for size in self._sizes.get(piece, ()):
                if len(phrase := tuple(pieces[at : at + size])) == size and phrase in self._phrases:
                    yield at, phrase
