"""The thresholds of a task with labels, as the keys move them and the test log records them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.core.display.charts import Chart
from workbench.core.query.links import any_of
from workbench.core.task.scored import Settings
from workbench.core.task.subset import Subset
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks import TASKS
from workbench.tasks.labels.charts import of_class, of_floor
from workbench.tasks.labels.curves import Curves
from workbench.tasks.labels.labelled import DEFAULT_THRESHOLD, Labelled, LabelScored, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.tuning import GOALS, Goal, Tuner


class ThresholdControl:
    """All of `Thresholds` but its charts and the query for its mistakes."""

    goals: Sequence[str] = GOALS

    def __init__(self, task: Labelled, tuner: type[Tuner]) -> None:
        self.is_binary = task.is_binary
        self.has_scores, self.has_class_scores = task.has_scores, task.has_class_scores
        self.overall_name = "confidence floor" if task.has_floor else "threshold"
        self.need_scores, self.label_named = task.need_scores, task.label_named
        self.threshold_of, self.with_threshold = task.threshold_of, task.with_threshold
        self._task, self._tuner = task, tuner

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
        is_floor, current = label is None and self._task.has_floor, self.threshold_of(settings, label)
        # Rounded, or seven steps of 0.1 would land just above a score of 0.7.
        value = round(((0.0 if is_floor else DEFAULT_THRESHOLD) if current is None else current) + size, 12)
        if self._task.are_probabilities:
            value = min(1.0, max(0.0, value))
        moved = self.with_threshold(settings, label, value)
        return moved.with_threshold(None, None) if is_floor and value == 0 else moved

    def deciding_as(self, settings: LabelSettings, other: LabelSettings) -> LabelSettings:
        return settings.deciding_as(other)

    def written(self, settings: LabelSettings) -> str:
        overall = [] if settings.threshold is None else [repr(settings.threshold)]
        return ", ".join([*overall, *(f"{self._task.labels[i]}={x!r}" for i, x in settings.per_class)])

    def set_in_advance(self) -> set[str]:
        """The thresholds not picked on this run: none, those of `run.toml` or --tune-on, the deployed, the default."""
        task, unset = self._task, self._task.settings.deciding_as(LabelSettings())
        fixed = [unset] if "threshold" in task.run.given.given else [unset, task.settings]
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

    def tuner(
        self, goal: str, label: int | None
    ) -> Callable[[Subset[LabelScored], Progress], tuple[Settings, Message, bool]]:
        aim = Goal.parse(goal or GOALS[0])
        aim = replace(aim, label=aim.label or ("" if label is None else self._task.labels[label]))

        def search(subset: Subset[LabelScored], progress: Progress) -> tuple[Settings, Message, bool]:
            tuned = self._tuner(self._task, subset.mask, aim).tune(subset.scored.settings, progress)
            text = "The thresholds are now the best for {goal} on these examples. 0 puts them back."
            if tuned.settings == subset.scored.settings:
                text = "No threshold does better for {goal}."
            if tuned.unmet:
                text += " These labels do not reach it: {unmet}."
            return tuned.settings, Message(text, goal=str(aim), unmet=list(tuned.unmet)), not tuned.unmet

        return search


class ClassThresholds(ThresholdControl):
    def __init__(self, task: Labelled, tuner: type[Tuner], curves: type[Curves]) -> None:
        super().__init__(task, tuner)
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
