"""Keys are answered while slow work goes on, and nothing unredacted shows meanwhile."""

import os
import sys
import threading
import time
from pathlib import Path

import pytest

from tests.files import write
from tests.tui.driving import opened
from tests.tui.terminal import started
from workbench import apart
from workbench.core.text import masking
from workbench.features import export
from workbench.options import Options
from workbench.progress import Cancelled, Progress
from workbench.review.store import Store
from workbench.tui import run_app
from workbench.tui.app import WorkbenchApp

RUN = "id,text,gold,pred\na,short one,x,y\nb,{text},x,y\nc,short two,x,y\n"
STALLED = """
import time
from concurrent.futures import ThreadPoolExecutor
from workbench import cli
from workbench.features import export

def stall(path, document):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(time.sleep, 1000)

export.WRITERS[".csv"] = export.Writer(stall)
cli.main()
"""


def held_up(monkeypatch, is_slow):
    """Redaction of the texts that `is_slow` picks waits until the event is set."""
    gate, real = threading.Event(), masking._spans_in
    monkeypatch.setattr(
        masking, "_spans_in", lambda text, redactor: (is_slow(text) and gate.wait(), real(text, redactor))[1]
    )
    masking._remembered.cache_clear()
    return gate


async def tap(screen, *keys):
    """Press keys without waiting for the work that they start."""
    for key in keys:
        await screen.pilot.press(key)
    await screen.pilot.pause()


async def test_a_long_text_shows_only_once_it_is_redacted_and_holds_up_no_key(monkeypatch):
    gate = held_up(monkeypatch, lambda text: "midway" in text)
    text = f"mail ann@example.org {'and so on ' * 2000}midway {'and so on ' * 2000}"
    async with opened(write("run.csv", RUN.format(text=text))) as screen:
        await screen.press("E")
        await tap(screen, "j")
        assert "working…" in screen.text and "2 of 3" in screen.text and "example.org" not in screen.text
        await tap(screen, "j", "k")
        assert "2 of 3" in screen.text and screen.text.count("[EMAIL_1]") == 1
        gate.set()
        await screen.settle()
        assert screen.text.count("[EMAIL_1]") == 2 and "working…" not in screen.text


async def test_the_rows_of_a_list_show_only_once_they_are_redacted(monkeypatch):
    async with opened(write("run.csv", RUN.format(text="mail ann@example.org"))) as screen:
        gate = held_up(monkeypatch, lambda text: True)
        await tap(screen, "E", "j")
        assert "2 of 3" in screen.text and "mail" not in screen.text
        gate.set()
        await screen.settle()
        assert screen.text.count("mail [EMAIL_1]") == 2


async def test_a_name_that_only_the_middle_of_a_long_text_gives_away_is_hidden_in_its_row_too():
    text = f"Quillon wrote {'and so on ' * 2000}and my name is Quillon {'and so on ' * 2000}"
    async with opened(write("run.csv", RUN.format(text=text))) as screen:
        await screen.press("E", "j")
        assert screen.text.count("[NAME_1] wrote") == 2 and "Quillon" not in screen.text


async def test_a_huge_text_is_redacted_in_another_process(monkeypatch):
    here = []
    real = masking._spans_in
    monkeypatch.setattr(
        masking, "_spans_in", lambda text, redactor: (here.append(len(text)), real(text, redactor))[1]
    )
    text = f"{'and so on ' * 6000}mail bob@example.org {'and so on ' * 6000}"
    async with opened(write("run.csv", RUN.format(text=text)), (100, 30)) as screen:
        await screen.press("E", "j")
        assert "mail [EMAIL_1] and" in screen.main.examples.detail.example.texts["text"]
        assert max(here) < apart.HUGE


def test_a_call_apart_is_made_here_if_no_process_starts_and_can_be_cancelled(monkeypatch):
    token = apart.WATCHED.set(progress := Progress())
    try:
        assert apart.called(os.getpid) != os.getpid()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", "missing")
            assert apart.called(os.getpid) == os.getpid()
        progress.cancelled = True
        with pytest.raises(Cancelled):
            apart.called(time.sleep, 1000)
    finally:
        apart.WATCHED.reset(token)


async def test_the_end_of_a_long_list_is_reached_and_left():
    rows = "".join(f"e{i},1,{i / 10_000}\n" for i in range(3000))
    async with opened(write("run.csv", "id,gold,score\n" + rows)) as screen:
        await screen.press("E", "G", "k")
        assert screen.current == "e2998" and "2,999 of 3,000" in screen.text
        await screen.press("g")
        assert screen.current == "e0"


async def test_while_a_large_change_is_saved_the_cursor_moves_and_no_other_change_starts(monkeypatch):
    gate, real = threading.Event(), Store.annotate
    monkeypatch.setattr("workbench.tui.saving._QUICK", 2)
    monkeypatch.setattr(Store, "annotate", lambda *given: (gate.wait(), real(*given))[1])
    async with opened(write("run.csv", RUN.format(text="hello"))) as screen:
        await screen.press("E", "#", "t", "x")
        await tap(screen, "enter", "j", "u", "q")
        assert "2 of 3" in screen.text and "still being saved" in screen.text
        gate.set()
        await screen.until("Tagged 3 examples: x")
        await screen.press("u")
        assert "Undid the change to 3 examples" in screen.text


def test_a_screen_that_is_stopped_first_saves_the_change_that_it_began(monkeypatch):
    saved = []

    def stopped(app):
        app.background.request("saving", lambda progress: (time.sleep(0.3), saved.append(True)), patience=0)

    monkeypatch.setattr(WorkbenchApp, "run", stopped)
    monkeypatch.setattr(WorkbenchApp, "post_message", lambda *given: None)
    assert run_app(Options()) == [] and saved


async def test_a_long_export_shows_its_progress_and_esc_leaves_no_file(monkeypatch):
    gate = threading.Event()

    def write_half(path, document):
        path.write_text("half")
        document.progress.step("Exporting", 0.4)
        gate.wait()

    monkeypatch.setitem(export.WRITERS, ".csv", export.Writer(write_half))
    async with opened(write("run.csv", RUN.format(text="hello"))) as screen:
        await screen.press("E", "e")
        await tap(screen, "enter")
        await screen.until("40%  esc cancels the export", settle=False)
        await tap(screen, "j", "escape")
        assert "2 of 3" in screen.text and "Cancelling" in screen.text
        gate.set()
        await screen.until("no file was written")
        assert [each.name for each in Path().glob("*.*") if "review" not in each.name] == ["run.csv"]


@pytest.mark.slow
def test_quitting_waits_for_no_work_and_says_that_an_export_was_cancelled():
    with started(
        write("run.csv", RUN.format(text="hello")), program=(sys.executable, "-c", STALLED)
    ) as terminal:
        terminal.wait_for("errors first")
        terminal.send("e\r", then="cancels the export")
        terminal.process.send("q")
        assert terminal.status() == 0
    assert b"quitting cancelled it" in terminal.output
    assert not [*Path().glob("*errors.csv*")]
