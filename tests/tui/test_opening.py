import asyncio
import json
import sys
from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES, write, write_jsonl
from tests.tui.driving import opened
from tests.tui.terminal import started

ODD = "key,body_of_mail,first,second\nk1,write to jo@example.com,a,a\nk2,hello,a,b\n"


async def test_missing_roles_are_asked_for_and_saved_for_next_time():
    async with opened(write("odd.csv", ODD)) as screen:
        await screen.press("G", "enter")
        assert "right answer" in screen.text and "[EMAIL" in screen.text and "@" not in screen.text
        await screen.answer("r", "id")
        await screen.press("j", "enter")
        assert "prediction" in screen.text
        await screen.press("enter")
        assert "2 examples · 1 error" in screen.lines[0] and "save these answers" in screen.lines[-1]
        await screen.press("y")
    assert (
        workbench.load("odd.csv").report()["error_ids"] == workbench.load(".").report()["error_ids"] == ["k2"]
    )


async def test_the_positive_label_is_asked_for_and_added_to_a_run_toml_that_keeps_its_comments():
    write("scores.csv", "gold,score\nham,0.1\nspam,0.8\n")
    write("run.toml", '# mine\npredictions = "scores.csv"\n\n[card]\nmodel = "Tiny"\n')
    async with opened(".") as screen:
        await screen.press("j", "enter", "y")
        assert "0 errors" in screen.lines[0]
    assert "# mine" in Path("run.toml").read_text()
    result = workbench.load(".").report()
    assert (result["positive"], result["card"]["model"]) == ("spam", "Tiny")


async def test_an_answer_that_does_not_work_is_explained_and_asked_again():
    async with opened(write("odd.csv", ODD)) as screen:
        await screen.press("G", "enter", "j", "j")
        await screen.answer("r", "id")
        await screen.press("k", "k", "k", "enter", "j", "j", "enter")
        assert "repeated" in screen.text and screen.app.failure is None


async def test_two_readings_are_offered_above_the_first_rows_and_the_choice_is_saved():
    write("run.csv", "label,pred_small,pred_large\na,a,b\nb,b,a\nb,b,b\n")
    async with opened("run.csv") as screen:
        assert "--col pred=pred_large" in screen.line("pred_large against label") and "row 1" in screen.text
        await screen.press("j", "enter", "y")
        assert "3 examples · 2 errors" in screen.lines[0]
    assert workbench.load("run.csv").report()["error_ids"] == ["1", "2"]


async def test_class_names_that_are_picked_on_screen_are_saved():
    async with opened(write("run.csv", "gold,pred\nup,1\ndown,0\nup,0\n")) as screen:
        await screen.press("enter", "y")
    assert workbench.load("run.csv").report()["error_ids"] == ["3"]


async def test_a_folder_without_run_toml_opens_the_picker():
    write("runs/large.csv", "gold,pred\na,b\n")
    write("runs/small/run.toml", 'predictions = "../large.csv"\n')
    async with opened("runs") as screen:
        assert "large.csv" in screen.text and "sample" not in screen.text
        await screen.press("j", "enter")
        assert "small · 1 example" in screen.lines[0]


async def test_declining_writes_nothing():
    async with opened(write("scores.csv", "gold,score\nham,0.1\nspam,0.8\n")) as screen:
        await screen.press("enter", "n")
    assert not Path("run.toml").exists()


async def test_another_split_is_the_first_entry_of_more():
    async with opened(SAMPLES / "tickets") as screen:
        await screen.press("O")
        await screen.answer("enter", "train")
        assert "train · 2,400 examples" in screen.lines[0]


async def test_a_graded_run_opens_on_its_failures_with_the_verdict_before_a_long_prompt():
    records = [
        {"id": "right", "prompt": "2+2?", "target": "4", "output": "4", "grade": 1},
        {
            "id": "wrong",
            "prompt": "Think.\n" * 300 + "3+3?",
            "target": "6",
            "output": "7",
            "grade": 0,
            "explanation": "Off by one.",
        },
    ]
    async with opened(write_jsonl("run.jsonl", records), outputs="text") as screen:
        assert screen.current == "wrong" and "grade 0.500" in screen.header
        for words in ("✗ failed", "target 6", "output 7", "why    Off by one.", "prompt Think."):
            assert words in screen.text
        await screen.press("tab", "G")
        assert "3+3?" in screen.text


def line(name, gold, score):
    return json.dumps({"id": name, "gold": gold, "score": score, "lang": "en"}) + "\n"


async def test_reload_keeps_the_cursor_filter_threshold_tags_and_undo():
    start = line("a", 0, 0.9) + line("b", 0, 0.8) + line("c", 1, 0.9)
    async with opened(write("run.jsonl", start)) as screen:
        await screen.answer("/", "lang=en")
        await screen.press("enter", "j", "}")
        await screen.answer("t", "odd")
        write("run.jsonl", line("new", 0, 0.99) + line("low", 0, 0.55) + start)
        await screen.press("R")
        await screen.until("Reloaded: 5 examples (+2)")
        assert (screen.listed, screen.current) == (["new", "a", "b"], "b")
        assert (
            "/ lang=en" in screen.header
            and "gold=0 pred=1" in screen.text
            and "0.60" in screen.header
            and "odd" in screen.line("✗ b")
        )
        await screen.press("u", "escape")
        assert "odd" not in screen.text and screen.main.view.grid.cell == (0, 1)


async def test_reload_keeps_the_cell_when_a_class_appears_before_it():
    async with opened(write("run.csv", "gold,pred\nm,z\nz,z\n")) as screen:
        write("run.csv", "gold,pred\nm,z\nz,z\na,m\na,m\n")
        await screen.press("R")
        await screen.until("4 examples")
        assert "m predicted as z" in screen.text


@pytest.mark.slow
async def test_follow_keeps_up_and_outlasts_a_half_written_or_broken_file():
    first = line("a", 0, 0.9) + line("b", 1, 0.9)
    async with opened(write("run.jsonl", first), follow=True) as screen:
        write("run.jsonl", first + line("c", 0, 0.95) + line("d", 0, 0.7)[:20])
        await screen.until("3 examples")
        assert screen.current == "a"
        write("run.jsonl", "{broken\n" + first)
        await screen.until("last good read")
        await screen.press("t")
        write("run.jsonl", line("z", 0, 0.99) + first + line("c", 0, 0.95))
        await asyncio.sleep(0.7)
        await screen.press("x", "enter")
        await screen.until("4 examples")
    assert [each["id"] for each in workbench.load("run.jsonl").where("tag=x").show()] == ["a"]


@pytest.mark.slow
def test_a_piped_run_opens_and_the_keys_still_work():
    write("run.csv", "gold,pred\na,b\n")
    with started("-c", f"cat run.csv | {sys.executable} -m workbench -", program=("sh",)) as terminal:
        terminal.wait_for("standard input · 1 example")
        terminal.send("\r", then="gold a   pred b")
