"""Sending the doubtful examples to a person: those in a band of scores, or under the confidence floor."""

from typing import NamedTuple, cast

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.example import Example
from workbench.core.task.diagnosis import THRESHOLD, Explanation
from workbench.redaction import Redactor
from workbench.tasks.classification.classifier import Classifier, ClassSettings
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.labels.goals import SLACK, Bound
from workbench.tasks.labels.sweep import Sweep
from workbench.tasks.labels.tuning import best_threshold

_HALVINGS = 30


class Outcome(NamedTuple):
    """Of each of some rules, as shares of all the examples."""

    load: Floats
    errors: Floats  # those that no person sees

    def meets(self, bound: Bound) -> Mask:
        values = {
            "review_load": self.load,
            "coverage": 1 - self.load,
            "remaining_errors": self.errors,
            "covered_accuracy": 1 - ratio(self.errors, 1 - self.load),
        }
        return bound.allows(values[bound.metric])


def _is_budget(bound: Bound) -> bool:
    return bound.metric in ("review_load", "coverage")


def _best(allowed: Mask, first: Floats, second: Floats) -> int | None:
    """The allowed rule that is least in the first, and then in the second."""
    if not allowed.any():
        return None
    tied = np.flatnonzero(allowed & (first <= first[allowed].min() + SLACK))
    return int(tied[second[tied].argmin()])


def best_floor(
    task: Classifier, settings: ClassSettings, bound: Bound, rows: Mask | slice
) -> ClassSettings | None:
    """The fewest errors within a budget, or else the least load that meets the bound."""
    answers = task.decider.decide(settings.with_threshold(None, -np.inf))
    confidence = np.where(answers < len(task.labels), task.decider.top[1], -np.inf)
    sweep = Sweep(confidence[rows], (answers == task.gold)[rows], task.weights_at(rows))
    size = sweep.predicted[-1]
    each = Outcome(1 - sweep.predicted / size, (sweep.predicted - sweep.hits) / size)
    allowed = each.meets(bound) & sweep.reachable(task.highest_score) & (sweep.predicted > 0)
    step = _best(allowed, each.errors, each.load) if _is_budget(bound) else _best(allowed, *each)
    return (
        None if step is None else settings.with_threshold(None, sweep.threshold_for(step, task.highest_score))
    )


class _Bands:
    """Step i of the sweep is accepted, all after step j is rejected, and what lies between is reviewed."""

    def __init__(self, task: Classifier, settings: ClassSettings, rows: Mask | slice) -> None:
        if task.positive is None:
            raise positive_needed(task.classes)
        positive, negative = task.positive, 1 - task.positive
        scores = task.decider.contest(settings, positive, rows)[0]
        self.sweep = sweep = Sweep(scores, task.gold[rows] == positive, task.weights_at(rows))
        size, self._highest = sweep.predicted[-1], task.highest_score
        self._steps = np.flatnonzero(sweep.reachable(self._highest))
        self._share = sweep.predicted[self._steps] / size
        self._false = (sweep.predicted - sweep.hits)[self._steps] / size
        self._missed = (sweep.hits[self._steps[-1]] - sweep.hits[self._steps]) / size
        self._unanswered = 1 - self._share[-1]
        self._prices = settings.costs.of(negative, positive), settings.costs.of(positive, negative)
        # A band need not reach further down than the last positive that it takes in.
        self._trimmed = np.searchsorted(-self._missed, -self._missed)

    def within(self, budget: float, by_cost: bool) -> tuple[int, int, Outcome] | None:
        if (room := budget - self._unanswered) < 0:
            return None
        widest = np.searchsorted(self._share, self._share + room, "right") - 1
        ends: Ints = np.maximum(self._trimmed[widest], np.arange(len(widest)))
        load, missed = self._share[ends] - self._share + self._unanswered, self._missed[ends]
        prices = self._prices if by_cost else (1, 1)
        at = _best(np.ones(len(ends), bool), prices[0] * self._false + prices[1] * missed, load)
        assert at is not None
        return at, int(ends[at]), Outcome(load[at], self._false[at] + missed[at])

    def cheapest(self, accepted: Floats, reviewed: Floats, rejected: Floats) -> tuple[int, int]:
        """From what each example would cost in each of the three parts."""
        firsts = self.sweep.running(accepted - reviewed)[self._steps]
        lasts = self.sweep.running(reviewed - rejected)[self._steps]
        last = int((np.minimum.accumulate(firsts) + lasts).argmin())
        return int(firsts[: last + 1].argmin()), last

    def ends(self, first: int, last: int) -> tuple[float, float] | None:
        low, high = (self.sweep.threshold_for(self._steps[each], self._highest) for each in (last, first))
        return None if low is None or high is None else (low, high)


def best_band(
    task: Classifier, settings: ClassSettings, bound: Bound, rows: Mask | slice
) -> ClassSettings | None:
    """The least cost within a budget, or else the smallest budget that halving finds to meet the bound."""
    bands = _Bands(task, settings, rows)
    if _is_budget(bound):
        budget = bound.limit if bound.metric == "review_load" else 1 - bound.limit
        found = bands.within(budget + (SLACK if "=" in bound.side else -2 * SLACK), by_cost=True)
    else:
        low, high, found = 0.0, 1.0, None
        for _ in range(_HALVINGS):
            tried = bands.within(middle := (low + high) / 2, by_cost=False)
            if tried and tried[2].meets(bound):
                high, found = middle, tried
            else:
                low = middle
    ends = found and bands.ends(*found[:2])
    return task.with_band(settings, *ends) if ends else None


def cheapest_review(task: Classifier, settings: ClassSettings, rows: Mask | slice) -> ClassSettings | None:
    """The band or floor of least cost, where review has a price. None if it is cheapest to review nothing."""
    gold, review, cost = task.gold[rows], len(task.labels), settings.costs.of
    if not task.is_binary:
        answers = task.decider.decide(settings.with_threshold(None, -np.inf))[rows]
        sweep = Sweep(task.decider.top[1][rows], answers == gold, task.weights_at(rows))
        savings = sweep.running(cost(gold, review) - cost(gold, answers))
        floor = best_threshold(sweep, savings, task.highest_score)
        return None if floor is None else settings.with_threshold(None, floor)
    bands, positive = _Bands(task, settings, rows), cast(int, task.positive)
    ends = bands.ends(*bands.cheapest(*(cost(gold, each) for each in (positive, review, 1 - positive))))
    return task.with_band(settings, *ends) if ends and ends[0] < ends[1] else None


class Referred:
    """The cause of the examples in the band, which the model has not answered."""

    kind = THRESHOLD

    def __init__(self, fits: Mask, band: tuple[float, float]) -> None:
        self.fits, self._span = fits, f"from {band[0]:g} to {band[1]:g}"

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        reason = f"Their scores lie in the review band, {self._span}, so a person decides them."
        return Explanation("Sent to review", reason, "Narrow the band, if that is more than people can take.")

    def evidence(self, units: Ints, example: Example) -> str:
        return f"its score lies in the review band, {self._span}"
