"""What the tasks with labels offer alike: thresholds, tuning, and the scores of each class."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self, cast

import numpy as np
import pyarrow as pa
from rich.cells import cell_len
from rich.text import Text

from workbench.arrays import Floats, defined, ratio
from workbench.core.display import palette
from workbench.core.display.detail import Nearby, plain_detail
from workbench.core.display.figure import Figure
from workbench.core.display.lines import bar, padded, shortened
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.run import SCORE_ROLES, Columns, Run
from workbench.core.task.analysis import Analysis, Output, Request
from workbench.core.task.capabilities import CORRECTIONS, PROBABILITIES, THRESHOLDS
from workbench.core.task.scored import Settings
from workbench.core.task.subset import Subset
from workbench.core.task.task import STARTER_TAGS
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.readers.probabilities import read_scores
from workbench.redaction import SafeText
from workbench.tasks.labels.causes import LABEL_CAUSES
from workbench.tasks.labels.curves import Curves
from workbench.tasks.labels.labelled import Labelled, LabelScored, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.per_class import class_warnings, classes_table, per_class
from workbench.tasks.labels.thresholds import ThresholdControl
from workbench.tasks.labels.tuning import Tuner
from workbench.tasks.labels.validation import Validation, is_own_split, tuning_table

LABEL_TAGS: dict[str, str] = {
    "wrong-gold": STARTER_TAGS["wrong-gold"],
    "ambiguous": "A careful reader could give either answer.",
    "needs-context": "The input alone does not hold the answer.",
    "misleading-cue": STARTER_TAGS["misleading-cue"],
    "negation": "A negation or contrast turns the meaning round.",
    "rare-wording": "Slang, typos, another language or an unusual phrasing.",
    "bad-input": STARTER_TAGS["bad-input"],
}
_DECIDING = ("threshold", "thresholds", "floor", "decision")
_TOP_CLASSES = 5

_OTHER_LABELS = Message(
    "The training data has none of this run's labels, so it cannot show thin classes or wrong labels. "
    "Check that both files spell their labels alike."
)


class LabelTask(Labelled):
    tuner: ClassVar[type[Tuner]]
    curves: ClassVar[type[Curves]] = Curves
    starter_tags = LABEL_TAGS
    causes = LABEL_CAUSES
    baseline_meanings = {
        "majority": "always gives the commonest answer",
        "random": "guesses with gold's shares, and states those as its probabilities",
    }
    validation: Validation | None = None

    @classmethod
    def arranged(cls, columns: Columns) -> Columns:
        return with_gold_of_soft_labels(super().arranged(columns))

    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        has_scores = any(role in columns for role in SCORE_ROLES)
        return [role for role in super().missing_roles(columns) if role != "pred" or not has_scores]

    @abstractmethod
    def stored_correction(self, typed: str) -> str: ...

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
        elif isinstance(self.beside, LabelTask) and self.beside.validation:
            self._take_thresholds_of(self.beside)
        self.offer(THRESHOLDS, ThresholdControl(self, self.tuner, self.curves))
        self.offer(CORRECTIONS, self.stored_correction)
        if self.probs is not None and self.are_probabilities:
            self.offer(PROBABILITIES, self.probs)

    def _take_thresholds_of(self, tuned: "LabelTask") -> None:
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

    def fixable(self, settings: LabelSettings) -> Sequence[str]:
        scored = cast(LabelScored, self.scored(settings))
        return [*(["cost"] if scored.has_costs else []), *scored.leading[:2]]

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

    def class_report(self, request: Request[Any]) -> Output:
        found = per_class(request)
        return Output(
            found, lambda: [classes_table(found)], class_warnings(request.subset), heading="Classes"
        )

    def metric_warnings(self, subset: Subset[Any]) -> list[Message]:
        return class_warnings(subset)

    def detail(self, scored: Any, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return plain_detail(example, nearby, partial(_top_score_lines, self, example))

    def explained(self, scored: Any, example: Example) -> Mapping[str, object]:
        top = [{"label": label, "score": score} for label, score in _top_scores(self, example)]
        return {"top": top} if top else {}

    def comparison_warnings(self, other: Self, name: str) -> list[Message]:
        is_uneven = bool(self.tuned_on) != bool(other.tuned_on)
        found = (
            [Message("In {name}: {what}", name=name, what=each) for each in other.validation.warnings]
            if other.validation
            else []
        )
        text = "Only one of this run and {name} has tuned thresholds, which may be all that they differ by."
        return [*found, Message(text, name=name)] if is_uneven else found

    def mapped(self, changes: dict[str, Any], old: "LabelTask") -> Settings:
        if "per_class" in changes:
            moved = {self.find(old.columns[label]): value for label, value in changes["per_class"]}
            changes["per_class"] = tuple(sorted((i, x) for i, x in moved.items() if i is not None))
        settings: LabelSettings = replace(self.settings, **changes)
        keeps_thresholds = self.has_scores and old.is_binary == self.is_binary
        return settings if keeps_thresholds else settings.deciding_as(self.settings)


def by_chance(shares: Floats) -> Floats:
    """The totals of the ranking metrics, for scores that say nothing."""
    mixed = shares[(shares > 0) & (shares < 1)]
    return ratio([0.5 * len(mixed), mixed.sum()], len(mixed))


def with_gold_of_soft_labels(columns: Columns) -> Columns:
    """Without a gold label, the one with the largest share stands in, the first on ties."""
    if "gold" in columns or "gold_probs" not in columns:
        return columns
    table = read_scores(columns.roles["gold_probs"])
    if table.values.shape[1] < 2:
        return columns
    labels = pa.array(table.labels or map(str, range(table.values.shape[1])))
    best = pa.array(np.nan_to_num(table.values).argmax(axis=1), mask=np.isnan(table.values).all(axis=1))
    top = replace(table.column, name="top of gold_probs", values=pa.chunked_array([labels.take(best)]))
    return columns.with_role("gold", top)


def _top_scores(task: Labelled, example: Example) -> list[tuple[SafeText, float | None]]:
    """The likeliest classes, and the gold one wherever it ranks."""
    if task.probs is None:
        return []
    scores = task.probs[example.row]
    ranked = dict.fromkeys(
        [*np.argsort(-scores, kind="stable")[:_TOP_CLASSES].tolist(), *task.gold_of(example.row)]
    )
    return [(example.text.placeholders.redactor.name(task.labels[i]), defined(scores[i])) for i in ranked]


def _top_score_lines(task: Labelled, example: Example, width: int) -> list[Text]:
    top = [
        (shortened(label, max(8, width - 32)), label, score) for label, score in _top_scores(task, example)
    ]
    room = max((cell_len(short) for short, _, _ in top), default=0)
    held = {side: example.label_sets.get(side, [each]) for side, each in example.labels.items()}
    lines = []
    for short, label, score in top:
        sides = [side for side, labels in held.items() if label in labels]
        style = palette.GOOD if "gold" in sides else palette.BAD if sides else palette.QUIET
        length = bar(score or 0, 12) + " " if task.are_probabilities else ""
        value = metric_value("score", score)
        name = padded(short, room + 1)
        lines.append(Text.assemble(f"{value:>5} ", (length, style), name, (", ".join(sides), style)))
    return lines
