"""How many of the first ten suggestions are right, from three tagged errors.

    python tests/benchmarks/suggestions.py [--intents CSV] [--translation REF HYP] [--embed] [--draws 3] [--tuning]

--intents has `text`, `gold` and `prob_<label>` columns. The tag is one intent, which the run does not show: it has
13 or 20 of the errors, beside 300 from other intents. The run's labels are either unrelated to the intents, or ten
coarse classes of them with random wrong predictions. The weights were tuned on every other intent, which --tuning
takes, and the rest are reported. Then the file's own errors are used, with a much mistaken label as the tag.
With --translation, the tag is that the output lacks a certain word of the reference.
`at once` takes the first ten of one list. `one by one` accepts or rejects the first, and asks again.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.core.text.words import words_of
from workbench.features.tags.suggesting import suggestions
from workbench.opening import open_run
from workbench.progress import Progress
from workbench.tasks import TASKS

OTHERS = 300


def right_of_ten(frame, is_right, rng, embed):
    with tempfile.TemporaryDirectory() as folder:
        options = replace(TASKS.parse({"embed": embed}), review=Path(folder) / "review.sqlite")
        selection = open_run(options, Progress(), frame.assign(id=range(len(frame))))
        workspace, rejected = selection.workspace, []

        def first(top):
            found = suggestions(selection, "t", workspace.redactor, top, Progress())
            return [int(each["id"]) for each in found]

        workspace.annotations.annotate(rng.permutation(np.flatnonzero(is_right))[:3], ["t"])
        at_once = is_right[first(10)].sum()
        for _ in range(10):
            (row,) = first(1)
            if is_right[row]:
                workspace.annotations.annotate(np.array([row]), ["t"])
            else:
                rejected.append(row)
                workspace.annotations.reject(np.array([row]), "t")
        return at_once, 10 - len(rejected)


def report(name, results):
    at_once, one_by_one = np.array(results).T
    print(
        f"{name:42} {len(results):4} tags   at once {at_once.mean():.1f} (8 or more: {(at_once >= 8).mean():.0%})"
        f"   one by one {one_by_one.mean():.1f}",
        flush=True,
    )


def hidden_intents(data, options, size, is_coarse):
    rng, results = np.random.default_rng(0), []
    codes, intents = pd.factorize(data.gold, sort=True)
    for intent in [*range(0 if options.tuning else 1, len(intents), 2)] * options.draws:
        ours, others = (rng.permutation(np.flatnonzero(each)) for each in (codes == intent, codes != intent))
        rows = rng.permutation([*ours[:size], *others[:OTHERS]])
        # Neighbours in the alphabet, such as the card_ intents, are akin and so share a class.
        gold = codes[rows] * 10 // len(intents) if is_coarse else rng.integers(10, size=len(rows))
        pred = (gold + rng.integers(1, 10, len(rows))) % 10
        frame = pd.DataFrame({"text": data.text.to_numpy()[rows], "gold": gold, "pred": pred})
        frame[["gold", "pred"]] = "c" + frame[["gold", "pred"]].astype(str)
        results.append(right_of_ten(frame, codes[rows] == intent, rng, options.embed))
    report(f"intent of {size} errors, {'coarse' if is_coarse else 'unrelated'} labels", results)


def mistaken_labels(data, options):
    pred = data.filter(like="prob_").idxmax(axis=1).str.removeprefix("prob_")
    errors, rng = data[["text", "gold"]].assign(pred=pred)[data.gold != pred], np.random.default_rng(0)
    labels = [label for label, count in Counter(errors.pred).items() if count >= 13] * options.draws
    results = [right_of_ten(errors, (errors.pred == each).to_numpy(), rng, options.embed) for each in labels]
    report("wrongly predicted label", results)


def lost_words(options):
    ref, hyp = (Path(each).read_text("utf-8").splitlines()[:1000] for each in options.translation)
    frame, rng = pd.DataFrame({"reference": ref, "hypothesis": hyp}), np.random.default_rng(0)
    lost = [set(words_of(a)) - set(words_of(b)) for a, b in zip(ref, hyp, strict=True)]
    words = sorted(word for word, n in Counter(w for each in lost for w in each).items() if 13 <= n <= 40)
    words = words[0 if options.tuning else 1 :: 2]
    masks = (np.array([word in each for each in lost]) for word in words)
    report("lost word", [right_of_ten(frame, each, rng, options.embed) for each in masks])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--intents")
    parser.add_argument("--translation", nargs=2)
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    if options.intents:
        data = pd.read_csv(options.intents)
        for size in (13, 20):
            for is_coarse in (True, False):
                hidden_intents(data, options, size, is_coarse)
        mistaken_labels(data, options)
    if options.translation:
        lost_words(options)


if __name__ == "__main__":
    main()
