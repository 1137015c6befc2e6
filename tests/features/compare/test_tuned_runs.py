import numpy as np
import pandas as pd
import pytest

from tests.files import write


def scores(seed, scale=1.0):
    """A model whose best threshold is far under 0.5."""
    random = np.random.default_rng(seed)
    gold = random.integers(2, size=300)
    return pd.DataFrame(
        {"gold": gold, "score": scale * np.clip(random.normal(0.15 + 0.25 * gold, 0.07), 0, 1)}
    )


def saved(name, table):
    return write(name, table.to_csv(index=False))


@pytest.fixture(autouse=True)
def files(private_folder):
    """b is a with its scores halved, so that it needs another threshold for the same answers."""
    for name, scale in (("a", 1.0), ("b", 0.5)):
        saved(f"{name}/run.csv", scores(0, scale))
        saved(f"{name}/val.csv", scores(1, scale))


def compared(command, *args):
    (found,) = command.json("compare", *args, "--metrics", "accuracy")["comparisons"]
    return found["metrics"]["accuracy"]["b"], found["fixed"] + found["broken"], found["thresholds"]


def test_a_file_does_not_differ_from_itself_and_one_rule_is_said_to_apply(command):
    args = "a/run.csv", "--against", saved("copy.csv", scores(0)), "--tune-on", "a/val.csv"
    accuracy, changed, said = compared(command, *args)
    assert accuracy > 0.9 and changed == 0 and "one rule" in said
    assert all("one rule" in command(name, *args).out for name in ("compare", "check"))


def test_each_run_is_tuned_on_the_file_that_is_given_for_it(command):
    args = "a/run.csv", "--against", "b/run.csv", "--tune-on", "a/val.csv"
    assert compared(command, *args)[0] < 0.7
    accuracy, changed, said = compared(command, *args, "--tune-on", "b/val.csv")
    assert accuracy > 0.9 and changed <= 2 and "of its own" in said
    assert "3 times, for 2 runs" in command.refusal("compare", *args, *["--tune-on", "b/val.csv"] * 2)


def test_each_run_is_tuned_as_its_run_toml_says(command):
    for name in "ab":
        write(f"{name}/run.toml", 'predictions = "run.csv"\ntune_on = "val.csv"\n')
    accuracy, changed, said = compared(command, "a", "--against", "b")
    assert accuracy > 0.9 and changed <= 2 and "of its own" in said
    assert "Only b is tuned" in compared(command, saved("plain.csv", scores(0)), "--against", "b")[2]


def test_each_run_is_tuned_on_its_own_validation_split(command):
    for name, scale in (("a.csv", 1.0), ("b.csv", 0.5)):
        saved(name, pd.concat([scores(0, scale).assign(split="test"), scores(1, scale).assign(split="dev")]))
    accuracy, changed, said = compared(
        command, "a.csv", "--against", "b.csv", "--split", "test", "--tune-on", "a.csv"
    )
    assert accuracy > 0.9 and changed <= 2 and "on b.csv dev for b" in said


def test_a_run_without_scores_keeps_its_answers_with_a_warning(command):
    saved("hard.csv", scores(0).assign(pred=1).drop(columns="score"))
    found = command.json("compare", "a/run.csv", "--against", "hard.csv", "--tune-on", "a/val.csv")
    assert "Only a is tuned" in found["comparisons"][0]["thresholds"]
    assert "has tuned thresholds" in str(found["warnings"])
