"""A task whose thresholds can be moved, tuned on another run, and carried to a run that it is compared with."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from workbench.core.run import Run
from workbench.core.task.analysis import Analysis, Output, Request
from workbench.core.task.capabilities import THRESHOLDS, Thresholds
from workbench.core.task.scored import Settings
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.tasks.labels.labelled import Labelled, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.tuning import Tuner
from workbench.tasks.labels.validation import Validation, is_own_split, tuning_table

_DECIDING = ("threshold", "thresholds", "floor", "decision")
_OTHER_LABELS = Message(
    "The training data has none of this run's labels, so it cannot show thin classes or wrong labels. "
    "Check that both files spell their labels alike."
)


class Tunable(Labelled):
    tuner: ClassVar[type[Tuner]]
    validation: Validation | None = None

    def prepare(self, progress: Progress) -> None:
        options = self.run.options.of(LabelOptions)
        if options.objective and not options.tune_on:
            raise WorkbenchError("--objective needs a run to tune on.", "Pass --tune-on RUN.")
        if len(options.tune_on) not in (0, 1, runs := 1 + len(self.run.options.against)):
            raise WorkbenchError(
                "--tune-on is given {given:,} times, for {runs:,} run(s).",
                "Give it once, or once for each run, in their order.",
                given=len(options.tune_on),
                runs=runs,
            )
        if options.tune_on:
            validation = self.validation = Validation(self, options, self.tuner, progress)
            self.settings, self.tuned_on = validation.after, validation.name
            self.runs_read = [validation.task.run]
            self.analyses = [*self.analyses, Analysis("tuning", validation.tuning, tuning_table, "metrics")]
        elif isinstance(self.beside, Tunable) and self.beside.validation:
            self._take_thresholds_of(self.beside)
        self.offer(THRESHOLDS, self.threshold_control())

    @abstractmethod
    def threshold_control(self) -> Thresholds: ...

    def _take_thresholds_of(self, tuned: "Tunable") -> None:
        theirs: LabelSettings = tuned.settings
        if (
            self.has_scores
            and self.is_binary == tuned.is_binary
            and (self.has_class_scores or not theirs.per_class)
        ):
            rule = {"threshold": theirs.threshold, "per_class": theirs.per_class}
            self.settings, self.tuned_on = self.mapped(rule, tuned), tuned.tuned_on

    def options_for(self, other: Run, number: int) -> Mapping[str, object]:
        """Its own validation run: the one given for it, the one in its `run.toml`, or a split of its file."""
        ours, theirs = (each.options.of(LabelOptions) for each in (self.run, other))
        paths = ours.tune_on[number + 1 : number + 2] or theirs.tune_on[:1]
        if not paths and ours.tune_on and is_own_split(self.run, ours.tune_on[0]) and other.path:
            paths = (other.path,) if is_own_split(other, other.path) else ()
        return {"tune_on": paths, "objective": ours.objective or theirs.objective} if paths else {}

    def tuning_beside(self, other: Self) -> Message | None:
        if self.validation and other.validation:
            text = "Each run has thresholds of its own, tuned on {a} for a and on {b} for b."
        elif self.validation and other.tuned_on:
            text = "Both use one rule: a's thresholds, tuned on {a}."
        elif self.validation:
            text = "Only a is tuned, on {a}. b lacks the scores for those thresholds, so its answers stand."
        elif other.validation:
            text = "Only b is tuned, on {b}, as its run.toml asks."
        else:
            return None
        return Message(text, a=self.tuned_on, b=other.tuned_on)

    @property
    def warnings(self) -> Sequence[Message]:
        found = self.validation.warnings if self.validation else []
        return (
            found if self.training_counts is None or self.training_counts.any() else [*found, _OTHER_LABELS]
        )

    def shared_signature(self, settings: LabelSettings) -> dict[str, str]:
        return {
            "thresholds": ",".join(f"{self.labels[i]}={value!r}" for i, value in settings.per_class),
            "beta": "" if settings.beta == 1 else repr(settings.beta),
        }

    def tuned_signature(self, settings: LabelSettings) -> dict[str, str]:
        is_tuned = settings.deciding_as(self.settings) == settings
        return {"tuned-on": f"{self.tuned_on},{self.validation.goal}"} if self.validation and is_tuned else {}

    def decision(self, settings: LabelSettings) -> str:
        signature = self.signature(settings)
        return ", ".join(f"{key} {text}" for key, text in signature.items() if text and key in _DECIDING)

    def tuning_report(self, request: Request[Any]) -> list[Output]:
        if self.validation is None:
            return []
        return [Analysis("tuning", self.validation.tuning, tuning_table, key="tuning").output(request)]

    def comparison_warnings(self, other: Self, name: str) -> list[Message]:
        is_uneven = bool(self.tuned_on) != bool(other.tuned_on)
        found = (
            [Message("In {name}: {what}", name=name, what=each) for each in other.validation.warnings]
            if other.validation
            else []
        )
        text = "Only one of this run and {name} has tuned thresholds, which may be all that they differ by."
        return [*found, Message(text, name=name)] if is_uneven else found

    def mapped(self, changes: dict[str, Any], old: "Tunable") -> Settings:
        if "per_class" in changes:
            moved = {self.find(old.columns[label]): value for label, value in changes["per_class"]}
            changes["per_class"] = tuple(sorted((i, x) for i, x in moved.items() if i is not None))
        settings: LabelSettings = replace(self.settings, **changes)
        keeps_thresholds = self.has_scores and old.is_binary == self.is_binary
        return settings if keeps_thresholds else settings.deciding_as(self.settings)
