"""A classifier's run under one rule."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.metrics import marks
from workbench.metrics.confusion import Cells
from workbench.metrics.statistics import Statistics, Sums
from workbench.privacy.door import pseudonym
from workbench.query.fields import Field, Labels, Numbers
from workbench.tasks.protocol import Rule

if TYPE_CHECKING:
    from workbench.tasks.classification.task import Classification


class Decisions:
    def __init__(self, task: "Classification", rule: Rule) -> None:
        self.task = task
        self.rule = rule
        self.gold = task.outputs.gold
        self.pred = task.decider.decide(rule)
        self.cells = Cells(len(task.labels), self.gold, self.pred)
        self._has_confidence = task.has_scores and task.are_probabilities

    @cached_property
    def errors(self) -> Mask:
        return np.asarray(self.gold != self.pred)

    def statistics(self, family: str) -> Statistics:
        task = self.task
        if family == "cells":
            return self.cells
        if family == "grade" and task.grades is not None:
            return Sums(marks.with_counts(task.grades), few_kinds=True)
        if family == "costs":
            return Sums(marks.with_counts(self.rule.costs.of(self.gold, self.pred)), few_kinds=True)
        if family == "answered":
            answered = self.pred < len(task.labels)
            if self.rule.threshold is not None:
                answered &= task.decider.top[1] >= self.rule.threshold
            return Sums(
                np.stack([answered & ~self.errors, answered, np.ones(len(answered), bool)]).T, few_kinds=True
            )
        return task.scoring.statistics(family, self.rule.bins * (family == "reliability"))

    def severity(self, rows: Ints) -> Floats:
        return self._confidence(rows) if self._has_confidence else np.zeros(len(rows))

    @property
    def order(self) -> str:
        return "most confident errors first" if self._has_confidence else "errors first"

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        sides = {"gold": self.gold, "pred": self.pred}
        return {side: [self.task.columns[i] for i in codes[rows]] for side, codes in sides.items()}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        return {
            **({"confidence": self._confidence(rows)} if self._has_confidence else {}),
            **{name: score(rows) for name, score in self.task.scoring.scores.items()},
            **(
                {"cost": self.rule.costs.of(self.gold[rows], self.pred[rows])}
                if self.rule.costs.entries
                else {}
            ),
        }

    def _confidence(self, rows: Ints) -> Floats:
        """P(the predicted label). For an abstention, the top probability, which fell short."""
        probs, pred = self.task.probs, self.pred[rows]
        if probs is None:
            return self.task.decider.top[1][rows]
        if (abstained := pred == len(self.task.labels)).any():
            pred = np.where(abstained, self.task.decider.top[0][rows], pred)
        return probs[rows, pred]

    @cached_property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        task, scoring = self.task, self.task.scoring
        fields: dict[str, Callable[[], Field]] = {
            "gold": partial(Labels, self.gold, task.labels, task.find),
            "pred": partial(Labels, self.pred, task.columns, task.find),
        }
        if self._has_confidence:
            fields["confidence"] = lambda: Numbers(self._confidence(np.arange(len(self.pred))))
        if task.has_scores:
            given = task.outputs.confidence
            fields["top_prob"] = lambda: Numbers(task.decider.top[1] if given is None else given)
        fields |= {name: partial(self._score_field, name) for name in scoring.scores}
        if self.rule.costs.entries:
            fields["cost"] = lambda: Numbers(self.rule.costs.of(self.gold, self.pred))
        return fields | probability_fields(task.labels, task.probs)

    def _score_field(self, name: str) -> Field:
        return Numbers(self.task.scoring.of_all_rows(name))


def probability_fields(labels: Sequence[str], probs: Floats | None) -> dict[str, Callable[[], Field]]:
    if probs is None:
        return {}
    return {f"prob_{pseudonym(label)}": partial(Numbers, probs[:, i]) for i, label in enumerate(labels)}
