"""The real program in a pseudo-terminal."""

import os
import sys
import time
from contextlib import contextmanager, suppress

import pexpect
import pyte

_PATIENCE = 90


class Terminal:
    def __init__(self, process):
        self.process = process
        self.output = b""
        self._screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        return "\n".join(self._screen.display)

    def _read(self):
        with suppress(pexpect.TIMEOUT):
            data = self.process.read_nonblocking(65536, 0.05)
            self.output += data
            self._stream.feed(data)

    def wait_for(self, words):
        deadline = time.monotonic() + _PATIENCE
        while words not in self.text:
            assert time.monotonic() < deadline, self.text
            self._read()

    def send(self, keys, then):
        self.process.send(keys)
        self.wait_for(then)

    def status(self):
        deadline = time.monotonic() + _PATIENCE
        with suppress(pexpect.EOF):
            while time.monotonic() < deadline:
                self._read()
        self.process.close()
        return -self.process.signalstatus if self.process.signalstatus else self.process.exitstatus


@contextmanager
def started(*args, program=(sys.executable, "-m", "workbench"), env=None):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("COLUMNS", "LINES", "COLORTERM", "COLORFGBG")
    }
    env = inherited | {"TERM": "xterm-256color", "PYTHONUTF8": "1"} | (env or {})
    process = pexpect.spawn(program[0], [*program[1:], *map(str, args)], env=env, dimensions=(24, 80))
    try:
        yield Terminal(process)
    finally:
        process.close(force=True)
