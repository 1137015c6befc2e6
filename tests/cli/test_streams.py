"""Commands whose stdout or stderr cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files import write

pytestmark = pytest.mark.slow
needs_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")
# The first ones fail only at the last flush, and the others while they print.
COMMANDS = ["--help", "completion bash", "report run.csv --json", "show run.csv --top 400", "redact run.csv"]
FAILING = "check run.csv --require accuracy>0.9"


@pytest.fixture(autouse=True)
def run():
    write(
        "run.csv", "id,text,gold,pred\n" + "".join(f"t{i},some text,a,b\nu{i},more,b,b\n" for i in range(400))
    )


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.fixture
def full_disk():
    with Path("/dev/full").open("w") as file:
        yield file


def ran(words, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "workbench", *words.split()], text=True, **streams)


@pytest.mark.parametrize("words", COMMANDS)
def test_a_closed_pipe_is_a_quiet_end(words, closed_pipe):
    done = ran(words, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


@needs_full
@pytest.mark.parametrize("words", COMMANDS)
def test_a_full_disk_gets_one_plain_line(words, full_disk):
    done = ran(words, stdout=full_disk)
    assert done.returncode == 2 and done.stderr.count("\n") == 1
    assert "The output cannot be written: No space left on device." in done.stderr


def test_a_stdout_that_is_closed_gets_a_message():
    done = ran("report run.csv", preexec_fn=lambda: os.close(1))
    assert done.returncode == 2 and "The output cannot be written" in done.stderr


@needs_full
def test_a_failed_gate_still_exits_1(closed_pipe, full_disk):
    assert ran(FAILING, stdout=closed_pipe).returncode == 1
    assert ran(f"{FAILING} --json", stdout=full_disk, stderr=full_disk).returncode == 1


def test_a_warning_that_is_lost_does_not_cost_the_result(closed_pipe):
    assert ran("report absent.csv", stderr=closed_pipe).returncode == 2
    done = ran("show run.csv --json --where length>99", stderr=closed_pipe)
    assert done.returncode == 0 and "No example matches" in done.stdout
