"""A multi-label run, and its decisions under a rule."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.errors import WorkbenchError
from workbench.metrics import hard_labels
from workbench.metrics.label_sets import LabelSets, set_marks
from workbench.metrics.ranking import Ranking
from workbench.metrics.statistics import Statistics, Sums
from workbench.query.fields import Field, Numbers, Sets
from workbench.runs.run import Run
from workbench.tasks.classification.decisions import probability_fields
from workbench.tasks.labelled import DEFAULT_THRESHOLD, Labelled
from workbench.tasks.multilabel.reading import read_sets
from workbench.tasks.protocol import Rule


class Multilabel(Labelled):
    headline = ("micro_f1", "macro_f1", "accuracy", "hamming_loss")

    def __init__(self, run: Run) -> None:
        self.sets = sets = read_sets(run)
        super().__init__(run, sets.classes, sets.probs, sets.are_probabilities)
        self.rule = self.rule_of(run)
        self.width = len(self.labels)  # what Hamming loss divides by
        self.metric_names = [
            "accuracy",
            *(metric.name for metric in hard_labels.AVERAGED),
            "hamming_loss",
            *["roc_auc", "average_precision"] * self.has_scores,
        ]
        if sets.pred is None and not self.are_probabilities and self.rule.threshold is None:
            raise WorkbenchError(
                "The scores are not probabilities, so a threshold of 0.5 means nothing.",
                "Pass --threshold X, or --col logits=COLUMN if they are logits.",
                file=run.path,
            )
        if sets.pred is not None and self.has_scores and not self.rule.has_thresholds:
            differing = int((self.decide(Rule(DEFAULT_THRESHOLD)) != sets.pred).any(axis=1).sum())
            if differing:
                run.notices.warn(
                    "In {count:,} example(s), the predicted labels are not those that score 0.5 or more. "
                    "They stand until a threshold is set.",
                    count=differing,
                )

    def is_gold(self, label: int) -> Mask:
        return self.sets.gold[:, label]

    def gold_of(self, row: int) -> list[int]:
        return [int(each) for each in np.flatnonzero(self.sets.gold[row])]

    def threshold_of(self, rule: Rule, label: int | None) -> float | None:
        by_default = DEFAULT_THRESHOLD if self.sets.pred is None else None
        return next((each for each in (rule.of(label), rule.threshold) if each is not None), by_default)

    def decide(self, rule: Rule) -> Mask:
        pred = np.empty_like(self.sets.gold) if self.sets.pred is None else self.sets.pred.copy("F")
        for label in range(len(self.labels)):
            if self.probs is not None and (threshold := self.threshold_of(rule, label)) is not None:
                np.greater_equal(self.probs[:, label], threshold, out=pred[:, label])
        return pred

    def apply(self, rule: Rule) -> "LabelDecisions":
        return LabelDecisions(self, rule)

    def signature(self, rule: Rule) -> Mapping[str, str]:
        threshold = self.threshold_of(rule, None)
        decided = {"decision": "pred-column"} if threshold is None else {"threshold": repr(threshold)}
        return {"labels": str(len(self.labels)), **decided, **super().signature(rule)}


class LabelDecisions:
    order = "most wrong labels first"

    def __init__(self, task: Multilabel, rule: Rule) -> None:
        self.task = task
        self.gold = task.sets.gold
        self.pred = task.decide(rule)
        self.sets = LabelSets(self.gold, self.pred)
        self._mistakes = self.sets.mistakes()
        self.errors: Mask = self._mistakes > 0

    def statistics(self, family: str) -> Statistics:
        task = self.task
        if family == "ranking" and task.probs is not None:
            return Ranking(task.probs, task.is_gold, range(len(task.labels)))
        return self.sets if family == "cells" else Sums(set_marks(self._mistakes, task.width), True)

    def severity(self, rows: Ints) -> Floats:
        return self._mistakes[rows].astype(np.float64)

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[tuple[str, ...]]]:
        return {
            side: [tuple(self.task.labels[i] for i in np.flatnonzero(each)) for each in held[rows]]
            for side, held in {"gold": self.gold, "pred": self.pred}.items()
        }

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Ints]:
        return {"mistakes": self._mistakes[rows]}

    @cached_property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        task = self.task
        sides: dict[str, Callable[[int], Mask]] = {
            "gold": lambda label: self.gold[:, label],
            "pred": lambda label: self.pred[:, label],
            "missed": lambda label: self.gold[:, label] & ~self.pred[:, label],
            "extra": lambda label: self.pred[:, label] & ~self.gold[:, label],
        }
        return {
            **{name: partial(Sets, has, task.labels, task.find) for name, has in sides.items()},
            "mistakes": partial(Numbers, self._mistakes),
            **probability_fields(task.labels, task.probs),
        }
