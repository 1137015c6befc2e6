"""What other thresholds would do to a selection. One sort serves every step of the keys."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined, ratio
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import Margins
from workbench.core.metrics.weights import weighted
from workbench.core.task.subset import Subset
from workbench.tasks.labels.labelled import LabelScored, LabelSettings, margins_of
from workbench.tasks.labels.ranking import Ranking
from workbench.tasks.labels.sweep import Sweep

_POINTS = 600


@dataclass(frozen=True)
class Point:
    """Where the selection stands now. NaN is undefined."""

    threshold: float | None
    precision: float  # under a floor, the accuracy of the answers
    recall: float
    false_positive_rate: float
    fbeta: float
    coverage: float
    band: tuple[float, float] | None


class Curves:
    """The curves of one class against the rest or, with no class, of the confidence floor or all labels pooled."""

    def __init__(self, subset: Subset[LabelScored], label: int | None) -> None:
        task = self.task = subset.scored.task
        self.label, self.is_floor = label, label is None and task.has_floor
        self._mask, self.settings = subset.mask, self.other_settings(subset.scored.settings)
        self.rows = slice(None) if subset.mask is None else subset.mask
        scores, is_positive = self.swept()
        weights = task.weights_at(self.rows)
        # Pooled labels repeat the examples.
        weights = None if weights is None else np.resize(weights, len(scores))
        self.sweep = Sweep(scores, is_positive, weights)
        self.size = float(self.sweep.predicted[-1])
        areas = weighted(Ranking(scores[:, None], is_positive[:, None], [0]), weights).total(None)
        self.auc, self.average_precision = map(defined, areas[:2])
        finite = scores[np.isfinite(scores)]
        is_raw = len(finite) and not task.are_probabilities
        self.span = (float(finite.min()), float(finite.max())) if is_raw else (0.0, 1.0)
        self.grid: Floats = np.linspace(*self.span, _POINTS)
        # Even in hits and in predictions, so that a rare class's curve keeps its corners.
        counts = self.sweep.hits, self.sweep.predicted
        marks = [np.searchsorted(each, np.linspace(0, each[-1], _POINTS)) for each in counts]
        self.steps: Ints = np.unique(np.concatenate([*marks, np.maximum(marks[0] - 1, 0)]))

    def other_settings(self, settings: LabelSettings) -> LabelSettings:
        """The settings without the threshold that the curves are about."""
        return settings.deciding_as(LabelSettings())

    def swept(self) -> tuple[Floats, Mask]:
        """The scores that the threshold cuts, and which of them should reach it."""
        task, rows = self.task, self.rows
        assert task.probs is not None
        labels = range(len(task.labels)) if self.label is None else [self.label]
        scores = np.concatenate([task.probs[:, i][rows] for i in labels])
        return scores, np.concatenate([task.is_gold(i)[rows] for i in labels])

    def serves(self, subset: Subset[LabelScored], label: int | None) -> bool:
        if (label, self.other_settings(subset.scored.settings)) != (self.label, self.settings):
            return False
        if subset.mask is None or self._mask is None:
            return subset.mask is self._mask
        return subset.mask is self._mask or np.array_equal(subset.mask, self._mask)

    def margins(self, steps: Ints) -> Margins:
        return Margins(*(part[steps] for part in self.sweep.margins))

    def histograms(self, bins: int) -> tuple[Floats, Floats]:
        """The histograms of the positives' scores and of the negatives'."""
        steps = self.sweep.step_at(np.linspace(*self.span, bins + 1))
        steps[0], steps[-1] = len(self.sweep.hits) - 1, 0
        positives, everything = -np.diff(self.sweep.hits[steps]), -np.diff(self.sweep.predicted[steps])
        return positives, everything - positives

    @cached_property
    def costs(self) -> Floats | None:
        """The mean cost at each threshold of `grid`, where errors have costs."""
        return None

    def point(self, subset: Subset[LabelScored]) -> Point:
        margins, settings = margins_of(subset), subset.scored.settings
        threshold = self.task.threshold_of(settings, self.label)
        if self.is_floor:
            here = self.margins(self.sweep.step_at(self.span[0] if threshold is None else threshold))
        elif self.label is None:
            here = margins.pooled()
        else:
            here = Margins(*(part[self.label] for part in margins))
        return Point(
            threshold,
            float(hard_labels.precision(here)),
            float(hard_labels.recall(here)),
            float(ratio(here.predicted - here.hits, self.size - here.gold)),
            float(hard_labels.fbeta(here, settings.beta)),
            float(ratio(here.predicted, self.size)),
            settings.band,
        )
