"""How often discovery finds a planted slice, and how often it reports one where there is none.

    python tests/benchmarks/discovery.py [--runs 40] [--rows 20000] [--speech FIRST.json SECOND.json]

A planted slice holds 2% of the rows at a 40% error rate, in a run with 10% overall. It counts as found when
one of the top five slices shares half of their union with it. --speech takes two NeMo manifests.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein

from workbench.core.column import Column
from workbench.core.text.words import SplitTexts
from workbench.features.slices.discovery import Fields, discover
from workbench.features.slices.partition import query_of
from workbench.features.slices.topics.topic import TopicSource
from workbench.progress import Progress

SHARE, PLANTED_RATE, RATE = 0.02, 0.4, 0.1
TOPICS = TopicSource("text")
PLANTED = (
    "value",
    "range",
    "word",
    "value+value",
    "value+range",
    "value+word",
    "range+range",
    "range+word",
    "word+word",
)


def column(values):
    return Column("", pa.chunked_array([values]), "")


class Run:
    """Four categorical fields, four numeric ones, and texts over 5,000 words with Zipf's frequencies."""

    def __init__(self, size, rng):
        self.size, self.rng = size, rng
        self.codes = {f"kind{count}": rng.integers(count, size=size) for count in (3, 8, 30, 200)}
        self.numbers = {"duration": rng.lognormal(1, 0.7, size), "noise": rng.normal(0, 12, size)}
        lengths = 3 + rng.poisson(9, size)
        self.offsets = np.append(0, np.cumsum(lengths))
        self.others = {"length": lengths, "stars": rng.integers(1, 6, size)}
        frequencies = 1 / np.arange(1, 5001)
        self.words = rng.choice(5000, self.offsets[-1], p=frequencies / frequencies.sum())

    def plant(self, kind, share, turn):
        """A condition that holds on this share of the rows."""
        if kind == "range":
            values = list(self.numbers.values())[turn]
            start = self.rng.choice([0, 1 - share, *self.rng.uniform(0, 1 - share, 2)])
            low, high = np.quantile(values, [start, min(start + share, 1)])
            return (values >= low) & (values <= high)
        mask = self.rng.random(self.size) < share
        if kind == "value":
            self.codes[("kind8", "kind30")[turn]][mask] = 200
        else:
            self.words[self.offsets[:-1][mask] + turn] = 5000 + turn
        return mask

    def fields(self):
        names = pa.array([f"w{number}" for number in range(5002)])
        texts = pc.binary_join(pa.ListArray.from_arrays(self.offsets, names.take(self.words)), " ")
        categories = {name: column(names.take(codes)) for name, codes in self.codes.items()}
        return Fields(categories | self.numbers | self.others, {"text": SplitTexts(column(texts))}, TOPICS)


def planted(kinds, size, rng):
    run = Run(size, rng)
    first = rng.uniform(0.05, 0.4)
    shares = [SHARE] if len(kinds) == 1 else [first, SHARE / first]
    mask = np.logical_and.reduce([run.plant(kinds[i], shares[i], i) for i in range(len(kinds))])
    errors = rng.random(size) < np.where(mask, PLANTED_RATE, (RATE - SHARE * PLANTED_RATE) / (1 - SHARE))
    return errors, run.fields(), mask


def overlap(kinds, size, rng):
    errors, fields, mask = planted(kinds, size, rng)
    slices = discover(errors, fields, Progress()).slices
    shared = [mask[each.rows].sum() / (mask.sum() + (~mask[each.rows]).sum()) for each in slices[:5]]
    return max(shared, default=0), len(slices)


def false_alarm(kind, size, rng):
    run, options = Run(size, rng), {}
    lengths = run.others["length"]
    if kind == "errors":
        values = rng.random(size) < RATE
    elif kind == "grouped errors":
        groups = options["groups"] = rng.integers(size // 40, size=size)
        run.codes["kind30"] = rng.integers(30, size=size)[groups]
        run.numbers["noise"] = rng.normal(size=size)[groups]
        values = rng.random(size) < rng.beta(0.5, 4.5, size)[groups]
    elif kind == "paired edits":
        noisiness = np.where(run.codes["kind8"] == 0, 0.2, 0.02)
        values = rng.poisson(lengths * (noisiness + 0.01)) - rng.poisson(lengths * noisiness)
        options["weights"] = lengths
    else:
        values = rng.lognormal(0, 1.5, size)
    return bool(discover(values, run.fields(), Progress(), **options).slices)


def speech(paths):
    first, second = ([json.loads(line) for line in path.read_text("utf-8").splitlines()] for path in paths)
    edits = [
        [Levenshtein.distance(r["text"].split(), r["pred_text"].split()) for r in run]
        for run in (first, second)
    ]
    lengths = np.array([len(row["text"].split()) for row in first])
    metadata = {"duration": np.array([row["duration"] for row in first]), "length": lengths}
    texts = {"reference": SplitTexts(column([row["text"] for row in first]))}
    print(f"Word edits of {paths[1].name} less those of {paths[0].name}")
    for each in discover(
        np.diff(edits, axis=0)[0],
        Fields(metadata, texts, TopicSource("reference")),
        Progress(),
        weights=lengths,
    ).slices:
        print(f"  {query_of(each.conditions)}: {each.count} rows, {each.weight_share:.0%} of words", end=", ")
        print(f"{each.share:.0%} of the gap, p {each.p:.1g}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--speech", nargs=2, type=Path)
    options = parser.parse_args()
    rng, runs = np.random.default_rng(0), options.runs
    for name in PLANTED if runs else ():
        shared, counts = np.transpose([overlap(name.split("+"), options.rows, rng) for _ in range(runs)])
        print(f"{name:12} found in {(shared >= 0.5).sum()} of {runs}", end=", ")
        print(f"median overlap {np.median(shared):.2f}, {counts.mean():.2f} slices a run")
    for name in ("errors", "grouped errors", "paired edits", "skewed losses") if runs else ():
        alarms = sum(false_alarm(name, options.rows, rng) for _ in range(2 * runs))
        print(f"{name:15} nothing planted, nothing reported in {2 * runs - alarms} of {2 * runs}")
    if options.speech:
        speech(options.speech)
