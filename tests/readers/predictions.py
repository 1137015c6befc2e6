"""One small set of predictions of each kind, to be written in the ways that tools write them."""

import jiwer
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import workbench
from tests.files import write_jsonl

COUNT = 40
_random = np.random.default_rng(14)
ORDER = _random.permutation(COUNT)
FILES = np.array([f"clip{i}.wav" for i in range(COUNT)])

FLAG = _random.integers(2, size=COUNT)
SCORE = (0.35 * FLAG + 0.01 + 0.63 * _random.random(COUNT)).round(3)
DECISION = (SCORE >= 0.5).astype(int)
CONFIDENCE = np.maximum(SCORE, 1 - SCORE)
BINARY = {"task": "classification", "accuracy": np.mean(FLAG == DECISION)}
RANKED = BINARY | {"roc_auc": metrics.roc_auc_score(FLAG, SCORE)}

NAMES = np.array(["ash", "elm", "oak"])
CLASS = _random.integers(3, size=COUNT)
PROBS = (_random.dirichlet([1, 1, 1], COUNT) + 0.4 * np.eye(3)[CLASS]) / 1.4
TOP = PROBS.argmax(axis=1)
CLASSES = {"task": "classification", "accuracy": np.mean(CLASS == TOP)}
SCORED = CLASSES | {"log_loss": metrics.log_loss(CLASS, PROBS)}

HELD = _random.integers(2, size=(COUNT, 3))
CHANCES = (0.3 * HELD + 0.7 * _random.random((COUNT, 3))).round(3)
CHOSEN = (CHANCES >= 0.5).astype(int)
SETS = {"task": "multilabel", "micro_f1": metrics.f1_score(HELD, CHOSEN, average="micro")}

VALUE = _random.normal(500, 100, COUNT).round(2)
ESTIMATE = (VALUE + _random.normal(0, 10, COUNT)).round(2)
QUANTITIES = {"task": "regression", "mae": np.abs(VALUE - ESTIMATE).mean()}

_WORDS = "a ferry leaves the quiet harbour before dawn with two pilots and no cargo".split()  # noqa: SIM905
SAID = [" ".join(_random.choice(_WORDS, 7)) for _ in range(COUNT)]
HEARD = [each.rpartition(" ")[0] + " tonight" for each in SAID]
ASKED = [f"Please write down what is said in recording number {i}." for i in range(COUNT)]
TEXTS = {"task": "generation", "wer": jiwer.wer(SAID, HEARD)}


def each_class(form, values):
    return {form.format(name): column for name, column in zip(NAMES, values.T, strict=True)}


def joined(flags, separator):
    return [separator.join(NAMES[row == 1]) for row in flags]


def saved(table, name="run.csv", **how):
    """A dictionary of columns as a CSV, or a list of records as JSON Lines."""
    if isinstance(table, list):
        return write_jsonl(name.replace(".csv", ".jsonl"), table)
    pd.DataFrame(table).to_csv(name, **{"index": False} | how)
    return name


def assert_read_as(expected, run=None, **options):
    wanted = [name for name in expected if name != "task"]
    result = workbench.load(run, **options).report(wanted, resamples=0)
    assert {"task": result["task"], **result["metrics"]} == pytest.approx(expected, abs=1e-6)
    return result
