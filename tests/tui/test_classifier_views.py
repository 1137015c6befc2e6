import numpy as np
import pandas as pd
import pytest

from tests.files import SAMPLES, write, write_jsonl
from tests.tui.driving import opened

TICKETS = SAMPLES / "tickets"
BINARY = "id,gold,score\na,0,.1\nb,0,.3\nc,0,.65\nd,1,.8\ne,1,.6\nf,1,.4\n"


@pytest.mark.slow
async def test_the_metrics_view_follows_the_filter_and_beta_and_explains_itself():
    async with opened(write("run.csv", BINARY), size=(80, 40)) as screen:
        await screen.press("I")
        await screen.until("@ finds it")
        assert "0.7778" in screen.line("ROC AUC") and "0.5000" in screen.line("ROC AUC")
        await screen.answer("F", "2")
        await screen.answer("/", "score>0.35")
        await screen.until("macro Fβ=2")
        assert "0.5000" in screen.line("┃ accuracy")
        await screen.press("j", "i")
        assert "A class of five examples" in "".join(screen.lines[6:13])
        await screen.press("escape")
        assert screen.main.view.key_here == "macro_f1"


async def test_the_threshold_view_marks_the_point_and_lists_what_flipped():
    async with opened(write("run.csv", BINARY)) as screen:
        await screen.press("H")
        assert all(words in screen.text for words in ("AP 0.806", "precision 0.67, recall 0.67"))
        await screen.press("m")
        assert "AUC 0.778" in screen.text
        await screen.press("m")
        await screen.press("}", "}")
        assert "precision 1.00, recall 0.33" in screen.text
        await screen.press("x")
        assert sorted(screen.listed) == ["c", "e"]


@pytest.mark.slow
async def test_with_many_classes_it_shows_coverage_and_then_any_class_against_the_rest():
    async with opened(TICKETS) as screen:
        await screen.press("H", "}", "}", "}", "}", "}")
        assert "at coverage 0.8" in screen.text and "accuracy of answers" in screen.header
        await screen.answer("f", "refu")
        assert "threshold for refund" in screen.text and "this class's AP" in screen.text


async def test_a_cost_set_in_the_matrix_moves_the_best_threshold():
    async with opened(write("run.csv", BINARY)) as screen:
        await screen.answer("$", "5")
        assert "cost" in screen.header and "1.000" in screen.header
        await screen.answer("*", "cost")
        assert 0.65 < screen.main.session.wanted.settings.threshold <= 0.8


async def test_on_a_test_split_the_optimiser_declines_and_thresholds_are_marked_and_logged(command):
    async with opened(write("test.csv", BINARY), why="curious") as screen:
        assert "test split" in screen.lines[0] and "EXPLORATORY" not in screen.text
        await screen.press("*")
        assert "--tune-on" in screen.text
        await screen.press("]", "]")
        assert "EXPLORATORY" in screen.text
    entries = command.json("log", "test.csv")["entries"]
    assert "; ".join(each["detail"] for each in entries) == "open; 0.51; 0.52"
    assert {each["why"] for each in entries} == {"curious"}


async def test_a_calibration_bin_opens_its_examples_and_back_returns_to_it():
    async with opened(write("run.csv", BINARY), bins=3) as screen:
        await screen.press("B", "-")
        assert "ECE 0.042" in screen.text and "too few to tell" in screen.text
        await screen.press("G", "enter")
        assert sorted(screen.listed) == ["c", "d", "e"]
        await screen.press("escape")
        assert screen.main.view.key_here == "0.5–1"


@pytest.mark.slow
async def test_tuning_shows_both_results_and_a_temperature():
    async with opened(TICKETS, split="test", tune_on=TICKETS) as screen:
        await screen.press("B")
        assert "if scaled by temperature" in screen.text
        await screen.press("m")
        assert "0.809" in screen.line("│ macro F1" if "│ macro F1" in screen.text else "┃ macro F1")


async def test_advice_leads_the_screen_and_opens_its_evidence():
    async with opened(SAMPLES / "three-class") as screen:
        assert "Always answering neutral scores higher" in screen.header
        await screen.press("C")
        await screen.click("Macro F1 is 0.43")
        assert len(screen.listed) == 130


async def test_classes_merge_on_trial_and_come_apart_again():
    async with opened(SAMPLES / "three-class") as screen:
        await screen.answer("&", "pos+neg")
        assert "accuracy 0.811 → 0.827" in screen.text and "pos+neg" in screen.lines[7]
        await screen.press("&", "backspace", "enter")
        assert "0.811" in screen.header


async def test_a_labels_misses_open_and_follow_its_own_threshold():
    rows = [(["a"], 0.9, 0.1), (["b"], 0.6, 0.45), (["a", "b"], 0.8, 0.2)]
    write_jsonl("run.jsonl", [{"gold": gold, "probs": {"a": a, "b": b}} for gold, a, b in rows])
    async with opened("run.jsonl") as screen:
        assert sorted(screen.listed) == ["2", "3"]
        await screen.press("c", "{")
        assert screen.listed == ["3"]
        await screen.press("0", "m")
        assert "(nothing)" in screen.text


async def test_a_regressions_grid_opens_on_its_worst_cell():
    gold = np.linspace(0, 10, 50)
    pd.DataFrame({"gold": gold, "pred": np.append(9.5, gold[1:])}).to_csv("run.csv", index=False)
    async with opened("run.csv") as screen:
        await screen.press("enter")
        assert screen.listed == ["1"] and "residual 9.5" in screen.text


async def test_a_view_that_needs_scores_names_the_column():
    async with opened(SAMPLES / "three-class") as screen:
        for key in "HB":
            await screen.press(key)
            assert "prob_<label>" in screen.text
