"""A class's metrics by name, and thresholds under bounds, against scikit-learn and a search of every threshold."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import workbench
from tests.contract.planted import ANSWERS, SIZE, leaks, record
from tests.files import write, write_jsonl
from tests.tui.driving import opened

BY_REGION = "region,gold,score\n" + "".join(
    f"{region},{gold},{score}\n"
    for region, gold, scores in (
        ("east", 0, (0.9, 0.7, 0.2, 0.1)),
        ("east", 1, (0.8, 0.6)),
        ("west", 0, (0.4, 0.3, 0.2, 0.1)),
        ("west", 1, (0.9, 0.3)),
    )
    for score in scores
)


def binary(seed, size=40):
    rng = np.random.default_rng(seed)
    gold = np.append([0, 1], rng.random(size - 2) < 0.3).astype(int)
    score = np.round(1 / (1 + np.exp(-rng.normal(2 * gold - 1))), 2).clip(0.01, 0.99)
    return pd.DataFrame({"gold": gold, "score": score, "w": rng.integers(1, 5, size)})


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.booleans())
def test_a_classs_metrics_are_those_of_scikit_learns_matrix(seed, is_weighted):
    frame = binary(seed)
    weights, pred = frame.w if is_weighted else None, frame.score >= 0.5
    tn, fp, fn, tp = sk.confusion_matrix(frame.gold, pred, sample_weight=weights).ravel()
    expected = {
        "fpr": fp / (fp + tn),
        "fnr": fn / (fn + tp),
        "flagged": (tp + fp) / (tn + fp + fn + tp),
        "0:recall": tn / (tn + fp),
        "0:fpr": fn / (fn + tp),
        "1:fbeta": sk.fbeta_score(frame.gold, pred, beta=2, sample_weight=weights, zero_division=0),
    }
    run = workbench.load(frame, beta=2, col="weight=w" if is_weighted else None)
    found = run.report(list(expected))
    assert found["metrics"] == pytest.approx(expected)
    assert found["intervals"]["0:recall"] == pytest.approx(found["per_class"]["0"]["intervals"]["recall"])


@pytest.mark.parametrize("task", ["classification", "multilabel", "spans"])
def test_any_labels_metric_is_the_one_in_its_table_and_hides_a_sensitive_label(task, command):
    write_jsonl("run.jsonl", [record(ANSWERS[task], i, 0) for i in range(SIZE)])
    found = command.json("report", "run.jsonl", "--metrics", "PLAIN:f1,vorquel@xanthip.example:recall")
    plain, hidden = found["metrics"]
    assert found["metrics"][plain] == found["per_class"]["plain"]["f1"]
    assert found["metrics"][hidden] == found["per_class"][hidden.removesuffix(":recall")]["recall"]
    gate = command("check", "run.jsonl", "--require", "vorquel@xanthip.example:recall>=0")
    assert gate.status == 0 and leaks(repr(found) + gate.out) == []
    refusal = command.refusal("report", "run.jsonl", "--metrics", "fpr")
    assert ("spans do not have" if task == "spans" else "Write LABEL:fpr") in refusal


def test_they_work_in_slices_gates_and_comparisons(command):
    write("run.csv", BY_REGION)
    found = command.json("slices", "run.csv", "--by", "region", "--metrics", "fpr,1:recall")["slices"]
    assert [(each["query"], each["metrics"]["fpr"]) for each in found] == [
        ("region=east", 0.5),
        ("region=west", 0),
    ]
    assert command("check", "run.csv", "--require", "fpr<=30%").status == 0
    assert command("check", "run.csv", "--require", "fpr<=30%", "--by", "region").status == 1
    write("a.csv", "gold,pred\n" + "no,no\nvery sure,very sure\n" * 20)
    write("b.csv", "gold,pred\n" + "no,very sure\nvery sure,very sure\n" * 20)
    names = "very sure:fpr,very sure:flagged"
    (compared,) = command.json("compare", "a.csv", "b.csv", "--metrics", names)["comparisons"]
    assert [each["verdict"] for each in compared["metrics"].values()] == ["a is better", "b is higher"]
    assert command.json("explain", "flagged")["better"] == "neither"


async def test_the_screen_leads_with_the_metrics_that_are_chosen():
    async with opened(write("run.csv", BY_REGION)) as screen:
        await screen.press("L", "m")
        await screen.answer("o", "fpr,0:recall")
        assert screen.lines[2].startswith(" fpr 0.250") and "0:recall" in screen.lines[2]
        assert "0.500" in screen.line("┃ region is east ")


def counted(frame, high, low=None):
    """The false alarms, the misses and the examples in between."""
    gold, score = frame.gold.to_numpy(), frame.score.to_numpy()
    accepted, rejected = score >= high, score < (high if low is None else low)
    return (accepted & (gold == 0)).sum(), (rejected & (gold == 1)).sum(), (~accepted & ~rejected).sum()


CUTS = np.arange(101) / 100


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_a_budget_is_spent_on_the_most_recall(seed):
    frame = binary(seed)
    run, negatives = workbench.load(frame), (frame.gold == 0).sum()
    for goal, is_allowed in {
        "fpr<=0.1": lambda x: counted(frame, x)[0] <= 0.1 * negatives + 1e-9,
        "flagged<=25%": lambda x: (frame.score >= x).sum() <= 10,
        "flagged<0.25 and fpr<=0.2": lambda x: (
            (frame.score >= x).sum() < 10 and counted(frame, x)[0] <= 0.2 * negatives + 1e-9
        ),
    }.items():
        picked = run.rule(goal)["rule"]["threshold"]
        assert is_allowed(picked)
        assert counted(frame, picked)[:2][::-1] == min(
            counted(frame, x)[:2][::-1] for x in CUTS if is_allowed(x)
        )


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([1, 4]))
def test_a_review_band_leaves_the_least_cost_within_its_budget(seed, price):
    frame = binary(seed)
    cuts = np.append(frame.score.unique(), 1)
    bands = [counted(frame, high, low) for low, high in itertools.product(cuts, cuts) if low <= high]
    low, high = workbench.load(frame, cost=f"1:0={price}").rule("review_load<=0.2")["rule"]["band"]
    false, missed, load = counted(frame, high, low)
    assert (false + price * missed, load) == min((a + price * b, c) for a, b, c in bands if c <= 8)
    found = workbench.load(frame).rule("remaining_errors<=5%")["metrics"]
    assert found["review_load"] == pytest.approx(min(c for a, b, c in bands if a + b <= 2) / 40)


def test_a_band_reports_its_load_and_the_errors_that_remain(command):
    write("run.csv", BY_REGION)
    found = command.json("report", "run.csv", "--band", "0.3,0.7")
    assert found["confusion"] == [[4, 2, 2], [0, 2, 2]] and found["band"] == [0.3, 0.7]
    expected = {"review_load": 4 / 12, "remaining_errors": 2 / 12, "covered_accuracy": 6 / 8}
    assert {name: found["metrics"][name] for name in found["headline"]} == pytest.approx(expected)
    assert "2 errors · 4 to review" in command("report", "run.csv", "--band", "0,3;0,7").out
    run = workbench.load("run.csv", band=[0.3, 0.7])
    assert sorted(run.where("is:referred").errors().score) == [0.3, 0.3, 0.4, 0.6]
    assert {each["title"]: each["count"] for each in run.causes()["causes"]}["Sent to review"] == 4
    assert "LOW,HIGH" in command.refusal("report", "run.csv", "--band", "0.7,0.3")
    assert "place of a threshold" in command.refusal(
        "report", "run.csv", "--band", "0.3,0.7", "--threshold", 0.5
    )


def with_unknown_intents(seed):
    """The model has no score for `other`, and is unsure of its examples and of a few more."""
    rng = np.random.default_rng(seed)
    gold = rng.choice(["bill", "card", "loan", "other"], 300)
    top = np.where(gold == "other", rng.uniform(0.35, 0.55, 300), rng.uniform(0.5, 1, 300)).round(3)
    pred = np.where(
        (gold == "other") | (rng.random(300) > top + 0.2), rng.choice(["bill", "card", "loan"], 300), gold
    )
    return pd.DataFrame({"gold": gold, "pred": pred, "confidence": top})


@pytest.mark.parametrize("has_probs", [True, False])
def test_with_a_fallback_the_floor_is_tuned(has_probs):
    def run(seed):
        frame = with_unknown_intents(seed)
        rest = (1 - frame.confidence) / 2
        probs = {
            f"prob_{each}": frame.confidence.where(frame.pred == each, rest)
            for each in ("bill", "card", "loan")
        }
        return frame[["gold"]].assign(**probs) if has_probs else frame

    run(0).to_csv("val.csv", index=False)
    found = workbench.load(run(1), fallback="other", tune_on="val.csv").report(resamples=0)
    assert 0.48 < found["tuning"]["threshold"] < 0.56 and found["per_class"]["other"]["recall"] > 0.8


def test_with_more_classes_review_trades_coverage_for_accuracy():
    frame = with_unknown_intents(2)
    run, is_right = workbench.load(frame), frame.gold == frame.pred
    floors = {
        x: ((frame.confidence < x).mean(), is_right[frame.confidence >= x].mean()) for x in frame.confidence
    }
    found = run.rule("covered_accuracy>=0.95")["metrics"]
    assert found["review_load"] == pytest.approx(
        min(load for load, right in floors.values() if right >= 0.95)
    )
    assert 0.19 < run.rule("review_load<=20%")["metrics"]["review_load"] <= 0.2
    with pytest.raises(workbench.WorkbenchError, match="two classes"):
        workbench.load(frame, band="0.3,0.7")


def test_a_bound_that_holds_only_on_validation_is_pointed_out(command):
    binary(0).to_csv("val.csv", index=False), binary(0).assign(score=0.98).to_csv("run.csv", index=False)
    words = "report", "run.csv", "--tune-on", "val.csv", "--objective", "flagged<=0.1"
    assert command.json(*words)["tuning"]["validation"]["after"]["flagged"] <= 0.1
    assert "flagged<=0.1 holds on validation, but not here" in command(*words).out
