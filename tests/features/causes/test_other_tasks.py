from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, mean_absolute_error

import workbench
from tests.features.causes.runs import LABELS, Run
from tests.files import write_jsonl


def test_a_multilabel_run_counts_decisions_and_mends_only_those_of_a_cause():
    made = Run()
    gold = np.eye(6, dtype=bool)[made.run.index // 50]
    probs = np.where(gold, 0.95, 0.02)
    probs[200:230, 4], probs[250:280, 5] = 0.4, 0.01  # eagle falls just short, and fern is thin
    probs[200, 0] = 0.6  # a second wrong decision in one example, with no cause
    gold[0] = [0, 1, 0, 0, 0, 0]
    records = [
        {"text": text, "gold": [*np.array(LABELS)[row]], "probs": dict(zip(LABELS, scores, strict=True))}
        for text, row, scores in zip(made.run.text, gold, probs, strict=True)
    ]
    train = [{"text": each.text, "gold": [each.gold]} for each in made.train[:203].itertuples()]
    run = workbench.load(write_jsonl("run.jsonl", records), train=write_jsonl("train.jsonl", train))
    found = {each["kind"]: each for each in run.causes()["causes"]}
    counts = {kind: each["count"] for kind, each in found.items()}
    assert counts == {"threshold": 30, "thin-class": 30, "label-error": 2, "unexplained": 1}
    mended = probs >= 0.5
    mended[200:230, 4] = True
    assert found["threshold"]["if_fixed"]["micro_f1"] == pytest.approx(
        f1_score(gold, mended, average="micro")
    )
    assert list(run.where("cause=unexplained").errors().cause) == ["threshold; unexplained"]


def test_labels_that_come_in_each_others_place_overlap():
    swapped = [(["a"], ["b"])] * 12 + [(["b", "c"], ["a", "c", "d"])] * 10
    pairs = swapped + [([each], [each]) for each in "abcdef" * 30]
    found = workbench.load(write_jsonl("run.jsonl", [{"gold": g, "pred": p} for g, p in pairs])).causes()
    assert (found["total"], found["causes"][0]["kind"], found["causes"][0]["count"]) == (
        54,
        "class-overlap",
        44,
    )


def test_a_regression_has_wrong_values_and_unusual_inputs():
    made = Run()
    for frame in (made.train, made.run):
        frame["gold"] = frame.gold.map(LABELS.index) * 10 + made.rng.normal(0, 0.3, len(frame))
    run = made.run.assign(pred=made.run.gold + made.rng.normal(0, 0.1, 300))
    run.loc[[0, 60], "gold"] += 25
    run.loc[[110, 170], "pred"] += 25
    run.loc[200:205, "text"], run.loc[200:205, "pred"] = [f"zorp{i} quux" for i in range(6)], 5.5
    made.train.to_csv("train.csv", index=False)
    opened = workbench.load(run, train="train.csv")
    found = opened.errors().groupby("cause").id.agg(list)
    assert (found["label-error"], len(found["unlike-training"])) == (["e0", "e60"], 6)
    assert found["unexplained"] == ["e110", "e170"]
    mended = run.pred.where(~run.id.isin(found["unlike-training"]), run.gold)
    assert opened.causes()["causes"][0]["if_fixed"]["mae"] == pytest.approx(
        mean_absolute_error(run.gold, mended)
    )


def test_graded_outputs_have_weak_slices():
    records = [
        {"grade": int(i % 20 > 0 and i >= 30), "subject": "law" if i < 30 else "art"} for i in range(300)
    ]
    first = workbench.load(write_jsonl("run.jsonl", records)).causes()["causes"][0]
    assert (first["kind"], first["count"], first["title"]) == ("weak-slice", 30, "Weak slice: subject is law")


def test_a_run_without_errors_says_so(command):
    write_jsonl("run.jsonl", [{"text": "a b", "logprobs": [-1, -2]}] * 3)
    assert command.json("causes", "run.jsonl")["causes"] == []
    for said in (command("causes", "run.jsonl", "-o", "memo.md").out, Path("memo.md").read_text()):
        assert "Nothing counts as an error" in said
        assert "no errors" not in said and "0 errors" not in said
    right = write_jsonl("right.jsonl", [{"gold": each, "pred": each} for each in "ab"])
    assert "There are no errors" in command("causes", right).out
    found = command.json("causes", "run.jsonl", "--error-when", "perplexity>1")
    assert (found["total"], found["causes"][0]["if_fixed"]) == (3, {})


def test_a_column_that_repeats_gold_is_no_kind_of_input():
    rows = [{"gold": "abc"[i % 3], "pred": "aac"[i % 3], "answer": i % 3} for i in range(150)]
    found = workbench.load(write_jsonl("run.jsonl", rows)).causes()["causes"][0]
    assert "gold is b" in found["title"].lower() and "failing classes" in found["remedy"]


def test_what_only_counts_as_an_error_is_not_called_wrong():
    rows = [{"gold": "ab"[i % 2], "pred": "ab"[i % 2], "site": "x" if i < 30 else "y"} for i in range(300)]
    found = workbench.load(write_jsonl("run.jsonl", rows), error_when="site=x").causes()["causes"][0]
    assert "100% of 30 count as errors" in found["reason"]
