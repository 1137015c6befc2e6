"""Picking thresholds for a goal."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.metrics import hard_labels, one_class
from workbench.core.metrics.hard_labels import Margins
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.tasks.labels.goals import SLACK, Goal
from workbench.tasks.labels.labelled import Labelled, LabelSettings
from workbench.tasks.labels.sweep import Sweep

_MOST_ROUNDS = 10


@dataclass(frozen=True)
class Tuned:
    settings: LabelSettings
    unmet: Sequence[str]  # the labels that miss a bound even so, or else the bound


class Tuner(ABC):
    """The search for a goal's thresholds, on the examples of `mask`."""

    def __init__(self, task: Labelled, mask: Mask | None, goal: Goal) -> None:
        if task.weights is not None and not task.weights.all():
            mask = (task.weights > 0) & (True if mask is None else mask)
        self.task, self.mask, self.goal = task, mask, goal
        self.rows = slice(None) if mask is None else mask
        self.weights = task.weights_at(self.rows)
        self.size = float(
            np.ones(len(task.run))[self.rows].sum() if self.weights is None else self.weights.sum()
        )

    def within_bounds(self, margins: Margins, values: Floats | float) -> Floats:
        """Values of about 1 at most, or minus infinity where the class misses a bound. Its F1 breaks ties."""
        if not self.goal.bounds:
            return np.asarray(values)
        ties = 100 * SLACK * np.nan_to_num(hard_labels.f1(margins))
        return np.where(self.goal.holds(margins, self.size), values + ties, -np.inf)

    def of_class(self, aim: str, margins: Margins, beta: float) -> Floats:
        score = (
            hard_labels.recall(margins)
            if aim == "recall"
            else hard_labels.fbeta(margins, beta if aim == "fbeta" else 1)
        )
        return np.nan_to_num(score)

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
        threshold = best_threshold(*self.sweep(settings, label), task.highest_score)
        if threshold is not None:
            yield task.with_threshold(
                settings, label, max(threshold, 0) if task.are_probabilities else threshold
            )

    def tune(self, settings: LabelSettings, progress: Progress) -> Tuned:
        """Each class in turn gets its best threshold, given the others', and keeps it only if that helps."""
        task, goal = self.task, self.goal
        if goal.is_of_review:
            raise WorkbenchError(
                "{goal} is for a classifier that gives each example one label.", goal=str(goal)
            )
        task.need_scores(by_class=not goal.label and not task.has_floor)
        for bound in (each for each in goal.bounds if one_class.SCORES[each.metric].needs_negatives):
            task.need_negatives(bound.metric)
        movable = self.movable()
        labels = [label for label in movable if task.is_gold(label)[self.rows].any()]
        # One class that was asked for must not pass for meeting its bounds, only because no example has it.
        bounded = labels if movable[1:] else movable
        rounds: list[Tuned] = []
        # A class can take the examples that an earlier one needed for its bound, so those get another turn.
        while len(rounds) < _MOST_ROUNDS:
            settings = self._round(settings, labels, progress)
            margins = Margins.of(self.totals(settings))
            holds = goal.holds(margins, self.size)
            tuned = Tuned(settings, [task.labels[i] for i in bounded if not holds[i]])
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
                if (reached := self.value(moved, label)) > now + SLACK:
                    settings, now = moved, reached
        return settings


class SeparateTuner(Tuner):
    """No label's threshold touches another's score, and each mistake costs 1."""

    def of_label(self, margins: Margins, settings: LabelSettings, label: int) -> Floats:
        if (aim := self.goal.aim(has_costs=False)) == "headline":
            now = Margins.of(self.task.total(self.task.scored(settings).statistics("cells"), self.mask))
            pooled = Margins(
                *(each.sum() - each[label] + own for each, own in zip(now, margins, strict=True))
            )
            values = np.nan_to_num(hard_labels.f1(pooled))
        elif aim == "cost":
            values = (2 * margins.hits - margins.gold - margins.predicted) / self.size
        else:
            values = self.of_class(aim, margins, settings.beta)
        return self.within_bounds(margins, values)


def best_threshold(sweep: Sweep, values: Floats, highest: float) -> float | None:
    values[~sweep.reachable(highest)] = -np.inf
    return sweep.threshold_for(int(values.argmax()), highest) if np.isfinite(values.max()) else None
