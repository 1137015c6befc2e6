"""What gets the room on a screen of 80x24, and what goes once it has been said."""

import re

import pandas as pd
import pytest

from tests.files import SAMPLES, write, write_jsonl
from tests.tui.driving import opened
from workbench.core.display.tables import Row, Table, in_order_of

TICKETS = SAMPLES / "tickets"


@pytest.mark.parametrize(
    ("options", "tabs"),
    [
        ({"run": TICKETS}, "Matrix Examples Causes Threshold Slices Tags More"),
        (
            {"run": TICKETS, "against": TICKETS / "word-model.csv"},
            "Compare Matrix Examples Causes Slices Tags More",
        ),
        ({"run": SAMPLES / "entities"}, "Matrix Examples Causes"),
        ({"run": SAMPLES / "speech"}, "Examples Causes Words Metrics Slices Tags More"),
    ],
)
async def test_there_are_at_most_seven_tabs_and_more_opens_the_rest(options, tabs):
    async with opened(**options) as screen:
        assert " ".join(screen.lines[1].split()).startswith(tabs) and len(screen.main.tabs) <= 7
        await screen.click("More")
        listed = {row.key for row in screen.main.view.pane.table.rows}
        assert {view.ACTION for view in screen.main.views if view not in screen.main.tabs} <= listed
        await screen.click("how the file was read")
        assert "More: Run" in screen.lines[1]


async def test_no_metric_repeats_another_unless_it_is_asked_for():
    async with opened(TICKETS, (80, 40)) as screen:
        assert re.findall(r"\d\.\d{3}", screen.lines[2]) == ["0.884", "0.809", "0.273"]
        await screen.press("I")
        shown = [row.key for row in screen.main.view.pane.table.rows]
        assert "weighted_f1" in shown and not {"micro_f1", "weighted_recall", "cost"} & set(shown)
        await screen.answer("o", "accuracy,micro_f1")
        assert "micro F1 0.884" in screen.header


async def test_how_the_file_was_read_is_said_once_and_then_is_a_key_away():
    async with opened(write("run.csv", "utterance,label,guess\nhello there,a,a\ngood day,b,a\n")) as screen:
        assert "Columns:" in screen.lines[-2] or "Columns:" in screen.lines[-3]
        await screen.press("j")
        assert "Columns:" not in screen.text and screen.lines[-2].startswith("╰")
        await screen.press("N")
        assert "gold = label" in screen.text


async def test_a_warning_leaves_the_header_once_it_has_been_read():
    async with opened(SAMPLES / "three-class") as screen:
        assert "Always answering neutral" in screen.header
        await screen.press("C")
        assert "Always answering neutral" in screen.text
        await screen.press("M")
        assert "Always answering" not in screen.text


async def test_advice_to_normalise_goes_once_it_is_followed():
    ref, hyp = (
        write("ref.txt", "The Cat sat\nA Dog ran off\n" * 9),
        write("hyp.txt", "the cat sat\na dog ran\n" * 9),
    )
    async with opened(ref=ref, hyp=hyp) as screen:
        await screen.until("--normalize")
        await screen.press("z", "l")
        await screen.settle(but=())
        assert "--normalize" not in screen.text


async def test_long_labels_give_way_to_the_text():
    labels = [f"balance_not_updated_after_{each}" for each in ("cheque", "transfer")]
    text = "The money that I sent on Monday has not shown up in the app"
    pd.DataFrame({"text": [text, "Hello"], "gold": labels, "pred": labels[::-1]}).to_csv(
        "run.csv", index=False
    )
    async with opened("run.csv") as screen:
        await screen.press("T")
        assert text in screen.text and f"gold {labels[0]}" in screen.lines[-2]


def test_rows_that_come_late_follow_those_that_are_shown():
    shown, fuller = (Table(["x"], [Row([key], key=key) for key in keys]) for keys in ("bd", "abcd"))
    assert [row.key for row in in_order_of(shown, fuller).rows] == [*"bdac"]


async def test_late_findings_move_no_row_of_the_causes(monkeypatch):
    def checks(*given):
        found = [{"text": f"Finding {name}", "query": "", "sort": ""} for name in ("slight", "grave")]
        yield from (found[:1], found[::-1])

    monkeypatch.setattr("workbench.tui.views.causes.checks_beside_causes", checks)
    async with opened(TICKETS) as screen:
        await screen.press("C")
        keys = [row.key for row in screen.main.view.pane.table.rows]
        assert keys.index("Finding grave") == keys.index("Finding slight") + 1


async def test_a_list_of_two_runs_answers_says_whose_each_is():
    for name, answer in (("a", "Paris"), ("b", "Lyon")):
        write_jsonl(
            f"{name}.jsonl",
            [{"question": "What is the capital of France?", "answers": ["Paris"], "prediction": answer}],
        )
    async with opened("a.jsonl", against="b.jsonl", outputs="answer") as screen:
        await screen.press("E")
        assert screen.line("a's answer").split()[2:7] == ["a's", "answer", "b's", "answer", "gold"]
        assert "Lyon" in screen.line("┃   1 ") and "✓ right in a" in screen.text
