"""A tagger's run, and its spans under one choice of thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics, Sums, dense
from workbench.core.run import Run
from workbench.core.task.scored import States, Units
from workbench.errors import WorkbenchError
from workbench.tasks.labels.classes import Classes
from workbench.tasks.labels.labelled import LabelScored, LabelSettings
from workbench.tasks.labels.tunable import Tunable
from workbench.tasks.spans import fields
from workbench.tasks.spans.corpus import Corpus
from workbench.tasks.spans.metrics import METRICS, SpanCounts
from workbench.tasks.spans.options import SpanOptions
from workbench.tasks.spans.outcomes import Outcomes
from workbench.tasks.spans.reading import read_tagged
from workbench.tasks.spans.schemes import stray_openings
from workbench.tasks.spans.spans import Spans, ranges

_USUAL = ("micro_f1", "micro_precision", "micro_recall", "macro_f1")
_LOOSER = ("partial_f1", "exact_f1", "ent_type_f1", "token_accuracy", "accuracy")
_BY_TOKEN = ("token_accuracy", "macro_f1", "accuracy")


class Tagger(Tunable):
    has_negatives = False

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.options, self.size = run.options.of(SpanOptions), len(run)
        sides = {side: run.columns[side] for side in ("gold", "pred")}
        self.tagged = read_tagged(run.columns, sides, self.options.scheme, run.labels, run.notices)
        self.is_by_token = self.tagged.is_by_token
        self.corpus = Corpus(self.tagged, run, self.options.scheme)
        scores, types = self.corpus.pred.scores, self.tagged.types
        if not types:
            raise WorkbenchError("Neither gold nor the prediction holds any span.", file=run.path)
        classes = Classes(types, {name: i for i, name in enumerate(types)})
        self.name_classes(classes, None, not ((scores < 0) | (scores > 1)).any())
        self.has_scores = self.has_class_scores = bool(np.isfinite(scores).any())
        if self.has_scores and (bare := int(np.isnan(scores).sum())):
            run.notices.warn(
                "{count:,} predicted span(s) (has|have) no score, and (stays|stay) under any threshold.",
                count=bare,
            )
        self.settings = self.settings_from(run.options)

    @cached_property
    def gold(self) -> Mask:  # type: ignore[override]
        """The types that each example has."""
        has, spans = np.zeros((self.size, len(self.labels)), bool), self.corpus.gold
        has[spans.rows, spans.types] = True
        return has

    @cached_property
    def is_stray(self) -> Mask:
        """The predicted spans that open with I-, unless gold's do too, as they do in IOB1."""
        tags, corpus = self.tagged.tags, self.corpus
        if not tags or 20 * stray_openings(tags["gold"], corpus.gold).sum() >= len(corpus.gold):
            return np.zeros(len(corpus.pred), bool)
        return stray_openings(tags["pred"], corpus.pred)

    def is_gold(self, label: int) -> Mask:
        return mask_at(self.corpus.gold.rows[self.corpus.gold.types == label], self.size)

    def gold_of(self, row: int) -> list[int]:
        return sorted({int(self.corpus.gold.types[at]) for at in self.corpus.gold.of_row(row)})

    @cached_property
    def training_counts(self) -> Ints | None:
        return None if self.corpus.training is None else self.corpus.training.counts

    def need_scores(self, by_class: bool) -> None:
        if not self.has_scores:
            raise WorkbenchError(
                "A threshold needs a score for each predicted span, which the run lacks.",
                "Give each span a score, or add a list of scores with one for each token.",
            )

    def threshold_of(self, settings: LabelSettings, label: int | None) -> float | None:
        return settings.threshold if (own := settings.of(label)) is None else own

    def kept(self, settings: LabelSettings) -> Mask:
        """The predicted spans that reach their thresholds."""
        own, overall = dict(settings.per_class), -np.inf if settings.threshold is None else settings.threshold
        least = np.array([own.get(label, overall) for label in range(len(self.labels))])
        return ~(self.corpus.pred.scores < least[self.corpus.pred.types])

    def score(self, settings: LabelSettings) -> "SpanDecisions":
        return SpanDecisions(self, settings)


class SpanDecisions(LabelScored):
    task: Tagger
    order = "most errors first"
    answer_fields = fields.OF_ANSWERS

    def __init__(self, task: Tagger, settings: LabelSettings) -> None:
        self.task, self.settings = task, settings
        self.outcomes = Outcomes(task.corpus, task.kept(settings), task.weights)
        self._mistakes = np.bincount(self.outcomes.errors.rows, minlength=task.size)
        self.errors = self._mistakes > 0
        families = ["cells", "sentences", *([] if task.is_by_token else ["overlaps"])]
        families += [] if task.tagged.is_token_right is None else ["tokens"]
        has_all_tags = task.is_by_token and len(task.corpus.gold) == len(task.tagged.tags["gold"].types)
        self.leading = _BY_TOKEN if has_all_tags else _USUAL
        self.metric_names = list(dict.fromkeys([*self.leading, *task.metrics_of(families)]))
        self.fields, self.spare_fields = fields.of(self.outcomes, self._mistakes, task)

    @property
    def usual_metrics(self) -> Sequence[str]:
        return [name for name in dict.fromkeys([*self.headline, *_LOOSER]) if name in self.metric_names]

    def chosen_metrics(self) -> list[str]:
        return [] if self.settings.beta == 1 else ["micro_fbeta"]

    def definition(self, name: str) -> Metric:
        if name not in METRICS:
            return super().definition(name)
        return (
            replace(super().definition(name), card=METRICS[name].card)
            if METRICS[name].takes_beta
            else METRICS[name]
        )

    def _counted(self, places: Ints, types: int) -> SpanCounts:
        gold, pred = (each.retyped(places) for each in (self.task.corpus.gold, self.task.corpus.pred))
        return SpanCounts.of(self.task.size, types, gold, pred, self.outcomes.is_found, self.outcomes.is_kept)

    @cached_property
    def _counts(self) -> SpanCounts:
        return self._counted(np.arange(len(self.task.labels)), len(self.task.labels))

    @cached_property
    def _overlaps(self) -> Ints:
        corpus, is_kept, size = self.task.corpus, self.outcomes.is_kept, self.task.size
        preds = (corpus.pred.rows[each] for each in (is_kept, *corpus.overlaps.partly_right(is_kept)))
        return np.column_stack([np.bincount(rows, minlength=size) for rows in (corpus.gold.rows, *preds)])

    @cached_property
    def token_counts(self) -> Ints:
        """Each example's tokens with the right tag, and all its tokens. Those of a dropped span count as O."""
        tagged, dropped = self.task.tagged, self.task.corpus.pred.take(~self.outcomes.is_kept)
        assert tagged.is_token_right is not None
        gold, is_right = tagged.tags["gold"], tagged.is_token_right.copy()
        places = ranges(gold.offsets[dropped.rows] + dropped.starts, dropped.ends - dropped.starts)
        is_right[places] = gold.types[places] < 0
        sizes = np.diff(gold.offsets)
        wrong = np.bincount(gold.rows_of(np.flatnonzero(~is_right)), minlength=len(sizes))
        return np.column_stack([sizes - wrong, sizes])

    def class_counts(self, label: int) -> tuple[Floats, Floats, Floats]:
        width = len(self.task.labels) + 1
        hits, gold, predicted = dense(self._counts.counts[:, [label, width + label, 2 * width + label]]).T
        return hits, gold, predicted

    def own_statistics(self, family: str) -> Statistics:
        if family == "cells":
            return self._counts
        if family == "sentences":
            return Sums(marks.with_counts(~self.errors), few_kinds=True)
        return Sums(self._overlaps if family == "overlaps" else self.token_counts, few_kinds=True)

    def paired(self, family: str, other: Self, rows: Ints) -> tuple[Statistics, Statistics]:
        if family != "cells":
            return super().paired(family, other, rows)
        places, count = self.task.places_among_both(other.task)
        ours, theirs = self._counted(np.arange(count), count), other._counted(places, count)
        return ours.take(rows), theirs.take(rows)

    def same_answer(self, other: Self) -> Mask:
        return same_spans(
            self.task,
            other.task,
            *(each.task.corpus.pred.take(each.outcomes.is_kept) for each in (self, other)),
        )

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Ints]:
        return {"mistakes": self._mistakes[rows]}

    def severity(self, rows: Ints) -> Floats:
        return self._mistakes[rows].astype(np.float64)

    def units(self) -> Units:
        found = np.bincount(self.task.corpus.gold.rows[self.outcomes.is_found], minlength=self.task.size)
        if self.task.is_by_token:
            return Units("wrong tags", self._mistakes, found + self._mistakes, "tokens")
        return Units("span errors", self._mistakes, found + self._mistakes, "spans")

    def states(self, previous: LabelSettings | None) -> States:
        def flipped() -> Mask:
            before = self.task.kept(self.settings.deciding_as(previous or LabelSettings()))
            return mask_at(self.task.corpus.pred.rows[before != self.outcomes.is_kept], self.task.size)

        def ill_formed() -> Mask:
            return mask_at(
                self.task.corpus.pred.rows[self.task.is_stray & self.outcomes.is_kept], self.task.size
            )

        states = {"flipped": flipped} if self.task.has_scores else {}
        return states | (
            {"ill-formed": ill_formed} if self.task.tagged.tags and not self.task.is_by_token else {}
        )


def same_spans(task: Tagger, other: Tagger, ours: Spans, theirs: Spans) -> Mask:
    """The examples in which the spans of two runs agree."""
    theirs = theirs.retyped(task.places_among_both(other)[0])
    sentences = task.tagged.sentences, other.tagged.sentences
    if (sentences[0].tokens is None) != (sentences[1].tokens is None):
        ours, theirs = sentences[0].in_characters(ours), sentences[1].in_characters(theirs)
    return ~ours.differs_from(theirs, task.size)
