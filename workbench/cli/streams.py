"""Stdout and stderr when they cannot be written: a closed pipe, a full disk, a terminal that has gone."""

import io
import os
import select
import sys
from typing import Any, TextIO


class OutputFailed(Exception):
    """Stdout takes no more. This is no OSError, so that nothing mistakes it for a fault of another file."""


class Descriptor(io.FileIO):
    """After a failure it discards what it is given, so that Python's own flush at exit has nothing to report."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            while self.failure is None:
                if (count := super().write(data)) is not None:
                    return count
                select.select([], [self], [])  # Whoever shares the pipe has made it non-blocking.
        except OSError as error:
            self.failure = error
            if self.fileno() == 1:  # A warning that is lost must not cost the result.
                raise OutputFailed from None
        return len(data)


def guard() -> Descriptor:
    """Replace both streams. It returns what lies under stdout, which remembers a failure."""
    out, err = _descriptor(1), _descriptor(2)
    sys.stdout, sys.stderr = _as_text(out, sys.stdout), _as_text(err, sys.stderr)
    return out


def _descriptor(number: int) -> Descriptor:
    try:
        os.fstat(number)
    except OSError:
        # It was closed, and the next file opened would take its number. One that is read-only still fails each write.
        os.dup2(os.open(os.devnull, os.O_RDONLY), number)
    return Descriptor(number, "w", closefd=False)


def _as_text(descriptor: Descriptor, like: TextIO | None) -> TextIO:
    return io.TextIOWrapper(
        io.BufferedWriter(descriptor),
        like.encoding if like else "utf-8",
        like.errors if like else "backslashreplace",
        line_buffering=descriptor.fileno() == 2 or descriptor.isatty(),
    )
