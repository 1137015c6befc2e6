"""How much of some failing intents `workbench slices` finds, when only a coarse label is given.

    python tests/benchmarks/topics.py DATA [--runs 20] [--corpus banking slurp] [--nulls 40] [--embed]

DATA holds banking77/train.csv and slurp/hermit.jsonl. A run has 4,500 real texts, with
up to 30 of each intent before it is filled up. Four intents of 30 fail at 60%, and the rest at 8%. Recall is the
share of those intents' examples that the queries of the top five slices select, and precision is the share of
what they select that is of those intents. --embed also measures with the encoder, whose vectors are passed as a
file so that each text is encoded once.

banking: Banking77's intents, dealt at random into five labels, and filled up with SLURP under one label a scenario.
slurp: SLURP's intents under their scenarios, filled up with Banking77 likewise.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import workbench
from workbench.features.embeddings.encoder import SentenceEncoder
from workbench.progress import Progress

ROWS, EACH, FAILING, PLANTED_RATE, RATE = 4500, 30, 4, 0.6, 0.08


def corpora(data):
    banking = pd.read_csv(data / "banking77/train.csv").rename(columns={"category": "intent"})
    lines = map(json.loads, (data / "slurp/hermit.jsonl").read_text("utf-8").splitlines())
    frames = [(each["text"], each["reference"]["scenario"], each["reference"]["action"]) for each in lines]
    slurp = pd.DataFrame([(t, s, f"{s}_{a}") for t, s, a in frames], columns=["text", "gold", "intent"])
    return pd.concat([banking.assign(corpus="banking"), slurp.assign(corpus="slurp")], ignore_index=True)


def drawn(texts, corpus, rng):
    """The rows of a run, and which of them are of a failing intent."""
    texts = texts.sample(frac=1, random_state=rng)
    intents = rng.permutation(sorted(set(texts.intent[texts.corpus == "banking"])))
    texts["gold"] = texts.gold.fillna(
        texts.intent.map({each: f"bank{i % 5}" for i, each in enumerate(intents)})
    )
    counts = texts.intent[texts.corpus == corpus].value_counts()
    failing = rng.choice(sorted(counts.index[counts >= EACH]), FAILING, replace=False)
    turn = texts.groupby("intent").cumcount()
    first = texts[turn < EACH]
    spare = texts[(turn >= EACH) & (texts.corpus != corpus)]
    run = pd.concat([first, spare.head(ROWS - len(first))]).sample(frac=1, random_state=rng)
    return run, run.intent.isin(failing).to_numpy()


def loaded(run, errors, vectors, folder, groups=None):
    table = pd.DataFrame(
        {"id": [f"e{i}" for i in range(len(run))], "text": run.text.values, "gold": run.gold.values}
    )
    labels = sorted(set(run.gold))
    table["pred"] = np.where(
        errors, run.gold.map(dict(zip(labels, np.roll(labels, 1), strict=True))), run.gold
    )
    options = {}
    if groups is not None:
        table["author"], options["col"] = groups, "group=author"
    if vectors is not None:
        options["embeddings"] = folder / "vectors.npy"
        np.save(options["embeddings"], vectors[run.index])
    table.to_csv(folder / "run.csv", index=False)
    return workbench.load(folder / "run.csv", **options)


def planted(texts, corpus, vectors, folder, seed):
    rng = np.random.default_rng(seed)
    run, failing = drawn(texts, corpus, rng)
    opened = loaded(run, rng.random(len(run)) < np.where(failing, PLANTED_RATE, RATE), vectors, folder)
    slices, held = opened.slices()["slices"], np.zeros(len(run), bool)
    for each in slices[:5]:
        ids = [example["id"] for example in opened.where(each["query"]).show(top=ROWS)]
        assert len(ids) == each["n"]
        held[[int(name[1:]) for name in ids]] = True
    return held[failing].mean(), failing[held].mean() if held.any() else np.nan, len(slices)


def false_alarm(texts, vectors, folder, seed, is_grouped):
    """The rows of a group are five texts of one intent, and they share a rate of errors."""
    rng = np.random.default_rng(seed)
    run, _ = drawn(texts, "banking", rng)
    groups, rates = None, RATE
    if is_grouped:
        groups = pd.factorize(run.intent + (run.groupby("intent").cumcount() // 5).astype(str))[0]
        rates = rng.beta(0.25, 0.25 / RATE - 0.25, len(run))[groups]
    return bool(loaded(run, rng.random(len(run)) < rates, vectors, folder, groups).slices()["slices"])


def measure(texts, vectors, folder, options):
    name = "words" if vectors is None else "embeddings"
    for corpus in options.corpus if options.runs else ():
        results = [planted(texts, corpus, vectors, folder, options.seed + i) for i in range(options.runs)]
        recall, precision, count = np.nanmean(results, axis=0)
        print(f"{corpus:8}{name:11} recall {recall:.2f}, precision {precision:.2f}", end=", ")
        print(f"{count:.1f} slices a run", flush=True)
    for is_grouped in (False, True) if options.nulls else ():
        seeds = range(options.seed, options.seed + options.nulls)
        quiet = sum(not false_alarm(texts, vectors, folder, seed, is_grouped) for seed in seeds)
        kind = "grouped" if is_grouped else "errors"
        print(
            f"{kind:8}{name:11} nothing planted, nothing reported in {quiet} of {options.nulls}", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--nulls", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", nargs="+", default=["banking", "slurp"], choices=["banking", "slurp"])
    parser.add_argument("--embed", action="store_true")
    options = parser.parse_args()
    texts = corpora(options.data)
    with tempfile.TemporaryDirectory() as folder:
        measure(texts, None, Path(folder), options)
        if options.embed:
            vectors = SentenceEncoder(None).encode(pa.chunked_array([texts.text.tolist()]), Progress())
            measure(texts, vectors, Path(folder), options)
