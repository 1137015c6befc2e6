"""Thresholds on the scores of predicted spans: their keys, their charts and their tuning."""

import math

import numpy as np
from rich.text import Text

from workbench.arrays import Floats, Mask, defined
from workbench.core.display import palette
from workbench.core.display.charts import MARGIN, Axes, Chart, Series, histograms, plot
from workbench.core.display.numbers import amount, metric_value, share
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.core.query.links import any_of
from workbench.core.task.subset import Subset
from workbench.redaction import Redactor
from workbench.tasks.labels.labelled import LabelSettings, margins_of
from workbench.tasks.labels.sweep import Sweep
from workbench.tasks.labels.thresholds import ThresholdControl
from workbench.tasks.labels.tuning import SeparateTuner
from workbench.tasks.spans.tagger import SpanDecisions, Tagger

_POINTS = 400
_LARGEST = np.finfo(float).max


def _sweep(task: Tagger, mask: Mask | None, label: int | None) -> Sweep:
    gold, pred = (
        (np.ones(len(each), bool) if mask is None else mask[each.rows])
        & (label is None or each.types == label)
        for each in (task.corpus.gold, task.corpus.pred)
    )
    scores = np.nan_to_num(task.corpus.pred.scores[pred], nan=_LARGEST)
    positives = gold.sum() if task.weights is None else task.weights[task.corpus.gold.rows[gold]].sum()
    weights = task.weights_at(task.corpus.pred.rows[pred])
    return Sweep(scores, task.corpus.overlaps.is_right[pred], weights, float(positives))


class SpanTuner(SeparateTuner):
    task: Tagger

    def value(self, settings: LabelSettings, label: int) -> float:
        sweep, values = self.sweep(settings, label)
        threshold = self.task.threshold_of(settings, label)
        return float(values[sweep.step_at(-np.inf if threshold is None else threshold)])

    def sweep(self, settings: LabelSettings, label: int) -> tuple[Sweep, Floats]:
        sweep = _sweep(self.task, self.mask, label)
        return sweep, self.of_label(sweep.margins, settings, label)


class SpanThresholds(ThresholdControl):
    def __init__(self, task: Tagger) -> None:
        super().__init__(task)
        scores = task.corpus.pred.scores[np.isfinite(task.corpus.pred.scores)]
        low, high = (float(scores.min()), float(scores.max())) if len(scores) else (0, 1)
        self._span = math.floor(100 * low) / 100, 1.0 if task.are_probabilities else high
        self._tagger = task
        self._swept: tuple[object, Sweep] | None = None

    def stepped(self, settings: LabelSettings, label: int | None, size: float) -> LabelSettings:
        """The keys start at the lowest score, since any threshold under that changes nothing."""
        if self.has_scores and self.threshold_of(settings, label) is None:
            settings = settings.with_threshold(label, self._span[0])
        return super().stepped(settings, label, size)

    def mistakes(self, label: int | None, redactor: Redactor) -> str:
        if label is None:
            return "is:error"
        names = [self._tagger.labels[label]]
        return " or ".join(any_of(field, names, redactor) for field in ("false_negative", "false_positive"))

    def charted_metric(self, label: int | None) -> str:
        return "micro_f1"

    def charts(self, subset: Subset[SpanDecisions], label: int | None, of_cost: bool) -> list[Chart]:
        key = label, None if subset.mask is None else subset.mask.tobytes()
        if self._swept is None or self._swept[0] != key:
            self._swept = key, _sweep(self._tagger, subset.mask, label)
        sweep, settings, margins = self._swept[1], subset.scored.settings, margins_of(subset)
        now = margins.pooled() if label is None else Margins(*(part[label] for part in margins))
        grid, threshold = np.linspace(*self._span, _POINTS), self.threshold_of(settings, label)
        along = Margins(*(part[sweep.step_at(grid)] for part in sweep.margins))
        at = self._span[0] if threshold is None else threshold

        def curve(title: str, values: Floats, here: Floats, said: str = "") -> Chart:
            axes, series = Axes("threshold", self._span), Series(grid, values)
            footnote = f"● {metric_value('', defined(here))}{said}"
            return Chart(
                title,
                lambda width, height: plot([series], axes, width, height, [(at, float(here))]),
                footnote,
            )

        def scores(width: int, height: int) -> list[Text]:
            steps = sweep.step_at(np.linspace(*self._span, max(2, width - MARGIN) + 1))
            steps[-1] = 0
            right, every = -np.diff(sweep.hits[steps]), -np.diff(sweep.predicted[steps])
            parts = [("✓", right, palette.GOOD), ("✗", every - right, palette.BAD)]
            return histograms(parts, Axes("score", self._span), height, threshold)

        fbeta = np.nan_to_num(hard_labels.fbeta(along, settings.beta))
        name = "F1" if settings.beta == 1 else f"Fβ={settings.beta:g}"
        best = f", best {fbeta.max():.3f} near {share(grid[fbeta.argmax()])}"
        right, every = sweep.hits[-1], sweep.predicted[-1]
        precision, recall = (
            curve(each.__name__, each(along), each(now))
            for each in (hard_labels.precision, hard_labels.recall)
        )
        return [
            curve(name, fbeta, hard_labels.fbeta(now, settings.beta), best),
            precision,
            Chart(
                "scores of the predicted spans",
                scores,
                f"{amount(right)} right, {amount(every - right)} wrong",
            ),
            recall,
        ]
