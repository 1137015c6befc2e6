"""The real program in a pseudo-terminal of 120x40: start-up, key to repaint, and bytes sent.

    python -m tests.benchmarks.screen FOLDER [start] [binary] [classes] [matrix]

A key's time runs from writing it to the last byte of the repaint that it causes. Each is a median.
"""

import argparse
import os
import select
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pexpect

from tests.benchmarks import data

BARE_APP = """
import pandas
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self): yield Static("ready")
Bare().run()
"""
OPTION_LIST = """
from textual.app import App
from textual.widgets import OptionList, Static
class Listed(App):
    CSS = "OptionList, Static { height: 1fr; max-height: 1fr; }"
    def compose(self):
        yield OptionList(*(f"ready {i} " + "some words " * 8 for i in range(1000)))
        yield Static()
    def on_option_list_option_highlighted(self, event):
        self.query_one(Static).update(f"{event.option.prompt}" * 3)
Listed().run()
"""
WORKBENCH = ("-m", "workbench")
_QUIET = 0.1  # less than the pause before intervals are found, so their later repaint is not counted
_RESTING = 0.6


class Program:
    def __init__(self, words, ready):
        env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        start, output = time.perf_counter(), b""
        self._process = pexpect.spawn(
            sys.executable, list(map(str, words)), env=env | {"TERM": "xterm-256color"}, dimensions=(40, 120)
        )
        while ready.encode() not in output:
            output += self._process.read_nonblocking(2**20, 300)
        self.start_seconds = time.perf_counter() - start

    def close(self):
        os.write(self._process.child_fd, b"q")
        self.drain(0.3)
        self._process.close(force=True)

    def drain(self, quiet, first=None):
        """When the last byte came before a silence, and how many there were."""
        last, size, terminal = time.perf_counter(), 0, self._process.child_fd
        while select.select([terminal], [], [], quiet if size else first or quiet)[0]:
            try:
                size += len(os.read(terminal, 2**20))
            except OSError:
                break
            last = time.perf_counter()
        return last, size

    def press(self, keys):
        self.drain(_RESTING)
        start = time.perf_counter()
        os.write(self._process.child_fd, keys.encode())
        last, size = self.drain(_QUIET, first=2)
        return 1000 * (last - start), size

    def median(self, *steps, repeats=7):
        """Of the last of `steps`, which are pressed in turn, in milliseconds and bytes."""
        timed = [[self.press(keys.format(i=i)) for keys in steps][-1] for i in range(repeats)]
        return tuple(map(statistics.median, zip(*timed, strict=True)))


def opened(path):
    program = Program([*WORKBENCH, path], "confident errors first")
    program.drain(2)
    return closing(program)


def start(folder):
    def seconds(words, ready):
        with closing(Program(words, ready)) as program:
            return program.start_seconds

    samples = "three-class", "tickets"
    programs = (
        (["-c", BARE_APP], "ready"),
        *(([*WORKBENCH, "demo", name], "errors first") for name in samples),
    )
    runs = [[seconds(*each) for each in programs] for _ in range(9)]
    bare, *ours = map(statistics.median, zip(*runs, strict=True))
    for name, each in zip(samples, ours, strict=True):
        print(f"start, {name}: {each:.2f} s, bare app {bare:.2f} s: {each / bare:.2f} times")


def _compared(folder, classes, measure):
    results = []
    for rows in (1000, 1_000_000):
        with opened(data.classifier(folder, rows, classes)) as program:
            results.append(measure(program))
    for name, (small, sent) in results[0].items():
        large = results[1][name][0]
        print(
            f"{classes} classes, {name}: {small:.0f} ms, at 1M rows {large:.0f} ms "
            f"({large / small:.1f} times); {sent:,.0f} bytes"
        )


def binary(folder):
    def measure(program):
        found = {"threshold": program.median("]"), "drill-down": program.median("\x7f", "\r")}
        found["cursor"] = program.median("j")
        program.press("tnoise\r")
        found["tag"] = program.median("j", "1")
        program.press("\x7f"), program.press("H"), program.drain(4)
        found["in the Threshold view"] = program.median("]")
        program.drain(2)
        print(f"idle for 3 s: {program.drain(3)[1]} bytes")
        return found

    with closing(Program(["-c", OPTION_LIST], "ready")) as peer:
        print("OptionList, cursor: {:.0f} ms; {:,.0f} bytes".format(*peer.median("\x1b[B")))
    _compared(folder, 2, measure)


def classes(folder):
    def measure(program):
        program.press("=0.3\r")
        found = {"confidence floor": program.median("]")}
        program.press("=class_3=0.3\r")
        found["a class's threshold"] = program.median("]")
        return found | {"filter": program.median("/lang=de or lang=x{i}", "\r")}

    _compared(folder, 20, measure)


def matrix(folder):
    times = []
    for count in (3, 1000):
        with closing(Program([*WORKBENCH, data.labels(folder, 100_000, count)], "errors first")) as program:
            program.drain(2)
            program.press("\t" * (count > 15) + "g")
            times.append(program.median("k", "j")[0])
    print(
        f"matrix: 3 classes {times[0]:.0f} ms, 1,000 classes {times[1]:.0f} ms ({times[1] / times[0]:.1f} times)"
    )


PARTS = {"start": start, "binary": binary, "classes": classes, "matrix": matrix}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    data.compile_as_installed()
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_REVIEW_DIR"]:
        for part in arguments.parts:
            PARTS[part](arguments.folder)
