"""The classification task: what it declares, on top of the classifier's decisions."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

import numpy as np
from rich.text import Text

from workbench.arrays import Floats, Mask, defined, ratio
from workbench.core.display import palette
from workbench.core.display.numbers import metric_value
from workbench.core.display.tables import Table
from workbench.core.metrics import hard_labels, marks
from workbench.core.metrics.confusion import Cells
from workbench.core.run import Columns
from workbench.core.task.analysis import Analysis, Check, Output, Request, as_is
from workbench.core.task.capabilities import CALIBRATION, CONFUSIONS, MATRIX
from workbench.core.task.matrix import Matrix
from workbench.core.task.scored import Score, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.task import HeaderNumber, Totals
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.redaction.pseudonyms import review_key
from workbench.tasks.classification import calibration, costs, probability
from workbench.tasks.classification.classifier import ANY, Classifier, ClassSettings, Decisions
from workbench.tasks.classification.confusions import (
    families,
    families_table,
    matrix_of,
    matrix_report,
    pairs,
)
from workbench.tasks.classification.differences import cells_table, differences_table, moved_cells
from workbench.tasks.classification.findings import accuracy_and_confidence
from workbench.tasks.classification.probability import top_k_in
from workbench.tasks.classification.reliability import calibration_report, calibration_view
from workbench.tasks.classification.tuning import ClassCurves, ClassTuner
from workbench.tasks.labels import ranking
from workbench.tasks.labels.confused import pairs_table
from workbench.tasks.labels.findings import weak_classes
from workbench.tasks.labels.labelled import margins_of
from workbench.tasks.labels.per_class import classes_table, per_class
from workbench.tasks.labels.task import by_chance

_FAMILIES = Analysis("families", families, families_table, "metrics", key="families", hints=["merge"])

_CONFUSIONS: Sequence[Analysis[Any]] = Analysis("pairs", pairs, pairs_table, key="confusions"), _FAMILIES


class Classification(Classifier):
    metrics = (
        *hard_labels.METRICS,
        *costs.METRICS,
        *probability.METRICS,
        *ranking.METRICS,
        *calibration.METRICS,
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
    repeated_metrics = ("micro_f1", "micro_precision", "micro_recall", "micro_fbeta", "weighted_recall")
    corrected_metrics = ("log_loss", "ece")
    checks = (Check(weak_classes), Check(accuracy_and_confidence))

    @classmethod
    def fits(cls, columns: Columns) -> bool:
        return True

    def prepare(self, progress: Progress) -> None:
        def moved(request: Request[Decisions]) -> Table:
            return differences_table(list(map(request.redactor.name, self.labels)), moved_cells(request))

        self.facts = ["merged"] if self.merged else []
        self.analyses = [
            Analysis("classes", per_class, classes_table, "metrics", hints=["beta"]),
            _FAMILIES,
            Analysis(
                "reliability",
                calibration_view,
                as_is,
                "calibration",
                hints=["more-bins", "explain"],
                whole=True,
                metric="ece",
            ),
            Analysis("matrix", moved, as_is, "compare"),
            Analysis("cells", moved_cells, lambda cells: cells_table(cells[:10]), key="cells", compares=True),
        ]
        super().prepare(progress)
        self.offer(MATRIX, self)
        self.offer(CALIBRATION, lambda settings, step: settings.with_bins(settings.bins + step))
        self.offer(CONFUSIONS, _CONFUSIONS)

    def matrix(self, subset: Subset[Decisions]) -> Matrix:
        return matrix_of(subset)

    def stored_correction(self, typed: str) -> str:
        if self.merged:
            raise WorkbenchError("Labels cannot be corrected while classes are merged.")
        return review_key(self.labels[self.label_named(typed)])

    def on_request(self, wanted: Sequence[str]) -> Sequence[str]:
        return [*self.abstaining, *(name for name in wanted if self.probs is not None and top_k_in(name))]

    def if_fixed(self, subset: Subset[Decisions], family: str, fixed: Mask) -> Floats:
        return Cells(len(self.labels), self.gold, np.where(fixed, self.gold, subset.scored.pred)).total(
            subset.mask
        )

    def baselines(
        self, subset: Subset[Decisions], families: set[str], progress: Progress
    ) -> dict[str, Totals]:
        """The random guesser's are its expected counts."""
        gold, n = np.split(subset.totals("cells"), 3)[1], max(1, subset.n)
        shares, seen = gold / n, np.flatnonzero(gold)
        found: dict[str, Totals] = {}
        for kind, guessed in (("majority", np.arange(len(gold)) == gold.argmax()), ("random", shares)):
            found[kind] = {"cells": np.concatenate([gold * guessed, gold, n * guessed])}
            if "costs" in families:
                cost = sum(
                    gold[i] * subset.scored.settings.costs.of(int(i), seen) @ guessed[seen] for i in seen
                )
                found[kind]["costs"] = np.array([cost, n])
        for family in families:
            if k := top_k_in(family):
                found["majority"][family] = np.array([np.sort(gold)[-k:].sum(), n])
        brier = (1 - shares @ shares) / (2 if self.is_binary else 1)
        found["random"]["losses"] = np.array([abs(shares[seen] @ np.log(shares[seen])), brier, 1])
        found["random"]["ranking"] = by_chance(
            shares[:-1] if self.positive is None else shares[[self.positive]]
        )
        return found

    def signature(self, settings: ClassSettings) -> Mapping[str, str]:
        outputs = self.outputs
        signature = {"labels": str(len(self.labels)), "merged": ",".join(self.merged)}
        if not settings.has_thresholds:
            signature["decision"] = "top-score" if outputs.pred is None else "pred-column"
        if outputs.positive is not None:
            signature["positive"] = self.labels[outputs.positive]
        if (threshold := self.binary_threshold(settings)) is not None:
            signature["threshold"] = repr(threshold)
        elif settings.threshold is not None:
            signature |= {"floor": repr(settings.threshold), "fallback": self.columns[self.fallback]}
        with_costs = (
            ":".join(ANY if side is None else self.columns[side] for side in (gold, pred)) + f"={cost:g}"
            for gold, pred, cost in settings.costs.entries
        )
        return {
            **signature,
            **self.shared_signature(settings),
            "costs": ",".join(with_costs),
            "bins": str(settings.bins) if "ece" in self.scoring.metric_names else "",
            **self.tuned_signature(settings),
        }

    def report(
        self, request: Request[Decisions], names: Sequence[str], with_intervals: Collection[str]
    ) -> list[Output]:
        parts = [
            *self.tuning_report(request),
            matrix_report(request),
            self.class_report(request, with_intervals),
        ]
        return [*parts, calibration_report(request, names)] if "ece" in names else parts

    def header_numbers(self, subset: Subset[Decisions]) -> list[HeaderNumber]:
        gold = margins_of(subset).gold
        majority = defined(ratio(gold.max(), gold.sum()))
        value = Text(metric_value("accuracy", majority), palette.PLAIN)
        if majority is not None and majority >= (subset.metric("accuracy") or 0):
            value = Text(f"{value.plain} !", palette.WARNING)
        return [HeaderNumber("majority", value, 9)]

    def same_gold(self, other: Self) -> Mask:
        return np.asarray(self.gold == self.places_of(other)[other.gold])

    def mapped(self, changes: dict[str, Any], old: Self) -> Settings:
        if "cost_entries" in changes:
            entries = []
            for *cell, cost in changes["cost_entries"]:
                now = [None if side is None else self.find(old.columns[side]) for side in cell]
                # A cost goes with a class that is gone, or that was merged with the other.
                if cell.count(None) == now.count(None) and len(set(cell)) == len(set(now)):
                    entries.append((*now, cost))
            changes["cost_entries"] = tuple(entries)
        return super().mapped(changes, old)
