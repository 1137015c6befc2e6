"""Timing whole processes, each beside its peer."""

import os
import statistics
import subprocess
import sys
import time


def process(*words):
    """Seconds, and peak memory in MB, of a whole Python process."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode == 0, words
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def in_turn(repeats, *commands):
    """The medians of each. They take turns, so that a slow spell of the machine falls on all alike."""
    runs = [[process(*each) for each in commands] for _ in range(repeats)]
    return [tuple(map(statistics.median, zip(*each, strict=True))) for each in zip(*runs, strict=True)]
