"""A file that is being written when the process is stopped, or when the disk fills."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files import write
from tests.tui.terminal import started
from workbench.drafts import drafted

# An export that is half written, and stays so until a file named `go` appears.
STALLED = """
import pathlib, sys, time
from workbench import cli, load
from workbench.features import export
def stall(path, document):
    path.write_text("half")
    print("stalled", file=sys.__stdout__, flush=True)
    while not pathlib.Path("go").exists():
        time.sleep(0.01)
export.WRITERS[".csv"] = export.Writer(stall)
"""
COMMAND, SCRIPT = STALLED + "cli.main()", STALLED + "load('run.csv').export('out.csv', force=True)"


@pytest.fixture(autouse=True)
def run():
    return write(
        "run.csv", "id,text,gold,pred\n" + "".join(f"t{i},text {i},a,b\nu{i},x,b,b\n" for i in range(200))
    )


def drafts():
    return list(Path().glob(".*.part"))


def stalled(program, **more):
    words = [sys.executable, "-c", program, "export", "run.csv", "-o", "out.csv", "--force"]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **more)
    assert process.stdout.readline() == "stalled\n" and drafts()
    return process


def test_a_draft_that_fails_leaves_the_old_file_and_the_handlers():
    path, before = write("语" * 80, "old"), signal.getsignal(signal.SIGTERM)
    with pytest.raises(ZeroDivisionError), drafted(path) as draft:
        draft.write_text("new")
        raise ZeroDivisionError
    assert (path.read_text(), drafts(), signal.getsignal(signal.SIGTERM)) == ("old", [], before)


@pytest.mark.slow
@pytest.mark.parametrize("program", [COMMAND, SCRIPT], ids=["command", "script"])
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_leaves_no_draft_and_shows_in_the_status(program, number):
    old = write("out.csv", "old")
    process = stalled(program, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode) == ("", -number)
    assert (drafts(), old.read_text()) == ([], "old")


@pytest.mark.slow
def test_under_nohup_an_export_outlives_a_hang_up():
    process = stalled(COMMAND, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    write("go", "")
    assert "Wrote" in process.communicate()[0] and Path("out.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_to_the_screen_ends_its_export(number):
    with started("run.csv", program=(sys.executable, "-c", COMMAND)) as terminal:
        terminal.wait_for("400 examples")
        terminal.send("eout.csv\r", then="stalled")
        terminal.process.kill(number)
        assert terminal.status() == -number
    assert not drafts() and not Path("out.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx", "html"])
def test_a_file_that_cannot_grow_gets_one_plain_line(suffix):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "workbench", "export", "run.csv", "-o", f"out.{suffix}"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert done.stderr == f"workbench: error: out.{suffix}: It cannot be written: File too large.\n"
    assert done.returncode == 2 and not drafts() and not Path(f"out.{suffix}").exists()
