"""A file of the user's runs in a process of its own, so nothing that it prints or does can break a result."""

import json
import os
import queue
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.tasks.generation.scorers import calling

_SECONDS_TO_EXIT = 10


def replies(file: Path, source: str, name: str, examples: list[Any], progress: Progress) -> Iterator[Any]:
    """Those of `calling.replies`. The process ends when the work is cancelled, and when this one does."""
    request = {"file": str(file.absolute()), "source": source, "name": name, "examples": examples}
    child, lines = _started(file, source), queue.SimpleQueue[bytes]()
    threading.Thread(target=_exchange, args=(child, json.dumps(request), lines), daemon=True).start()
    try:
        while True:
            progress.step(progress.stage, progress.fraction)
            has_ended = child.poll() is not None
            try:
                line = lines.get(timeout=1 if has_ended else 0.05)
            except queue.Empty:
                if not has_ended:
                    continue
                line = b""  # Something that it started still holds the pipe.
            reply = json.loads(line) if line.endswith(b"\n") else {"end": "died"}
            if isinstance(reply, dict):
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_SECONDS_TO_EXIT)
                yield reply | {"status": child.returncode}
                return
            yield reply
    finally:
        child.kill()
        child.wait()
        assert child.stdin
        with suppress(OSError):
            child.stdin.close()


def _started(file: Path, source: str) -> "subprocess.Popen[bytes]":
    """A first line such as `#!venv/bin/python` picks the Python, since many metrics need libraries of their own."""
    first = source.partition("\n")[0]
    try:
        python, *flags = (first.startswith("#!") and shlex.split(first[2:])) or [sys.executable]
        return subprocess.Popen(
            [file.absolute().parent / python, *flags, calling.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("WORKBENCH_DEBUG") else subprocess.DEVNULL,
        )
    except (OSError, ValueError):
        remedy = "Give its path from this file's folder, or take the line out."
        raise WorkbenchError("The Python after #! cannot be started.", remedy, file=file, line=1) from None


def _exchange(child: "subprocess.Popen[bytes]", request: str, lines: "queue.SimpleQueue[bytes]") -> None:
    assert child.stdin and child.stdout
    with child.stdout, suppress(OSError, ValueError):
        child.stdin.write(request.encode() + b"\n")
        child.stdin.flush()
        for line in child.stdout:
            lines.put(line)
    lines.put(b"")
