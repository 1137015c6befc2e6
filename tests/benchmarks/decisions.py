"""How often the verdicts on weights, drift, ties and seeds are wrong, on simulated runs whose truth is known.

Run: python -m tests.benchmarks.decisions [TRIALS]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.metrics import f1_score

import workbench


def weighted_coverage(trials, size, kind):
    """The share of 95% intervals that hold the population's weighted value."""
    rng = np.random.default_rng(1)

    def draw(n):
        gold = rng.integers(3, size=n)
        is_right = rng.random(n) < np.array([0.9, 0.8, 0.6])[gold]
        weights = rng.lognormal(size=n) if kind == "lognormal" else np.array([1.0, 1.0, 20.0])[gold]
        return pd.DataFrame({"gold": gold, "pred": np.where(is_right, gold, (gold + 1) % 3), "w": weights})

    whole = draw(2_000_000)
    truth = {
        "accuracy": np.average(whole.gold == whole.pred, weights=whole.w),
        "macro_f1": f1_score(whole.gold, whole.pred, average="macro", sample_weight=whole.w),
    }
    found = [
        workbench.load(draw(size), col="weight=w").report(list(truth))["intervals"] for _ in range(trials)
    ]
    return {
        name: np.mean([each[name][0] <= x <= each[name][1] for each in found]) for name, x in truth.items()
    }


def drift_rate(trials, size, before, after):
    """The share of runs with a finding, where the rate of errors changes for the last quarter of a year."""
    rng, found = np.random.default_rng(2), 0
    for _ in range(trials):
        days = rng.integers(360, size=size)
        is_wrong = rng.random(size) < np.where(days < 270, before, after)
        gold, dates = rng.integers(2, size=size), np.datetime64("2024-01-01") + days
        run = workbench.load(pd.DataFrame({"gold": gold, "pred": gold ^ is_wrong, "date": dates.astype(str)}))
        found += run.slices("date", resamples=0)["drift"] is not None
    return found / trials


def compared(rng, skills, names, size=500):
    """Runs that share each example's difficulty, as models of one family do."""
    gold, hard = rng.integers(2, size=size), rng.normal(size=size)
    for name, skill in zip(names, skills, strict=True):
        is_wrong = 0.8 * hard + 0.6 * rng.normal(size=size) > skill
        pd.DataFrame({"id": range(size), "gold": gold, "pred": gold ^ is_wrong}).to_csv(name, index=False)
    return workbench.load(names[0], against=names[1:]).compare("accuracy")


def false_losers(trials, runs):
    """The share of contests among equal runs in which any is said to be behind the best."""
    rng, names = np.random.default_rng(3), [f"run{i}.csv" for i in range(runs)]
    found = (compared(rng, [1] * runs, names)["ranking"]["runs"] for _ in range(trials))
    return np.mean([not all(each["tied_with_best"] for each in ranked) for ranked in found])


def seed_verdicts(trials, seeds, gap):
    """How often the systems differ by their verdict, and how often one seed of each does."""
    rng, found = np.random.default_rng(4), []
    names = [f"{system}-seed{i}.csv" for system in "ab" for i in range(seeds)]
    for _ in range(trials):
        skills = norm.ppf(np.repeat([0.8, 0.8 + gap], seeds) + 0.025 * rng.normal(size=2 * seeds))
        result = compared(rng, skills, names, 2000)
        pair = result["comparisons"][seeds - 1]["metrics"]["accuracy"]
        found.append([result["seeds"]["systems"][1]["p"] < 0.05, pair["p"] < 0.05])
    return dict(zip(("systems", "one seed of each"), np.mean(found, axis=0), strict=True))


def main(trials):
    for size in (100, 1000):
        for kind in ("lognormal", "by class"):
            print(f"coverage, {size} examples, {kind} weights:", weighted_coverage(trials, size, kind))
    for size, before, after in ((300, 0.2, 0.2), (3000, 0.2, 0.2), (3000, 0.02, 0.02), (3000, 0.1, 0.2)):
        print(
            f"drift found, {size} examples, errors {before} then {after}:",
            drift_rate(trials, size, before, after),
        )
    print("an equal run is behind the best of 10:", false_losers(trials, 10))
    for seeds, gap in ((3, 0), (5, 0), (5, 0.06)):
        print(f"a difference is found, {seeds} seeds, true gap {gap}:", seed_verdicts(trials, seeds, gap))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["WORKBENCH_REVIEW_DIR"] = str(Path(folder, "reviews"))
        main(int(sys.argv[1]) if sys.argv[1:] else 400)
