"""The optimiser, against trying every threshold one by one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.files import selection_of, write
from workbench import WorkbenchError
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.analysis import Request
from workbench.progress import Progress
from workbench.tasks.labels import per_class
from workbench.tasks.labels.goals import Goal


def opened(seed, count, several=False, **options):
    random = np.random.default_rng(seed)
    gold = np.append(np.arange(count), random.integers(count, size=30))
    probs = (
        np.array([random.multinomial(20, random.dirichlet(1 + np.eye(count)[each])) for each in gold]) / 20
    )
    table = pd.DataFrame({"gold": gold[:, None].tolist() if several else gold, "probs": probs.tolist()})
    return selection_of(data=table, task="multilabel" if several else None, **options).workspace


def tune(task, settings, goal):
    return task.tuner(task, None, Goal.parse(goal)).tune(settings, Progress())


def worth(workspace, settings, goal):
    selection = Selection(workspace, State(settings))
    scores = per_class.per_class(Request(selection, workspace.redactor, Progress()))["per_class"]["1"]
    precision, recall = scores["precision"] or 0, scores["recall"]
    return {
        "macro_f1": lambda: selection.metric("macro_f1"),
        "cost": lambda: -selection.metric("cost"),
        "f1": lambda: scores["f1"],
        "precision>=0.7": lambda: -selection.metric("cost") if precision >= 0.7 else -99,
        "recall>=0.8": lambda: -selection.metric("cost") if recall >= 0.8 else -99,
    }[goal]()


@pytest.mark.parametrize("goal", ["macro_f1", "cost", "f1", "precision>=0.7", "recall>=0.8"])
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans())
def test_no_threshold_beats_the_one_that_is_picked(goal, seed, count, has_other):
    workspace = opened(seed, count, cost="1:0=4", threshold=["0=0.35"] * (has_other and count > 2))
    task, settings = workspace.task, workspace.start.settings
    picked = tune(task, settings, f"1:{goal}").settings
    tried = [task.with_threshold(settings, 1, x) for x in np.arange(0.0125, 1, 0.025)]
    assert (
        worth(workspace, picked, goal)
        >= max(worth(workspace, each, goal) for each in [settings, *tried]) - 1e-12
    )


def test_in_a_multilabel_run_each_label_gets_its_own_best_threshold():
    workspace = opened(3, 3, several=True)
    task, settings = workspace.task, workspace.start.settings
    picked = tune(task, settings, "macro_f1").settings
    best = max(worth(workspace, settings.with_threshold(1, x), "f1") for x in np.arange(0.025, 1, 0.05))
    assert worth(workspace, picked, "f1") == pytest.approx(best)
    assert worth(workspace, picked, "macro_f1") > worth(workspace, settings, "macro_f1")


def test_a_bound_that_cannot_be_met_is_reported():
    workspace = selection_of(data=pd.DataFrame({"gold": [0, 1, 0], "score": [0.9, 0.6, 0.1]})).workspace
    tuned = tune(workspace.task, workspace.start.settings, "precision >= 90%")
    assert (tuned.settings, tuned.unmet) == (workspace.start.settings, ["1"])


@pytest.mark.parametrize("text", ["auc", "precision>=90", "recall", "precision>=."])
def test_an_unknown_objective_lists_the_known_ones(text):
    with pytest.raises(WorkbenchError, match="macro_f1, f1, fbeta, cost"):
        Goal.parse(text)


def with_out_of_scope(name, seed, has_score):
    """The model is unsure of most texts that are out of scope, and of a few others."""
    random = np.random.default_rng(seed)
    gold = random.choice(["bill", "card", "loan", "oos"], 400, p=[0.3, 0.3, 0.3, 0.1])
    is_out = gold == "oos"
    top = np.where(is_out, random.beta(3, 5, 400), random.beta(9, 1, 400)) * 0.6 + 0.4
    best = np.where(is_out, "bill", gold)
    known = ["bill", "card", "loan", *(["oos"] if has_score else [])]
    probs = {f"prob_{each}": np.where(best == each, top, (1 - top) / (len(known) - 1)) for each in known}
    return write(name, pd.DataFrame({"gold": gold, **probs}).to_csv(index=False))


@pytest.mark.parametrize(
    ("has_score", "fallback"), [(False, None), (False, "oos"), (True, None), (True, "oos")]
)
def test_a_bound_on_one_class_leaves_the_headline_as_high_as_it_can_be(has_score, fallback):
    run, validation = (with_out_of_scope(*each, has_score) for each in (("run.csv", 1), ("val.csv", 2)))
    found = workbench.load(run, tune_on=validation, objective="oos:recall>=0.8", fallback=fallback).report()
    tuned = found["tuning"]["validation"]["after"]
    assert tuned["recall"] >= 0.8 and tuned["accuracy"] > 0.95 and found["metrics"]["accuracy"] > 0.93
    assert ("has no score" in str(found["guesses"])) == (not has_score and not fallback)


def test_no_floor_beats_the_one_that_is_picked():
    run, validation = (with_out_of_scope(*each, False) for each in (("run.csv", 1), ("val.csv", 2)))
    picked = workbench.load(run, tune_on=validation, objective="oos:recall>=0.97").report(["accuracy"], 0)
    tried = [
        workbench.load(validation, threshold=floor, fallback="oos").report(["accuracy"], 0)
        for floor in np.arange(0.6, 1, 0.02)
    ]
    best = max(each["metrics"]["accuracy"] for each in tried if each["per_class"]["oos"]["recall"] >= 0.97)
    tuned = picked["tuning"]["validation"]["after"]
    assert tuned["recall"] >= 0.97 and tuned["accuracy"] >= best


def test_a_bound_in_a_multilabel_run_keeps_micro_f1_highest():
    workspace = opened(5, 3, several=True)
    task, settings = workspace.task, workspace.start.settings

    def worth_of(each):
        selection = Selection(workspace, State(each))
        scores = per_class.per_class(Request(selection, workspace.redactor, Progress()))["per_class"]["1"]
        return selection.metric("micro_f1") if scores["recall"] >= 0.7 else -1

    best = max(worth_of(settings.with_threshold(1, x)) for x in np.arange(0.025, 1, 0.05))
    assert worth_of(tune(task, settings, "1:recall>=0.7").settings) == pytest.approx(best) and best > 0


def test_a_class_gets_another_turn_when_a_later_one_breaks_its_bound(monkeypatch):
    workspace = opened(58, 4)
    task, settings = workspace.task, workspace.start.settings
    assert not tune(task, settings, "recall>=0.6").unmet
    monkeypatch.setattr("workbench.tasks.labels.tuning._MOST_ROUNDS", 1)
    assert tune(task, settings, "recall>=0.6").unmet
