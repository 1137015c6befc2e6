"""A tagger's report as people type it, beside seqeval.

python -m tests.benchmarks.spans FOLDER [reports] [threshold] [--scales 1 10]
"""

import json
import time
from dataclasses import replace

import numpy as np

from tests.benchmarks.scoring import REPORT, apart, beside_first, main
from tests.files import selection_of
from workbench.core.selection import Selection

_SEQEVAL = """
import json, sys
from seqeval.metrics import f1_score
rows = [json.loads(line) for line in open(sys.argv[1])]
f1_score([row["tags"] for row in rows], [row["pred_tags"] for row in rows])
"""
_SENTENCES = 100_000
_TYPES = ("PER", "ORG", "LOC", "MISC")


def written(folder, size, length=15):
    """The same sentences as JSON Lines and as CoNLL. A sixth of the tokens are in spans, and 3% of tags are noise."""
    paths = folder / f"tagged-{size}.jsonl", folder / f"tagged-{size}.conll"
    if not paths[1].exists():
        random, names = np.random.default_rng(0), np.array(["O", *(f"{p}-{t}" for p in "BI" for t in _TYPES)])
        gold = random.integers(1, 5, (size, length)) * (random.random((size, length)) < 0.12)
        goes_on = (gold[:, :-1] > 0) & (random.random((size, length - 1)) < 0.4)
        gold[:, 1:] = np.where(goes_on, gold[:, :-1] + 4, gold[:, 1:])
        pred = np.where(random.random(gold.shape) < 0.03, random.integers(0, 9, gold.shape), gold)
        words, scores = random.zipf(1.3, gold.shape) % 50_000, random.uniform(0.3, 1, gold.shape).round(2)
        with paths[0].open("w") as lines, paths[1].open("w") as columns:
            for i in range(size):
                row = [f"w{each}" for each in words[i]], names[gold[i]].tolist(), names[pred[i]].tolist()
                record = dict(
                    zip(("tokens", "tags", "pred_tags", "scores"), (*row, scores[i].tolist()), strict=True)
                )
                lines.write(json.dumps(record) + "\n")
                columns.write("".join(" ".join(each) + "\n" for each in zip(*row, strict=True)) + "\n")
    return paths


def threshold_step(path):
    """Seconds to score a new threshold, with the numbers of the header."""
    first, times = selection_of(path), []
    for step in range(7):
        start = time.perf_counter()
        settings = first.state.settings.with_threshold(None, 0.5 + step / 100)
        moved = Selection(first.workspace, replace(first.state, settings=settings))
        moved.metrics(moved.scored.headline)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def reports(folder, scale, repeats):
    lines, columns = apart(written, folder, scale * _SENTENCES)
    commands = {
        "seqeval's F1, JSON Lines": ("-c", _SEQEVAL, lines),
        "report, JSON Lines": (*REPORT, lines),
        "report, CoNLL": (*REPORT, columns),
    }
    beside_first(f"{scale * _SENTENCES:,} sentences", commands, repeats)


def threshold(folder, scale, repeats):
    seconds = threshold_step(written(folder, scale * _SENTENCES)[0])
    print(f"{scale * _SENTENCES:,} sentences, a threshold step: {1000 * seconds:.0f} ms", flush=True)


if __name__ == "__main__":
    main(__doc__, {"reports": reports, "threshold": threshold})
