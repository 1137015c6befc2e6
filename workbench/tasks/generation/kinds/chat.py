"""Conversations, and the traces of agents that call tools."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.display.figure import Figure
from workbench.core.display.transcript import Turn
from workbench.core.example import Example
from workbench.core.identity import shown_ids
from workbench.core.query.fields import Field, Sets
from workbench.core.run import Run
from workbench.core.task.analysis import Output, Request
from workbench.core.task.capabilities import TRANSCRIPT, Transcripts
from workbench.core.task.diagnosis import Cause, Known
from workbench.core.task.scored import Score
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText
from workbench.tasks.generation.chats import causes, figure, traces
from workbench.tasks.generation.chats.actions import Actions
from workbench.tasks.generation.chats.tools import PER_TOOL
from workbench.tasks.generation.generator import GenerationSettings
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.whole_outputs import WholeOutputs, WholeScored, reached_limit

_COUNTS = [each.name for each in traces.METRICS]
_BESIDE = "beside"


class Chats(WholeOutputs):
    outputs = "chat"
    metrics = traces.METRICS
    causes = causes.CAUSES
    field_phrases = {"tool": "with a call of {}", "failed_tool": "with an error from {}"}
    view_titles = {"words": "Tools used"}
    starter_tags = {
        "broke-a-rule": "It did what its instructions forbid.",
        "gave-up": "It stopped, or handed over, though it could have gone on.",
        "misread-result": "A tool's result was right, and was misread.",
        "invention": "It states or passes a value that nothing gave it.",
        "misunderstood": "It did something other than what the user asked.",
        "bad-task": "The task, the simulated user or the grader is at fault.",
    }
    scores = {
        **WholeOutputs.scores,
        **{name: Score(name.replace("_", " "), False, "count", 1) for name in _COUNTS},
    }
    usual_scores = ("grade", "tool_errors", "turns")
    severity_score = ""
    margins = {"grade": 0.0, "tool_errors": 0.0}

    @classmethod
    def recognises(cls, run: Run) -> bool:
        """Without a grade, a reference is all that says whether a trace came out right."""
        return "grade" in run.columns or not ("reference" in run.columns and "hypothesis" in run.columns)

    @classmethod
    def lack_of(cls, run: Run) -> str:
        return "" if "messages" in run.columns else "a column of messages (--col messages=COLUMN)"

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.traces = traces.Traces(run.columns["messages"], self.texts.get("hypothesis"))
        self.searched = {"transcript": self.traces.transcripts}
        counts = traces.METRICS[0 if self.traces.tools else -1 :]
        self.add_family(counts, lambda progress: self.traces.statistics)
        self.figures = {"transcript": self._transcript}
        if "group" in run.columns and self.grades is not None:
            self.group_trials(beside, None)
        if self.tasks is not None:
            self.figures |= {_BESIDE: self._beside}
        self.lead_with("grade", *self.pass_metrics, "tool_errors", *([] if self.pass_metrics else ["turns"]))
        self.shown_columns = [run.columns["grade"].name] if "grade" in run.columns else []
        self.tables = [PER_TOOL] if self.traces.tools else []

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.has_errors = self.grades is not None or bool(self.traces.tools)
        group = (
            [self.run.columns["group"].name] if self.tasks is not None and "group" in self.run.columns else []
        )
        has_part_marks = self.grades is not None and ((self.grades > 0) & (self.grades < 1)).any()
        self.list_scores([*group, *(["grade"] if has_part_marks else []), "turns"], self.headline[:1])
        self.offer(TRANSCRIPT, Transcripts(self._turns, "" if self.tasks is None else _BESIDE))

    def score(self, settings: GenerationSettings) -> "Traced":
        return Traced(self, settings)

    def fixable(self, settings: GenerationSettings) -> Sequence[str]:
        return [] if self.grades is None else ["grade", *self.pass_metrics[:1]]

    @cached_property
    def _actions(self) -> Actions | None:
        return (
            None
            if self.tasks is None
            else Actions(self.traces, self.tasks, ~self.scored(self.settings).errors)
        )

    def causes_of(
        self, scored: "Traced", errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        is_stopped = reached_limit(self.run.columns)
        if self.grades is not None:
            is_stopped |= causes.at_the_turn_limit(self.traces, ~scored.errors)
        never_passes = (scored.passes[0] == 0) & (scored.passes[1] > 1)
        rows, found = np.flatnonzero(errors).tolist(), []
        for done, row in enumerate(rows):
            progress.step("Finding causes", done / len(rows))
            actions = self._actions if scored.errors[row] else None
            found.append(causes.cause_of(row, self.traces, actions, is_stopped[row], never_passes[row]))
        kinds = np.array([kind for kind, _ in found], object)
        notes = [] if self.grades is not None else ["Without a grade, an error is a trace with a tool error."]
        if (errors != scored.errors).any():
            notes = []
        elif self.tasks is None and self.grades is not None:
            notes = [
                "With several trials of each task, and --col group=COLUMN, failures are compared with passes."
            ]
        return [
            causes.TraceCause(kind, kinds == kind, found) for kind in causes.CAUSES if kind in kinds
        ], notes

    def report(self, request: Request[Generated], names: Sequence[str]) -> list[Output]:
        tables = [each.output(request) for each in self.tables if "tool_calls" in names]
        return [*tables, *super().report(request, names)]

    def in_brief(self, scored: Generated, example: Example) -> Mapping[str, SafeText]:
        return figure.in_brief(self.traces.steps[example.row], example, self.traces.tools)

    def _turns(self, example: Example) -> list[Turn]:
        return figure.turns_of(self.traces.steps[example.row], example)

    def _transcript(self, scored: "Traced", example: Example) -> Figure:
        passed, trials = (int(each[example.row]) for each in scored.passes)
        return figure.figure(self.traces.steps[example.row], example, (passed, trials))

    def _beside(self, scored: "Traced", example: Example) -> Figure:
        assert self._actions is not None
        other, steps = None, self.traces.steps
        if (row := self._actions.counterpart(example.row)) is not None:
            redactor = Redactor(bool(self.run.options.raw), policy=self.policy)
            (name,) = shown_ids(self.run.columns["id"].strings[row : row + 1], redactor)
            other = figure.Counterpart(name, steps[row], self._actions.difference(example.row, row), redactor)
        return figure.beside_figure(steps[example.row], example, other)

    def explained(self, scored: Generated, example: Example) -> Mapping[str, object]:
        turns = self._turns(example)
        return {**super().explained(scored, example), "transcript": [each._asdict() for each in turns]}


class Traced(WholeScored):
    task: Chats
    answer_fields = ("tool", "failed_tool", *_COUNTS)

    def __init__(self, task: Chats, settings: GenerationSettings) -> None:
        super().__init__(task, settings)
        if task.grades is None:
            self.order = "most tool errors first" if task.traces.tools else "longest first"
        elif task.tasks is not None:
            self.order = "flaky tasks' failures first"
        if task.traces.tools:
            self.fields = {
                "tool": partial(self._tools, False),
                "failed_tool": partial(self._tools, True),
                **self.fields,
            }

    def _tools(self, must_fail: bool) -> Field:
        found = self.task.traces
        codes = {name: code for code, name in enumerate(found.tools)}
        return Sets(partial(found.calling, must_fail), found.tools, codes.get, self.task.policy)

    def score(self, name: str, rows: Ints | None = None) -> Floats | Ints:
        values = super().score(name, rows)
        return values.astype(np.int64) if name in _COUNTS else values

    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        return self.task.traces.count(traces.ERRORS) > 0 if self.task.grades is None else super().errors

    def severity(self, rows: Ints) -> Floats:
        task = self.task
        if task.grades is None:
            return np.asarray(
                task.traces.statistics[rows, traces.ERRORS if task.traces.tools else traces.TURNS]
            )
        if task.tasks is None:
            return super().severity(rows)
        # A failure says most where other trials of its task passed.
        return np.asarray(self.passes[0][rows] - task.tasks[rows] / task.size, np.float64)
