import signal
import sys
from pathlib import Path

from tests.files import write
from tests.tui.terminal import started

LEAVE_ALTERNATE_SCREEN = b"\x1b[?1049l"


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
        assert terminal.status() == 0 and LEAVE_ALTERNATE_SCREEN in terminal.output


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
