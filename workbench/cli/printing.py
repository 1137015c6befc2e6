"""Results go to stdout, and everything else to stderr."""

import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from workbench.config import read_config
from workbench.progress import Progress
from workbench.redaction import SafeText
from workbench.redaction.controls import as_json

if TYPE_CHECKING:
    from rich.text import Text

FAILED, BAD_INPUT, BUG, INTERRUPTED, CLOSED_PIPE = 1, 2, 70, 130, 141


def width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def complain(message: SafeText, kind: str = "error") -> None:
    print(f"workbench: {kind}: {message}", file=sys.stderr)


@contextmanager
def shown_progress(progress: Progress) -> Iterator[None]:
    """Work that takes over a second shows how far it is, if someone is watching. Ctrl+C stops it."""
    done = threading.Event()

    def show() -> None:
        if done.wait(1):
            return
        while not done.wait(0.2):
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            print(f"\r\x1b[K{progress.shown_stage}…{share}", end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    watcher = threading.Thread(target=show if sys.stderr.isatty() else None)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def emit(result: Mapping[str, Any], lines: Iterable["Text"] | None, wants_ascii: bool | None = None) -> None:
    """Print the result's warnings, then its lines, or without lines the result itself as JSON."""
    for warning in result["warnings"]:
        complain(warning, "warning")
    if lines is None:
        sys.stdout.buffer.write(as_json(result).encode() + b"\n")
    elif read_config().ascii if wants_ascii is None else wants_ascii:
        from workbench.core.display.plain import as_ascii

        sys.stdout.writelines(f"{as_ascii(line.plain)}\n" for line in lines)
    elif sys.stdout.isatty():
        from rich.console import Console

        console = Console(soft_wrap=True)
        for line in lines:
            console.print(line)
    else:
        encoding = sys.stdout.encoding
        sys.stdout.buffer.writelines(f"{line.plain}\n".encode(encoding, "backslashreplace") for line in lines)
