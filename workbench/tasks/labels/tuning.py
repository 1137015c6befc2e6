"""Picking thresholds for a goal."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.errors import WorkbenchError
from workbench.options import number
from workbench.progress import Progress
from workbench.tasks.labels.labelled import Labelled, LabelSettings
from workbench.tasks.labels.sweep import Sweep

GOALS = ("macro_f1", "f1", "fbeta", "cost", "precision>=0.9", "recall>=0.9")
_GOAL = re.compile(
    r"(?:(?P<label>.+):)?\s*(?:(?P<plain>macro_f1|f1|fbeta|cost)|(?P<bounded>precision|recall)\s*>=\s*(?P<least>[\d.,]+%?))",
    re.IGNORECASE,
)
_SLACK = 1e-12
_MOST_ROUNDS = 10


@dataclass(frozen=True)
class Goal:
    metric: str
    least: float = 0.0  # for precision and recall: the headline metric is made as good as this allows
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

    @property
    def is_bounded(self) -> bool:
        return self.metric in ("precision", "recall")

    def __str__(self) -> str:
        bound = f">={self.least:g}" if self.is_bounded else ""
        return f"{self.label}:{self.metric}{bound}" if self.label else self.metric + bound

    def of_class(self, margins: Margins, beta: float) -> Floats:
        return np.nan_to_num(hard_labels.fbeta(margins, beta if self.metric == "fbeta" else 1))

    def holds(self, margins: Margins) -> Mask:
        score = hard_labels.precision if self.metric == "precision" else hard_labels.recall
        return np.nan_to_num(score(margins)) >= self.least - _SLACK

    def under_bound(self, margins: Margins, headline: Floats | float) -> Floats:
        """A headline that runs from 0 to 1, or -1 where the class misses the bound. Its F1 breaks ties."""
        return np.where(self.holds(margins), headline + 100 * _SLACK * self.of_class(margins, 1), -1)


@dataclass(frozen=True)
class Tuned:
    settings: LabelSettings
    unmet: Sequence[str]  # the labels that miss a bound even so


class Tuner(ABC):
    """The search for a goal's thresholds, on the examples of `mask`."""

    def __init__(self, task: Labelled, mask: Mask | None, goal: Goal) -> None:
        if task.weights is not None and not task.weights.all():
            mask = (task.weights > 0) & (True if mask is None else mask)
        self.task, self.mask, self.goal = task, mask, goal
        self.rows = slice(None) if mask is None else mask
        self.weights = task.weights_at(self.rows)

    def totals(self, settings: LabelSettings, family: str = "cells") -> Floats:
        return self.task.total(self.task.score(settings).statistics(family), self.mask)

    def movable(self) -> Sequence[int]:
        return [self.task.label_named(self.goal.label)] if self.goal.label else range(len(self.task.labels))

    @property
    def is_of_one_label(self) -> bool:
        """Whether `value` is that label's alone, and not the whole run's."""
        return True

    @abstractmethod
    def value(self, settings: Any, label: int) -> float:
        """How well the goal is met. Higher is better."""

    @abstractmethod
    def sweep(self, settings: Any, label: int) -> tuple[Sweep, Floats]:
        """Every threshold of this label, and the value at each."""

    def candidates(self, settings: Any, label: int) -> Iterator[LabelSettings]:
        """For each threshold that decides where this label is given, the settings with it at its best."""
        task = self.task
        task.need_scores(by_class=True)
        threshold = best_threshold(*self.sweep(settings, label), 1.0 if task.are_probabilities else np.inf)
        if threshold is not None:
            yield task.with_threshold(
                settings, label, max(threshold, 0) if task.are_probabilities else threshold
            )

    def tune(self, settings: LabelSettings, progress: Progress) -> Tuned:
        """Each class in turn gets its best threshold, given the others', and keeps it only if that helps."""
        task, goal = self.task, self.goal
        task.need_scores(by_class=not goal.label)
        labels = [label for label in self.movable() if task.is_gold(label)[self.rows].any()]
        rounds: list[Tuned] = []
        # A class can take the examples that an earlier one needed for its bound, so those get another turn.
        while len(rounds) < _MOST_ROUNDS:
            settings = self._round(settings, labels, progress)
            margins = Margins.of(self.totals(settings))
            tuned = Tuned(
                settings, [task.labels[i] for i in labels if goal.is_bounded and not goal.holds(margins)[i]]
            )
            if not tuned.unmet or tuned in rounds:
                return min([*rounds, tuned], key=lambda each: len(each.unmet))
            rounds.append(tuned)
        return min(rounds, key=lambda each: len(each.unmet))

    def _round(self, settings: LabelSettings, labels: Sequence[int], progress: Progress) -> LabelSettings:
        now = self.value(settings, labels[0]) if labels else 0.0
        for done, label in enumerate(labels):
            progress.step("Trying thresholds", done / len(labels))
            if self.is_of_one_label:
                now = self.value(settings, label)
            for moved in list(self.candidates(settings, label)):
                if (reached := self.value(moved, label)) > now + _SLACK:
                    settings, now = moved, reached
        return settings


class SeparateTuner(Tuner):
    """No label's threshold touches another's score, and each mistake costs 1."""

    def of_label(self, margins: Margins, settings: LabelSettings, label: int) -> Floats:
        if self.goal.is_bounded:
            now = Margins.of(self.task.total(self.task.scored(settings).statistics("cells"), self.mask))
            pooled = Margins(
                *(each.sum() - each[label] + own for each, own in zip(now, margins, strict=True))
            )
            return self.goal.under_bound(margins, np.nan_to_num(hard_labels.f1(pooled)))
        if self.goal.metric == "cost":
            return np.asarray(2 * margins.hits - margins.gold - margins.predicted)
        return self.goal.of_class(margins, settings.beta)


def best_threshold(sweep: Sweep, values: Floats, highest: float) -> float | None:
    # A step can be out of reach: no threshold on a probability leaves out a score of 1.
    values[sweep.thresholds == -np.inf] = -np.inf
    values[np.append(sweep.thresholds[1:], -np.inf) >= highest] = -np.inf
    return sweep.threshold_for(int(values.argmax()), highest) if np.isfinite(values.max()) else None
