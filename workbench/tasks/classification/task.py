"""The classification task: what it declares, on top of the classifier's decisions."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np
from rich.text import Text

from workbench.arrays import Floats, Ints, Mask, defined, ratio
from workbench.core.display import palette
from workbench.core.display.numbers import metric_value
from workbench.core.metrics import hard_labels, marks
from workbench.core.metrics.confusion import Cells
from workbench.core.metrics.statistics import Sums
from workbench.core.run import Columns
from workbench.core.task.analysis import Analysis, Check, Output, Request, as_is
from workbench.core.task.capabilities import (
    CALIBRATION,
    CONFUSIONS,
    MATRIX,
    SORTING,
    TRAINING_CHECK,
    WrongLabels,
)
from workbench.core.task.diagnosis import Cause, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.matrix import Matrix
from workbench.core.task.scored import Picked, Score, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.task import HeaderNumber, Totals
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.redaction.pseudonyms import review_key
from workbench.tasks.classification import calibration, confusions, costs, findings, probability, recognition
from workbench.tasks.classification.causes import find_causes
from workbench.tasks.classification.classifier import ANY, Classifier, ClassSettings, Decisions
from workbench.tasks.classification.confusions import families, families_table
from workbench.tasks.classification.differences import cells_table, differences_view, moved_cells
from workbench.tasks.classification.label_errors import wrong_in_training
from workbench.tasks.classification.probability import top_k_in
from workbench.tasks.classification.reliability import calibration_report, calibration_view
from workbench.tasks.classification.sorted_scores import sort_scores
from workbench.tasks.classification.tuning import ClassCurves, ClassTuner
from workbench.tasks.labels import ranking
from workbench.tasks.labels.causes import not_looked_for
from workbench.tasks.labels.confused import pairs_table
from workbench.tasks.labels.labelled import margins_of
from workbench.tasks.labels.per_class import classes_table, per_class, weak_classes
from workbench.tasks.labels.task import by_chance
from workbench.tasks.labels.tunable import Tunable

_FAMILIES: Analysis[Any] = Analysis(
    "families", families, families_table, "metrics", key="families", hints=["merge"]
)
_PAIRS: Analysis[Any] = Analysis("pairs", confusions.pairs, pairs_table, key="confusions")


class Classification(Classifier):
    reads = "class labels"
    metrics = (
        *hard_labels.METRICS,
        costs.COST,
        *costs.ABSTAINING,
        *costs.OF_REVIEW,
        *probability.TOP_K,
        *ranking.METRICS,
        *probability.METRICS,
        calibration.ECE,
        marks.GRADE,
    )
    metric_patterns = (probability.named_top_k,)
    tuner, curves = ClassTuner, ClassCurves
    scores = {
        "confidence": Score("conf"),
        "loss": Score(higher_is_better=False),
        "gold_rank": Score(higher_is_better=False),
    }
    usual_scores = ("grade", "gold_prob", "confidence")
    listed_scores = ("confidence",)
    severity_score = "confidence"
    margins = {"gold_prob": None}
    corrected_metrics = ("log_loss", "ece")
    checks = (
        Check(weak_classes, metric="macro_f1"),
        Check(findings.under_baseline, metric="macro_f1"),
        Check(findings.dearest_confusion),
        Check(findings.miscalibration, metric="ece", can_be_urgent=False),
    )
    analyses = (
        Analysis("classes", per_class, classes_table, "metrics", hints=["beta"]),
        replace(
            _FAMILIES, suits=lambda scored: len(scored.task.labels) > 3
        ),  # Fewer are plain in the matrix.
        Analysis(
            "calibration",
            calibration_view,
            as_is,
            "metrics",
            suits=lambda scored: "ece" in scored.metric_names,
            hints=["more-bins", "explain"],
            whole=True,
            metric="ece",
        ),
        Analysis("matrix", differences_view, as_is, "compare"),
        Analysis("cells", moved_cells, lambda cells: cells_table(cells[:10]), key="cells", compares=True),
    )

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        return recognition.interpreted(columns, given)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        return recognition.evidence(columns, given)

    def prepare(self, progress: Progress) -> None:
        self.facts = ["merged"] if self.merged else []
        super().prepare(progress)
        self.offer(MATRIX, self)
        if self.has_scores:
            self.offer(SORTING, sort_scores)
        self.offer(CALIBRATION, lambda settings, step: settings.with_bins(settings.bins + step))
        self.offer(CONFUSIONS, [_PAIRS, _FAMILIES])
        if self.run.train is not None and "gold" in self.run.train and len(self.labels) > 1:
            self.offer(TRAINING_CHECK, self._wrong_in_training)

    def rule_of(self, settings: Any, name: Callable[[str], str]) -> dict[str, Any]:
        rule, spelt = super().rule_of(settings, name), [*map(name, self.columns)]
        rule["merge"] = [[name(label) for label in group] for group in self.outputs.merges]
        if self.positive is not None:
            rule["positive"] = spelt[self.positive]
        if settings.band or not self.is_binary:
            rule["floor"], rule["band"] = rule.pop("threshold"), settings.band and list(settings.band)
        if settings.band or not self.is_binary:
            rule["fallback"] = spelt[-1 if self.is_binary else self.fallback]
        rule["costs"] = {
            ":".join(ANY if side is None else spelt[side] for side in cell): cost
            for *cell, cost in settings.cost_entries
        }
        return rule

    def fitted_temperature(self, mask: Mask | None) -> float | None:
        if (
            self.probs is None
            or not self.are_probabilities
            or np.isnan(probability.totals_of(self.probs)).any()
        ):
            return None
        rows = slice(None) if mask is None else mask
        return calibration.fit_temperature(self.probs[rows], self.gold[rows], self.weights_at(rows))

    def _wrong_in_training(self, known: Known, progress: Progress) -> WrongLabels:
        return wrong_in_training(cast(Ints, self.training_labels()), len(self.labels), known, progress)

    def matrix(self, subset: Subset[Decisions]) -> Matrix:
        return confusions.matrix_of(subset)

    def stored_correction(self, typed: str) -> str:
        if self.merged:
            raise WorkbenchError("Labels cannot be corrected while classes are merged.")
        return review_key(self.labels[self.label_named(typed)])

    def on_request(self, wanted: Sequence[str]) -> Sequence[str]:
        top_k = (name for name in wanted if self.probs is not None and top_k_in(name))
        return [
            *(self.metrics_of(["answered"]) if self.has_scores else ()),
            *top_k,
            *super().on_request(wanted),
        ]

    def if_fixed(self, subset: Subset[Decisions], family: str, fixed: Mask) -> Floats:
        pred = np.where(fixed, self.gold, subset.scored.pred)
        if family == "costs":
            costs = subset.scored.settings.costs.of(self.gold, pred)
            return self.total(Sums(marks.with_counts(costs)), subset.mask)
        return self.total(Cells(len(self.labels), self.gold, pred), subset.mask)

    def causes_of(
        self, scored: Decisions, errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        return find_causes(scored, errors, known, progress), not_looked_for(self, known)

    def meaningless(self, subset: Subset[Decisions], picked: Picked) -> Collection[str]:
        """Where the filter leaves one class, accuracy is its recall or its precision, and nothing is set against it."""
        margins, scored = margins_of(subset), subset.scored
        one_gold = "gold" in picked.fields and np.count_nonzero(margins.gold) == 1
        one_pred = "pred" in picked.fields and np.count_nonzero(margins.predicted) <= 1
        found = self.metrics_of(["cells"] if one_pred else [])
        by_outcome = picked.by_outcome or (picked.by_answer and not margins.predicted.any())  # all abstain
        if by_outcome or one_gold:
            found = self.metrics_of(["cells", "ranking", "reliability"])
        if not by_outcome:
            return set(found) - {"accuracy"}
        if not subset.among(scored.errors).any():
            found += filter(top_k_in, scored.metric_names)
        return [
            *found,
            "covered_accuracy",
            "remaining_errors",
            "grade",
            *([] if scored.has_costs else ["cost"]),
        ]

    def baselines(
        self, subset: Subset[Decisions], families: set[str], progress: Progress
    ) -> dict[str, Totals]:
        """The totals of the majority class, and a random guesser's expected ones."""
        gold, n = np.split(subset.totals("cells"), 3)[1], subset.weight or 1
        shares, seen = gold / n, np.flatnonzero(gold)
        found: dict[str, Totals] = {}
        for kind, guessed in (("majority", np.arange(len(gold)) == gold.argmax()), ("random", shares)):
            found[kind] = {"cells": np.concatenate([gold * guessed, gold, n * guessed])}
            if "costs" in families:
                cost_of = subset.scored.settings.costs.of
                cost = sum(gold[i] * cost_of(int(i), seen) @ guessed[seen] for i in seen)
                found[kind]["costs"] = np.array([cost, n])
        for family in families:
            if k := top_k_in(family):
                found["majority"][family] = np.array([np.sort(gold)[-k:].sum(), n])
        brier = (1 - shares @ shares) / (2 if self.is_binary else 1)
        found["random"]["losses"] = np.array([abs(shares[seen] @ np.log(shares[seen])), brier, 1])
        ranked = shares[:-1] if self.positive is None else shares[[self.positive]]
        found["random"]["ranking"] = by_chance(ranked)
        return found

    def signature(self, settings: ClassSettings) -> Mapping[str, str]:
        outputs = self.outputs
        signature = {"labels": str(len(self.labels)), "merged": ",".join(self.merged)}
        if not settings.has_thresholds:
            signature["decision"] = "top-score" if outputs.pred is None else "pred-column"
        if outputs.positive is not None:
            signature["positive"] = self.labels[outputs.positive]
        if settings.band:
            signature["band"] = ",".join(map(repr, settings.band))
        if (threshold := self.binary_threshold(settings)) is not None:
            signature["threshold"] = repr(threshold)
        elif settings.threshold is not None:
            signature |= {"floor": repr(settings.threshold), "fallback": self.columns[self.fallback]}
        with_costs = (
            ":".join(ANY if side is None else self.columns[side] for side in (gold, pred)) + f"={cost:g}"
            for gold, pred, cost in settings.costs.entries
        )
        signature |= self.shared_signature(settings)
        signature["costs"] = ",".join(with_costs)
        signature["bins"] = str(settings.bins) if "reliability" in self.scoring.families else ""
        return signature | self.tuned_signature(settings)

    def report(self, request: Request[Decisions], names: Sequence[str]) -> list[Output]:
        parts = self.tuning_report(request)
        parts += [confusions.matrix_report(request), self.class_report(request)]
        if "ece" not in names:
            return parts
        calibration = calibration_report(request, names)
        return [*parts, Output(calibration.values) if "ece" in request.subset.left_out else calibration]

    def header_numbers(self, subset: Subset[Decisions]) -> list[HeaderNumber]:
        if subset.left_out or subset.scored.settings.band:
            return []
        gold, costs = margins_of(subset).gold, subset.scored.settings.costs
        name, amount, sign = "accuracy", gold.max(), 1
        if costs.entries:
            name, amount, sign = "cost", gold @ costs.of(np.arange(len(gold)), int(gold.argmax())), -1
        majority = defined(ratio(amount, gold.sum()))
        value = Text(metric_value(name, majority), palette.PLAIN)
        if majority is not None and sign * majority >= sign * (subset.metric(name) or 0):
            value = Text(f"{value.plain} !", palette.WARNING)
        return [HeaderNumber("majority", value)]

    def same_gold(self, other: Self) -> Mask:
        return np.asarray(self.gold == self.places_of(other)[other.gold])

    def mapped(self, changes: dict[str, Any], old: Tunable) -> Settings:
        if "cost_entries" in changes:
            entries = []
            for *cell, cost in changes["cost_entries"]:
                now = [None if side is None else self.find(old.columns[side]) for side in cell]
                # A cost goes with a class that is gone, or that was merged with the other.
                if cell.count(None) == now.count(None) and len(set(cell)) == len(set(now)):
                    entries.append((*now, cost))
            changes["cost_entries"] = tuple(entries)
        return super().mapped(changes, old)
