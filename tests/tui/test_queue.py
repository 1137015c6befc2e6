import pandas as pd

import workbench
from tests.files import SAMPLES, write
from tests.tui.driving import opened

LONG = "Ticket {} says that " + "the parcel was left out in the rain and " * 5 + "nobody has called back."


def tickets(**more):
    rows = {
        "id": [*"abcdef"],
        "text": map(LONG.format, range(6)),
        "gold": "late",
        "pred": [*["lost"] * 5, "late"],
    }
    pd.DataFrame({**rows, "text": list(rows["text"]), **more}).to_csv("run.csv", index=False)
    return "run.csv"


def tagged(tag):
    return sorted(workbench.load("run.csv").where(f"tag={tag}").errors().id)


async def test_the_queue_shows_the_whole_text_the_keys_and_progress_and_a_tag_moves_on():
    async with opened(
        tickets(queue=[*"zyxwvu"])
    ) as screen:  # A column may have the name of the queue's order.
        await screen.answer("Q", "3 is:error")
        first, second, third = screen.listed
        assert "called back." in screen.text and "0 of 3 reviewed" in screen.text
        await screen.answer("t", "rain")
        assert screen.current == second and "1 rain" in screen.text and "1 of 3 reviewed" in screen.text
        await screen.press("1")
        assert screen.current == third and tagged("rain") == sorted([first, second])
        await screen.press("u")
        assert screen.current == second and tagged("rain") == [first]
        await screen.press("j")
        assert "Example 2 was skipped" in screen.text
        await screen.press("k", "a", "1")
        assert "All are reviewed" in screen.text and "1 ✓rain" in screen.text


async def test_one_key_tags_and_moves_on_in_the_table_of_notes():
    run = workbench.load(tickets())
    run.tag("a", "b", "c", note="wet")
    run.tag("e", add="rain")
    async with opened("run.csv") as screen:
        await screen.press("T", "m")
        assert "1 rain" in screen.text
        await screen.press("1", "1")
        assert tagged("rain") == ["a", "b", "e"] and screen.current == "c"
        assert [row.key for row in screen.main.view.pane.table.rows] == ["a", "b", "c"]
        await screen.answer("e", "noted.csv")
    assert list(pd.read_csv("noted.csv").id) == ["a", "b", "c"]


async def test_a_tag_from_a_second_terminal_appears_and_the_cursor_stays(command, monkeypatch):
    monkeypatch.setattr("workbench.tui.main_screen.POLL_SECONDS", 0.02)
    async with opened(tickets()) as screen:
        await screen.press("E", "j")
        await screen.answer("t", "mine")
        assert not screen.main.session.workspace.annotations.is_behind
        command("tag", "run.csv", "c", "--add", "theirs")
        await screen.until("theirs")
        assert screen.current == "b"
        await screen.press("2")
    assert tagged("theirs") == ["b", "c"]


async def test_export_writes_what_is_listed():
    folder = SAMPLES / "tickets"
    async with opened(folder, against=folder / "word-model.csv") as screen:
        await screen.press("E")
        await screen.answer("/", "is:broken")
        listed = screen.listed
        await screen.answer("e", "broken.csv")
        assert "Wrote 29 examples (0 errors)" in screen.text
        await screen.press("escape", "M")
        cell = screen.listed
        await screen.answer("e", "cell.csv")
        await screen.answer("ctrl+e", "errors.csv")
    assert list(pd.read_csv("broken.csv").id) == listed
    assert sorted(pd.read_csv("cell.csv").id) == sorted(cell) and len(pd.read_csv("errors.csv")) == 104


async def test_export_says_which_cells_were_kept_from_being_formulas():
    async with opened(
        write("run.csv", "text,gold,pred\n=SUM(A1),a,b\nplain words,b,a\n-3 degrees,a,b\n")
    ) as screen:
        await screen.answer("ctrl+e", "out.csv")
        assert "apostrophe was put before 2 cells" in " ".join(screen.text.split())


async def test_a_review_started_from_a_cause_is_of_that_cause_and_elsewhere_goes_on():
    async with opened(SAMPLES / "tickets") as screen:
        await screen.press("C", "j")
        of_cause = screen.listed
        await screen.press("Q", "enter", "a")
        assert sorted(screen.listed) == sorted(of_cause) and "1 of 21 reviewed" in screen.text
        await screen.press("M", "Q")
        assert "1 of 21 reviewed" in screen.text
        await screen.press("C", "j", "Q")
        assert "replaces the sample in which you have reviewed 1" in screen.text
        await screen.press("tab", "enter")
        assert len(screen.listed) == 100


async def test_careless_keys_in_the_queue_do_nothing_unseen():
    async with opened(SAMPLES / "tickets") as screen:
        await screen.press("Q", "enter")
        await screen.answer("t", "short")
        order = screen.listed
        await screen.press("space", "#", "S")
        assert screen.listed == order and not screen.main.session.marked
        await screen.press("?", "1")
        assert "1 of 100 reviewed" in screen.text and "accuracy" not in screen.header
        await screen.press("]")
        assert "confidence floor" in screen.header
        await screen.answer("Q", "10 seed=2 is:error")
        await screen.press("escape")
        assert screen.main.view.ACTION == "matrix"
        await screen.press("Q", "E")
        assert "900 examples · most confident" in screen.text
