"""Large made-up runs, from which the simulation of intervals and tests draws its samples.

Each has three systems: a, an equally good twin, and a better one. Groups differ in size and in how hard they are,
and each system has luck of its own with each group, as it would with a speaker.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

GROUPS = 3000
SKILLS = (0.0, 0.0, 0.8)  # of a, its twin and the better system


class World:
    def __init__(self, seed, skills):
        self._skills = skills
        random = self.random = np.random.default_rng(seed)
        self.group = np.repeat(np.arange(GROUPS), np.ceil(random.lognormal(2.7, 0.7, GROUPS)).astype(int))
        self.size = len(self.group)
        self._ease = random.normal(0, 0.7, GROUPS)[self.group] + random.normal(0, 0.8, self.size)

    def abilities(self):
        """For each system, how well it does on each example, in logits."""
        return [self._ease + skill + self.random.normal(0, 0.4, GROUPS)[self.group] for skill in self._skills]


def classes(shares, lead, sharpness=1.0):
    def systems(world):
        random, count = world.random, len(shares)
        prior = np.array(shares) / np.sum(shares)
        gold = random.choice(count, world.size, p=prior)
        shared = random.normal(size=(world.size, count))
        for ability in world.abilities():
            evidence = 0.8 * shared + 0.6 * random.normal(size=shared.shape)
            evidence[np.arange(world.size), gold] += lead + 0.6 * ability
            probs = softmax(sharpness * (lead * evidence + np.log(prior)), axis=1)
            yield pd.DataFrame({"gold": gold} | {f"prob_{i}": probs[:, i] for i in range(count)})

    return systems


def label_sets(world):
    random, shares = world.random, 0.4 / np.arange(1, 9) ** 1.5
    gold = random.random((world.size, len(shares))) < shares

    def named(held):
        return [[f"l{i}" for i in np.flatnonzero(row)] for row in held]

    for ability in world.abilities():
        slips = expit(-1.2 - ability)[:, None] * np.where(gold, 1, shares)
        yield pd.DataFrame({"gold": named(gold), "pred": named(gold ^ (random.random(gold.shape) < slips))})


def transcripts(clarity):
    def systems(world):
        random = world.random
        lengths = np.ceil(random.lognormal(2.1, 0.5, world.size)).astype(int)
        words, ends = random.integers(400, size=lengths.sum()), np.cumsum(lengths)[:-1]
        spellings = np.array([*(f"w{i}" for i in range(400)), "uh", "", "uh uh"], object)

        def written(codes):
            return [" ".join(row) for row in np.split(spellings[codes], ends)]

        for ability in world.abilities():
            is_edit = random.random(len(words)) < np.repeat(expit(-clarity - ability), lengths)
            edits = random.choice([400, 401, 402], len(words), p=[0.7, 0.2, 0.1])
            yield pd.DataFrame({"ref": written(words), "hyp": written(np.where(is_edit, edits, words))})

    return systems


def graded(world):
    """Pass-or-fail grades, and the surprisal of each answer's tokens."""
    random, lengths = world.random, world.random.integers(2, 12, world.size)
    hard = random.normal(size=lengths.sum())
    for ability in world.abilities():
        noise = 0.9 * hard + 0.3 * random.normal(size=len(hard))
        surprisal = np.exp(0.2 - 0.25 * np.repeat(ability, lengths) + noise)
        logprobs = [each.tolist() for each in np.split(-surprisal, np.cumsum(lengths)[:-1])]
        yield pd.DataFrame(
            {"grade": 1 * (random.random(world.size) < expit(1 + ability)), "logprobs": logprobs}
        )


def quantities(freedom):
    """The misses follow Student's t with these degrees of freedom."""

    def systems(world):
        random = world.random
        gold, shared = random.normal(size=world.size), random.standard_t(freedom, world.size)
        for ability in world.abilities():
            miss = 0.4 * np.exp(-0.25 * ability) * (0.8 * shared + 0.6 * random.normal(size=world.size))
            yield pd.DataFrame({"gold": gold, "pred": gold + miss})

    return systems


class Population(NamedTuple):
    systems: Callable
    metrics: str
    options: tuple = ()


OF_CLASSES = "accuracy macro_f1 macro_recall weighted_f1 mcc"
POPULATIONS = {
    "five classes": Population(classes([1] * 5, 2.2), f"{OF_CLASSES} log_loss brier ece roc_auc"),
    "overconfident": Population(classes([2, 1], 3.5, sharpness=2), "accuracy macro_f1 log_loss ece roc_auc"),
    "a class of 3%": Population(
        classes([97, 3], 2.5), f"{OF_CLASSES} cost roc_auc average_precision", (("cost", "1:0=20"),)
    ),
    "long tail": Population(classes(1 / np.arange(1, 31) ** 1.2, 2.8), OF_CLASSES),
    "label sets": Population(
        label_sets, "accuracy micro_f1 macro_f1 hamming_loss", (("task", "multilabel"),)
    ),
    "speech": Population(transcripts(1.8), "wer cer bleu chrf rougeL exact_match"),
    "clean speech": Population(transcripts(4.8), "wer bleu"),
    "grades": Population(graded, "grade perplexity"),
    "quantities": Population(quantities(8), "mae rmse mse r2 pearson spearman", (("task", "regression"),)),
    "wild misses": Population(quantities(3), "mae rmse", (("task", "regression"),)),
}


def made_up(name, seed, skills=SKILLS):
    """Each system's table."""
    world = World(seed, skills)
    return [each.assign(speaker=world.group) for each in POPULATIONS[name].systems(world)]


def _banking(folder):
    """It has no groups, so the examples of one intent and of one length in words stand in for them."""
    tables = [pd.read_csv(folder / f"banking77/{name}-test.csv") for name in ("words", "chars")]
    groups = tables[0].gold + (tables[0].text.str.split().str.len() > 10).astype(str)
    answers = (each.filter(like="prob_").idxmax(axis=1).str.removeprefix("prob_") for each in tables)
    return [pd.DataFrame({"gold": tables[0].gold, "pred": each}) for each in answers], groups


def _audiobooks(folder):
    tables = [
        pd.read_json(folder / f"nemo-manifests/{name}_test.json", lines=True) for name in ("Context", "Conf")
    ]
    chapters = tables[0].audio_filepath.str.rsplit("_", n=1).str[0]
    return [pd.DataFrame({"ref": each.text, "hyp": each.pred_text}) for each in tables], chapters


def _talks(folder):
    """Stretches of 25 sentences stand in for the groups."""
    ref, *outputs = (
        (folder / f"ted-sk-en/ted.{name}.detok.eng").read_text("utf-8").splitlines()
        for name in ("ref", "sys1", "sys2")
    )
    return [pd.DataFrame({"ref": ref, "hyp": each}) for each in outputs], np.arange(len(ref)) // 25


REAL = {
    "banking77": Population(_banking, "accuracy macro_f1"),
    "NeMo": Population(_audiobooks, "wer exact_match"),
    "TED": Population(_talks, "bleu chrf"),
}


def real(name, seed, folder, copies=25):
    """Copies of two real systems. a and its twin get each group's answers from one or the other, by a coin."""
    pair, groups = REAL[name].systems(folder)
    codes = pd.factorize(groups)[0]
    speaker = np.concatenate([codes + i * (codes.max() + 1) for i in range(copies)])
    first, second = (pd.concat([each] * copies, ignore_index=True).assign(speaker=speaker) for each in pair)
    coin = pd.Series((np.random.default_rng(seed).random(speaker.max() + 1) < 0.5)[speaker])
    return [first.where(coin, second, axis=0), second.where(coin, first, axis=0), second]
