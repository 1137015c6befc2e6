"""Thresholds where the classes compete: an example that one class takes is lost to another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics import hard_labels
from workbench.core.metrics.confusion import Cells
from workbench.core.metrics.costs import Costs
from workbench.core.metrics.hard_labels import Margins
from workbench.progress import Progress
from workbench.tasks.classification.classifier import Classifier, ClassSettings
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.classification.review_band import best_band, best_floor, cheapest_review
from workbench.tasks.labels.curves import Curves
from workbench.tasks.labels.goals import SLACK, Goal
from workbench.tasks.labels.labelled import LabelSettings
from workbench.tasks.labels.sweep import Sweep
from workbench.tasks.labels.tuning import Tuned, Tuner, best_threshold

_OF_THE_WHOLE_RUN = ("macro_f1", "cost")
_MOST_PASSES = 5


class ClassTuner(Tuner):
    task: Classifier

    def tune(self, settings: Any, progress: Progress) -> Tuned:
        task, goal = self.task, self.goal
        if goal == Goal("cost") and self.size and self._prices_review(settings):
            return Tuned(self._cheapest(replace(settings, band=None), progress), [])
        if not goal.is_of_review:
            # A threshold takes the place of a band, so it is not measured against one.
            return super().tune(replace(settings, band=None), progress)
        task.need_scores(by_class=task.is_binary)
        search = best_band if task.is_binary else best_floor
        found = search(task, settings, goal.bounds[0], self.rows) if self.size else None
        return Tuned(found or settings, [] if found else [str(goal)])

    def _prices_review(self, settings: ClassSettings) -> bool:
        task, review = self.task, len(self.task.labels)
        is_priced = any(pred == review for _, pred, _ in settings.cost_entries)
        return is_priced and (task.is_binary or task.fallback == review)

    def _cheapest(self, settings: ClassSettings, progress: Progress) -> LabelSettings:
        """A band takes the place of a threshold, and a floor comes before the classes' own."""
        task = self.task
        task.need_scores(by_class=task.is_binary)
        for _ in range(_MOST_PASSES):
            reviewing = cheapest_review(task, settings, self.rows) or settings
            start = replace(settings, band=None) if task.is_binary else reviewing
            tuned = start if task.probs is None else super().tune(start, progress).settings
            best = max(cast(ClassSettings, tuned), reviewing, key=lambda each: self.value(each, 0))
            if self.value(best, 0) <= self.value(settings, 0) + SLACK:
                break
            settings = best
        return settings

    def movable(self) -> Sequence[int]:
        task = self.task
        if self.goal.label:
            return super().movable()
        if not task.is_binary:
            # The floor comes first, or each class's threshold would be bent to shed what is out of scope.
            others = [each for each in super().movable() if each != task.fallback]
            if task.fallback == len(task.labels):
                return others
            return [task.fallback] if task.probs is None else [task.fallback, *others]
        if task.positive is None and self.is_of_one_label:
            raise positive_needed(task.classes)
        return [1 if task.positive is None else task.positive]

    @property
    def is_of_one_label(self) -> bool:
        return bool(self.goal.bounds) or self.goal.metric not in _OF_THE_WHOLE_RUN

    def _aim(self, settings: ClassSettings) -> str:
        """With no costs set, the cheapest rule is the most accurate, so cost serves for either headline."""
        return self.goal.aim(bool(settings.cost_entries)).replace("headline", "cost")

    def _saving(self, costs: Floats, settings: ClassSettings) -> Floats:
        return -costs / (settings.costs.dearest * self.size)

    def value(self, settings: Any, label: int) -> float:
        aim, scored = self._aim(settings), self.task.score(settings)
        totals = self.task.total(scored.cells, self.mask)
        margins = Margins(*(part[label] for part in Margins.of(totals)))
        if aim == "macro_f1":
            value = hard_labels.macro(hard_labels.f1, totals)
        elif aim == "cost":
            value = self._saving(self.task.total(scored.statistics("costs"), self.mask)[0], settings)
        else:
            value = self.of_class(aim, margins, settings.beta)
        return float(self.within_bounds(margins, value))

    def sweep(self, settings: Any, label: int) -> tuple[Sweep, Floats]:
        return self._swept(*self.task.decider.contest(settings, label, self.rows), settings, label)

    def _swept(
        self, scores: Floats, otherwise: Ints, settings: ClassSettings, label: int
    ) -> tuple[Sweep, Floats]:
        aim, gold = self._aim(settings), self.task.outputs.gold[self.rows]
        sweep = Sweep(scores, gold == label, self.weights)
        if aim == "macro_f1":
            values = _macro_f1(sweep, Cells(len(self.task.labels), gold, otherwise), label)
        elif aim == "cost":
            values = self._saving(total_costs(sweep, settings.costs, gold, label, otherwise), settings)
        else:
            values = self.of_class(aim, sweep.margins, settings.beta)
        return sweep, self.within_bounds(sweep.margins, values)

    def candidates(self, settings: Any, label: int) -> Iterator[LabelSettings]:
        """A class with no score would take all the examples or none. The fallback also gets those under the floor."""
        task = self.task
        has_floor = label == task.fallback and not task.is_binary
        if task.has_score_for(label) or (task.probs is None and not has_floor):
            yield from super().candidates(settings, label)
        if has_floor:
            otherwise = task.decider.decide(settings.with_threshold(None, -np.inf))
            doubt = np.where(otherwise == label, np.inf, -task.decider.top[1])
            sweep, values = self._swept(doubt[self.rows], otherwise[self.rows], settings, label)
            # Those that it wins anyway are no choice, and a floor above every confidence is no rule.
            values[: int(np.isinf(sweep.thresholds).sum()) - 1] = values[-1] = -np.inf
            if (
                threshold := best_threshold(sweep, values, 0.0 if task.are_probabilities else np.inf)
            ) is not None:
                yield settings.with_threshold(None, 0.0 - threshold)


class ClassCurves(Curves):
    task: Classifier

    def other_settings(self, settings: LabelSettings) -> LabelSettings:
        if self.task.is_binary:
            return super().other_settings(settings)
        return settings.with_threshold(self.label, None)

    def swept(self) -> tuple[Floats, Mask]:
        if not self.is_floor:
            return super().swept()
        decider = self.task.decider
        answers = decider.decide(self.settings.with_threshold(None, -np.inf))
        return decider.top[1][self.rows], (answers == self.task.gold)[self.rows]

    @cached_property
    def costs(self) -> Floats | None:
        """The mean cost at each threshold, while the other classes' thresholds stay as they are."""
        if self.label is None:
            return None
        scores, otherwise = self.task.decider.contest(self.settings, self.label, self.rows)
        gold = self.task.outputs.gold[self.rows]
        sweep = Sweep(scores, gold == self.label, self.task.weights_at(self.rows))
        costs = cast(ClassSettings, self.settings).costs
        totals = total_costs(sweep, costs, gold, self.label, otherwise)
        return ratio(totals[sweep.step_at(self.grid)], self.size)


def total_costs(sweep: Sweep, costs: Costs, gold: Ints, label: int, otherwise: Ints) -> Floats:
    without = costs.of(gold, otherwise)
    before = without.sum() if sweep.weights is None else without @ sweep.weights
    return np.asarray(before + sweep.running(costs.of(gold, label) - without))


def _macro_f1(sweep: Sweep, without: Cells, label: int) -> Floats:
    """Macro F1 at each step. An example that goes over to `label` changes the F1 of only one other class."""
    import pandas as pd

    hits, gold, predicted = np.split(without.confusion(None, sweep.weights).margins, 3)
    left = without.pred[sweep.order]
    weights = np.ones(len(left)) if sweep.weights is None else sweep.weights[sweep.order]
    was_hit = (without.gold[sweep.order] == left) * weights
    lost = pd.DataFrame({"hits": was_hit, "size": weights}).groupby(left).cumsum().to_numpy()
    hits_after, size_after = hits[left] - lost[:, 0], gold[left] + predicted[left] - lost[:, 1]
    size_after[size_after < 1e-9 * weights] = 0  # Sums of weights leave a remainder.
    is_other = (left < without.classes) & (left != label)
    change, gone = np.empty((2, len(left)))
    half_change = np.nan_to_num(ratio(hits_after, size_after)) - (hits_after + was_hit) / (
        size_after + weights
    )
    change[sweep.order] = is_other * 2 * half_change
    gone[sweep.order] = is_other & (size_after == 0)
    others = np.arange(without.classes + 1) != label
    others[-1] = False
    sizes = (gold + predicted)[others]
    summed = (
        np.nansum(ratio(2 * hits[others], sizes)) + sweep.accumulated(change) + hard_labels.f1(sweep.margins)
    )
    return ratio(summed, np.count_nonzero(sizes) + 1 - sweep.accumulated(gone))
