"""What a selection would score with no model at all."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats, defined, ratio
from workbench.metrics.probability import top_k_in
from workbench.metrics.regression import Moments
from workbench.metrics.statistics import Sums
from workbench.progress import Progress
from workbench.tasks.classification import Decisions
from workbench.tasks.generation import Generated
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.regression import Regression
from workbench.workspace.selection import Selection

Totals = dict[str, Floats]  # by family of statistics

MEANINGS = {
    "majority": "always gives the commonest answer",
    "random": "guesses with gold's shares, and states those as its probabilities",
    "mean": "always answers the mean of gold",
    "copy": "gives the source as its output: a floor",
    "reference": "is the first reference, scored against the others where there are any: a ceiling",
}


def baselines(
    selection: Selection, names: Sequence[str], progress: Progress | None = None
) -> dict[str, dict[str, float | None]]:
    """For each baseline, those of these metrics that it has."""
    metrics = [selection.definition(name) for name in names]
    families = {metric.statistics for metric in metrics}
    return {
        kind: {
            metric.name: defined(metric.compute(totals[metric.statistics])) if selection.n else None
            for metric in metrics
            if metric.statistics in totals
        }
        for kind, totals in _totals(selection, families, progress).items()
    }


def _totals(selection: Selection, families: set[str], progress: Progress | None) -> dict[str, Totals]:
    outcome = selection.outcome
    if isinstance(outcome, Decisions):
        return _of_classes(selection, outcome, families)
    if isinstance(outcome, LabelDecisions):
        return _of_label_sets(selection, outcome)
    if isinstance(outcome, Generated) and outcome.task.is_parallel:
        mask = selection.mask
        return {
            kind: {
                family: Sums(texts.scored(family, progress)).total(None if mask is None else mask[rows])
                for family in families & set(FAMILIES)
            }
            for kind, (texts, rows) in outcome.task.stand_ins(outcome.rule.normalize).items()
            if mask is None or mask[rows].any()
        }
    if isinstance(outcome, Regression):
        gold = outcome.gold[selection.rows]
        return {
            "mean": {"moments": Moments(gold, np.full(len(gold), gold.sum() / max(1, len(gold)))).total(None)}
        }
    return {}


def _of_classes(selection: Selection, outcome: Decisions, families: set[str]) -> dict[str, Totals]:
    """The random guesser's are its expected counts."""
    gold, n = np.split(selection.totals("cells"), 3)[1], max(1, selection.n)
    shares, seen = gold / n, np.flatnonzero(gold)
    found: dict[str, Totals] = {}
    for kind, guessed in (("majority", np.arange(len(gold)) == gold.argmax()), ("random", shares)):
        found[kind] = {"cells": np.concatenate([gold * guessed, gold, n * guessed])}
        if "costs" in families:
            cost = sum(gold[i] * outcome.rule.costs.of(int(i), seen) @ guessed[seen] for i in seen)
            found[kind]["costs"] = np.array([cost, n])
    for family in families:
        if k := top_k_in(family):
            found["majority"][family] = np.array([np.sort(gold)[-k:].sum(), n])
    brier = (1 - shares @ shares) / (2 if outcome.task.is_binary else 1)
    positive = outcome.task.outputs.positive
    found["random"] |= {
        "losses": np.array([abs(shares[seen] @ np.log(shares[seen])), brier, 1]),
        "ranking": _by_chance(shares[:-1] if positive is None else shares[[positive]]),
    }
    return found


def _by_chance(shares: Floats) -> Floats:
    mixed = shares[(shares > 0) & (shares < 1)]
    return ratio([0.5 * len(mixed), mixed.sum()], len(mixed))


def _of_label_sets(selection: Selection, outcome: LabelDecisions) -> dict[str, Totals]:
    gold, n = np.split(selection.totals("cells"), 3)[1], max(1, selection.n)
    shares = gold / n
    found: dict[str, Totals] = {}
    # Most labels are absent from most examples, so the commonest label alone says more than none at all.
    for kind, guessed in (
        ("majority", 1.0 * ((shares >= 0.5) | (np.arange(len(gold)) == gold.argmax()))),
        ("random", shares),
    ):
        all_right = np.ones(selection.n)
        for label, column in enumerate(outcome.gold.T):
            all_right *= np.where(column[selection.rows], guessed[label], 1 - guessed[label])
        wrong = (shares * (1 - guessed) + (1 - shares) * guessed)[:-1].mean()
        found[kind] = {
            "cells": np.concatenate([gold * guessed, gold, n * guessed]),
            "sets": np.array([all_right.sum() / n, wrong, 1]),
        }
    found["random"]["ranking"] = _by_chance(shares[:-1])
    return found
