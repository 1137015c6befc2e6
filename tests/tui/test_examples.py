from pathlib import Path

import pytest

import workbench
from tests.files import write
from tests.tui.driving import opened

RUN = """id,text,gold,pred,contact
a,write to jo@example.com,x,y,kim@example.com
b,or ring 212-555-0148,x,y,none
c,plain words,x,y,none
"""


def saved():
    return {
        each["id"]: (each["tags"], each["note"])
        for each in workbench.load("run.csv").show()
        if each["tags"] or each["note"]
    }


async def test_r_reveals_one_example_until_the_cursor_leaves_it():
    async with opened(write("run.csv", RUN)) as screen:
        await screen.press("enter")
        assert "[EMAIL_1]" in screen.text and "@" not in screen.text
        await screen.press("r")
        assert "jo@example.com" in screen.text and "555" not in screen.text
        await screen.answer("e", "out.csv")
        assert "@" not in Path("out.csv").read_text()
        await screen.press("j", "k")
        assert "@" not in screen.text
        await screen.press("r", "escape", "enter")
        assert "@" not in screen.text


async def test_completion_offers_no_sensitive_value():
    async with opened(write("run.csv", RUN)) as screen:
        await screen.press("/", *"contact=")
        assert "none" in screen.lines[-2] and "@" not in screen.text


async def test_brackets_and_control_codes_are_text_everywhere():
    content = "id,text,gold,pred\n[/id],[INST] so [noise] :smile: \x1b[31m [/,[b],[/bad]\n"
    async with opened(write("[red].csv", content), (160, 48)) as screen:
        await screen.press("enter")
        await screen.answer("t", "[/tag]")
        for words in (
            "[red].csv",
            "[/id]",
            "[INST] so [noise] :smile: ␛[31m [/",
            "gold [b]",
            "pred [/bad]",
            "Tagged [/id]: [/tag]",
        ):
            assert words in screen.text


@pytest.mark.slow
async def test_tags_and_notes_are_saved_at_once_and_can_be_undone():
    async with opened(write("run.csv", RUN)) as screen:
        await screen.press("enter", "space", "space")
        await screen.answer("t", "odd")
        await screen.answer("n", "hm")
        assert saved() == {"a": (["odd"], ""), "b": (["odd"], ""), "c": ([], "hm")}
        await screen.press("u", "u")
        assert saved() == {} and "odd" not in screen.text
        await screen.press("U", "g")
        await screen.answer("t", "-odd")
        assert saved() == {"b": (["odd"], "")}


async def test_editing_a_note_neither_shows_nor_loses_what_is_redacted():
    workbench.load(write("run.csv", RUN)).tag("a", note="ask lee@example.com")
    async with opened("run.csv") as screen:
        await screen.press("n")
        assert "ask [EMAIL_1]" in screen.lines[-1]
        await screen.press("!", "enter")
    assert workbench.load("run.csv").errors(raw=True).note[0] == "ask lee@example.com!"


async def test_a_tag_that_cannot_be_saved_is_not_shown():
    async with opened(write("run.csv", RUN), review="run.csv/review") as screen:
        await screen.answer("t", "odd")
        assert "cannot be written" in screen.text and not screen.main.view.examples.current.tags


async def test_sort_by_any_field_and_reverse():
    async with opened(write("run.csv", RUN)) as screen:
        await screen.press(">")
        await screen.answer("s", "length")
        assert screen.listed == ["c", "a", "b"]
        await screen.press("S")
        assert screen.listed == ["a", "b", "c"]


async def test_export_asks_before_replacing_a_file():
    write("out.csv", "mine")
    async with opened(write("run.csv", RUN)) as screen:
        await screen.answer("e", "out.csv")
        await screen.press("n")
        assert Path("out.csv").read_text() == "mine"
        await screen.answer("e", "out.csv")
        await screen.press("y")
        assert "Wrote 3 errors" in screen.text


async def test_copy_takes_the_redacted_example():
    async with opened(write("run.csv", RUN)) as screen:
        await screen.press("y")
        assert "write to [EMAIL_1]" in screen.app.clipboard and "@" not in screen.app.clipboard


async def test_a_mark_is_dropped_when_its_row_leaves_the_list():
    async with opened(write("run.csv", "id,gold,score\na,0,0.9\nb,0,0.55\nc,1,1\n")) as screen:
        await screen.press("enter", "G", "space", "}")
        await screen.answer("t", "odd")
        assert saved() == {"a": (["odd"], "")}


async def test_the_list_leaves_out_the_start_that_all_ids_and_prompts_share():
    preamble = "Answer with one word. Think of nothing else. The question is: "
    rows = "".join(
        f"corpus/audio/{i}0417-long-name.wav,{preamble}{why},x,y\n" for i, why in ((7, "who?"), (8, "why?"))
    )
    async with opened(write("run.csv", "id,text,gold,pred\n" + rows)) as screen:
        await screen.press("E")
        assert "…why?" in screen.line("…80417")
