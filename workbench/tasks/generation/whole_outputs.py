"""What answers, JSON and conversations share: each is judged by rules of its own, and not word by word."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.display.detail import Nearby, metadata_lines, review_lines
from workbench.core.display.figure import Figure
from workbench.core.example import Example
from workbench.core.metrics.metric import METRICS
from workbench.core.metrics.statistics import Statistics
from workbench.core.query.fields import Numbers
from workbench.core.run import Columns
from workbench.core.task.analysis import Analysis, Check, Output, Request
from workbench.core.task.capabilities import ALIGNMENT, MENDING
from workbench.core.task.diagnosis import Cause, Diagnosis, Explanation, Known
from workbench.core.task.scored import Picked, States, Units
from workbench.core.task.subset import Subset
from workbench.core.task.task import HeaderNumber, Task
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks.generation import trials
from workbench.tasks.generation.generator import GenerationSettings
from workbench.tasks.generation.lenses import LENSES, scorer_lines
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.task import Generation

_OTHER_LENSES = ("BERTScore", "perplexity")
_STOP_COLUMNS = ("finish_reason", "stop_reason", "limit")
# As OpenAI-style services and Inspect name the limits that end an output or a conversation.
_LIMITS = (
    *("length", "max_tokens", "max_output_tokens", "model_length"),
    *("message", "turn", "token", "context", "time", "working", "cost"),
)


def unshown(analysis: Analysis[Any]) -> Analysis[Any]:
    """A table of word errors says nothing of these outputs, but JSON has always had it."""
    return replace(analysis, view="", is_printed=False)


class WholeOutputs(Generation):
    suited: Sequence[str] = ()
    word_lens = ""
    figures: Mapping[str, Callable[[Any, Example], Figure]]  # by lens, the usual one first
    shown_columns: Sequence[str] = ()  # of the metadata, which the first lens has a place for
    tables: Sequence[Analysis[Any]] = ()
    metric_patterns = (trials.pass_metric,)
    tasks: Ints | None = None  # each example's task, where tasks were tried several times
    pass_metrics: Sequence[str] = ()

    def group_trials(self, beside: Task | None, same: Column | None) -> None:
        """Take the groups for the trials of tasks, if they look it. `same` is what a task's trials have alike."""
        theirs = beside.tasks if isinstance(beside, WholeOutputs) else None
        self.tasks = trials.tasks_of(self.run.columns["group"], same) if theirs is None else theirs
        if self.tasks is not None and self.weights is not None:
            cause = (
                "Sample weights do not apply to repeated trials, whose metrics count tasks and not examples."
            )
            raise WorkbenchError(
                cause, "Leave out --col weight, or pass --col group= to score each trial alone."
            )
        if self.tasks is not None:
            count = int(np.median(np.bincount(self.tasks)))
            self.pass_metrics = [f"pass_all_{count}", f"pass_at_{count}"]
            self.add_family([METRICS[name] for name in self.pass_metrics], lambda progress: np.empty(0))

    def on_request(self, wanted: Sequence[str]) -> list[str]:
        asked = [(name, count) for name in wanted if (count := trials.trials_in(name))]
        most = 0 if self.tasks is None else int(np.bincount(self.tasks).max())
        for name, count in asked:
            if self.tasks is None:
                remedy = (
                    "Name the column that says which task an example is a trial of, with --col group=COLUMN."
                )
                raise WorkbenchError("{name} needs several graded trials of each task.", remedy, name=name)
            if count > most:
                cause = "{name} needs {count:,} trials of a task, and none has more than {most:,}."
                raise WorkbenchError(cause, name=name, count=count, most=most)
        return [*super().on_request(wanted), *(name for name, _ in asked)]

    def if_fixed(self, subset: Subset[Generated], family: str, fixed: Mask) -> Floats:
        if family != trials.FAMILY or self.tasks is None:
            return super().if_fixed(subset, family, fixed)
        return trials.Trials.of(self.tasks, ~subset.scored.errors | fixed).total(subset.mask)

    def meaningless(self, subset: Subset[Generated], picked: Picked) -> Collection[str]:
        """Trials that were picked by what happened in them are no random draw from their task's."""
        return [*super().meaningless(subset, picked), *(self.pass_metrics if picked.by_answer else ())]

    def metric_warnings(self, subset: Subset[Generated]) -> list[Message]:
        return trials.too_few(subset.totals(trials.FAMILY), self.pass_metrics) if self.pass_metrics else []

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.lenses = [*self.figures, *(name for name in self.lenses if name in _OTHER_LENSES)]
        self.analyses = [*self.tables, *map(unshown, self.analyses)]
        self.causes, self.checks = (
            type(self).causes,
            [] if self.tasks is None else [Check(trials.flaky_tasks)],
        )
        self.withhold(ALIGNMENT, "")
        self.withhold(MENDING, "")

    def report(self, request: Request[Generated], names: Sequence[str]) -> list[Output]:
        asked = [name for name in names if trials.trials_in(name)]
        warnings = trials.too_few(request.subset.totals(trials.FAMILY), asked) if asked else []
        return [*super().report(request, names), Output({}, warnings=warnings)]

    def diagnose(self, scored: Generated, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        return Task.diagnose(self, scored, errors, known, progress)

    def header_numbers(self, subset: Subset[Generated]) -> list[HeaderNumber]:
        return []

    def detail(self, scored: Generated, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        if lens not in self.figures:
            return super().detail(scored, example, nearby, lens)
        metadata = {name: each for name, each in example.metadata.items() if name not in self.shown_columns}
        after = [
            partial(metadata_lines, replace(example, metadata=metadata)),
            *(nearby.blocks if nearby else ()),
        ]
        return self.figures[lens](scored, example).between(
            [partial(review_lines, example), scorer_lines(scored, example)], after
        )

    def other_details(self, scored: Generated, example: Example) -> list[Figure]:
        others = (name for name in self.lenses if name in _OTHER_LENSES)
        return [LENSES[name].figure(scored, example) for name in others]


class WholeScored(Generated):
    task: WholeOutputs

    def __init__(self, task: WholeOutputs, settings: GenerationSettings) -> None:
        super().__init__(task, settings)
        self.score_names = [name for name in self.score_names if name not in task.pass_metrics]
        self.fields = {name: make for name, make in self.fields.items() if name not in task.pass_metrics}
        if task.tasks is not None:
            self.fields |= {"task_passes": lambda: Numbers(self.passes[0])}

    @cached_property
    def passes(self) -> tuple[Ints, Ints]:
        """For each example, how many trials of its task passed, and how many there are."""
        tasks = np.arange(self.task.size) if self.task.tasks is None else self.task.tasks
        return np.bincount(tasks, ~self.errors).astype(np.int64)[tasks], np.bincount(tasks)[tasks]

    def statistics(self, family: str) -> Statistics:
        if family != trials.FAMILY or self.task.tasks is None:
            return super().statistics(family)
        return trials.Trials.of(self.task.tasks, ~self.errors)

    def states(self, previous: GenerationSettings | None) -> States:
        flaky = {"flaky": lambda: (self.passes[0] > 0) & (self.passes[0] < self.passes[1])}
        return {**super().states(previous), **({} if self.task.tasks is None else flaky)}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        """The words are aligned only for an export, which has always had their scores."""
        shown = [*self.headline, *self.task.listed_scores, *(self.usual_metrics if every else ())]
        own = {name: self.score(name, rows) for name in shown if name in self.score_names}
        return {**own, **super().scores_of(rows, every)} if every else own

    def units(self) -> Units:
        return Units("errors", self.errors)


@dataclass(eq=False)
class RuleCause:
    """A cause that a rule gives to whole examples."""

    kind: str
    fits: Mask
    said: Explanation
    why: Callable[[Example], str] = lambda example: ""

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        return self.said

    def evidence(self, units: Ints, example: Example) -> str:
        return self.why(example)


def rule_causes(
    found: Sequence[tuple[str, str]], causes: Mapping[str, Explanation], rows: Ints
) -> list[Cause]:
    """From the kind and the evidence of each of these rows, which must be safe to show."""
    kinds, why = np.array([kind for kind, _ in found], object), dict(zip(rows.tolist(), found, strict=True))
    return [
        RuleCause(kind, kinds == kind, causes[kind], lambda example: why[example.row][1])
        for kind in causes
        if kind in kinds
    ]


def reached_limit(columns: Columns) -> Mask:
    """Where the log says that a limit stopped the output."""
    found = np.zeros(len(columns), bool)
    for column in (each for each in columns.metadata if each.name in _STOP_COLUMNS):
        found |= np.isin(column.strings.to_numpy(), _LIMITS)
    return found
