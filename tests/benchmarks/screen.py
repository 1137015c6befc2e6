"""The real program in a pseudo-terminal of 120x40, with each time beside that of its peer.

    python -m tests.benchmarks.screen FOLDER [start] [keys] [steps] [texts] [matrix] [--rows N ...]

A key's time runs from writing it to the last byte of the settled screen. The screen has settled once the program has
neither written nor worked for a while, so a repaint that comes late is counted. Each time is a median. Linux only.
"""

import argparse
import os
import select
import signal
import statistics
import sys
import tempfile
import time
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pexpect
import pyarrow as pa
from pyarrow import csv

from tests.benchmarks import data

BARE_APP = """
import pandas
from textual.app import App
from textual.widgets import Static
class Bare(App):
    BINDINGS = [("q", "quit")]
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
ROWS = 1000, 1_000_000, 10_000_000
_QUIET = 0.5  # seconds, which is longer than any pause that the program makes before more work
_IDLE = 0.03  # of a core, which its timers stay under
_REPEAT, _HELD = 1 / 30, 2  # seconds between the repeats of a held key, and for which it is held


class Program:
    def __init__(self, words, ready):
        env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self._review = tempfile.TemporaryDirectory()
        env |= {"TERM": "xterm-256color", "WORKBENCH_REVIEW_DIR": self._review.name}
        start, output = time.perf_counter(), b""
        self._process = pexpect.spawn(sys.executable, list(map(str, words)), env=env, dimensions=(40, 120))
        self._terminal = self._process.child_fd
        while ready.encode() not in output:
            output += self._process.read_nonblocking(2**20, 300)
        self.start_seconds = time.perf_counter() - start

    def close(self):
        self._process.kill(signal.SIGKILL)
        self._process.wait()
        self._process.close()
        self._review.cleanup()

    def quit(self):
        """The seconds from the key to the end of the process."""
        start = time.perf_counter()
        os.write(self._terminal, b"q")
        with suppress(OSError):
            while os.read(self._terminal, 2**20):
                pass
        self._process.wait()
        return time.perf_counter() - start

    def cpu_seconds(self):
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def read(self, seconds):
        """The bytes that come within this time, and when the last of them came."""
        end, size, last = time.perf_counter() + seconds, 0, None
        while select.select([self._terminal], [], [], max(0, end - time.perf_counter()))[0]:
            size, last = size + len(os.read(self._terminal, 2**20)), time.perf_counter()
        return size, last

    def settle(self):
        """The milliseconds until the last byte of the settled screen, and how many bytes there were."""
        start = last = time.perf_counter()
        sent, worked = 0, [self.cpu_seconds()]
        while True:
            size, at = self.read(_QUIET / 5)
            sent, last = sent + size, at or last
            worked.append(self.cpu_seconds())
            if time.perf_counter() - last > _QUIET and worked[-1] - worked[-6:][0] <= _IDLE:
                return 1000 * (last - start), sent

    def press(self, keys):
        os.write(self._terminal, keys.encode())
        return self.settle()

    def median(self, *steps, repeats=7):
        """Of the last of `steps`, which are pressed in turn, in milliseconds and bytes."""
        timed = [[self.press(keys.format(i=i)) for keys in steps][-1] for i in range(repeats)]
        return tuple(map(statistics.median, zip(*timed, strict=True)))

    def hold(self, keys):
        """Repeat these keys as a keyboard does. The time is from the last of them."""
        *before, last = islice(cycle(keys), round(_HELD / _REPEAT))
        for key in before:
            os.write(self._terminal, key.encode())
            self.read(_REPEAT)
        return self.press(last)

    def answer_time(self, key):
        """The milliseconds until the screen first answers a key, whatever else it is busy with."""
        start = time.perf_counter()
        os.write(self._terminal, key.encode())
        select.select([self._terminal], [], [])
        return 1000 * (time.perf_counter() - start)


def opened(path):
    program = Program([*WORKBENCH, path], "errors first")
    program.settle()
    program.press("\x0c")  # Any key takes away the line on how the file was read.
    return closing(program)


def start(folder, sizes):
    def seconds(words, ready):
        with closing(Program(words, ready)) as program:
            return program.start_seconds, program.quit()

    samples = "three-class", "tickets"
    programs = (
        (["-c", BARE_APP], "ready"),
        *(([*WORKBENCH, "demo", name], "errors first") for name in samples),
    )
    runs = [[seconds(*each) for each in programs] for _ in range(5)]
    bare, *ours = np.median(runs, axis=0)
    for name, times in zip(samples, ours, strict=True):
        for what, took, peer in zip(("start", "quitting"), times, bare, strict=True):
            print(f"{what}, {name}: {took:.2f} s, bare app {peer:.2f} s: {took / peer:.2f} times")


def keys(folder, sizes):
    with closing(Program(["-c", OPTION_LIST], "ready")) as peer:
        peer.settle()
        print("OptionList, cursor: {:.0f} ms; {:,.0f} bytes".format(*peer.median("\x1b[B", repeats=5)))
    for rows in sizes[:2]:
        with opened(data.classifier(folder, rows, 2)) as program:
            found = {"drill-down": program.median("\x7f", "\r", repeats=3)}
            program.press("tnoise\r")
            found["tag"] = program.median("j", "1", repeats=3)
            found["filter"] = program.median("/lang=de or lang=x{i}", "\r", repeats=3)
            for name, (took, sent) in found.items():
                print(f"{rows:,} rows, {name}: {took:.0f} ms; {sent:,.0f} bytes")
            print(f"{rows:,} rows, idle for 2 s: {program.read(2)[0]} bytes")


def _binary_steps(program):
    yield "binary threshold", program.median("]")
    yield "binary threshold, held", program.hold("]" * 20 + "[" * 20)
    program.press("E")
    yield "in the list of all examples", program.median("[", repeats=5)
    program.press("H")
    yield "in the Threshold view", program.median("[")
    yield "in the Threshold view, held", program.hold("[" * 20 + "]" * 20)


def _class_steps(program):
    program.press("=0.3\r")
    yield "10 classes, confidence floor", program.median("]")
    program.press("=class_3=0.3\r")
    yield "10 classes, a class's threshold", program.median("]")
    yield "10 classes, a class's threshold, held", program.hold("]" * 20 + "[" * 20)


def steps(folder, sizes):
    """Each kind of threshold step, against a cursor move at 1,000 rows and against itself at the fewest rows."""
    with opened(data.classifier(folder, 1000, 2)) as program:
        program.press("\r")
        cursor, sent = program.median("j", repeats=11)
    print(f"1,000 rows, cursor: {cursor:.0f} ms; {sent:,.0f} bytes")
    smallest = {}
    for classes, measure in ((2, _binary_steps), (10, _class_steps)):
        for rows in sizes:
            with opened(data.classifier(folder, rows, classes)) as program:
                for name, (took, sent) in measure(program):
                    growth = took / smallest.setdefault(name, took)
                    print(
                        f"{rows:,} rows, {name}: {took:.0f} ms, {took / cursor:.1f} times the cursor, "
                        f"{growth:.1f} times {sizes[0]:,} rows; {sent:,.0f} bytes"
                    )
                print(f"{rows:,} rows, {classes} classes, quitting: {program.quit():.2f} s")


def _with_long_text(folder, size, place):
    """1,000 rows, in which the error at this place of the first list has a text of `size` bytes."""
    table = csv.read_csv(data.classifier(folder, 1000, 2))
    gold, score, texts = table["gold"].to_numpy(), table["score"].to_numpy(), table["text"].to_pylist()
    words = " ".join(texts) + " "
    for side in (0, 1):  # The list is of whichever kind of error is commoner.
        rows = np.flatnonzero(gold == side)
        row = rows[np.argsort(-np.abs(score[rows] - side), kind="stable")[place]]
        if np.sum((gold == side) & ((score >= 0.5) != gold)) * 2 >= np.sum((score >= 0.5) != gold) + side:
            texts[row] = (words * (size // len(words) + 1))[:size] or texts[row]
    path = folder / f"1000x2-text-{size}-{place}.csv"
    csv.write_csv(table.set_column(table.column_names.index("text"), "text", pa.array(texts)), path)
    return path


def _first_frame_and_quit(path):
    # A frame counts once it has the rows of its list.
    with closing(Program([*WORKBENCH, path], "✗")) as program:
        return program.start_seconds, program.quit()


def texts(folder, sizes):
    """One long text under the cursor, against the same run without it."""
    lengths = 0, 10**6, 10**7
    paths = [_with_long_text(folder, length, 0) for length in lengths]
    runs = [[_first_frame_and_quit(path) for path in paths] for _ in range(5)]
    plain, *others = np.median(runs, axis=0)
    for length, times in zip(lengths[1:], others, strict=True):
        for name, took, without in zip(("first frame", "quitting"), times, plain, strict=True):
            print(
                f"a text of {length // 10**6} MB, {name}: {took:.2f} s, "
                f"without it {without:.2f} s: {took / without:.2f} times"
            )
    for length in lengths:
        with closing(Program([*WORKBENCH, _with_long_text(folder, length, 1)], "errors first")) as program:
            program.read(1)
            program.answer_time("\r"), program.read(1)
            waits = [(program.answer_time(key), program.read(0.3))[0] for key in "jjkk" * 3]
            print(
                f"a text of {length // 10**6} MB, moving over it: {statistics.median(waits):.0f} ms, "
                f"and at worst {max(waits):.0f} ms"
            )


def matrix(folder, sizes):
    times = []
    for count in (3, 1000):
        with opened(data.labels(folder, 100_000, count)) as program:
            program.press("\t" * (count > 15) + "g")
            times.append(program.median("k", "j", repeats=5)[0])
    print(
        f"matrix: 3 classes {times[0]:.0f} ms, 1,000 classes {times[1]:.0f} ms ({times[1] / times[0]:.1f} times)"
    )


PARTS = {"start": start, "keys": keys, "steps": steps, "texts": texts, "matrix": matrix}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--rows", type=int, nargs="+", default=ROWS)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    data.compile_as_installed()
    for part in arguments.parts:
        PARTS[part](arguments.folder, arguments.rows)
