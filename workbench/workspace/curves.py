"""What other thresholds would do to a selection. One sort serves every step of the keys."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.analysis.tuning import total_costs
from workbench.arrays import Floats, Ints, defined, ratio
from workbench.metrics import hard_labels, ranking
from workbench.metrics.hard_labels import Margins
from workbench.metrics.sweep import Sweep
from workbench.tasks.classification import Classification, Decisions
from workbench.tasks.protocol import Rule
from workbench.workspace.classes import labelled
from workbench.workspace.selection import Selection

_POINTS = 600


@dataclass(frozen=True)
class Point:
    """Where the selection stands now. NaN is undefined."""

    threshold: float | None
    precision: float  # under a floor, the accuracy of the answers
    recall: float
    false_positive_rate: float
    fbeta: float
    coverage: float


class Curves:
    """For one class against the rest. With no class: for the confidence floor, or for all labels pooled."""

    def __init__(self, selection: Selection, label: int | None) -> None:
        task = labelled(selection)[0]
        self._task, self._mask, self._rule, self.label = (
            task,
            selection.mask,
            _but_own(selection, label),
            label,
        )
        self.is_floor = label is None and isinstance(task, Classification)
        rows = self._rows = slice(None) if selection.mask is None else selection.mask
        if isinstance(task, Classification) and label is None:
            answers = task.decider.decide(self._rule.with_threshold(None, -np.inf))
            scores, is_positive = task.decider.top[1][rows], (answers == task.outputs.gold)[rows]
        else:
            assert task.probs is not None
            labels = range(len(task.labels)) if label is None else [label]
            scores = np.concatenate([task.probs[:, i][rows] for i in labels])
            is_positive = np.concatenate([task.is_gold(i)[rows] for i in labels])
        self.sweep = Sweep(scores, is_positive)
        self.size = len(scores)
        self.auc, self.average_precision = map(defined, ranking.areas(scores, is_positive))
        finite = scores[np.isfinite(scores)]
        self.span = (
            (0.0, 1.0)
            if task.are_probabilities or not len(finite)
            else (float(finite.min()), float(finite.max()))
        )
        self.grid: Floats = np.linspace(*self.span, _POINTS)
        # Even in hits and in predictions, so that a rare class's curve keeps its corners.
        marks = [
            np.searchsorted(each, np.linspace(0, each[-1], _POINTS))
            for each in (self.sweep.hits, self.sweep.predicted)
        ]
        self.steps: Ints = np.unique(np.concatenate([*marks, np.maximum(marks[0] - 1, 0)]))

    def serves(self, selection: Selection, label: int | None) -> bool:
        task, mask = labelled(selection)[0], selection.mask
        same_rows = mask is self._mask or (
            mask is not None and self._mask is not None and np.array_equal(mask, self._mask)
        )
        return (
            task is self._task
            and (label, _but_own(selection, label)) == (self.label, self._rule)
            and same_rows
        )

    def margins(self, steps: Ints) -> Margins:
        return Margins(*(part[steps] for part in self.sweep.margins))

    def histograms(self, bins: int) -> tuple[Floats, Floats]:
        """Of the positives' scores and of the negatives'."""
        steps = self.sweep.step_at(np.linspace(*self.span, bins + 1))
        steps[0], steps[-1] = len(self.sweep.hits) - 1, 0
        positives, everything = -np.diff(self.sweep.hits[steps]), -np.diff(self.sweep.predicted[steps])
        return positives, everything - positives

    @cached_property
    def costs(self) -> Floats | None:
        """The mean cost at each threshold of `grid`, the other classes' thresholds staying as they are."""
        task, label, rows = self._task, self.label, self._rows
        if not isinstance(task, Classification) or label is None:
            return None
        scores, otherwise = task.decider.contest(self._rule, label, rows)
        gold = task.outputs.gold[rows]
        sweep = Sweep(scores, gold == label)
        return ratio(
            total_costs(sweep, self._rule, gold, label, otherwise)[sweep.step_at(self.grid)], len(gold)
        )

    def point(self, selection: Selection) -> Point:
        (task, margins), rule = labelled(selection), selection.state.rule
        threshold = task.threshold_of(rule, self.label)
        if self.is_floor:
            own = self.margins(self.sweep.step_at(self.span[0] if threshold is None else threshold))
        else:
            own = margins.pooled() if self.label is None else Margins(*(part[self.label] for part in margins))
        return Point(
            threshold,
            float(hard_labels.precision(own)),
            float(hard_labels.recall(own)),
            float(ratio(own.predicted - own.hits, self.size - own.gold)),
            float(hard_labels.fbeta(own, rule.beta)),
            float(ratio(own.predicted, self.size)),
        )


def _but_own(selection: Selection, label: int | None) -> Rule:
    """The rule without the threshold that the curves are about."""
    rule, outcome = selection.state.rule, selection.outcome
    is_contest = isinstance(outcome, Decisions) and not outcome.task.is_binary
    return rule.with_threshold(label, None) if is_contest else rule.deciding_as(Rule())
