"""Near duplicates through the index, against rapidfuzz's cdist over all pairs.

    python -m tests.benchmarks.leakage TEXTS... [--train 100000] [--test 10000] [--cutoff 90]

Each of TEXTS is a CSV with a `text` column, or a file with one text a line. New texts are drawn from a chain
of its words, so they repeat its phrases. A fifth of the test texts are training texts with typos or word edits.
"""

import argparse
import csv
import random
import string
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz import fuzz, process

from tests.benchmarks import timing
from workbench.core.column import Column
from workbench.features.leakage.matching import find_leaks
from workbench.features.leakage.near import indexed_pairs
from workbench.progress import Progress


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)] if path.suffix == ".csv" else list(file)


def drawn(sources, count, rng):
    """Distinct texts in which a word follows the two before it, and now and then only the last one."""
    follows = defaultdict(list)
    for words in filter(None, map(str.split, sources)):
        words = ["", "", *words, ""]
        for first, second, third in zip(words, words[1:], words[2:], strict=False):
            follows[first, second].append(third)
            follows[second].append(third)
    texts = {}
    while len(texts) < count:
        words = ["", ""]
        while word := rng.choice(
            (rng.random() < 0.8 and follows.get(tuple(words[-2:]))) or follows[words[-1]]
        ):
            words.append(word)
        if len(words) > 4:
            texts[" ".join(words[2:])] = None
    return rng.sample(list(texts), count)


def edited(text, vocabulary, rng):
    for _ in range(rng.randint(1, 2 + len(text) // 25)):
        by_word = rng.random() < 0.4
        parts = text.split() if by_word else list(text)
        place, new = rng.randrange(len(parts)), rng.choice(vocabulary if by_word else string.ascii_lowercase)
        old = parts[place : place + 2]
        parts[place : place + 2] = rng.choice([[new, *old], [new, *old[1:]], old[1:], old[::-1]])
        text = (" " if by_word else "").join(parts).strip() or text
    return text


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def all_pairs(test, train, cutoff):
    """In blocks, so that the matrix fits in memory. Only cdist itself is timed."""
    pairs, wall, cpu = {}, 0, 0
    for start in range(0, len(test), 2500):
        block = test[start : start + 2500]
        scores, *took = timed(
            lambda block=block: process.cdist(block, train, scorer=fuzz.ratio, score_cutoff=cutoff, workers=2)
        )
        wall, cpu = wall + took[0], cpu + took[1]
        rows, columns = np.divmod(np.flatnonzero(scores.ravel() > 0), len(train))
        pairs |= {(start + i, j): scores[i, j] for i, j in zip(rows.tolist(), columns.tolist(), strict=True)}
    return pairs, wall, cpu


def as_typed(test, train, cutoff):
    """The seconds that the command takes."""
    with tempfile.TemporaryDirectory() as folder:
        run, training = Path(folder, "run.csv"), Path(folder, "train.csv")
        for path, texts in ((run, test), (training, train)):
            labels = [random.Random(text).choice("ab") for text in texts]
            answers = {"pred": labels[::-1]} if path == run else {}
            pd.DataFrame({"text": texts, "gold": labels, **answers}).to_csv(path, index=False)
        return timing.process("-m", "workbench", "leaks", run, "--train", training, "--similarity", cutoff)[0]


def measure(path, options):
    rng = random.Random(options.seed)
    sources = read(path)
    texts = drawn(sources, options.train + options.test, rng)
    train, test = texts[: options.train], texts[options.train :]
    vocabulary = " ".join(sources).split()
    test[::5] = [edited(rng.choice(train), vocabulary, rng) for _ in test[::5]]
    columns = [Column("text", pa.chunked_array([side]), "") for side in (test, train)]
    leaks, wall = find_leaks(*columns, Progress(), options.cutoff), as_typed(test, train, options.cutoff)
    pairs, full_wall, full_cpu = all_pairs(test, train, options.cutoff)
    best = defaultdict(float)
    for (row, _), score in pairs.items():
        best[row] = max(best[row], score)
    found = dict(zip(leaks.rows.tolist(), leaks.similarities, strict=True))
    batches = indexed_pairs(pa.array(test), pa.array(train), options.cutoff, Progress())
    proposed = {
        pair for rows, others, _ in batches for pair in zip(rows.tolist(), others.tolist(), strict=True)
    }
    print(
        f"{path.name}: {len(test):,} against {len(train):,}, {np.mean([len(t) for t in train]):.0f} characters a text"
    )
    print(
        f"  cdist       {full_wall:6.2f} s, CPU {full_cpu:6.2f} s, {len(best):,} texts in {len(pairs):,} pairs"
    )
    print(f"  leaks       {wall:6.2f} s, {full_wall / wall:.1f} times faster, {leaks.counts}")
    print(f"  texts found {np.mean([found.get(row, 0) >= options.cutoff for row in best]):.2%}", end=", ")
    print(
        f"with a match as good {np.mean([found.get(row, 0) > s - 1e-3 for row, s in best.items()]):.2%}",
        end=", ",
    )
    print(f"pairs found {len(proposed & pairs.keys()) / len(pairs):.2%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", nargs="+", type=Path)
    for name, default in (("train", 100_000), ("test", 10_000), ("cutoff", 90), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    for path in options.texts:
        measure(path, options)
