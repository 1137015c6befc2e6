import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import SAMPLES, refusal, report, said

THREE = """id,gold,prob_b,prob_a,prob_c
1,a,0.2,0.7,0.1
2,b,0.4,0.4,0.2
3,c,0.35,0.35,0.3
4,a,0.5,0.3,0.2
"""


def predictions(content, **options):
    report(content, **options)
    return "".join(example["pred"][:1] for example in workbench.load("run.csv", **options).show(sort="id"))


def test_the_three_class_worked_example():
    result = workbench.load(SAMPLES / "three-class").report()
    assert result["confusion"] == [[15, 10, 100], [10, 15, 10], [10, 100, 1000]]
    scores = [result["metrics"][name] for name in ("accuracy", "macro_f1", "weighted_f1")]
    assert scores == pytest.approx([0.811, 0.425, 0.811], abs=5e-4)
    assert result["baselines"]["majority"]["accuracy"] == pytest.approx(1110 / 1270)


def test_the_six_item_worked_example():
    run = workbench.load(SAMPLES / "six-items")
    assert (run.report()["confusion"], run.report()["error_ids"]) == ([[2, 1], [1, 2]], ["test-3", "test-6"])
    assert run.where("length<=4").report()["metrics"]["accuracy"] == pytest.approx(1 / 3)
    moved = workbench.load(SAMPLES / "six-items", threshold=0.7).report()
    assert [each["recall"] for each in moved["per_class"].values()] == pytest.approx([1, 1 / 3])


def test_without_pred_the_top_probability_wins_and_the_first_label_on_ties():
    assert predictions(THREE) == "abbb"
    assert report(THREE)["labels"] == ["b", "a", "c"]


def test_under_the_floor_is_an_abstention_outside_the_averages():
    result = report(THREE, threshold=0.5)
    assert result["labels"] == ["b", "a", "c"]
    assert result["confusion"] == [[0, 0, 0, 1], [1, 1, 0, 0], [0, 0, 0, 1]]
    assert (result["metrics"]["accuracy"], result["metrics"]["macro_f1"]) == pytest.approx((1 / 4, 2 / 9))


def test_the_fallback_may_be_a_class():
    assert predictions(THREE, threshold=0.5, fallback="c") == "accb"


@pytest.mark.parametrize(
    ("thresholds", "expected"),
    [("c=0.3", "abcb"), ("b=0.6", "aaaa"), (["c=0.2", "a=0.3"], "aaca"), (["a=1", "b=1", "c=1"], "abbb")],
)
def test_a_class_is_predicted_when_it_reaches_its_own_threshold_and_not_otherwise(thresholds, expected):
    assert predictions(THREE, threshold=thresholds) == expected


def test_score_equal_to_threshold_is_positive():
    assert (
        predictions(
            "gold,score\n1,0.3141592653589793\n0,0.3141592653589792\n", threshold="0.3141592653589793"
        )
        == "10"
    )
    assert predictions("gold,score\nyes,0.5\nno,0.1\n") == "yn"


def test_the_positive_label_may_sort_first():
    assert predictions("gold,score\nalarm,0.9\nquiet,0.1\n", positive="alarm") == "aq"


def test_an_unevident_positive_label_is_asked_for():
    assert "--positive" in refusal("gold,score\nalarm,0.9\nquiet,0.1\n")
    assert "--positive" in refusal("gold,score\n1,0.9\n2,0.1\n")


def test_the_positive_label_is_the_one_that_agrees_with_pred():
    assert report("gold,pred,score\nalarm,alarm,0.9\nquiet,quiet,0.1\n")["positive"] == "alarm"


@pytest.mark.parametrize(
    ("label", "labels"), [("1", ["0", "1"]), ("Yes", ["No", "Yes"]), ("spam", ["not spam", "spam"])]
)
def test_a_negative_class_that_never_appears_is_named(label, labels):
    assert report(f"gold,score\n{label},0.9\n{label},0.2\n", positive=label)["labels"] == labels


def test_pred_stands_until_a_threshold_is_set():
    content = "gold,pred,score\n1,0,0.6\n0,0,0.1\n1,1,0.9\n"
    assert (predictions(content), predictions(content, threshold=0.5)) == ("001", "101")
    assert "disagrees with the scores in 1 " in said(report(content))


def test_a_score_that_never_falls_under_a_half_is_a_confidence():
    content = "gold,pred,score\nyes,yes,0.9\nno,no,0.8\nyes,no,0.6\n"
    assert predictions(content, threshold=0.3) == "yny"


def test_a_pipelines_label_is_not_taken_for_gold():
    assert "--col" in refusal("label,score\nPOSITIVE,0.9\nNEGATIVE,0.8\n")
    assert "--col pred=label" in refusal("gold,label,score\n1,1,0.9\n1,0,0.8\n0,0,0.7\n")


def test_raw_scores_are_never_squashed():
    content = "gold,score\n0,-3\n0,7\n1,9\n"
    assert "not a probability" in refusal(content)
    assert predictions(content, threshold=8) == "001"
    assert "sigmoid" in said(report(content, col="logits=score"))


def test_a_threshold_needs_scores_a_known_label_and_a_sound_value():
    assert "needs a probability" in refusal("gold,pred\na,b\nb,b\n", threshold=0.5)
    assert "no label d" in refusal(THREE, threshold="d=0.5")
    assert "between 0 and 1" in refusal(THREE, threshold=70)


def test_a_label_that_is_only_predicted_is_counted_and_named():
    result = report("gold,pred\ncat,cat\ndog,dog\ndog,fox\n")
    assert result["metrics"]["macro_f1"] == pytest.approx((1 + 2 / 3) / 3)
    assert result["per_class"]["fox"] == {
        **result["per_class"]["fox"],
        "recall": None,
        "precision": 0,
        "support": 0,
    }
    assert "fox" in said(result)


def test_an_empty_selection_has_undefined_metrics():
    result = report(THREE, where="gold=a gold=b")
    assert (result["n"], set(result["metrics"].values())) == (0, {None})


def test_a_float32_score_or_a_complement_on_the_threshold_is_positive():
    frame = pd.DataFrame({"gold": [1, 0], "score": np.array([0.7, 0.1], np.float32)})
    assert workbench.load(frame, threshold=0.7).report()["error_ids"] == []
    assert predictions("gold,pred,confidence\n1,0,0.9\n0,0,0.95\n", threshold=0.1) == "10"


@pytest.mark.parametrize("count", [4, 40])
def test_scores_under_the_name_of_predictions_are_not_taken_for_labels(count):
    content = "gold,pred\n" + "".join(f"{i % 2},0.{i + 1}3\n" for i in range(count))
    assert report(content)["metrics"] == report(content, col="score=pred")["metrics"]
    assert report(content, col="score=pred")["labels"] == ["0", "1"]
