"""A multi-label run, and its decisions under one choice of settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.query.fields import Numbers, Sets
from workbench.core.run import Run
from workbench.core.task.scored import Fields
from workbench.errors import WorkbenchError
from workbench.tasks.labels.labelled import DEFAULT_THRESHOLD, LabelScored, LabelSettings
from workbench.tasks.labels.ranking import Ranking
from workbench.tasks.labels.sweep import Sweep
from workbench.tasks.labels.task import LabelTask
from workbench.tasks.labels.tuning import SeparateTuner
from workbench.tasks.multilabel.label_sets import ACCURACY, LabelSets, set_marks
from workbench.tasks.multilabel.reading import read_sets


class LabelSetClassifier(LabelTask):
    gold: Mask

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.sets = sets = read_sets(run)
        self.gold = sets.gold
        self.name_classes(sets.classes, sets.probs, sets.are_probabilities)
        self.settings = self.settings_from(run.options)
        self.width: int = beside.width if beside else len(self.labels)  # what Hamming loss divides by
        if sets.pred is None and not self.are_probabilities and self.settings.threshold is None:
            raise WorkbenchError(
                "The scores are not probabilities, so a threshold of 0.5 means nothing.",
                "Pass --threshold X, or --col logits=COLUMN if they are logits.",
                file=run.path,
            )
        if sets.pred is not None and self.has_scores and not self.settings.has_thresholds:
            by_scores = self.decide(LabelSettings(threshold=DEFAULT_THRESHOLD))
            if differing := int((by_scores != sets.pred).any(axis=1).sum()):
                run.notices.warn(
                    "In {count:,} example(s), the predicted labels are not those that score 0.5 or more. "
                    "They stand until a threshold is set.",
                    count=differing,
                )

    def is_gold(self, label: int) -> Mask:
        return self.gold[:, label]

    def gold_of(self, row: int) -> list[int]:
        return [int(each) for each in np.flatnonzero(self.gold[row])]

    def threshold_of(self, settings: LabelSettings, label: int | None) -> float | None:
        for threshold in (settings.of(label), settings.threshold):
            if threshold is not None:
                return threshold
        return DEFAULT_THRESHOLD if self.sets.pred is None else None

    def decide(self, settings: LabelSettings) -> Mask:
        pred = np.empty_like(self.gold) if self.sets.pred is None else self.sets.pred.copy("F")
        for label in range(len(self.labels)):
            if self.probs is not None and (threshold := self.threshold_of(settings, label)) is not None:
                np.greater_equal(self.probs[:, label], threshold, out=pred[:, label])
        return pred

    def score(self, settings: LabelSettings) -> "LabelDecisions":
        return LabelDecisions(self, settings)


class LabelDecisions(LabelScored):
    task: LabelSetClassifier
    pred: Mask
    leading = ("micro_f1", "macro_f1", "accuracy", "hamming_loss")
    order = "most wrong labels first"

    @property
    def usual_metrics(self) -> Sequence[str]:
        return [name for name in self.metric_names if name != "weighted_recall"]  # Micro recall is the same.

    def __init__(self, task: LabelSetClassifier, settings: LabelSettings) -> None:
        self.task, self.settings = task, settings
        self.gold, self.pred = task.gold, task.decide(settings)
        self.sets = LabelSets(self.gold, self.pred)
        self._mistakes = self.sets.mistakes()
        self.errors = self._mistakes > 0
        self.metric_names = task.metrics_of(
            ["sets", "cells", "ranking"] if task.has_scores else ["sets", "cells"]
        )

    def definition(self, name: str) -> Metric:
        return ACCURACY if name == ACCURACY.name else super().definition(name)

    def paired(self, family: str, other: Self, rows: Ints) -> tuple[Statistics, Statistics]:
        if family != "cells":
            return super().paired(family, other, rows)
        places, count = self.task.places_among_both(other.task)
        gold, ours, theirs = np.zeros((3, len(rows), count), bool)
        own = slice(len(self.task.labels))
        gold[:, own], ours[:, own], theirs[:, places] = self.gold[rows], self.pred[rows], other.pred[rows]
        return LabelSets(gold, ours), LabelSets(gold, theirs)

    def same_answer(self, other: Self) -> Mask:
        places = self.task.places_of(other.task)
        common = (self.pred[:, places[places >= 0]] & other.pred[:, places >= 0]).sum(axis=1)
        return np.asarray((common == self.pred.sum(axis=1)) & (common == other.pred.sum(axis=1)))

    def class_counts(self, label: int) -> tuple[Mask, Mask, Mask]:
        gold, pred = self.gold[:, label], self.pred[:, label]
        return gold & pred, gold, pred

    def own_statistics(self, family: str) -> Statistics:
        task = self.task
        if family == "ranking" and task.probs is not None:
            return Ranking(task.probs, task.gold, range(len(task.labels)))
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
    def fields(self) -> Fields:  # type: ignore[override]
        task = self.task
        sides: dict[str, Callable[[int], Mask]] = {
            "gold": lambda label: self.gold[:, label],
            "pred": lambda label: self.pred[:, label],
            "missed": lambda label: self.gold[:, label] & ~self.pred[:, label],
            "extra": lambda label: self.pred[:, label] & ~self.gold[:, label],
        }

        def sets(side: str) -> Sets:
            return Sets(sides[side], task.labels, task.find, task.policy)

        return {**{side: partial(sets, side) for side in sides}, "mistakes": partial(Numbers, self._mistakes)}


class LabelTuner(SeparateTuner):
    task: LabelSetClassifier

    def value(self, settings: LabelSettings, label: int) -> float:
        gold, pred = (side[:, label][self.rows] for side in (self.task.gold, self.task.decide(settings)))
        weights = np.ones(len(gold)) if self.weights is None else self.weights
        counts = (np.array(weights[each].sum()) for each in (gold & pred, gold, pred))
        return float(self.of_label(Margins(*counts), settings, label))

    def sweep(self, settings: LabelSettings, label: int) -> tuple[Sweep, Floats]:
        assert self.task.probs is not None
        sweep = Sweep(self.task.probs[:, label][self.rows], self.task.is_gold(label)[self.rows], self.weights)
        return sweep, self.of_label(sweep.margins, settings, label)
