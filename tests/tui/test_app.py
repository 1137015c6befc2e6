import asyncio
import queue
import random
import threading
from pathlib import Path

import pytest

from tests.files import SAMPLES, write
from tests.tui.driving import Screen, opened
from workbench import WorkbenchError
from workbench.options import Options
from workbench.tui.actions import ACTIONS
from workbench.tui.app import WorkbenchApp
from workbench.tui.widgets.canvas import Canvas
from workbench.tui.workers import Workers


async def test_loading_shows_progress_and_can_be_cancelled(monkeypatch):
    stopped = threading.Event()

    def endless(options, tasks, progress, data):
        try:
            progress.step("Reading big.csv", 0.4)
            while True:
                progress.pause(1)
        finally:
            stopped.set()

    monkeypatch.setattr("workbench.opening.load_run", endless)
    async with WorkbenchApp(Options(run=Path("big.csv"))).run_test() as pilot:
        async with asyncio.timeout(60):
            while "Reading big.csv… 40%" not in Screen(pilot).text:
                await pilot.pause(0.02)
        await pilot.press("escape")
    assert stopped.wait(60) and pilot.app.failure is None


async def test_bad_input_ends_the_app_with_its_message():
    async with opened("absent.csv") as screen:
        assert "no such file" in str(screen.app.failure)


async def test_with_no_run_it_offers_the_samples_and_the_folders_files():
    write("mine.csv", "gold,pred\na,b\n")
    async with opened() as screen:
        assert "tickets" in screen.text
        await screen.click("mine.csv")
        assert "mine.csv · 1 example · 1 error" in screen.lines[0]


async def test_a_command_runs_by_name():
    async with opened(SAMPLES / "three-class") as screen:
        await screen.answer(":", "shares")
        assert "share of the row" in screen.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size"), [("tickets", (80, 24)), ("six-items", (150, 40)), ("speech", (30, 9))]
)
async def test_random_keys_never_crash(name, size):
    keys = [key for action in ACTIONS.values() if action.name != "quit" for key in action.keys]
    chooser = random.Random(name)
    async with opened(SAMPLES / name, size) as screen:
        for _ in range(40):
            for key in chooser.choices(keys, k=8):
                await screen.app.press(key)
            if screen.main.footer.question is not None:
                await screen.app.press(chooser.choice(["enter", "escape"]))
            await screen.settle()
        assert screen.app.failure is None and screen.app.is_running


def test_a_stale_result_never_paints():
    posted, painted, gate = queue.Queue(), [], threading.Event()
    workers = Workers(posted.put)

    def slow(progress):
        gate.wait(60)
        return lambda: painted.append("old")

    workers.request("scene", slow, patience=0)
    workers.request("scene", lambda progress: lambda: painted.append("new"), patience=0)
    gate.set()
    while workers.is_busy():
        posted.get(timeout=60)()
    assert painted == ["new"]


async def test_a_small_terminal_is_told_so_until_it_grows():
    async with opened(SAMPLES / "six-items", size=(40, 10)) as screen:
        assert "too small" in screen.text
        await screen.pilot.resize_terminal(80, 24)
        await screen.until("predicted →")


async def test_keys_are_set_in_the_config_and_show_in_the_help(monkeypatch):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", '[keys]\nfilter = ["f", "f3"]\n')))
    async with opened(SAMPLES / "six-items", size=(100, 150)) as screen:
        await screen.answer("f", "length<4")
        assert "2 of 6" in screen.lines[0] and "f filter" in screen.lines[-1]
        await screen.press("?", "?")
        assert "Filter" in screen.line("f f3") and "Jump to a label" in screen.line(":find")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('[keys]\nfiltre = "f"', "Did you mean filter"),
        ('[keys]\nfilter = "ctl-f"', "no key"),
        ('theme = "lite"', "light"),
    ],
)
def test_a_mistake_in_the_config_is_named(monkeypatch, config, words):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", config)))
    with pytest.raises(WorkbenchError, match=words):
        WorkbenchApp(Options())


async def test_a_view_is_drawn_even_if_it_hears_of_no_resize(monkeypatch):
    async with opened(SAMPLES / "six-items") as screen:
        for handler in ("on_resize", "on_show"):
            monkeypatch.setattr(Canvas, handler, lambda self: None)
        await screen.press("N")
        assert "Run card" in screen.text
