"""Paraphrases that `leaks --embed` finds, against similarities that people gave.

    python tests/benchmarks/paraphrases.py [--sts JSONL] [--references FILE FILE] [--intents RUN TRAIN]
                                           [--unrelated FILE...] [--show N]

--sts has `sentence1`, `sentence2` and a `similarity` from 0 to 5. The first sentences are the training data and the
second the run. The rule was tuned on the even rows. `pair` is the share of a band that is listed against its own
partner, and `any` the share that is listed at all, as a sentence may also be like another row's.
--references are two translations of the same lines. --intents are CSV files of texts with their labels.
Each --unrelated file has a sentence a line, and its second half is checked against its first.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import workbench

BANDS = {
    "4 or more": lambda s: s >= 4,
    "3 to under 4": lambda s: (s >= 3) & (s < 4),
    "2 to 3": lambda s: (s >= 2) & (s <= 3),
    "2 to under 3.5": lambda s: (s >= 2) & (s < 3.5),
    "2 to under 4": lambda s: (s >= 2) & (s < 4),
    "under 2": lambda s: s < 2,
}


def leaks(texts, training, embed=True):
    """For each text, the row of its training text or -1, and the kind of leak."""
    path = Path(os.environ["WORKBENCH_REVIEW_DIR"]) / "train.parquet"
    pd.DataFrame({"id": range(len(training)), "text": list(training)}).to_parquet(path)
    run = pd.DataFrame({"id": range(len(texts)), "text": list(texts), "gold": "a", "pred": "b"})
    rows, kinds = np.full(len(texts), -1), np.full(len(texts), "", object)
    for each in workbench.load(run, train=path, embed=embed).leaks()["leaks"]:
        rows[int(each["id"])], kinds[int(each["id"])] = int(each["train_id"]), each["kind"]
    return rows, kinds


def with_partner(rows, training):
    training = np.array(list(training), object)
    return (rows >= 0) & (training[rows] == training)


def sts(path):
    whole = pd.read_json(path, lines=True)
    for name, part in {"tuned on": whole[::2], "held out": whole[1::2], "all": whole}.items():
        found = [leaks(part.sentence2, part.sentence1, embed)[0] for embed in (False, True)]
        print(f"{name:16}    n   strings: pair   any   --embed: pair   any")
        for band, holds in BANDS.items():
            inside = holds(part.similarity.to_numpy())
            shares = (
                f"{with_partner(rows, part.sentence1)[inside].mean():16.1%}{(rows[inside] >= 0).mean():6.1%}"
                for rows in found
            )
            print(f"  {band:14}{inside.sum():5}{''.join(shares)}")


def lines(path):
    return Path(path).read_text("utf-8").splitlines()


def references(first, second):
    training, texts = lines(first), lines(second)
    for embed in (False, True):
        rows, _ = leaks(texts, training, embed)
        right = with_partner(rows, training)
        print(
            f"references, embed={embed}: {right.mean():.1%} found, {((rows >= 0) & ~right).sum()} mismatched"
        )


def unrelated(path):
    texts = lines(path)[:1000]
    _, kinds = leaks(texts[len(texts) // 2 :], texts[: len(texts) // 2])
    print(f"{Path(path).name}: {(kinds == 'paraphrase').sum()} of {len(kinds)} listed as paraphrases")


def intents(run_path, train_path, show):
    run, train, start = pd.read_csv(run_path), pd.read_csv(train_path), time.perf_counter()
    rows, kinds = leaks(run.text, train.text)
    found = np.flatnonzero(kinds == "paraphrase")
    alike = run.gold.to_numpy()[found] == train.iloc[:, 1].to_numpy()[rows[found]]
    print(f"intents: {(rows >= 0).sum() - len(found)} copies and {len(found)} paraphrases in {len(run)}")
    print(f"  {alike.mean():.1%} of the paraphrases have the same label; {time.perf_counter() - start:.0f} s")
    for row in np.random.default_rng(0).permutation(found)[:show]:
        print(f"  {run.text[row].strip()}  |  {train.text[rows[row]].strip()}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sts")
    parser.add_argument("--references", nargs=2)
    parser.add_argument("--intents", nargs=2)
    parser.add_argument("--unrelated", nargs="+", default=[])
    parser.add_argument("--show", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_REVIEW_DIR"] = folder
        if options.sts:
            sts(options.sts)
        if options.references:
            references(*options.references)
        if options.intents:
            intents(*options.intents, options.show)
        for path in options.unrelated:
            unrelated(path)


if __name__ == "__main__":
    main()
