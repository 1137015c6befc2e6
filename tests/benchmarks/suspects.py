"""Suspect labels against cleanlab's, which must be installed.

    python tests/benchmarks/suspects.py [--crowd FOLDER] [--runs CSV_OR_FOLDER...] [--seeds 3]

A FOLDER is one of cleanlab's label-errors sets: *_original_labels.npy, *_pyx.npy and, for --crowd, *_mturk.json.
A CSV has `gold` and `prob_<label>` columns. Noise is injected into the labels of each of --runs, and into
generated data on which a model is then cross-validated. F1 is that of the flagged rows against the flipped ones.
Precision at the top is among the first half as many as were flipped, with the better of cleanlab's two rankings.
"""

import argparse
import json
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.multilabel_classification.filter import find_label_issues as find_multilabel_issues
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from workbench.features.suspects.search import find_multilabel_suspects, find_suspects
from workbench.progress import Progress

RANKINGS = ("self_confidence", "normalized_margin")
NOISE = [(rate, kind) for rate in (0.03, 0.1, 0.2) for kind in ("any class", "next class")]


def read(path):
    if path.is_dir():
        gold, probs = (np.load(next(path.glob(name))) for name in ("*_original_labels.npy", "*_pyx.npy"))
        return gold.astype(int), probs.clip(0, 1)
    table = pd.read_csv(path)
    probs = table.filter(like="prob_")
    return probs.columns.get_indexer("prob_" + table["gold"]), probs.to_numpy()


def flagged(gold, probs):
    """Ours, then cleanlab's in each of its orders."""
    if gold.ndim == 2:
        lists = [np.flatnonzero(row).tolist() for row in gold]
        theirs, ours = partial(find_multilabel_issues, lists), find_multilabel_suspects
    else:
        theirs, ours = partial(find_label_issues, gold), find_suspects
    return [
        ours(gold, probs, Progress()).rows,
        *(theirs(probs, return_indices_ranked_by=by, n_jobs=1) for by in RANKINGS),
    ]


def flipped(gold, classes, rate, kind, rng):
    shift = rng.integers(1, classes, len(gold)) if kind == "any class" else 1
    return np.where(rng.random(len(gold)) < rate, (gold + shift) % classes, gold)


def given(gold, probs, rate, kind, rng):
    noisy = flipped(gold, probs.shape[1], rate, kind, rng)
    return noisy, probs, noisy != gold


def fitted(features, noisy):
    return cross_val_predict(LogisticRegression(), features, noisy, method="predict_proba")


def generated(classes, distance, rate, kind, rng):
    shares = 1 / np.arange(1, classes + 1)
    gold = rng.choice(classes, 5000, p=shares / shares.sum())
    features = rng.normal(0, distance, (classes, 20))[gold] + rng.normal(size=(5000, 20))
    noisy = flipped(gold, classes, rate, kind, rng)
    return noisy, fitted(features, noisy), noisy != gold


def multilabel(rate, kind, rng):
    gold = rng.random((4000, 8)) < np.linspace(0.05, 0.4, 8)
    features = gold @ rng.normal(size=(8, 30)) + rng.normal(size=(4000, 30))
    wrong, noisy = np.flatnonzero(rng.random(4000) < rate), gold.copy()
    labels = rng.integers(8, size=len(wrong)) if kind == "any class" else (gold[wrong].argmax(axis=1) + 1) % 8
    noisy[wrong, labels] ^= True
    return (
        noisy,
        np.transpose([fitted(features, column)[:, 1] for column in noisy.T]),
        (noisy != gold).any(axis=1),
    )


def compare(name, make, seeds):
    results = []
    for number, (rate, kind) in enumerate(NOISE * seeds):
        gold, probs, wrong = make(rate, kind, np.random.default_rng(100 + number))
        lists, top = flagged(gold, probs), wrong.sum() // 2
        f1 = [2 * wrong[rows].sum() / (len(rows) + wrong.sum()) for rows in lists[:2]]
        results.append([*f1, *(wrong[rows[:top]].sum() / top for rows in lists)])
    mean, wins = np.mean(results, axis=0), sum(ours >= theirs for ours, theirs, *_ in results)
    print(f"{name:26} F1 {mean[0]:.3f} against {mean[1]:.3f} (as good in {wins} of {len(results)})", end=", ")
    print(f"precision at the top {mean[2]:.3f} against {mean[3:].max():.3f}")


def crowd(folder):
    """A checked label is wrong when fewer than three of the five workers chose it alone."""
    checks = json.loads(next(folder.glob("*_mturk.json")).read_text("utf-8"))
    ids = np.array([check["id"] for check in checks])
    wrong = np.array([check["mturk"]["given"] < 3 for check in checks])
    corrected = np.array([check["mturk"]["guessed"] >= 3 for check in checks])
    gold, probs = read(folder)
    print(
        f"{folder.name}: {len(ids)} checked, {wrong.sum()} wrong, {corrected.sum()} with an agreed correction"
    )
    lists = dict(
        zip(("workbench", *(f"cleanlab, {by}" for by in RANKINGS)), flagged(gold, probs), strict=True)
    )
    lists["workbench, as many"] = find_suspects(gold, probs, Progress(), max(map(len, lists.values()))).rows
    for name, rows in lists.items():
        places = np.full(len(gold), len(gold))
        places[rows] = np.arange(len(rows))
        is_flagged, is_early = places[ids] < len(rows), places[ids] < 50
        print(f"  {name:28} flags {len(rows)}: {(is_flagged & wrong).sum()} wrong", end=", ")
        print(f"{(is_flagged & ~wrong).sum()} right, {(is_flagged & corrected).sum()} corrected", end="; ")
        print(f"first 50: {(is_early & wrong).sum()} wrong, {(is_early & ~wrong).sum()} right", end="; ")
        print(f"AUC among the checked {roc_auc_score(wrong, -places[ids]):.2f}")


def speed(size, classes):
    rng = np.random.default_rng(0)
    gold, probs = rng.integers(classes, size=size), rng.random((classes, size)).T
    probs /= probs.sum(axis=1, keepdims=True)
    start = time.process_time()
    find_suspects(gold, probs, Progress())
    print(f"{size:,} rows of {classes:,} classes: CPU {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--crowd", type=Path)
    parser.add_argument("--runs", nargs="*", type=Path, default=[])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    if options.crowd:
        crowd(options.crowd)
    for path in options.runs:
        compare(path.name, partial(given, *read(path)), options.seeds)
    for classes, distance in ((2, 0.5), (10, 0.55), (10, 0.9)):
        compare(f"{classes} classes, {distance} apart", partial(generated, classes, distance), options.seeds)
    compare("8 labels, multi-label", multilabel, options.seeds)
    speed(1_000_000, 20)
    speed(20_000, 5000)
