"""Calls that would hold Python's lock for long, made in a process of their own while the screen is up.

A regular expression or an alignment keeps the lock until it is done, so on a huge text even a thread freezes the keys.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from workbench.progress import Progress

T = TypeVar("T")

HUGE = 100_000  # characters, from which a process is worth its start
WATCHED: ContextVar[Progress | None] = ContextVar("watched", default=None)  # set in the screen's workers
_CHILD = "import pickle as p, sys; call, values = p.load(sys.stdin.buffer); p.dump(call(*values), sys.stdout.buffer)"


def called(function: Callable[..., T], *values: Any) -> T:
    """`function(*values)`. The process ends if the work is cancelled. If it fails, the call is made here."""
    if (progress := WATCHED.get()) is not None:
        with suppress(OSError, EOFError, TypeError, AttributeError, pickle.PickleError):
            return cast(T, pickle.loads(_answer(pickle.dumps((function, values)), progress)))
    return function(*values)


def _answer(request: bytes, progress: Progress) -> bytes:
    # With -P it finds its modules only where this process does.
    command, env = (
        [sys.executable, "-P", "-c", _CHILD],
        os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )
    pipe, answers = subprocess.PIPE, list[bytes]()
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
    exchange = threading.Thread(target=lambda: answers.append(child.communicate(request)[0]), daemon=True)
    atexit.register(child.kill)  # The program may end before this thread sees that it is cancelled.
    try:
        exchange.start()
        while exchange.is_alive():
            progress.step(progress.stage, progress.fraction)
            exchange.join(0.01)
    finally:
        child.kill()
        atexit.unregister(child.kill)
    return b"".join(answers)
