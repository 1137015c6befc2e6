import re
import signal
import stat
import sys
from pathlib import Path

import pytest

from tests.files import write
from tests.tui.terminal import started

LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"

pytestmark = pytest.mark.slow


def test_the_classifier_journey_with_keys_that_arrive_together():
    with started("demo") as terminal:
        terminal.wait_for("most confident errors first")
        terminal.send("\rtvague\rj1j1}}}eout.jsonl\r", then="Wrote ")
        assert "confidence floor 0.30" in terminal.text
        terminal.process.send("q")
        assert terminal.status() == 0
    assert Path("out.jsonl").read_text().count('"tags": ["vague"]') == 3
    with started("demo") as terminal:
        terminal.wait_for("most confident errors first")
        terminal.send("/tag=vague\r", then="3 of 900 examples")


def test_the_generator_journey_and_a_hang_up():
    with started("demo", "translation") as terminal:
        terminal.wait_for("│ edit ")
        terminal.send("v", then="brevity penalty")
        terminal.process.kill(signal.SIGHUP)
        assert terminal.status() == -signal.SIGHUP and LEAVE_ALTERNATE_SCREEN in terminal.output


def test_bad_input_restores_the_terminal_and_exits_2():
    with started(write("run.csv", "gold,pred\na,b,c\n")) as terminal:
        assert terminal.status() == 2
    assert b"line 2" in terminal.output.rpartition(LEAVE_ALTERNATE_SCREEN)[2]


def test_a_crash_exits_70_and_prints_no_example_text():
    script = (
        "from workbench import cli; from workbench.tui.widgets.example_list import ExampleList\n"
        "def broken(self): raw = self.current.text.raw; raise ValueError(raw)\n"
        "ExampleList._mark = broken; cli.main()"
    )
    run = write("run.csv", "text,gold,pred\nmail quinby@example.com,a,b\n")
    with started(run, program=(sys.executable, "-c", script)) as terminal:
        terminal.wait_for("[EMAIL_1]")
        terminal.process.send(" ")
        assert terminal.status() == 70
    assert b"ValueError" in terminal.output and b"quinby" not in terminal.output


def test_a_hang_up_is_resumed_and_a_quit_is_not():
    with started("demo") as terminal:
        terminal.wait_for("most confident errors first")
        terminal.send("/language=en\r}}}}\rjj", then="3 of ")
        example = re.search(r"╭ (t\d+) ", terminal.text)[1]
        terminal.process.kill(signal.SIGHUP)
        assert terminal.status() == -signal.SIGHUP
    assert stat.S_IMODE(next(Path("reviews").glob("*.json")).stat().st_mode) == 0o600
    with started("demo") as terminal:
        terminal.wait_for("cut off")
        terminal.wait_for(f"╭ {example} ")
        assert "/ language=en" in terminal.text and "gold=" in terminal.text and "floor 0.40" in terminal.text
        terminal.process.send("\x03")
        assert terminal.status() == 0 and LEAVE_ALTERNATE_SCREEN in terminal.output
    assert list(Path("reviews").glob("*.json")) == []


def test_ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back():
    with started("--norc", "-i", program=("bash",)) as terminal:
        terminal.send(f"{sys.executable} -m workbench demo six-items\r", then="predicted →")
        terminal.send("\x1a", then="Stopped")
        assert terminal.output.count(LEAVE_ALTERNATE_SCREEN) == 1
        terminal.send("clear; fg\r", then="enter open")
        terminal.send("]", then="0.51")


def test_with_ascii_every_view_is_drawn_in_ascii():
    with started("demo", "--ascii") as terminal:
        terminal.wait_for("most confident errors first")
        for key, words in (("H", "coverage"), ("B", "came true"), ("L", "weak slice"), ("?", "In any view")):
            terminal.send(key, then=words)
    assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("config", "env", "colours"),
    [
        ("", {"NO_COLOR": "1"}, "none"),
        ('theme = "mono"', {}, "none"),
        ("", {"TERM": "screen"}, "sixteen"),
        ("", {"COLORFGBG": "0;15"}, "more"),
    ],
)
def test_colours_follow_the_terminal_and_the_theme_and_the_cursor_shows_without_them(
    monkeypatch, config, env, colours
):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", config)))
    with started("demo", "three-class", env=env) as terminal:
        terminal.wait_for("100 examples")
    codes = [each.split(b";") for each in re.findall(rb"\x1b\[([\d;]+)m", terminal.output)]
    found = (
        "more"
        if any(b"38" in each for each in codes)
        else "sixteen"
        if any(b"31" in each for each in codes)
        else "none"
    )
    assert found == colours and any(b"7" in each for each in codes)
