"""Results go to stdout, and everything else to stderr."""

import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from workbench.config import read_config
from workbench.privacy import Cleared, Door
from workbench.privacy.controls import as_json
from workbench.progress import Progress

if TYPE_CHECKING:
    from rich.text import Text

    from workbench.present.tables import Table
    from workbench.workspace import Selection


def width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _wants_ascii() -> bool:
    asked = click.get_current_context().params.get("ascii")
    return read_config().ascii if asked is None else bool(asked)


def complain(message: Cleared, kind: str = "error") -> None:
    print(f"workbench: {kind}: {message}", file=sys.stderr)


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """Work that takes over a second shows how far it is, if someone is watching. Ctrl+C stops it."""
    progress, done = Progress("Working"), threading.Event()

    def show() -> None:
        if done.wait(1):
            return
        while not done.wait(0.2):
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            print(f"\r\x1b[K{Door().line(progress.stage)}…{share}", end="", file=sys.stderr, flush=True)
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    watcher = threading.Thread(target=show if sys.stderr.isatty() else None)
    watcher.start()
    try:
        yield progress
    finally:
        done.set()
        watcher.join()


def door_for(selection: "Selection", as_json: bool) -> Door:
    door = selection.workspace.door
    return door.for_data() if as_json else door


def emit_tables(
    result: Mapping[str, Any],
    tables: Callable[[], Iterable["Table"]],
    as_json: bool,
    with_queries: bool = True,
) -> None:
    from rich.text import Text

    from workbench.present.tables import printed

    parts = (
        () if as_json else (printed(table, width(), with_queries and not table.by_cell) for table in tables())
    )
    emit(result, None if as_json else [line for part in parts for line in (Text(), *part)][1:])


def emit(result: Mapping[str, Any], lines: Iterable["Text"] | None) -> None:
    """Print the result's warnings, then its lines, or without lines the result itself as JSON."""
    for warning in result["warnings"]:
        complain(warning, "warning")
    if lines is None:
        sys.stdout.buffer.write(as_json(result).encode() + b"\n")
    elif _wants_ascii():
        from workbench.present.plain import as_ascii

        sys.stdout.writelines(f"{as_ascii(line.plain)}\n" for line in lines)
    elif sys.stdout.isatty():
        from rich.console import Console

        console = Console(soft_wrap=True)
        for line in lines:
            console.print(line)
    else:
        encoding = sys.stdout.encoding
        sys.stdout.buffer.writelines(f"{line.plain}\n".encode(encoding, "backslashreplace") for line in lines)
