"""The run that `--tune-on` names, and what is fitted on it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.analysis.tuning import Goal, Tunable, tune
from workbench.errors import Message, WorkbenchError
from workbench.metrics.calibration import fit_temperature
from workbench.metrics.probability import totals_of
from workbench.options import Options
from workbench.progress import Progress
from workbench.runs.loading import load_run
from workbench.runs.run import Run
from workbench.tasks import task_of
from workbench.tasks.classification import Classification
from workbench.tasks.protocol import Rule, Task

# What says how to read and judge a run, as against which files it is.
_SHARED = ("labels", "col", "header", "positive", "threshold", "fallback", "cost", "beta", "bins", "merge")


class Validation:
    """Nothing here reads the gold labels of the run that the thresholds are for."""

    def __init__(self, main: Run, main_task: Task, progress: Progress) -> None:
        self.goal = Goal.parse(main.options.objective or "macro_f1")
        self.run = run = _read(main, progress)
        positive = main_task.positive_label if isinstance(main_task, Classification) else ""
        task = task_of(replace(run, shared_positive=positive or None))
        assert isinstance(task, Tunable)
        self.task: Tunable = task
        self.tuned = tune(task, task.rule, None, self.goal, progress)

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.run.name, self.run.split]))

    def applied_to(self, task: Tunable) -> Rule:
        """By the labels' names, as the two runs may number them differently."""
        mine, rule = self.task, self.tuned.rule
        named = [(mine.labels[i], x) for i, x in rule.per_class]
        if rule.threshold is not None:
            positive = mine.outputs.positive if isinstance(mine, Classification) else None
            named.insert(0, ("" if positive is None else mine.labels[positive], rule.threshold))
        return task.with_thresholds(task.rule, named)

    @property
    def warnings(self) -> list[Message]:
        about = [
            Message("In {name}: {what}", name=self.name, what=each) for each in self.run.notices.warnings
        ]
        if self.tuned.unmet:
            missed = "Even on {name}, these labels do not reach {goal}: {labels}."
            about.append(Message(missed, name=self.name, goal=str(self.goal), labels=list(self.tuned.unmet)))
        return about

    @cached_property
    def temperature(self) -> float | None:
        task = self.task
        if not isinstance(task, Classification) or task.probs is None or not task.are_probabilities:
            return None
        return (
            None if np.isnan(totals_of(task.probs)).any() else fit_temperature(task.probs, task.outputs.gold)
        )


def _read(main: Run, progress: Progress) -> Run:
    options = main.options
    assert options.tune_on is not None
    is_same_file = any(
        each.resolve() in (options.tune_on.resolve(), options.tune_on.resolve() / "run.toml")
        for each in main.inputs
    )
    shared = Options(
        run=options.tune_on, task=main.task, **{name: getattr(options, name) for name in _SHARED}
    )
    has_splits = is_same_file and "split" in main.notices.choices
    run = load_run(replace(shared, split="validation") if has_splits else shared, progress)
    if run.is_test or (
        run.path and main.path and run.path.resolve() == main.path.resolve() and run.split == main.split
    ):
        raise WorkbenchError(
            "Thresholds are not tuned on a test split."
            if run.is_test
            else "This is the run that is being scored.",
            "Give --tune-on a validation run.",
            file=options.tune_on,
        )
    return run
