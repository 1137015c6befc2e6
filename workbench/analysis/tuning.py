"""Picking thresholds for a goal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.errors import WorkbenchError
from workbench.metrics import hard_labels
from workbench.metrics.confusion import Cells
from workbench.metrics.hard_labels import Margins
from workbench.metrics.sweep import Sweep
from workbench.options import number
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.protocol import Rule

GOALS = ("macro_f1", "f1", "fbeta", "cost", "precision>=0.9", "recall>=0.9")
_GOAL = re.compile(
    r"(?:(?P<label>.+):)?\s*(?:(?P<plain>macro_f1|f1|fbeta|cost)|(?P<bounded>precision|recall)\s*>=\s*(?P<least>[\d.,]+%?))",
    re.IGNORECASE,
)
_OF_THE_WHOLE_RUN = ("macro_f1", "cost")
_SLACK = 1e-12

Tunable = Classification | Multilabel


@dataclass(frozen=True)
class Goal:
    metric: str
    least: float = 0.0  # for precision and recall: the other is made as high as this allows
    label: str = ""  # the one class whose threshold moves

    @classmethod
    def parse(cls, text: str) -> "Goal":
        try:
            match = _GOAL.fullmatch(text.strip())
            least = number((match["least"] or "0").replace("%", "e-2")) if match else 0
        except ValueError:
            match, least = None, 0
        if match is None or least > 1:
            raise WorkbenchError(
                "There is no objective {text}.",
                "Use macro_f1, f1, fbeta, cost, precision>=X or recall>=X, with X up to 1. "
                "For one class, put LABEL: first.",
                text=text,
            )
        return cls((match["plain"] or match["bounded"]).lower(), least, (match["label"] or "").strip())

    def __str__(self) -> str:
        bound = f">={self.least:g}" * (self.metric in ("precision", "recall"))
        return f"{self.label}:" * bool(self.label) + self.metric + bound

    def of_class(self, margins: Margins, beta: float) -> Floats:
        """Higher is better, and under 0 where a bound is missed."""
        if self.metric not in ("precision", "recall"):
            return np.nan_to_num(hard_labels.fbeta(margins, beta if self.metric == "fbeta" else 1))
        sides = np.nan_to_num([hard_labels.precision(margins), hard_labels.recall(margins)])
        bounded, free = sides if self.metric == "precision" else sides[::-1]
        return np.where(bounded >= self.least - _SLACK, free + _SLACK * 100 * bounded, -1)


@dataclass(frozen=True)
class Tuned:
    rule: Rule
    unmet: Sequence[str]  # the labels that miss a bound even so


def tune(task: Tunable, rule: Rule, mask: Mask | None, goal: Goal, progress: Progress) -> Tuned:
    """Each class in turn gets its best threshold, given the others', and keeps it only if that helps."""
    task.need_scores(by_class=True)
    rows = slice(None) if mask is None else mask
    labels = [label for label in _movable(task, goal) if task.is_gold(label)[rows].any()]
    now = _value(task, rule, mask, goal, labels[0]) if labels else 0.0
    for done, label in enumerate(labels):
        progress.step("Trying thresholds", done / len(labels))
        if isinstance(task, Multilabel) or goal.metric not in _OF_THE_WHOLE_RUN:
            now = _value(task, rule, mask, goal, label)
        sweep, values = _sweep(task, rule, rows, goal, label)
        highest = 1.0 if task.are_probabilities else np.inf
        # A step can be out of reach: no threshold on a probability leaves out a score of 1.
        values[
            (sweep.thresholds == -np.inf) | (np.append(sweep.thresholds[1:], -np.inf) >= highest)
        ] = -np.inf
        threshold = sweep.threshold_for(int(values.argmax()), highest)
        if threshold is not None and values.max() > now + _SLACK:
            moved = task.with_threshold(
                rule, label, max(threshold, 0) if task.are_probabilities else threshold
            )
            if (reached := _value(task, moved, mask, goal, label)) > now:
                rule, now = moved, reached
    is_bounded = goal.metric in ("precision", "recall")
    margins = Margins.of(task.apply(rule).statistics("cells").total(mask))
    return Tuned(rule, [task.labels[i] for i in labels if is_bounded and goal.of_class(margins, 1)[i] < 0])


def _movable(task: Tunable, goal: Goal) -> Sequence[int]:
    if goal.label:
        return [task.label_named(goal.label)]
    if not (isinstance(task, Classification) and task.is_binary):
        return range(len(task.labels))
    if task.outputs.positive is None and goal.metric not in _OF_THE_WHOLE_RUN:
        raise positive_needed(task.classes)
    return [1 if task.outputs.positive is None else task.outputs.positive]


def _value(task: Tunable, rule: Rule, mask: Mask | None, goal: Goal, label: int) -> float:
    if isinstance(task, Multilabel):
        gold, pred = (
            side[:, label] if mask is None else side[:, label][mask]
            for side in (task.sets.gold, task.decide(rule))
        )
        margins = Margins(*(np.array(float(np.count_nonzero(each))) for each in (gold & pred, gold, pred)))
        return float(_of_label(margins, goal, rule))
    totals = task.apply(rule).statistics("costs" if goal.metric == "cost" else "cells").total(mask)
    if goal.metric in _OF_THE_WHOLE_RUN:
        return float(-totals[0] if goal.metric == "cost" else hard_labels.macro(hard_labels.f1, totals))
    return float(goal.of_class(Margins.of(totals), rule.beta)[label])


def _of_label(margins: Margins, goal: Goal, rule: Rule) -> Floats:
    """In a multi-label run, no label's threshold touches another's score, and each mistake costs 1."""
    if goal.metric == "cost":
        return np.asarray(2 * margins.hits - margins.gold - margins.predicted)
    return goal.of_class(margins, rule.beta)


def _sweep(task: Tunable, rule: Rule, rows: Mask | slice, goal: Goal, label: int) -> tuple[Sweep, Floats]:
    if isinstance(task, Multilabel):
        assert task.probs is not None
        sweep = Sweep(task.probs[:, label][rows], task.is_gold(label)[rows])
        return sweep, _of_label(sweep.margins, goal, rule)
    scores, otherwise = task.decider.contest(rule, label, rows)
    gold = task.outputs.gold[rows]
    sweep = Sweep(scores, gold == label)
    if goal.metric == "cost":
        return sweep, -total_costs(sweep, rule, gold, label, otherwise)
    if goal.metric == "macro_f1":
        return sweep, _macro_f1(sweep, Cells(len(task.labels), gold, otherwise), label)
    return sweep, goal.of_class(sweep.margins, rule.beta)


def total_costs(sweep: Sweep, rule: Rule, gold: Ints, label: int, otherwise: Ints) -> Floats:
    without = rule.costs.of(gold, otherwise)
    return np.asarray(without.sum() + sweep.running(rule.costs.of(gold, label) - without))


def _macro_f1(sweep: Sweep, without: Cells, label: int) -> Floats:
    """At each step. An example that goes over to `label` changes the F1 of only one other class."""
    import pandas as pd

    hits, gold, predicted = np.split(without.total(None), 3)
    left = without.pred[sweep.order]
    was_hit = without.gold[sweep.order] == left
    by_class = pd.Series(was_hit).groupby(left)
    hits_after = hits[left] - by_class.cumsum().to_numpy()
    size_after = gold[left] + predicted[left] - by_class.cumcount().to_numpy() - 1
    is_other = (left < without.classes) & (left != label)
    change, gone = np.empty((2, len(left)))
    change[sweep.order] = (
        is_other
        * 2
        * (np.nan_to_num(ratio(hits_after, size_after)) - (hits_after + was_hit) / (size_after + 1))
    )
    gone[sweep.order] = is_other & (size_after == 0)
    others = np.arange(without.classes + 1) != label
    others[-1] = False
    sizes = (gold + predicted)[others]
    summed = np.nansum(ratio(2 * hits[others], sizes)) + sweep.running(change) + hard_labels.f1(sweep.margins)
    return ratio(summed, np.count_nonzero(sizes) + 1 - sweep.running(gone))
