"""A classifier's run, and the rules that can decide it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.arrays import Mask
from workbench.errors import WorkbenchError
from workbench.metrics import costs, hard_labels
from workbench.runs.run import Run
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.decisions import Decisions
from workbench.tasks.classification.merging import merged
from workbench.tasks.classification.outputs import Outputs, read_outputs
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.classification.scoring import Scoring
from workbench.tasks.classification.soft_labels import with_soft_labels
from workbench.tasks.labelled import DEFAULT_THRESHOLD, Labelled, corrected_labels
from workbench.tasks.protocol import Rule

ABSTAIN = "(abstain)"
ANY = "*"


class Classification(Labelled):
    headline = ("accuracy", "macro_f1", "weighted_f1", "micro_f1")

    def __init__(self, run: Run) -> None:
        self.merged = run.options.merge
        self.outputs = outputs = _oriented(
            merged(_corrected(with_soft_labels(read_outputs(run), run), run), self.merged), run
        )
        super().__init__(run, outputs.classes, outputs.probs, outputs.are_probabilities)
        self.is_binary = len(self.labels) == 2
        self.has_scores = outputs.probs is not None or outputs.confidence is not None
        self.grades = run.columns["grade"].numbers() if "grade" in run.columns else None
        named = run.options.fallback
        known = None if named is None else outputs.classes.find(named)
        self.fallback = len(self.labels) if known is None else known
        self.columns = (*self.labels, named if named and known is None else ABSTAIN)
        self.decider = Decider(outputs, self.fallback)
        self.scoring = Scoring(outputs, self.decider)
        self.metric_names = [
            *(metric.name for metric in hard_labels.METRICS),
            "cost",
            *(metric.name for metric in costs.ABSTAINING if self.has_scores and not self.is_binary),
            *self.scoring.metric_names,
            *["grade"] * (self.grades is not None),
        ]
        self.rule = self.rule_of(run)
        for cell, cost in run.options.cost:
            sides = self._sides_of(cell)
            gold, pred = map(self.find, sides)
            # An error between two classes that are merged is no longer one.
            if not (self.merged and gold == pred and sides[0] != sides[1]):
                self.rule = self.with_cost(self.rule, gold, pred, cost)
        self._check_scores(run)

    @property
    def positive_label(self) -> str:
        return "" if self.outputs.positive is None else self.labels[self.outputs.positive]

    def is_gold(self, label: int) -> Mask:
        return np.asarray(self.outputs.gold == label)

    def gold_of(self, row: int) -> list[int]:
        return [int(self.outputs.gold[row])]

    def with_threshold(self, rule: Rule, label: int | None, value: float) -> Rule:
        moved = super().with_threshold(rule, label, value)
        if not self.is_binary:
            return moved
        if label is None and self.outputs.positive is None:
            raise positive_needed(self.classes)
        # Two classes have one boundary between them, so a new threshold replaces the old.
        return rule.deciding_as(
            Rule().with_threshold(None if label == self.outputs.positive else label, value)
        )

    def threshold_of(self, rule: Rule, label: int | None) -> float | None:
        is_positive = self.is_binary and label in (None, self.outputs.positive)
        return self.binary_threshold(rule) if is_positive else rule.of(label)

    def with_cost(self, rule: Rule, gold: int | None, pred: int | None, cost: float) -> Rule:
        if not 0 <= cost < 1e100:
            raise WorkbenchError("A cost is 0 or more, and {cost:g} is not.", cost=cost)
        return replace(rule, costs=rule.costs.with_entry(gold, pred, cost))

    def _sides_of(self, cell: str) -> tuple[str, str]:
        """A label may hold a colon itself, so each is tried as the divider."""
        readings = [(cell[:i].strip(), cell[i + 1 :].strip()) for i, each in enumerate(cell) if each == ":"]
        for sides in readings:
            if all(side == ANY or self.find(side) is not None for side in sides):
                return sides
        for side in readings[0] if readings else ():
            _ = side == ANY or self.label_named(side)
        raise WorkbenchError("--cost takes GOLD:PRED=X, and {cell} has no colon.", cell=cell)

    def has_floor(self, rule: Rule) -> bool:
        return rule.threshold is not None and not self.is_binary

    def binary_threshold(self, rule: Rule) -> float | None:
        """The threshold on P(positive) that gives the current predictions, if there is one."""
        if not self.is_binary or not self.has_scores or rule.per_class:
            return None
        if rule.threshold is not None:
            return rule.threshold
        return DEFAULT_THRESHOLD if self.outputs.are_probabilities and not self._disagreements else None

    @cached_property
    def _disagreements(self) -> int:
        """How many predictions in the file are not the top score's. A tie may go either way."""
        probs, pred = self.outputs.probs, self.outputs.pred
        if probs is None or pred is None:
            return 0
        best, top = self.decider.top
        rows = np.flatnonzero((best != pred) & (pred < len(self.labels)))
        return int(np.count_nonzero(probs[rows, pred[rows]] < top[rows]))

    def _check_scores(self, run: Run) -> None:
        outputs = self.outputs
        is_one_raw_score = not outputs.are_probabilities and self.is_binary and "score" in run.columns
        if is_one_raw_score and outputs.pred is None and not self.rule.has_thresholds:
            raise WorkbenchError(
                "{name} is not a probability, as it leaves the range 0 to 1, so a threshold of 0.5 means nothing.",
                "Pass --threshold X, or --col logits={name} if it holds logits.",
                file=run.path,
                name=run.columns["score"].name,
            )
        if not self.rule.has_thresholds and not is_one_raw_score and self._disagreements and not self.merged:
            run.notices.warn(
                "The predicted label disagrees with the scores in {count:,} example(s). "
                "It stands until a threshold is set.",
                count=self._disagreements,
            )

    def apply(self, rule: Rule) -> Decisions:
        return Decisions(self, rule)

    def signature(self, rule: Rule) -> Mapping[str, str]:
        outputs = self.outputs
        signature = {"labels": str(len(self.labels)), "merged": ",".join(self.merged)}
        if not rule.has_thresholds:
            signature["decision"] = "top-score" if outputs.pred is None else "pred-column"
        if outputs.positive is not None:
            signature["positive"] = self.labels[outputs.positive]
        if (threshold := self.binary_threshold(rule)) is not None:
            signature["threshold"] = repr(threshold)
        elif rule.threshold is not None:
            signature |= {"floor": repr(rule.threshold), "fallback": self.columns[self.fallback]}
        priced = (
            ":".join(ANY if side is None else self.columns[side] for side in (gold, pred)) + f"={cost:g}"
            for gold, pred, cost in rule.costs.entries
        )
        return {
            **signature,
            **super().signature(rule),
            "costs": ",".join(priced),
            "bins": str(rule.bins) * ("ece" in self.metric_names),
        }


def _corrected(outputs: Outputs, run: Run) -> Outputs:
    gold = outputs.gold.copy() if run.corrections else outputs.gold
    for row, label in run.corrections.items():
        (gold[row],) = corrected_labels(outputs.classes, [label])
    return replace(outputs, gold=gold)


def _oriented(outputs: Outputs, run: Run) -> Outputs:
    """Whichever class its file gave the score of, a threshold must mean the same as in the other run."""
    if run.shared_positive is None or len(outputs.classes.labels) != 2:
        return outputs
    return replace(outputs, positive=outputs.classes.find(run.shared_positive))
