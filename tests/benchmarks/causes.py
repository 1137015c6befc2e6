"""How often each planted cause of a classifier's errors is found, and how often a random error is given one.

    python -m tests.benchmarks.causes DATA [--sets banking77,slurp] [--seeds 20-23] [--no-train]

DATA holds banking77, slurp and ted-sk-en. Each seed trains a model on words, and one on characters.
"""

import argparse
import contextlib
import io
import json
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from tests.benchmarks.planting import OWN, RANDOM, planted
from workbench import cli


def banking77(data):
    train = pd.read_csv(data / "banking77/train.csv").rename(columns={"category": "gold"})
    return train, pd.read_csv(data / "banking77/words-test.csv", usecols=["text", "gold"])


def slurp(data):
    """Commands to a home assistant, labelled by their 18 scenarios. Three fifths are trained on."""
    records = map(json.loads, (data / "slurp/hermit.jsonl").read_text("utf-8").splitlines())
    whole = pd.DataFrame({"text": each["text"], "gold": each["reference"]["scenario"]} for each in records)
    train = whole.sample(frac=0.6, random_state=0)
    return train, whole.drop(train.index)


SETS = {"banking77": banking77, "slurp": slurp}


def measured(train, test, with_training):
    """Each error with its planted and its found cause, and the training rows that `fixes` would relabel."""
    with tempfile.TemporaryDirectory() as os.environ["WORKBENCH_REVIEW_DIR"]:
        folder = Path(os.environ["WORKBENCH_REVIEW_DIR"])
        for name, frame in (("run.csv", test), ("train.csv", train)):
            frame.drop(columns="planted").to_csv(folder / name, index=False)
        options = {"train": folder / "train.csv"} if with_training else {}
        errors = workbench.load(folder / "run.csv", **options).errors()[["id", "cause"]]
        if with_training:
            with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
                cli.run(
                    ["fixes", f"{folder}/run.csv", "--train", f"{folder}/train.csv", "-o", f"{folder}/out"]
                )
            train = train.assign(listed=train.id.isin(pd.read_csv(folder / "out/train_labels.csv").train_id))
    return errors.merge(test[["id", "planted"]]), train


def show(errors, train):
    kinds = sorted(set(errors.planted) - {OWN, RANDOM})
    found = {kind: (errors.cause[errors.planted == kind] == kind).mean() for kind in kinds}
    for kind, share in found.items():
        right = (errors.planted[errors.cause == kind] == kind).mean()
        print(f"  {kind:16} {share:4.0%} found of {(errors.planted == kind).sum():5,}", end="; ")
        print(f"{right:4.0%} of its verdicts were planted")
    print(f"  {'average':16} {np.mean(list(found.values())):4.0%}")
    for name in (RANDOM, OWN):
        theirs = errors.cause[errors.planted == name]
        print(f"  {name:16} {(theirs != 'unexplained').mean():4.0%} of {len(theirs):,} given a cause")
    if "listed" in train:
        flipped = train.planted == "label-error"
        print(
            f"  training labels  {train.listed[flipped].mean():4.0%} of {flipped.sum():,} flips listed",
            end="; ",
        )
        print(f"{(train.planted[train.listed] != '').mean():.0%} of those listed were flipped or mixed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--seeds", default="20-23")
    parser.add_argument("--no-train", action="store_true", help="give the workbench no training data")
    options = parser.parse_args()
    first, last = map(int, options.seeds.split("-"))
    others = (options.data / "ted-sk-en/ted.ref.detok.eng").read_text("utf-8").splitlines()
    for name in options.sets.split(","):
        runs = [
            measured(*planted(*SETS[name](options.data), others, kind, rng), not options.no_train)
            for seed in range(first, last + 1)
            for number, kind in enumerate(("words", "characters"))
            for rng in [np.random.default_rng([seed, number])]
        ]
        print(f"{name}, {len(runs)} runs, {np.mean([len(errors) for errors, _ in runs]):.0f} errors in each")
        show(*(pd.concat(each, ignore_index=True) for each in zip(*runs, strict=True)))
