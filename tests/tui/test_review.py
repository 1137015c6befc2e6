from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES, write
from tests.tui.driving import opened

THREE = SAMPLES / "three-class"


def count(query):
    return len(workbench.load(THREE).where(query))


@pytest.mark.slow
async def test_tag_and_advance_and_a_whole_query_at_once():
    async with opened(THREE) as screen:
        await screen.press("enter", "A")
        await screen.answer("t", "sarcasm")
        await screen.press("1", "1")
        assert count("tag=sarcasm") == 3
        await screen.press("#", "1")
        assert count("tag=sarcasm") == 100
        await screen.press("T")
        assert "+.079" in screen.line("1  sarcasm") and "140" in screen.line("(not reviewed)")
        await screen.press("u")
        assert count("tag=sarcasm") == 3 and "237" in screen.line("(not reviewed)")


@pytest.mark.slow
async def test_the_queue_shows_progress_and_goes_on_where_it_was_left():
    async with opened(THREE) as screen:
        await screen.answer("Q", "5 is:error")
        await screen.press("Y", "X")
        await screen.answer("t", "noise")
        assert "3 of 5 reviewed" in screen.text
        fourth = screen.listed[3]
    async with opened(THREE) as screen:
        await screen.press("Q")
        assert screen.current == fourth
        await screen.press("T", "m")
        assert "1 of 3" in screen.line("noise") and "1 of 2" in screen.line("┃ fail")


@pytest.mark.slow
async def test_notes_are_sorted_into_tags_which_merge_and_come_apart_with_undo():
    async with opened(THREE) as screen:
        await screen.answer("n", "reads as praise")
        await screen.press("T", "+", "m")
        await screen.answer("t", "praise")
        await screen.press(";", "g", "d")
        await screen.answer("r", "ambiguous")
        assert (count("tag=ambiguous"), count("tag=praise")) == (1, 0)
        await screen.press("u")
        assert (count("tag=ambiguous"), count("tag=praise")) == (0, 1)


@pytest.mark.slow
async def test_a_query_is_saved_as_a_rule_and_a_label_is_corrected():
    async with opened(THREE) as screen:
        await screen.press("!", "enter")
        await screen.answer("/", "length<4")
        await screen.press("E", "Z")
        await screen.answer("r", "short")
        assert "of the correct" in screen.text and count("tag=short") == count("is:error length<4") > 0
        await screen.press("/", "backspace", "enter", "T", ";")
        assert "0.811" in screen.line("┃ accuracy") and "0.812" in screen.line("┃ accuracy")


async def test_unredacted_output_needs_a_confirmation():
    async with opened(write("run.csv", "text,gold,pred\nmail ann@example.org,x,y\n")) as screen:
        await screen.press("r", "y", "n")
        assert "ann@" not in screen.app.clipboard
        await screen.press("y", "y")
        assert "ann@" in screen.app.clipboard
        await screen.press("^")
        await screen.answer("y", "raw.csv")
        await screen.answer("e", "safe.csv")
    assert ["ann@" in Path(name).read_text() for name in ("raw.csv", "safe.csv")] == [True, False]


async def test_the_queues_order_does_not_follow_into_other_views():
    async with opened(THREE) as screen:
        await screen.answer("Q", "5 is:error")
        assert screen.main.session.wanted.sort == "queue"
        await screen.press("M")
        assert "by queue" not in screen.text
