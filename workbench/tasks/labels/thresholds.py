"""The thresholds of a task with labels, as the keys move them and the test log records them."""

from contextlib import suppress
from dataclasses import replace

from workbench.core.display.charts import Chart
from workbench.core.query.links import any_of
from workbench.core.task.subset import Subset
from workbench.errors import WorkbenchError
from workbench.redaction import Redactor
from workbench.tasks import TASKS
from workbench.tasks.labels.charts import of_class, of_floor
from workbench.tasks.labels.curves import Curves
from workbench.tasks.labels.labelled import DEFAULT_THRESHOLD, LabelScored, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.tunable import Tunable


class ThresholdControl:
    """All of `Thresholds` but its charts and the query for its mistakes."""

    def __init__(self, task: Tunable) -> None:
        self.is_binary = task.is_binary
        self.has_scores, self.has_class_scores = task.has_scores, task.has_class_scores
        self.overall_name = "confidence floor" if task.has_floor else "threshold"
        self.need_scores, self.label_named = task.need_scores, task.label_named
        self.threshold_of, self.with_threshold = task.threshold_of, task.with_threshold
        self._task = task

    def moved_class(self, settings: LabelSettings, chosen: int | None) -> int | None:
        if chosen is not None or not self.is_binary:
            return chosen
        # While neither of two classes is known to be positive, the threshold is shown as the second one's own.
        positive = self._task.positive
        return next((label for label, _ in settings.per_class), 1 if positive is None else positive)

    def count_set(self, settings: LabelSettings, but: int | None) -> int:
        others = len(settings.per_class) + (settings.threshold is not None) - (settings.of(but) is not None)
        return 0 if self.is_binary else others

    def stepped(self, settings: LabelSettings, label: int | None, size: float) -> LabelSettings:
        if settings.band:
            return self._widened(settings, *settings.band, size)
        is_floor, current = label is None and self._task.has_floor, self.threshold_of(settings, label)
        # Rounded, or seven steps of 0.1 would land just above a score of 0.7.
        value = round(((0.0 if is_floor else DEFAULT_THRESHOLD) if current is None else current) + size, 12)
        if self._task.are_probabilities:
            value = min(1.0, max(0.0, value))
        moved = self.with_threshold(settings, label, value)
        return moved.with_threshold(None, None) if is_floor and value == 0 else moved

    def _widened(self, settings: LabelSettings, low: float, high: float, size: float) -> LabelSettings:
        size = max(size, (low - high) / 2)
        low, high = sorted([round(low - size, 12), round(high + size, 12)])
        if self._task.are_probabilities:
            low, high = max(0.0, low), min(1.0, high)
        return self._task.with_band(settings, low, high)

    def deciding_as(self, settings: LabelSettings, other: LabelSettings) -> LabelSettings:
        return settings.deciding_as(other)

    def written(self, settings: LabelSettings) -> str:
        if settings.band:
            return f"band {settings.band[0]!r} to {settings.band[1]!r}"
        overall = [] if settings.threshold is None else [repr(settings.threshold)]
        return ", ".join([*overall, *(f"{self._task.labels[i]}={x!r}" for i, x in settings.per_class)])

    def set_in_advance(self) -> set[str]:
        """The thresholds not picked on this run: none, those of `run.toml` or --tune-on, the deployed, the default."""
        task, unset = self._task, self._task.settings.deciding_as(LabelSettings())
        is_picked_here = task.run.given.given.keys() & {"threshold", "band"} or (
            task.run.is_test and task.is_rule_its_own
        )
        fixed = [unset] if is_picked_here else [unset, task.settings]
        with suppress(WorkbenchError):
            deployed = TASKS.parse({"threshold": task.run.card.get("deployment_threshold")})
            fixed.append(task.with_thresholds(unset, deployed.of(LabelOptions).threshold))
        with suppress(WorkbenchError):
            if usual := task.threshold_of(unset, None):
                fixed.append(task.with_threshold(unset, None, usual))
        return set(map(self.written, fixed))

    def beta_of(self, settings: LabelSettings) -> float:
        return settings.beta

    def with_beta(self, settings: LabelSettings, typed: str) -> LabelSettings:
        return replace(settings, beta=TASKS.parse({"beta": typed or 1}).of(LabelOptions).beta or 1)

    def band_of(self, settings: LabelSettings) -> tuple[float, float] | None:
        return settings.band

    def with_band(self, settings: LabelSettings, typed: str) -> LabelSettings:
        if not typed:
            return (
                replace(settings, band=None)
                if self._task.are_probabilities
                else settings.deciding_as(self._task.settings)
            )
        return self._task.with_band(settings, *TASKS.parse({"band": typed}).given["band"])


class ClassThresholds(ThresholdControl):
    def __init__(self, task: Tunable, curves: type[Curves]) -> None:
        super().__init__(task)
        self._curves = curves
        self._drawn: Curves | None = None

    def mistakes(self, label: int | None, redactor: Redactor) -> str:
        if label is None or self.is_binary:
            return "is:error"
        gold, pred = (any_of(side, [self._task.labels[label]], redactor) for side in ("gold", "pred"))
        return f"({gold} not {pred}) or ({pred} not {gold})"

    def charts(self, subset: Subset[LabelScored], label: int | None, of_cost: bool) -> list[Chart]:
        curves = self._drawn
        if curves is None or not curves.serves(subset, label):
            curves = self._drawn = self._curves(subset, label)
        if curves.is_floor:
            return of_floor(curves, curves.point(subset))
        cost = subset.metric("cost") if of_cost and curves.costs is not None else None
        return of_class(curves, curves.point(subset), subset.scored.settings.beta, cost)

    def charted_metric(self, label: int | None) -> str:
        is_floor = label is None and self._task.has_floor
        return "coverage" if is_floor and self.has_scores else "average_precision"
