"""A small classifier whose classes each have words of their own, and ways to damage it."""

import numpy as np
import pandas as pd

LABELS = ["apple", "boat", "cloud", "drum", "eagle", "fern"]


def text(label, rng):
    words = [f"{label}{letter}" for letter in rng.choice([*"abcdefgh"], 4, replace=False)]
    return " ".join([*words, *rng.choice(["the", "some", "my", "please", "now", "again"], 2)])


def examples(prefix, each, rng):
    gold = np.repeat(LABELS, each)
    ids = [f"{prefix}{i}" for i in range(len(gold))]
    return pd.DataFrame({"id": ids, "text": [text(label, rng) for label in gold], "gold": gold})


class Run:
    """Every answer is right until it is changed. Row 50 * i starts class i."""

    def __init__(self, seed=0):
        self.rng = np.random.default_rng(seed)
        self.train, self.run = examples("t", 40, self.rng), examples("e", 50, self.rng)
        self.run["channel"] = self.rng.choice(["web", "app"], len(self.run))
        self.probs = np.full((len(self.run), len(LABELS)), 0.01)
        self.probs[self.run.index, self.run.index // 50] = 0.95

    def answer(self, rows, label, doubt=0.01):
        """`doubt` is what gold's class keeps."""
        for row in rows:
            self.probs[row] = 0.01
            self.probs[row, row // 50], self.probs[row, LABELS.index(label)] = doubt, 0.96 - doubt
        return self

    def at_random(self, rows):
        for row in rows:
            self.answer([row], LABELS[(row // 50 + self.rng.integers(1, 6)) % 6])
        return self

    def saved(self):
        self.train.to_csv("train.csv", index=False)
        scores = pd.DataFrame(self.probs, columns=[f"prob_{label}" for label in LABELS])
        pd.concat([self.run, scores], axis=1).to_csv("run.csv", index=False)
        return "run.csv"


def damaged():
    """One of each cause, and the rows that each should be given."""
    made, rng = Run(), np.random.default_rng(1)
    made.run.loc[[0, 1, 2], "gold"] = ["boat", "cloud", "boat"]
    for label, other in (("cloud", "drum"), ("drum", "cloud")):
        mixed = made.train.index[40 * LABELS.index(label) :][:15]
        made.train.loc[mixed, "text"] = [text(other, rng) for _ in mixed]
    made.answer(range(100, 108), "drum", 0.3).answer(range(150, 156), "cloud", 0.3)
    made.train = made.train[(made.train.gold != "fern") | (made.train.index < 203)]
    made.at_random(range(250, 270)).at_random(foreign := range(10, 15))
    made.answer([20, 120], "boat").answer([70, 170], "fern")
    made.run.loc[foreign, "text"] = [f"zorp{i} quux{i} blee{i} the" for i in foreign]
    made.answer(range(200, 213), "apple", 0.4)
    fax = [30, 31, 32, 33, 80, 81, 82, 83, 84, 85, 230, 231]
    made.run.loc[[*fax, 34, 86], "channel"] = "fax"
    for row, label in zip(
        fax, ["boat", "cloud", "drum", "fern", *["apple", "cloud", "drum"] * 2, "boat", "drum"], strict=True
    ):
        made.answer([row], label)
    return made, {
        "label-error": [0, 1, 2],
        "class-overlap": [*range(100, 108), *range(150, 156)],
        "thin-class": [*range(250, 270)],
        "unlike-training": [*foreign],
        "threshold": [*range(200, 213)],
        "weak-slice": fax,
        "unexplained": [20, 70, 120, 170],
    }
