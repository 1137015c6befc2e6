"""The base of every task. A subclass declares what differs, and the rest of the program never asks which it is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

import numpy as np
from rich.text import Text

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.column import Column
from workbench.core.display.detail import Nearby, plain_detail
from workbench.core.display.figure import Figure
from workbench.core.example import Example, Record
from workbench.core.metrics.metric import METRICS, Metric, Pattern
from workbench.core.metrics.statistics import Statistics
from workbench.core.metrics.weights import weighted
from workbench.core.run import SCORE_ROLES, Columns, Run
from workbench.core.task.analysis import Analysis, Check, Output, Request
from workbench.core.task.capabilities import INPUT_TEXT, Capability, MissingCapability
from workbench.core.task.diagnosis import GENERAL_CAUSES, Cause, Diagnosis, Explanation, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Picked, Score, Scored, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.surroundings import Surroundings, UnlikeTraining
from workbench.errors import Message
from workbench.options import Options
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted

T = TypeVar("T")
Totals = dict[str, Floats]  # by family of statistics
STARTER_TAGS = {
    "wrong-gold": "The prediction is right, or at least gold is wrong.",
    "misleading-cue": "A word or feature that usually means something else.",
    "bad-input": "The input is empty, cut off or garbled.",
}


class HeaderNumber(NamedTuple):
    title: str
    value: Text


class Task(ABC):
    metrics: ClassVar[Sequence[Metric]]  # every one that a run of this task can have
    metric_patterns: ClassVar[Sequence[Pattern]] = ()
    reads: ClassVar[str] = "answers"  # what its gold and predictions are, for a question about the task
    output_option: ClassVar[str] = "pred"  # the option that names a file of its answers alone
    takes_label_sets: ClassVar[bool] = False
    takes_tags: ClassVar[bool] = False  # one for each token
    error_when_example: ClassVar[str] = ""

    starter_tags: Mapping[str, str] = STARTER_TAGS
    causes: Mapping[str, Explanation] = GENERAL_CAUSES  # by kind: every one that an error can be given
    vague_causes: Sequence[str] = ()  # those that say so little that a wrong gold label says more
    baseline_meanings: Mapping[str, str] = {}
    ceilings: Mapping[str, str] = {}  # the baselines that a model should not beat, each with why it can
    scores: Mapping[str, Score] = {}  # the per-example numbers that are not shown and judged as usual
    usual_scores: Sequence[str] = ()  # of which the first that a run has is the one that errors are told by
    listed_scores: Sequence[str] = ()  # in a list, before the text
    compared_scores: Sequence[str] = ()  # of the other run, beside those
    severity_score = ""  # rises with the severity of an error
    margins: Mapping[
        str, float | None
    ] = {}  # by score, how much is better or worse. None only if one is typed
    finer_scores: Mapping[str, str] = {}  # for one that is only 0 or 1, a score that says by how much
    families: Sequence[str] = ()  # of statistics, where some are slow: the cheapest first
    corrected_metrics: Sequence[str] = ()  # shown before and after corrections, besides the headline
    lenses: Sequence[str] = ()  # the ways to see an example, if there are several, the usual one first
    has_tall_detail = False  # though it has just one lens
    word_lens = ""  # the one that can point at a phrase
    analyses: Sequence[Analysis[Any]] = ()
    view_titles: Mapping[str, str] = {}  # by view, where its usual title does not fit these analyses
    field_phrases: Mapping[
        str, str
    ] = {}  # by field, what a list's title says for FIELD=VALUE, with {} for the value
    checks: Sequence[Check] = ()
    sliced_texts: Sequence[str] = ("text", "reference")  # whose words may mark a weak slice
    searched: Mapping[str, Column] = {}  # texts for queries alone, since they are too long for a list
    facts: Sequence[str] = ()  # words for the header's first line
    has_errors = True  # False where nothing is an error until --error-when says so
    tuned_on = ""  # the name of the run that the thresholds were picked on
    runs_read: Sequence[Run] = ()  # the other runs that `prepare` read

    # Recognising a run.

    @classmethod
    def under(cls, options: Options) -> "type[Task]":
        """The task that the columns are tried on, where an option changes which roles it needs."""
        return cls

    @classmethod
    @abstractmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        """How well a sample of the columns fits this task, once they are arranged and interpreted."""

    @classmethod
    def arranged(cls, columns: Columns) -> Columns:
        """The columns under the roles that this task knows them by."""
        for role, counterpart in (("reference", "gold"), ("hypothesis", "pred")):
            has_scores = counterpart == "pred" and any(each in columns for each in SCORE_ROLES)
            if counterpart not in columns and not has_scores:
                columns = columns.renamed(role, counterpart)
        return columns.demoted("reference", "hypothesis", "logprobs", "tokens")

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        """The arranged columns with their cells decoded, and with the roles that only their values show."""
        return columns

    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        return [role for role in ("gold", "pred") if role not in columns]

    @classmethod
    def unscorable(cls, columns: Columns) -> tuple[str, Mask]:
        """The role without which a row is left out, and the rows that lack it."""
        return "gold", columns["gold"].blank

    @classmethod
    def as_training(cls, columns: Columns, run: Run) -> Columns:
        """The training examples' columns, with the texts and answers that only this task can find in them."""
        return columns

    # Opening it.

    @classmethod
    def opened(cls, run: Run, beside: Any = None) -> "Task":
        """The task of this run. A task that has several kinds picks one here."""
        return cls(run, beside)

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        """`beside` is the run that this one is compared with, whose scale it must share."""
        self.run, self.beside = run, beside
        self.weights = run.sample_weights()
        self.policy = run.policy  # The workspace widens it, once it knows the labels and the other runs.
        self.settings: Any = Settings()  # as the options set them
        self.texts: Mapping[str, Column] = {"text": run.columns["text"]} if "text" in run.columns else {}
        self._capabilities: dict[Capability[Any], Any] = {}
        self._lacks: dict[Capability[Any], str] = {}
        # The starting settings are asked for beside the current ones, to show the difference.
        self.scored = lru_cache(3)(self.score)
        if self.texts:
            self.offer(INPUT_TEXT, "text")

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Do what needs other files, before the run is first scored."""

    @property
    def warnings(self) -> Sequence[Message]:
        return ()

    def offer(self, capability: Capability[T], provider: T) -> None:
        self._capabilities[capability] = provider

    def withhold(self, capability: Capability[Any], why: str) -> None:
        self._capabilities.pop(capability, None)
        self._lacks[capability] = why

    def get(self, capability: Capability[T]) -> T | None:
        return self._capabilities.get(capability)

    def need(self, capability: Capability[T]) -> T:
        if (provider := self.get(capability)) is None:
            raise MissingCapability(capability, self._lacks.get(capability, ""))
        return provider

    # Scoring it.

    @abstractmethod
    def score(self, settings: Any) -> Scored: ...

    def total(self, statistics: Statistics, mask: Mask | None = None) -> Floats:
        """The totals of some statistics of the whole run, under its sample weights."""
        return weighted(statistics, self.weights).total(mask)

    def weights_at(self, rows: Ints | Mask | slice) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    @abstractmethod
    def if_fixed(self, subset: Subset[Any], family: str, fixed: Mask) -> Floats:
        """The subset's totals, were these of its examples right."""

    def diagnose(self, scored: Any, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        """The units of error in these examples. Those that no cause of the task's fits may be a weak slice's."""
        rows = np.flatnonzero(errors)

        def if_fixed(subset: Subset[Any], family: str, units: Mask) -> Floats:
            return self.if_fixed(subset, family, mask_at(rows[units], len(errors)))

        causes, notes = self.causes_of(scored, errors, known, progress)
        return Diagnosis("errors", rows, causes, if_fixed, notes)

    def causes_of(
        self, scored: Any, errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        """The causes and notes of a diagnosis whose units are the examples that are errors."""
        if known is None or not known.is_training:
            return (), [
                "Pass --train FILE to find the inputs that are unlike any in training."
            ] if self.texts else []
        return [UnlikeTraining(Surroundings(known, errors, progress), np.flatnonzero(errors))], ()

    def fixable(self, settings: Any) -> Sequence[str]:
        """The leading metrics that a fix would change. Causes are ranked by the first."""
        return self.scored(settings).key_metrics

    @classmethod
    def metrics_of(cls, families: Collection[str]) -> list[str]:
        """The names of the task's metrics that need only these families of statistics."""
        return [each.name for each in cls.metrics if each.statistics in families]

    def metric_name(self, typed: str) -> str:
        """The name under which a metric that someone asked for is safe to show."""
        return typed

    def suggested_metrics(self) -> Sequence[str]:
        """Some of the metrics that are scored only when named, to offer as completions."""
        return ()

    def on_request(self, wanted: Sequence[str]) -> Sequence[str]:
        """The metrics that are scored only when named. One that is wanted and cannot be had is refused."""
        return ()

    def baselines(self, subset: Subset[Any], families: set[str], progress: Progress) -> dict[str, Totals]:
        """What these examples would score with no model at all, by the names of `baseline_meanings`."""
        return {}

    def meaningless(self, subset: Subset[Any], picked: Picked) -> Collection[str]:
        """The metrics that a filter has settled, such as the share right of examples that were picked as wrong."""
        if not picked.by_outcome:
            return ()
        metrics = map(subset.definition, subset.scored.metric_names)
        is_flawless = not subset.among(subset.scored.errors).any() and self.has_errors
        return [each.name for each in metrics if each.is_proportion or (is_flawless and each.is_rate)]

    def signature(self, settings: Any) -> Mapping[str, str]:
        """Each choice that could change a number."""
        return {}

    def decision(self, settings: Any) -> str:
        """How scores became answers, for an export."""
        return ""

    def describe(self, score: str) -> Score:
        return self.scores.get(score) or (Score.of(METRICS[score]) if score in METRICS else Score())

    def rewritten(self, text: str) -> str:
        """A text as it is scored."""
        return text

    # Showing it.

    def report(self, request: Request[Any], names: Sequence[str]) -> list[Output]:
        """What the task adds to a report of these metrics, in the order in which it is printed."""
        return []

    def metric_warnings(self, subset: Subset[Any]) -> list[Message]:
        return []

    def notes_on(self, names: Sequence[str]) -> list[str]:
        """Remarks under a table of these metrics. These are not warnings, since the run is not at fault."""
        return []

    def header_numbers(self, subset: Subset[Any]) -> list[HeaderNumber]:
        """The numbers that follow the headline metrics."""
        return []

    def in_brief(self, scored: Any, example: Example) -> Mapping[str, SafeText]:
        """What a list says of an example in place of its texts, by column. The last takes the room that is left."""
        return {}

    def answer_of(self, scored: Any, example: Example) -> SafeText:
        """This run's answer, to list with those of other runs."""
        if (number := example.scores.get("pred")) is not None:
            return trusted(f"{number:.6g}")
        return example.labels.get("pred") or example.texts.get("hypothesis") or trusted("")

    def detail(self, scored: Any, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return plain_detail(example, nearby)

    def other_details(self, scored: Any, example: Example) -> list[Figure]:
        """The figures that `show` prints after the first."""
        return []

    def exported(self, scored: Any, example: Example, with_texts: bool) -> Record:
        """The columns that an export adds to an example, where its answers are more than labels and texts."""
        return {}

    def explained(self, scored: Any, example: Example) -> Mapping[str, object]:
        """The keys that `show --json` adds to an example."""
        return {}

    # Setting it beside another run.

    @abstractmethod
    def same_gold(self, other: Self) -> Mask:
        """Where the other run, whose rows are in this one's order, has the same right answer."""

    def comparison_warnings(self, other: Self, name: str) -> list[Message]:
        return []

    def options_for(self, other: Run, number: int) -> Mapping[str, object]:
        """The options that are not shared and that the run of this `--against` is still to have."""
        return {}

    def tuning_beside(self, other: Self) -> Message | None:
        """Where the thresholds of this run, a, and of the other, b, were tuned."""
        return None

    def mapped(self, changes: dict[str, Any], old: Self) -> Settings:
        """The starting settings, with the changes that the user made to another reading of the run."""
        return cast(Settings, replace(self.settings, **changes))
