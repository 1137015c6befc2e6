import numpy as np
import pandas as pd
import pytest

from tests.files import SAMPLES, write
from tests.tui.driving import opened

THREE = SAMPLES / "three-class"
SIX = SAMPLES / "six-items"


def many_classes(count):
    labels = np.array([f"a_rather_long_name_for_intent_{i}" for i in range(count)])
    gold = [*range(count), *[count - 1] * 4, *[2] * 3, 5, 5]
    pred = [*range(count), *[count - 7] * 4, *[5] * 3, 2, 2]
    pd.DataFrame({"label": labels[gold], "pred": labels[pred]}).to_csv("many.csv", index=False)
    return "many.csv"


async def test_it_opens_on_the_first_largest_error_with_every_score_showing():
    async with opened(THREE) as screen:
        assert screen.main.view.grid.cell == (0, 2)
        assert [word for word in screen.lines[2].split() if word[0] == "0"] == ["0.811", "0.425", "0.874"]
        assert screen.line("┃ pos").replace("│", "").split()[2:9] == [
            "15",
            "10",
            "100",
            "125",
            "0.43",
            "0.12",
            "0.19",
        ]


async def test_shares_of_the_row_and_of_the_column():
    async with opened(THREE) as screen:
        await screen.press("%")
        assert screen.line("┃ pos").split()[2:5] == ["12%", "8%", "80%"]
        await screen.press("%")
        assert screen.line("┃ pos").split()[2:5] == ["43%", "8%", "9%"]


async def test_a_cell_a_row_and_a_column_open_and_back_restores_the_cursor():
    async with opened(THREE) as screen:
        await screen.press("j", "enter")
        assert len(screen.listed) == 10
        await screen.press("escape")
        assert screen.main.view.grid.cell == (1, 2)
        await screen.press("h", "h", "h", "enter")
        assert "35 examples of neg ·" in screen.text
        await screen.press("backspace", "l", "k", "k", "enter")
        assert "35 examples predicted as pos ·" in screen.text


async def test_clicks_open_a_cell_a_row_and_a_column_and_sort_a_list():
    async with opened(THREE) as screen:
        for words, within, query in [
            ("1,000", None, "gold=neutral pred=neutral"),
            ("neg", "┃ neg", "gold=neg"),
            ("neg", "support", "pred=neg"),
        ]:
            await screen.press("escape")
            await screen.click(words, within)
            assert screen.line(f"┗ {query} ━")
        await screen.click("id ", "  id ")
        assert screen.listed == sorted(screen.listed) and "by id ↑" in screen.text


async def test_the_matrix_and_metrics_follow_the_filter_and_back_lifts_it():
    async with opened(SIX) as screen:
        await screen.answer("/", "length<=4")
        assert "3 of 6 examples · 2 errors" in screen.lines[0] and "accuracy 0.333" in screen.header
        assert screen.main.view.grid.matrix.confusion.dense()[:, :2].tolist() == [[1, 1], [1, 0]]
        await screen.press("escape")
        assert "accuracy 0.667" in screen.header


async def test_a_bad_query_keeps_the_prompt_and_tab_completes():
    async with opened(SIX) as screen:
        await screen.answer("/", "gold=tech")
        assert "Did you mean technical?" in screen.text and "filter gold=tech" in screen.lines[-1]
        await screen.press("tab", "enter")
        assert screen.lines[3].split("  ")[0] == " / gold=technical"


async def test_a_binary_threshold_moves_the_matrix_the_metrics_and_the_open_list():
    async with opened(SIX) as screen:
        await screen.press("j", "h", "enter")
        assert screen.listed == ["test-6"]
        await screen.press("}", "]")
        assert screen.listed == ["test-6", "test-5"]
        assert "0.61 (was 0.50)" in screen.header and "0.500 −.167" in screen.header
        await screen.press("escape")
        assert "2 +1" in screen.line("┃ technical")
        await screen.press("[")
        assert screen.listed == ["test-6"]


async def test_steps_land_exactly_on_a_score():
    async with opened(write("run.csv", "gold,score\n1,0.8\n0,0.1\n")) as screen:
        await screen.press("}", "}", "}")
        assert "0 errors" in screen.lines[0]


@pytest.mark.slow
async def test_a_classs_own_threshold_and_the_reset():
    async with opened(SAMPLES / "tickets") as screen:
        before = len(screen.listed)
        await screen.press("c", "{", "{", "{", "{")
        assert "threshold for refund 0.10" in screen.header and len(screen.listed) < before
        await screen.press("0")
        assert len(screen.listed) == before


async def test_without_scores_the_threshold_keys_say_what_is_lacking():
    async with opened(THREE) as screen:
        await screen.press("]")
        assert "prob_<label>" in screen.text


async def test_with_many_classes_the_pairs_lead_and_the_matrix_follows():
    async with opened(many_classes(1000)) as screen:
        view = screen.main.view
        assert view.active is view.pairs and view.grid.cell == (999, 993)
        await screen.press("p")
        assert "1000 a_rather" in screen.text and " 994 " in screen.text and view.grid.size.height > 10
        await screen.press("p", "j")
        assert (view.grid.cell, len(screen.listed)) == ((2, 5), 3)
        await screen.press("b", "enter")
        assert len(screen.listed) == 5


async def test_jump_to_a_label_and_bring_confused_classes_together():
    async with opened(many_classes(77)) as screen:
        grid = screen.main.view.grid
        await screen.answer("f", "intent_41")
        assert grid.cell == (41, None) and "42 a_rather" in screen.text
        await screen.press("o")
        assert abs(list(grid.order).index(2) - list(grid.order).index(5)) == 1 and grid.cell == (41, None)


async def test_numbers_as_labels_head_their_own_columns():
    rows = "".join(f"{i},{i}\n" for i in range(60)) + "0,3\n"
    async with opened(write("run.csv", "gold,pred\n" + rows), size=(100, 50)) as screen:
        assert screen.line(" 0  1  2  3  4 ").split()[1:4] == ["0", "1", "2"]
