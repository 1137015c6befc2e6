"""Writing a file whole or not at all. It is written as a hidden draft, which not even a signal leaves behind."""

import os
import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

_unfinished: set[Path] = set()
os.register_at_fork(
    after_in_child=_unfinished.clear
)  # A worker that is stopped must leave them to its parent.


@contextmanager
def drafted(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """A draft, which takes the path once it is complete."""
    start = os.fsencode(path.name)[:100].decode(errors="ignore")  # A name's limit is in bytes.
    draft = path.with_name(f".{start}.{secrets.token_hex(4)}.part")
    with discarded_on_signal():
        _unfinished.add(draft)
        try:
            draft.touch(mode, exist_ok=False)
            yield draft
            draft.replace(path)
        finally:
            _remove(draft)
            _unfinished.discard(draft)


def discard() -> None:
    """Remove the drafts of every thread."""
    for draft in list(_unfinished):
        _remove(draft)


@contextmanager
def discarded_on_signal() -> Iterator[None]:
    """For a signal that would end the process. One that is ignored, as under nohup, or handled is left alone.

    The handlers stay no longer than they must, since Python runs one only after a long call into C has returned.
    """
    is_main = threading.current_thread() is threading.main_thread()
    stopping = (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT, signal.SIGXCPU) if is_main else ()
    fatal = [each for each in stopping if signal.getsignal(each) == signal.SIG_DFL]
    for each in fatal:
        signal.signal(each, lambda number, frame: _end_by(number))
    try:
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)


def _end_by(number: int) -> NoReturn:
    discard()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container outlives a signal that it does not handle.


def _remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
