"""A classifier's run, and its decisions under one choice of settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import MappingProxyType
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics import marks
from workbench.core.metrics.confusion import Cells, Confusion
from workbench.core.metrics.costs import Costs
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.query.fields import Field, Labels, Numbers
from workbench.core.query.occurrences import LazyNumbers
from workbench.core.run import Run
from workbench.core.task.scored import Fields, States, Units
from workbench.core.task.subset import Subset
from workbench.errors import WorkbenchError
from workbench.options import Options
from workbench.tasks.classification import costs
from workbench.tasks.classification.calibration import BINS
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.merging import merged
from workbench.tasks.classification.options import MOST_BINS, ClassificationOptions
from workbench.tasks.classification.outputs import Outputs, read_outputs, with_soft_labels
from workbench.tasks.classification.polarity import positive_needed
from workbench.tasks.classification.scoring import Scoring
from workbench.tasks.labels.goals import Goal
from workbench.tasks.labels.labelled import DEFAULT_THRESHOLD, LabelScored, LabelSettings, S, corrected_labels
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.task import LabelTask

ABSTAIN = "(abstain)"
ANY = "*"
_FEW_ROWS = 1000


@dataclass(frozen=True, kw_only=True)
class ClassSettings(LabelSettings):
    cost_entries: tuple[tuple[int | None, int | None, float], ...] = ()
    bins: int = BINS

    @property
    def costs(self) -> Costs:
        return Costs(self.cost_entries)

    def with_bins(self, bins: int) -> Self:
        if not 1 <= bins <= MOST_BINS:
            raise WorkbenchError("There can be 1 to {most:,} bins, not {bins:,}.", most=MOST_BINS, bins=bins)
        return replace(self, bins=bins)


class Classifier(LabelTask):
    gold: Ints
    has_floor = True

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        options = run.options.of(ClassificationOptions)
        self.merged = options.merge
        outputs = _corrected(with_soft_labels(read_outputs(run, options.positive), run), run)
        outputs = merged(outputs, self.merged, run)
        if beside is not None and len(outputs.classes.labels) == 2:
            # Whichever class its file gave the score of, a threshold must mean the same as in the other run.
            positive = "" if beside.positive is None else beside.labels[beside.positive]
            outputs = replace(outputs, positive=outputs.classes.find(positive))
        self.outputs, self.gold, self.positive = outputs, outputs.gold, outputs.positive
        self.name_classes(outputs.classes, outputs.probs, outputs.are_probabilities)
        self.is_binary = len(self.labels) == 2
        self.has_scores = outputs.probs is not None or outputs.confidence is not None
        self.grades = run.columns["grade"].numbers() if "grade" in run.columns else None
        named = options.fallback or self._fallback_for_goal()
        known = None if named is None else outputs.classes.find(named)
        self.fallback = len(self.labels) if known is None else known
        self.columns = (*self.labels, named if named and known is None else ABSTAIN)
        self.decider = Decider(outputs, self.fallback)
        self.scoring = Scoring(outputs, self.decider)
        self.abstaining = [each.name for each in costs.ABSTAINING if self.has_scores and not self.is_binary]
        self.settings = self.settings_from(run.options)
        self._check_scores(run)

    def settings_from(self, given: Options) -> ClassSettings:
        options = given.of(ClassificationOptions)
        settings = ClassSettings(beta=options.beta or 1.0).with_bins(options.bins or BINS)
        settings = self.with_thresholds(settings, options.threshold)
        if options.band and options.threshold:
            raise WorkbenchError(
                "A review band takes the place of a threshold.", "Give --band or --threshold."
            )
        if options.band:
            settings = self.with_band(settings, *options.band)
        for cell, cost in options.cost:
            sides = self._sides_of(cell)
            gold, pred = map(self.find, sides)
            # An error between two classes that are merged is no longer one.
            if not (self.merged and gold == pred and sides[0] != sides[1]):
                settings = self.with_cost(settings, gold, pred, cost)
        return settings

    def _fallback_for_goal(self) -> str | None:
        """A class that the model has no score for, such as "out of scope", can only be what it falls back on."""
        run, objective = self.run, self.run.options.of(LabelOptions).objective
        label = self.classes.find(Goal.parse(objective).label) if objective else None
        if label is None or self.is_binary or not self.has_scores or self.has_score_for(label):
            return None
        name = self.labels[label]
        run.notices.guess(
            "{name} has no score, so it is the answer under a confidence floor (--fallback).", name=name
        )
        self.run = replace(run, options=run.options.but(fallback=name))
        return name

    def has_score_for(self, label: int) -> bool:
        return self.probs is not None and bool(np.ptp(np.nan_to_num(self.probs[:, label])))

    def is_gold(self, label: int) -> Mask:
        return np.asarray(self.gold == label)

    def gold_of(self, row: int) -> list[int]:
        return [int(self.gold[row])]

    def training_labels(self) -> Ints | None:
        return self._training_labels

    @cached_property
    def _training_labels(self) -> Ints | None:
        train = self.run.train
        return self.coded(train["gold"]) if train is not None and "gold" in train else None

    def with_threshold(self, settings: S, label: int | None, value: float) -> S:
        moved = super().with_threshold(settings, label, value)
        if not self.is_binary:
            return moved
        if label is None and self.positive is None:
            raise positive_needed(self.classes)
        # Two classes have one boundary between them, so a new threshold replaces the old.
        only = LabelSettings().with_threshold(None if label == self.positive else label, value)
        return settings.deciding_as(only)

    def with_band(self, settings: S, low: float, high: float) -> S:
        if not self.is_binary:
            return super().with_band(settings, low, high)
        for end in (low, high):
            self.with_threshold(settings, None, end)  # which checks it
        return settings.deciding_as(LabelSettings(band=(low, high)))

    def threshold_of(self, settings: LabelSettings, label: int | None) -> float | None:
        is_positive = self.is_binary and label in (None, self.positive)
        return self.binary_threshold(settings) if is_positive else settings.of(label)

    def with_cost(
        self, settings: ClassSettings, gold: int | None, pred: int | None, cost: float
    ) -> ClassSettings:
        if not 0 <= cost < 1e100:
            raise WorkbenchError("A cost is 0 or more, and {cost:g} is not.", cost=cost)
        return replace(settings, cost_entries=settings.costs.with_entry(gold, pred, cost).entries)

    def _sides_of(self, cell: str) -> tuple[str, str]:
        """A label may hold a colon itself, so each is tried as the divider."""
        readings = [(cell[:i].strip(), cell[i + 1 :].strip()) for i, each in enumerate(cell) if each == ":"]
        for sides in readings:
            if all(side == ANY or self.find(side) is not None for side in sides):
                return sides
        for side in readings[0] if readings else ():
            if side != ANY:
                self.label_named(side)  # raises for the side that is no label
        raise WorkbenchError("--cost takes GOLD:PRED=X, and {cell} has no colon.", cell=cell)

    def binary_threshold(self, settings: LabelSettings) -> float | None:
        """The threshold on P(positive) that gives the current predictions, if there is one."""
        if not self.is_binary or not self.has_scores or settings.per_class or settings.band:
            return None
        if settings.threshold is not None:
            return settings.threshold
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
        if self.settings.has_thresholds:
            return
        is_one_raw_score = not self.are_probabilities and self.is_binary and "score" in run.columns
        if is_one_raw_score and self.outputs.pred is None:
            raise WorkbenchError(
                "{name} is not a probability, as it leaves the range 0 to 1, so a threshold of 0.5 means nothing.",
                "Pass --threshold X, which can then be moved or tuned, or --col logits={name} if it holds logits.",
                file=run.path,
                name=run.columns["score"].name,
            )
        if not is_one_raw_score and self._disagreements and not self.merged:
            run.notices.warn(
                "The predicted label disagrees with the scores in {count:,} example(s). "
                "It stands until a threshold is set.",
                count=self._disagreements,
            )

    def score(self, settings: ClassSettings) -> "Decisions":
        return Decisions(self, settings)


def _corrected(outputs: Outputs, run: Run) -> Outputs:
    gold = outputs.gold.copy() if run.corrections else outputs.gold
    for row, label in run.corrections.items():
        (gold[row],) = corrected_labels(outputs.classes, [label])
    return replace(outputs, gold=gold)


class Decisions(LabelScored):
    task: Classifier
    settings: ClassSettings
    leading = ("accuracy", "macro_f1")
    also_in_json = ("weighted_f1", "micro_f1")
    equivalents = MappingProxyType(
        dict.fromkeys(
            ("micro_f1", "micro_precision", "micro_recall", "micro_fbeta", "weighted_recall"), "accuracy"
        )
        | {"balanced_accuracy": "macro_recall"}
    )

    def __init__(self, task: Classifier, settings: ClassSettings) -> None:
        self.task, self.settings = task, settings
        self.gold = task.gold
        self.has_costs = bool(settings.cost_entries)
        self._has_confidence = task.has_scores and task.are_probabilities
        self.order = "most confident errors first" if self._has_confidence else "errors first"
        self._abstaining = [] if settings.threshold is None else task.abstaining
        if settings.band:
            self._abstaining = [*(each.name for each in costs.OF_REVIEW), "covered_accuracy"]
        families = ["cells", "costs", *task.scoring.families, *([] if task.grades is None else ["grade"])]
        self.metric_names = [
            each.name for each in task.metrics if each.statistics in families or each.name in self._abstaining
        ]

    @cached_property
    def pred(self) -> Ints:  # type: ignore[override]
        return self.task.decider.decide(self.settings)

    def _pred_at(self, rows: Ints) -> Ints:
        """A screenful of examples is decided without the others."""
        if "pred" in vars(self) or len(rows) > _FEW_ROWS:
            return self.pred[rows]
        return self.task.decider.of_rows(rows).decide(self.settings)

    def errors_at(self, rows: Ints) -> Mask:
        return np.asarray(self.gold[rows] != self._pred_at(rows))

    @cached_property
    def cells(self) -> Cells:
        return Cells(len(self.task.labels), self.gold, self.pred)

    @property
    def in_band(self) -> Mask | None:  # type: ignore[override]
        return self.referred if self.settings.band else None

    @cached_property
    def headline(self) -> list[str]:  # type: ignore[override]
        """Under a band, accuracy would count each example that a person sees as wrong."""
        return (
            [*(["cost"] if self.has_costs else []), *self._abstaining]
            if self.settings.band
            else super().headline
        )

    @cached_property
    def usual_metrics(self) -> Sequence[str]:
        repeats = [] if self.has_costs else ["cost"]  # which is then only what accuracy leaves
        sizes = np.bincount(self.gold, self.task.weights)
        if (
            len(set(sizes[sizes > 0].tolist())) == 1
        ):  # Classes of one size make these equal to the plainer averages.
            repeats += [
                "weighted_f1",
                "weighted_precision",
                "weighted_fbeta",
                "macro_recall",
                "balanced_accuracy",
            ]
        return [name for name in self.metric_names if name not in repeats]

    @cached_property
    def referred(self) -> Mask:
        """The examples that the model leaves to a person."""
        referred, floor = self.pred == len(self.task.labels), self.settings.threshold
        return np.asarray(
            referred
            if floor is None or self.task.is_binary
            else referred | (self.task.decider.top[1] < floor)
        )

    def states(self, previous: LabelSettings | None) -> States:
        referred = {"referred": lambda: self.referred} if self.task.has_scores else {}
        return {**super().states(previous), **referred}

    def chosen_metrics(self) -> list[str]:
        cost = ["cost"] if self.settings.cost_entries else []
        return [*self._abstaining, *cost, *super().chosen_metrics()]

    def definition(self, name: str) -> Metric:
        return costs.cost_under(self.settings.costs) if name == "cost" else super().definition(name)

    def paired(self, family: str, other: Self, rows: Ints) -> tuple[Statistics, Statistics]:
        if family != "cells":
            return super().paired(family, other, rows)
        places, count = self.task.places_among_both(other.task)
        # The column for no class stays last.
        ours, theirs = np.append(np.arange(len(self.task.labels)), count), np.append(places, count)
        gold = self.gold[rows]
        return Cells(count, gold, ours[self.pred[rows]]), Cells(count, gold, theirs[other.pred[rows]])

    def same_answer(self, other: Self) -> Mask:
        return np.asarray(self.pred == self.task.places_of(other.task)[other.pred])

    def errs_alike(self, other: Self) -> Mask:
        return self.same_answer(other) & ~self.referred & ~other.referred

    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        return np.asarray(self.gold != self.pred)

    def class_counts(self, label: int) -> tuple[Mask, Mask, Mask]:
        gold, pred = self.gold == label, self.pred == label
        return gold & pred, gold, pred

    def own_statistics(self, family: str) -> Statistics:
        task = self.task
        if family == "cells":
            return self.cells
        if family == "grade" and task.grades is not None:
            return Sums(marks.with_counts(task.grades), few_kinds=True)
        if family == "costs":
            return Sums(marks.with_counts(self.settings.costs.of(self.gold, self.pred)), few_kinds=True)
        if family == "answered":
            answered = ~self.referred
            columns = answered & ~self.errors, answered, np.ones(len(answered), bool)
            return Sums(np.stack(columns).T, few_kinds=True)
        return task.scoring.statistics(family, self.settings.bins if family == "reliability" else 0)

    def weighted_units(self) -> Units:
        return Units("cost", self.settings.costs.of(self.gold, self.pred)) if self.has_costs else self.units()

    def cost_by_class(self, subset: Subset[Self]) -> Floats | None:
        if not self.has_costs:
            return None
        cells = confusion_of(subset)
        costs = self.settings.costs.of(cells.gold, cells.pred) * cells.amounts
        return np.asarray(np.bincount(cells.gold, costs, cells.classes), float)

    def severity(self, rows: Ints) -> Floats:
        return self._confidence(rows) if self._has_confidence else np.zeros(len(rows))

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        sides = {"gold": self.gold[rows], "pred": self._pred_at(rows)}
        return {side: [self.task.columns[i] for i in codes.tolist()] for side, codes in sides.items()}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        scores: dict[str, Floats | Ints] = {}
        if self._has_confidence:
            scores["confidence"] = self._confidence(rows)
        scores |= {name: score(rows) for name, score in self.task.scoring.scores.items()}
        if self.settings.cost_entries:
            scores["cost"] = self.settings.costs.of(self.gold[rows], self._pred_at(rows))
        return scores

    def _confidence(self, rows: Ints) -> Floats:
        """P(the predicted label). For an abstention, the top probability, which fell short."""
        probs, pred = self.task.probs, self._pred_at(rows)
        if probs is None:
            return self.task.decider.top[1][rows]
        if (abstained := pred == len(self.task.labels)).any():
            pred = np.where(abstained, self.task.decider.top[0][rows], pred)
        return probs[rows, pred]

    @cached_property
    def fields(self) -> Fields:  # type: ignore[override]
        task, scoring = self.task, self.task.scoring
        fields: dict[str, Callable[[], Field]] = {
            "gold": lambda: Labels(self.gold, task.labels, task.find, task.policy),
            "pred": lambda: Labels(self.pred, task.columns, task.find, task.policy),
        }
        if self._has_confidence:
            fields["confidence"] = lambda: Numbers(self._confidence(np.arange(len(self.pred))))
        if task.has_scores:
            given = task.outputs.confidence
            fields["top_prob"] = lambda: Numbers(task.decider.top[1] if given is None else given)
        fields |= {name: partial(self._score_field, name) for name in scoring.scores}
        if self.settings.costs.entries:
            fields["cost"] = lambda: Numbers(self.settings.costs.of(self.gold, self.pred))
        return fields

    def _score_field(self, name: str) -> Field:
        return LazyNumbers(partial(self.task.scoring.of_all_rows, name))


def confusion_of(subset: Subset[Decisions]) -> Confusion:
    few = subset.compact
    found = few.scored.cells.confusion(few.mask, few.weights)
    if few.repeats is None:
        return found
    counted = few.scored.cells.confusion(None, few.repeats.astype(float))
    return replace(found, counts=counted.amounts.astype(np.int64))
