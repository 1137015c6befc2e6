"""A task whose thresholds can be moved, tuned on another run, and carried to a run that it is compared with."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self, cast

from workbench.arrays import Mask
from workbench.core.run import Run
from workbench.core.task.analysis import Analysis, Output, Request
from workbench.core.task.capabilities import THRESHOLDS, Thresholds
from workbench.core.task.scored import Settings
from workbench.core.task.task import Task
from workbench.errors import Message, NeedsInput, WorkbenchError
from workbench.progress import Progress
from workbench.tasks.labels.labelled import Labelled, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.rule_file import PROBABILITIES, RAW_SCORES, SavedRule, with_rule
from workbench.tasks.labels.tuning import Tuner
from workbench.tasks.labels.validation import Validation, is_own_split, tuning_table

_DECIDING = ("threshold", "thresholds", "floor", "band", "decision")
_OWN_RULE = Message("The rule was picked on this very run, so it may do a little worse on other examples.")
_OTHER_LABELS = Message(
    "The training data has none of this run's labels, so it cannot show thin classes or wrong labels. "
    "Check that both files spell their labels alike."
)


class Tunable(Labelled):
    tuner: ClassVar[type[Tuner]]
    validation: Validation | None = None
    saved_rule: SavedRule | None = None

    @classmethod
    def opened(cls, run: Run, beside: Any = None) -> Task:
        options, rule = with_rule(run)
        if rule is None:
            return cls(replace(run, options=options), beside)
        try:
            task = cls(replace(run, options=options), beside)
        except NeedsInput:
            raise
        except WorkbenchError as error:
            raise WorkbenchError("Under this rule: {why}", file=rule.path, why=error.message) from None
        task.check_rule(rule)
        task.saved_rule = rule
        task.tuned_on = str(rule.origin.get("run") or rule.path.name) if task.keeps_saved_rule else ""
        known = {task.find(str(label)) for label in rule.document.get("labels", task.labels)}
        if new := [label for i, label in enumerate(task.labels) if i not in known]:
            run.notices.warn("{file} was saved without these labels: {labels}.", file=rule.path, labels=new)
        return task

    def check_rule(self, rule: SavedRule) -> None:
        ours = PROBABILITIES if self.are_probabilities else RAW_SCORES
        if rule.options.given.keys() & {"threshold", "band"} and rule.document.get("scores", ours) != ours:
            cause = "Its thresholds are for scores that are {theirs}, and this run's are {ours}."
            raise WorkbenchError(cause, file=rule.path, theirs=rule.document["scores"], ours=ours)
        if ("threshold" if self.has_floor and not self.is_binary else "floor") in rule.document:
            cause = "It is for another number of classes than this run's {count:,}."
            raise WorkbenchError(cause, file=rule.path, count=len(self.labels))

    @property
    def keeps_saved_rule(self) -> bool:
        """Whether the starting thresholds are those of --use-rule."""
        return self.saved_rule is not None and not self.run.given.given.keys() & {"threshold", "band"}

    @cached_property
    def is_rule_its_own(self) -> bool:
        """Whether the rule of --use-rule was picked on these very examples."""
        return self.keeps_saved_rule and cast(SavedRule, self.saved_rule).was_picked_on(self.run)

    @cached_property
    def temperature(self) -> float | None:
        """The one that was fitted on other examples, or saved."""
        if self.saved_rule:
            return self.saved_rule.document.get("temperature")
        return cast(Tunable, self.validation.task).fitted_temperature(None) if self.validation else None

    def fitted_temperature(self, mask: Mask | None) -> float | None:
        return None

    def rule_of(self, settings: Any, name: Callable[[str], str]) -> dict[str, Any]:
        """The keys of a saved rule that say how to decide. One that is not set may be None or empty."""
        return {
            "task": self.run.task,
            "labels": [name(label) for label in self.labels],
            "scores": PROBABILITIES if self.are_probabilities else RAW_SCORES,
            "threshold": self.threshold_of(settings, None),
            "thresholds": {name(self.labels[i]): value for i, value in settings.per_class},
            "beta": None if settings.beta == 1 else settings.beta,
        }

    def prepare(self, progress: Progress) -> None:
        options = self.run.options.of(LabelOptions)
        if options.objective and not options.tune_on:
            raise WorkbenchError(
                "--objective needs a run to tune on.",
                "Pass --tune-on RUN, or pick a rule on this one with: workbench rule",
            )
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
            rule = {"threshold": theirs.threshold, "per_class": theirs.per_class, "band": theirs.band}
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
        found += [_OWN_RULE] if self.is_rule_its_own and self.beside is None else []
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
        return [
            Analysis("tuning", self.validation.tuning, tuning_table, key="tuning", brief=tuning_table).output(
                request
            )
        ]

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
