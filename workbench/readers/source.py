"""A file's bytes, read once."""

import io
import os
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, TextIO
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from workbench.arrays import Ints, in_threads
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.readers import limits

STDIN = Path("-")
_CHUNK = 8 * 2**20
_HEAD = 2**18


@dataclass(frozen=True)
class Source:
    name: str
    # Arrow owns the memory: its threads can abort an exiting interpreter by letting go of a Python object.
    buffer: pa.Buffer

    @classmethod
    def of(cls, name: str, *chunks: bytes) -> "Source":
        sink = pa.BufferOutputStream()
        for chunk in chunks:
            sink.write(chunk)
        return cls(name, sink.getvalue())

    @cached_property
    def head(self) -> bytes:
        """The first bytes, enough to recognise a format by."""
        return bytes(self.buffer[:_HEAD].to_pybytes())

    @cached_property
    def head_lines(self) -> list[str]:
        """The whole lines within the head of a UTF-8 source, or the start of an overlong first line."""
        lines = self.head.decode("utf-8", "replace").replace("\r\n", "\n").split("\n")
        return lines[:-1] if len(lines) > 1 and (self.buffer.size > _HEAD or not lines[-1]) else lines

    @property
    def octets(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.buffer, np.uint8) if self.buffer.size else np.empty(0, np.uint8)

    @property
    def suffix(self) -> str:
        """The extension in lower case, under any that compression added."""
        return Path(self.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix

    @cached_property
    def line_ends(self) -> Ints:
        """Where each line stops: at its LF, or at the end of a file that has no last one."""
        ends = self.positions(b"\n")
        is_open = self.buffer.size and self.octets[-1] != ord("\n")
        return np.append(ends, self.buffer.size) if is_open else ends

    @property
    def ends_mid_line(self) -> bool:
        """Whether the last of several lines has no LF, as when its writer has not finished it."""
        return bool(len(self.line_ends) > 1 and self.line_ends[-1] == self.buffer.size)

    def positions(self, byte: bytes) -> Ints:
        octets, step = self.octets, 2**19

        def search(start: int, end: int) -> list[Ints]:
            starts = range(start, end, step)
            return [np.flatnonzero(octets[i : min(i + step, end)] == byte[0]) + i for i in starts]

        found = [each for part in in_threads(search, len(octets), _CHUNK) for each in part]
        return np.concatenate(found) if found else np.empty(0, np.int64)

    def fault(
        self, cause: str, remedy: str = "", /, line: int | None = None, **values: object
    ) -> WorkbenchError:
        return WorkbenchError(cause, remedy, file=self.name, line=line, **values)

    def damaged(self, what: str, remedy: str = "Write or copy it again.", /, **values: str) -> WorkbenchError:
        return self.fault(f"{what} is damaged or cut short.", remedy, line=None, **values)

    def line_at(self, position: int) -> int:
        return int(np.searchsorted(self.line_ends, position)) + 1

    def after_lines(self, count: int) -> "Source":
        start = min(int(self.line_ends[count - 1]) + 1, self.buffer.size) if count else 0
        rest = Source(self.name, self.buffer[start:])
        vars(rest)["line_ends"] = self.line_ends[count:] - start  # Saves a second pass over the file.
        return rest

    def without_last_line(self) -> "Source":
        return Source(self.name, self.buffer[: int(self.line_ends[-2]) + 1])

    def stream(self) -> io.TextIOWrapper:
        """The text line by line. Only LF ends a line, and line ends are kept."""
        return io.TextIOWrapper(pa.BufferReader(self.buffer), encoding="utf-8", newline="\n")


def read_source(path: Path, progress: Progress) -> Source:
    try:
        if path == STDIN:
            return _piped(sys.stdin, progress)
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            return _read_in_parts(str(path), file, size, progress) or _read(str(path), file, size, progress)
    except FileNotFoundError:
        raise WorkbenchError("There is no such file.", "Check the path.", file=path) from None
    except OSError as error:
        raise WorkbenchError("It cannot be read: {why}.", file=path, why=error.strerror) from None


_PIPED: WeakKeyDictionary[TextIO, Source] = WeakKeyDictionary()


def _piped(stdin: TextIO, progress: Progress) -> Source:
    """Standard input. It is kept, since a pipe is read only once and the TUI may reopen the run with an answer."""
    if stdin.isatty():
        raise WorkbenchError("- reads standard input, but nothing is piped in.")
    if stdin not in _PIPED:
        _PIPED[stdin] = _read("standard input", stdin.buffer, 0, progress)
    return _PIPED[stdin]


def _read_in_parts(name: str, file: BinaryIO, size: int, progress: Progress) -> Source | None:
    """The file, read by several threads. None for a small file, and for one that is cut short meanwhile."""
    if size < 4 * _CHUNK:
        return None
    limits.check_memory(size, name)
    buffer = pa.allocate_buffer(size)

    def fill(start: int, end: int) -> bool:
        with memoryview(buffer).cast("B") as view:
            for at in range(start, end, _CHUNK):
                progress.step(f"Reading {Path(name).name}", (at - start) / (end - start))
                if os.preadv(file.fileno(), [view[at : min(at + _CHUNK, end)]], at) < min(_CHUNK, end - at):
                    return False
        return True

    return Source(name, buffer) if all(in_threads(fill, size, _CHUNK)) else None


def _read(name: str, file: BinaryIO, size: int, progress: Progress) -> Source:
    """Read `size` bytes, or a whole pipe if it is 0. What a file gains meanwhile is left for the next read."""
    limits.check_memory(size, name)
    buffer = pa.allocate_buffer(size or _CHUNK, resizable=True)
    filled = 0
    while not size or filled < size:
        progress.step(f"Reading {Path(name).name}", filled / size if size else None)
        if filled == buffer.size:
            limits.check_memory(filled * 4, name)
            if b"\n" not in buffer[filled // 2 :].to_pybytes() and len(set(buffer[-4096:].to_pybytes())) == 1:
                raise WorkbenchError(
                    "It is an endless run of one byte, past the limit of 16 MB a field.", file=name
                )
            buffer.resize(filled * 2)
        with memoryview(buffer).cast("B") as view:
            count = file.readinto(view[filled : filled + _CHUNK])  # type: ignore[attr-defined]
        if not count:
            break
        filled += count
    return Source(name, buffer[:filled])
