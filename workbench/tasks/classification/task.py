"""A classifier's run, and its decisions under a rule."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.errors import WorkbenchError, nearest
from workbench.metrics import hard_labels, marks
from workbench.metrics.confusion import Cells
from workbench.metrics.statistics import Statistics, Sums
from workbench.privacy.door import pseudonym
from workbench.query.fields import Field, Labels, Numbers
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.classification.deciding import DEFAULT_THRESHOLD, Decider
from workbench.tasks.classification.outputs import read_outputs
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.protocol import Rule

ABSTAIN = "(abstain)"


class Classification:
    headline = ("accuracy", "macro_f1", "weighted_f1", "micro_f1")

    def __init__(self, run: Run) -> None:
        self.outputs = outputs = read_outputs(run)
        self.labels = outputs.classes.labels
        self.texts: Mapping[str, Column] = {"text": run.columns["text"]} if "text" in run.columns else {}
        self.grades = run.columns["grade"].numbers() if "grade" in run.columns else None
        self.metric_names = [metric.name for metric in hard_labels.METRICS] + ["grade"] * (
            self.grades is not None
        )
        named = run.options.fallback
        known = None if named is None else outputs.classes.find(named)
        self.fallback = len(self.labels) if known is None else known
        self.columns = (*self.labels, named if named and known is None else ABSTAIN)
        self.decider = Decider(outputs, self.fallback)
        self.rule = self.with_thresholds(Rule(), run.options.threshold)
        self._check_scores(run)

    @property
    def is_binary(self) -> bool:
        return len(self.labels) == 2

    @property
    def has_scores(self) -> bool:
        return self.outputs.probs is not None or self.outputs.confidence is not None

    def find(self, label: str) -> int | None:
        """The column of the matrix that a typed label means."""
        found = self.outputs.classes.find(label)
        if found is None:
            found = next((i for i, name in enumerate(self.columns) if label in (name, pseudonym(name))), None)
        return found

    def with_thresholds(self, rule: Rule, thresholds: Iterable[tuple[str, float]]) -> Rule:
        """`rule` with these thresholds set. Each has a label, or an empty one."""
        for name, value in thresholds:
            label = self.find(name) if name else None
            if name and (label is None or label == len(self.labels)):
                hint = nearest(name, self.labels)
                raise WorkbenchError(
                    "There is no label {name} to set a threshold for.", "{hint}", name=name, hint=hint
                )
            rule = self.with_threshold(rule, label, value)
        return rule

    def with_threshold(self, rule: Rule, label: int | None, value: float) -> Rule:
        outputs = self.outputs
        if not self.has_scores or (label is not None and outputs.probs is None):
            raise WorkbenchError(
                "This threshold needs a probability for each class, which the run lacks.",
                "Add prob_<label> columns, or a score column for two classes, or name one with --col.",
            )
        if outputs.are_probabilities and not 0 <= value <= 1:
            raise WorkbenchError("A threshold lies between 0 and 1, and {value:g} does not.", value=value)
        if not self.is_binary:
            return rule.with_threshold(label, value)
        if label is None and outputs.positive is None:
            raise positive_needed(outputs.classes)
        # Two classes have one boundary between them, so a new threshold replaces the old.
        return Rule().with_threshold(None if label == outputs.positive else label, value)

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
        if is_one_raw_score and outputs.pred is None and self.rule == Rule():
            raise WorkbenchError(
                "{name} is not a probability, as it leaves the range 0 to 1, so a threshold of 0.5 means nothing.",
                "Pass --threshold X, or --col logits={name} if it holds logits.",
                file=run.path,
                name=run.columns["score"].name,
            )
        if self.rule == Rule() and not is_one_raw_score and self._disagreements:
            run.notices.warn(
                "The predicted label disagrees with the scores in {count:,} example(s). "
                "It stands until a threshold is set.",
                count=self._disagreements,
            )

    def apply(self, rule: Rule) -> "Decisions":
        return Decisions(self, self.decider.decide(rule))

    def signature(self, rule: Rule) -> Mapping[str, str]:
        outputs = self.outputs
        signature = {"labels": str(len(self.labels))}
        if rule == Rule():
            signature["decision"] = "top-score" if outputs.pred is None else "pred-column"
        if outputs.positive is not None:
            signature["positive"] = self.labels[outputs.positive]
        if (threshold := self.binary_threshold(rule)) is not None:
            signature["threshold"] = repr(threshold)
        elif rule.threshold is not None:
            signature |= {"floor": repr(rule.threshold), "fallback": self.columns[self.fallback]}
        if rule.per_class:
            signature["thresholds"] = ",".join(f"{self.labels[i]}={value!r}" for i, value in rule.per_class)
        return signature


class Decisions:
    def __init__(self, task: Classification, pred: Ints) -> None:
        self.task = task
        self.pred = pred
        self.cells = Cells(len(task.labels), task.outputs.gold, pred)

    @cached_property
    def errors(self) -> Mask:
        return np.asarray(self.task.outputs.gold != self.pred)

    def statistics(self, family: str) -> Statistics:
        if family == "grade" and self.task.grades is not None:
            return Sums(marks.with_counts(self.task.grades), few_kinds=True)
        return self.cells

    def severity(self, rows: Ints) -> Floats:
        has_confidence = self.task.has_scores and self.task.outputs.are_probabilities
        return self._confidence(rows) if has_confidence else np.zeros(len(rows))

    @property
    def order(self) -> str:
        return "most confident errors first" if "confidence" in self._scores else "errors first"

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        sides = {"gold": self.task.outputs.gold, "pred": self.pred}
        return {side: [self.task.columns[i] for i in codes[rows]] for side, codes in sides.items()}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats]:
        return {name: score(rows) for name, score in self._scores.items()}

    @cached_property
    def _scores(self) -> dict[str, Callable[[Ints], Floats]]:
        outputs = self.task.outputs
        probs = outputs.probs
        scores: dict[str, Callable[[Ints], Floats]] = {}
        if self.task.has_scores and outputs.are_probabilities:
            scores["confidence"] = self._confidence
        if probs is not None and outputs.positive is not None:
            scores["score"] = lambda rows: probs[rows, outputs.positive]
        if probs is not None and outputs.are_probabilities:
            scores["gold_prob"] = lambda rows: probs[rows, outputs.gold[rows]]
        return scores

    def _confidence(self, rows: Ints) -> Floats:
        """P(the predicted label). For an abstention, the top probability, which fell short."""
        probs, pred = self.task.outputs.probs, self.pred[rows]
        if probs is None:
            return self.task.decider.top[1][rows]
        if (abstained := pred == len(self.task.labels)).any():
            pred = np.where(abstained, self.task.decider.top[0][rows], pred)
        return probs[rows, pred]

    @cached_property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        task, probs = self.task, self.task.outputs.probs

        def of_all_rows(score: Callable[[Ints], Floats]) -> Field:
            return Numbers(score(np.arange(len(self.pred))))

        fields: dict[str, Callable[[], Field]] = {
            "gold": partial(Labels, task.outputs.gold, task.labels, task.find),
            "pred": partial(Labels, self.pred, task.columns, task.find),
            **{name: partial(of_all_rows, score) for name, score in self._scores.items()},
        }
        if probs is not None:
            fields |= {
                f"prob_{pseudonym(label)}": partial(Numbers, probs[:, i])
                for i, label in enumerate(task.labels)
            }
        return fields
