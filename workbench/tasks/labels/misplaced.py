"""Thresholds that are in the wrong place: moving one would mend clearly more than it breaks."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.task.diagnosis import THRESHOLD, Explanation, by_size, titled
from workbench.redaction import Redactor
from workbench.tasks.labels.labelled import Labelled, LabelScored
from workbench.tasks.labels.sweep import Sweep

MISPLACED = Explanation(
    "Threshold",
    "The scores are good enough, but the rule that turns them into answers is not.",
    "Pick thresholds on validation data, with --tune-on RUN.",
)
_LEAST_Z = 3  # which allows for the search among thresholds and classes
_LEAST_NET = 1 / 3  # of what is gained, what must be left after the losses


class Move(NamedTuple):
    label: int
    threshold: float
    is_lower: bool
    mended: Ints  # rows


def best_move(
    task: Labelled, label: int, scores: Floats, now: Mask, gains: Floats, right: Mask
) -> Move | None:
    """The threshold on a label's scores that gains most, if that is beyond chance.

    For each example: `now` is whether it gets the label, `gains` what getting it is worth against not getting it,
    and `right` whether it would be right if it went the other way.
    """
    sweep, gains = Sweep(scores, now), gains if task.weights is None else gains * task.weights
    values = sweep.sparsely_accumulated(gains)
    values[~sweep.reachable(task.highest_score)] = -np.inf
    if (threshold := sweep.threshold_for(int(values.argmax()), task.highest_score)) is None:
        return None
    moved = (scores >= threshold) != now
    changes = np.where(now, -gains, gains)[moved]
    least = max(_LEAST_Z * np.linalg.norm(changes), _LEAST_NET * changes[changes > 0].sum())
    if not changes.any() or changes.sum() < least:
        return None
    is_lower = 2 * np.count_nonzero(moved & now) < len(changes)
    return Move(label, threshold, bool(is_lower), np.flatnonzero(moved & right))


class Misplaced:
    kind = THRESHOLD

    def __init__(
        self, scored: LabelScored, moves: Sequence[Move], of_unit: Ints, floor: float | None = None
    ) -> None:
        """`of_unit` is the move that mends each unit, or -1. One past the moves stands for the confidence floor."""
        self._scored, self._task = scored, scored.task
        self._moves, self._of_unit, self._floor = moves, of_unit, floor
        self.fits = of_unit >= 0

    def _effect(self, moves: Sequence[Move]) -> str:
        """A move breaks some answers too, so its real gain is less than that of mending these units alone."""
        task, settings = self._task, self._scored.settings
        metric = self._scored.definition(task.fixable(settings)[0])
        for move in moves:
            settings = task.with_threshold(settings, move.label, move.threshold)
        before, after = (
            metric_value(metric.name, defined(metric.compute(task.total(each.statistics(metric.statistics)))))
            for each in (self._scored, task.score(settings))
        )
        return f"the run's {metric.title} from {before} to {after}"

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        numbers = [number for number, _ in by_size(self._of_unit, units)]
        if numbers[0] == len(self._moves):
            reason = f"The top class is right, but falls short of the floor of {self._floor:g}."
            remedy = "Lower the floor, unless these are the price of the wrong answers that it holds back."
            return Explanation(
                "Confidence floor" + (", and other thresholds" if numbers[1:] else ""), reason, remedy
            )
        move, *others = moves = [self._moves[number] for number in numbers if number < len(self._moves)]
        name, *_ = names = [redactor.name(self._task.labels[each.label]) for each in moves]
        flag = f"--threshold {shlex.quote(f'{name}={move.threshold!r}')}"
        title = titled(f"Threshold too {'high' if move.is_lower else 'low'}", "{} thresholds are off", names)
        moved = f"all {len(moves)}" if others else "it"
        reason = f"To move {moved} takes {self._effect(moves)}, counting what that breaks."
        remedy = (
            f"Pick them with --tune-on, or try {flag}."
            if others
            else f"Try {flag}, and confirm it on other data."
        )
        return Explanation(title, reason, remedy)

    def evidence(self, units: Ints, example: Example) -> str:
        if (number := self._of_unit[units[0]]) == len(self._moves):
            return f"its top class is right, but falls short of the floor of {self._floor:g}"
        move = self._moves[number]
        name = example.text.placeholders.redactor.name(self._task.labels[move.label])
        return f"a threshold of {move.threshold!r} for {name} would mend it"
