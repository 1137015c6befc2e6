"""How often two equally good systems are called different."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import workbench


def classifiers(random, size):
    """Five classes. Some examples are hard for both systems, as in real runs."""
    gold, hardness = random.integers(5, size=size), random.beta(1, 4, size)
    return [
        pd.DataFrame(
            {
                "gold": gold,
                "pred": (gold + (random.random(size) < hardness) * random.integers(1, 5, size=size)) % 5,
            }
        )
        for _ in range(2)
    ]


def generators(random, size):
    references = [random.integers(50, size=random.integers(5, 15)) for _ in range(size)]
    hardness = random.beta(1, 4, size)

    def written(rows):
        return [" ".join(f"w{word}" for word in row) for row in rows]

    outputs = (
        [
            np.where(random.random(len(row)) < rate, 99, row)
            for row, rate in zip(references, hardness, strict=True)
        ]
        for _ in range(2)
    )
    return [pd.DataFrame({"ref": written(references), "hyp": written(each)}) for each in outputs]


SYSTEMS = {classifiers: ["accuracy", "macro_f1"], generators: ["wer", "bleu"]}


def false_alarms(systems, trials, size, folder, resamples=1000):
    random, path, names = np.random.default_rng(2), Path(folder) / "other.parquet", SYSTEMS[systems]
    alarms = np.zeros(len(names))
    for _ in range(trials):
        first, second = systems(random, size)
        second.to_parquet(path)
        found = workbench.load(first, against=path).compare(names, resamples)["comparisons"][0]["metrics"]
        alarms += [found[name]["p"] < 0.05 for name in names]
    return dict(zip(names, alarms / trials, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--size", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_REVIEW_DIR"]:
        for each in SYSTEMS:
            for name, share in false_alarms(
                each, arguments.trials, arguments.size, os.environ["WORKBENCH_REVIEW_DIR"]
            ).items():
                print(f"{name}: {share:.1%}")
