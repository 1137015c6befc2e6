"""The optimiser, against trying every threshold one by one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench import WorkbenchError
from workbench.analysis.tuning import Goal, tune
from workbench.options import Options
from workbench.progress import Progress
from workbench.workspace import State, Workspace, classes


def opened(seed, count, several=False, **options):
    random = np.random.default_rng(seed)
    gold = np.append(np.arange(count), random.integers(count, size=30))
    probs = (
        np.array([random.multinomial(20, random.dirichlet(1 + np.eye(count)[each])) for each in gold]) / 20
    )
    table = pd.DataFrame({"gold": gold[:, None].tolist() if several else gold, "probs": probs.tolist()})
    return Workspace.open(Options.parse(options), data=table)


def worth(workspace, rule, goal):
    selection = workspace.select(State(rule))
    own = classes.per_class(selection, workspace.door)["1"]
    precision, recall = own["precision"] or 0, own["recall"]
    return {
        "macro_f1": lambda: selection.metric("macro_f1"),
        "cost": lambda: -selection.metric("cost"),
        "f1": lambda: own["f1"],
        "precision>=0.7": lambda: recall if precision >= 0.7 else -1,
        "recall>=0.8": lambda: precision if recall >= 0.8 else -1,
    }[goal]()


@pytest.mark.parametrize("goal", ["macro_f1", "cost", "f1", "precision>=0.7", "recall>=0.8"])
@settings(max_examples=12)
@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans())
def test_no_threshold_beats_the_one_that_is_picked(goal, seed, count, has_rival):
    workspace = opened(seed, count, cost="1:0=4", threshold=["0=0.35"] * (has_rival and count > 2))
    task, rule = workspace.task, workspace.start.rule
    picked = tune(task, rule, None, Goal.parse(f"1:{goal}"), Progress()).rule
    tried = [task.with_threshold(rule, 1, x) for x in np.arange(0.0125, 1, 0.025)]
    assert (
        worth(workspace, picked, goal) >= max(worth(workspace, each, goal) for each in [rule, *tried]) - 1e-12
    )


def test_in_a_multilabel_run_each_label_gets_its_own_best_threshold():
    workspace = opened(3, 3, several=True)
    task, rule = workspace.task, workspace.start.rule
    picked = tune(task, rule, None, Goal.parse("macro_f1"), Progress()).rule
    best = max(worth(workspace, rule.with_threshold(1, x), "f1") for x in np.arange(0.025, 1, 0.05))
    assert worth(workspace, picked, "f1") == pytest.approx(best)
    assert worth(workspace, picked, "macro_f1") > worth(workspace, rule, "macro_f1")


def test_a_bound_that_cannot_be_met_is_reported():
    workspace = Workspace.open(Options(), data=pd.DataFrame({"gold": [0, 1, 0], "score": [0.9, 0.6, 0.1]}))
    tuned = tune(workspace.task, workspace.start.rule, None, Goal.parse("precision >= 90%"), Progress())
    assert (tuned.rule, tuned.unmet) == (workspace.start.rule, ["1"])


@pytest.mark.parametrize("text", ["auc", "precision>=90", "recall", "precision>=."])
def test_an_unknown_objective_lists_the_known_ones(text):
    with pytest.raises(WorkbenchError, match="macro_f1, f1, fbeta, cost"):
        Goal.parse(text)
