"""What the two tasks with labels share: names for them, and a threshold for each."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar, cast

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.column import Column, encode
from workbench.core.metrics import one_class
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.metric import METRICS, Metric
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.query.fields import Numbers
from workbench.core.task.capabilities import LABELS
from workbench.core.task.scored import Fields, Scored, Settings, States
from workbench.core.task.subset import Subset
from workbench.core.task.task import Task
from workbench.errors import WorkbenchError
from workbench.options import Options
from workbench.readers.cells import decoded
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import review_key, stands_for
from workbench.tasks.labels.classes import Classes, label_hint
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.ranking import Ranking

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True, kw_only=True)
class LabelSettings(Settings):
    """The thresholds and beta. With no threshold set, the run's own predictions stand."""

    threshold: float | None = None  # on P(positive) for two classes, on the top confidence for more
    per_class: tuple[tuple[int, float], ...] = ()
    band: tuple[float, float] | None = (
        None  # the scores that go to a person, from the first to under the second
    )
    beta: float = 1.0

    @property
    def has_thresholds(self) -> bool:
        return self.threshold is not None or bool(self.per_class or self.band)

    def judged_as(self, other: Self) -> Self:
        return replace(other.deciding_as(self), error_when=self.error_when)

    def deciding_as(self, other: "LabelSettings") -> Self:
        """These settings with the thresholds of the others."""
        return replace(self, threshold=other.threshold, per_class=other.per_class, band=other.band)

    def of(self, label: int | None) -> float | None:
        return self.threshold if label is None else dict(self.per_class).get(label)

    def with_threshold(self, label: int | None, value: float | None) -> Self:
        if label is None:
            return replace(self, threshold=value)
        changed = dict(self.per_class) | {label: value}
        return replace(self, per_class=tuple(sorted((i, x) for i, x in changed.items() if x is not None)))


S = TypeVar("S", bound=LabelSettings)


class Labelled(Task):
    gold: Ints | Mask
    positive: int | None = None  # of two classes, once it is known
    is_binary = False
    has_floor = False  # the run's own threshold is a floor under the top confidence
    has_negatives = True  # an example that rightly lacks a label can be counted

    def name_classes(self, classes: Classes, probs: Floats | None, are_probabilities: bool) -> None:
        self.classes = classes
        self.labels = classes.labels
        self.columns: Sequence[str] = self.labels  # what can be predicted
        self.probs = probs
        self.are_probabilities = are_probabilities
        self.has_scores = self.has_class_scores = probs is not None
        self.offer(LABELS, self)  # now and not in `prepare`, since the run's redaction needs them

    @abstractmethod
    def is_gold(self, label: int) -> Mask: ...

    @abstractmethod
    def gold_of(self, row: int) -> list[int]: ...

    def find(self, label: str) -> int | None:
        """The column of the matrix that a typed label means."""
        if (found := self.classes.find(label)) is not None:
            return found
        return next((i for i, name in enumerate(self.columns) if stands_for(label, name)), None)

    def find_label(self, label: str) -> int | None:
        return self.classes.find(label)

    def label_named(self, name: str) -> int:
        if (label := self.find(name)) is None or label == len(self.labels):
            hint = label_hint(name, self.labels, self.run)
            raise WorkbenchError("There is no label {name}.", "{hint}", name=name, hint=hint)
        return label

    def class_of(self, name: str) -> int:
        """The class that a metric of one class is about. With no name, it is the positive one."""
        if name or self.positive is None:
            return self.label_named(name)
        return self.positive

    def metric_name(self, typed: str) -> str:
        if not (parts := one_class.parts_of(typed)) or not parts[0]:
            return typed
        label = self.labels[self.label_named(parts[0])]
        shown = Redactor(policy=self.policy).name(label)
        return f"{parts[0] if shown == label else shown}:{parts[1]}"

    def on_request(self, wanted: Sequence[str]) -> Sequence[str]:
        asked = {name: parts for name in wanted if (parts := one_class.parts_of(name))}
        for label, score in asked.values():
            if one_class.SCORES[score].needs_negatives:
                self.need_negatives(score)
            if not label and self.positive is None:
                remedy = "Write LABEL:{score}" + (", or pass --positive LABEL." if self.is_binary else ".")
                raise WorkbenchError("{score} is of one class, and none is named.", remedy, score=score)
        return list(asked)

    def suggested_metrics(self) -> Sequence[str]:
        scores = [
            name for name, each in one_class.SCORES.items() if self.has_negatives or not each.needs_negatives
        ]
        of_labels = (
            f"{Redactor(policy=self.policy).name(label)}:{score}" for label in self.labels for score in scores
        )
        return [*([] if self.positive is None else scores), *of_labels]

    def need_negatives(self, score: str) -> None:
        if not self.has_negatives:
            cause = "{score} needs a count of what is rightly left out, which spans do not have."
            raise WorkbenchError(cause, "Use precision or recall.", score=score)

    @property
    def highest_score(self) -> float:
        return 1.0 if self.are_probabilities else np.inf

    def settings_from(self, options: Options) -> LabelSettings:
        chosen = options.of(LabelOptions)
        return self.with_thresholds(LabelSettings(beta=chosen.beta or 1.0), chosen.threshold)

    def with_band(self, settings: S, low: float, high: float) -> S:
        cause = "A review band is for a classifier with two classes and a score."
        raise WorkbenchError(cause, "With more classes, the confidence floor of --threshold X does its job.")

    def with_thresholds(self, settings: S, thresholds: Iterable[tuple[str, float]]) -> S:
        """The settings with these thresholds set. An empty label stands for the run's own threshold."""
        for name, value in thresholds:
            settings = self.with_threshold(settings, self.label_named(name) if name else None, value)
        return settings

    def with_threshold(self, settings: S, label: int | None, value: float) -> S:
        self.need_scores(by_class=label is not None)
        if self.are_probabilities and not 0 <= value <= 1:
            raise WorkbenchError("A threshold lies between 0 and 1, and {value:g} does not.", value=value)
        return settings.with_threshold(label, value)

    def need_scores(self, by_class: bool) -> None:
        if not self.has_scores or (by_class and self.probs is None):
            raise WorkbenchError(
                "This threshold needs a probability for each class, which the run lacks.",
                "Add prob_<label> columns, or a score column for two classes, or name one with --col.",
            )

    def threshold_of(self, settings: LabelSettings, label: int | None) -> float | None:
        """The threshold in force for one class, or the run's own."""
        return settings.of(label)

    def training_labels(self) -> Ints | None:
        return None

    def coded(self, labels: Column) -> Ints:
        """Each label's number, or -1 for one that the run lacks."""
        codes, distinct = encode(labels.strings)
        found = [self.classes.find(each) for each in distinct.to_pylist()]
        return np.array([-1 if each is None else each for each in found], np.int64)[codes]

    @cached_property
    def training_counts(self) -> Ints | None:
        if self.run.train is None or "gold" not in self.run.train:
            return None
        codes = self._training_pairs[1]
        return np.bincount(codes[codes >= 0], minlength=len(self.labels))

    @cached_property
    def _training_pairs(self) -> tuple[Ints, Ints]:
        """The row and the number of each label in the training data."""
        assert self.run.train is not None
        if (codes := self.training_labels()) is None:
            if (gold := decoded(self.run.train["gold"])).is_list:
                rows = pc.list_parent_indices(gold.values.combine_chunks()).to_numpy()
                return rows, self.coded(replace(gold, values=pc.list_flatten(gold.values)))
            codes = self.coded(gold)
        return np.arange(len(codes)), codes

    def in_training(self, label: int) -> Mask:
        assert self.run.train is not None
        rows, codes = self._training_pairs
        return mask_at(rows[codes == label], len(self.run.train))

    def places_of(self, other: "Labelled") -> Ints:
        """For each of the other run's columns, ours of that name, or -1."""
        return np.array([-1 if (at := self.find(name)) is None else at for name in other.columns], np.int64)

    def places_among_both(self, other: "Labelled") -> tuple[Ints, int]:
        """Each of the other run's labels in a list of ours followed by the rest of its own, and that list's length."""
        places = self.places_of(other)[: len(other.labels)]
        is_new = (places < 0) | (places == len(self.labels))
        places[is_new] = len(self.labels) + np.arange(is_new.sum())
        return places, len(self.labels) + int(is_new.sum())


_HEADLINE = 4  # metrics, at most


class LabelScored(Scored):
    task: Labelled
    settings: LabelSettings
    pred: Ints | Mask
    leading: Sequence[str]  # the headline, until the user sets something

    def chosen_metrics(self) -> list[str]:
        """The metrics that the user has set something for."""
        return [] if self.settings.beta == 1 else ["macro_fbeta"]

    @cached_property
    def headline(self) -> list[str]:  # type: ignore[override]
        chosen = self.chosen_metrics()[:3]
        names = [*self.leading[: _HEADLINE - len(chosen)], *chosen]
        return sorted(names, key=lambda name: name != "cost")

    @cached_property
    def class_fields(self) -> Fields:  # type: ignore[override]
        if (probs := self.task.probs) is None:
            return {}
        names = map(self.task.policy.pseudonym, self.task.labels)
        return {f"prob_{name}": partial(Numbers, probs[:, i]) for i, name in enumerate(names)}

    @abstractmethod
    def class_counts(self, label: int) -> tuple[Floats | Mask, Floats | Mask, Floats | Mask]:
        """Each example's hits, gold and predictions of one class."""

    @abstractmethod
    def own_statistics(self, family: str) -> Statistics: ...

    def statistics(self, family: str) -> Statistics:
        if not family.startswith(one_class.FAMILY):
            return self.own_statistics(family)
        counts = self.class_counts(self.task.class_of(family.removeprefix(one_class.FAMILY)))
        return Sums(cast(Floats, np.array([*counts, np.ones(len(self.errors), bool)])).T, few_kinds=True)

    def cost_by_class(self, subset: Subset[Self]) -> Floats | None:
        """What the errors of each gold class cost, where errors have costs."""
        return None

    def definition(self, name: str) -> Metric:
        metric, beta = one_class.find(name) or METRICS[name], self.settings.beta
        if metric.statistics.startswith(one_class.FAMILY):
            compute = partial(metric.compute, beta=beta) if metric.takes_beta else metric.compute
            # A tagger's example holds several spans, so it is no single trial.
            return replace(
                metric, compute=compute, is_proportion=metric.is_proportion and self.task.has_negatives
            )
        if metric.statistics == "ranking" and self.task.positive is None:
            return replace(metric, title=f"macro {metric.title}")
        if not metric.takes_beta:
            return metric
        title = metric.title.replace("F-beta", f"Fβ={beta:g}")
        same_as = name.replace("fbeta", "f1") if beta == 1 else ""
        return replace(metric, title=title, compute=partial(metric.compute, beta=beta), same_as=same_as)

    def paired(self, family: str, other: Self, rows: Ints) -> tuple[Statistics, Statistics]:
        ours, theirs = super().paired(family, other, rows)
        if not (isinstance(ours, Ranking) and isinstance(theirs, Ranking)):
            return ours, theirs
        # A label that the other run lacks is never gold here, so it is in no average and any column will do.
        columns = other.task.places_of(self.task)[: len(self.task.labels)] % len(other.task.labels)
        return ours, replace(ours, scores=theirs.scores[:, columns])

    def states(self, previous: LabelSettings | None) -> States:
        def flipped() -> Mask:
            earlier = self.settings.deciding_as(previous or LabelSettings())
            before = cast(LabelScored, self.task.scored(earlier))
            return np.asarray((self.pred != before.pred).reshape(len(self.pred), -1).any(axis=1))

        return {"flipped": flipped} if self.task.has_scores else {}


def margins_of(subset: Subset[Any]) -> Margins:
    return Margins.of(subset.totals("cells"))


def corrected_labels(classes: Classes, names: Sequence[str]) -> list[int]:
    """The review file holds a label as it holds an ID: under its pseudonym, if it is sensitive."""
    known = {review_key(spelling.strip()): i for spelling, i in classes.index.items()}
    known |= {review_key(label): i for i, label in enumerate(classes.labels)}
    for name in names:
        if name not in known:
            raise WorkbenchError(
                "A correction names {name}, which is not a label of this run.", "Correct it again.", name=name
            )
    return [known[name] for name in names]
