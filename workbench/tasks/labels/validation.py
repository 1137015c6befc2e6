"""The run that `--tune-on` names, and what its thresholds do there and here."""

from dataclasses import replace
from pathlib import Path
from typing import TypedDict, cast

from workbench.arrays import Mask, defined
from workbench.core.column_names import standard_name
from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value
from workbench.core.display.tables import Cell, Row, Table, change_cell, note, warning
from workbench.core.metrics import hard_labels
from workbench.core.metrics.hard_labels import CLASS_CARDS, Margins
from workbench.core.metrics.metric import METRICS
from workbench.core.run import Run
from workbench.core.task.analysis import Request, Values
from workbench.errors import Message, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.loading import load_run
from workbench.redaction import SafeText
from workbench.tasks import TASKS
from workbench.tasks.labels.labelled import Labelled, LabelScored, LabelSettings
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.tuning import Goal, Tuner

_FLIPPED = "Enter lists the examples that the thresholds flipped."
_OVERFITTED = "The gain on validation is a loss here. Tune fewer classes, or on more examples."


class Change(TypedDict):
    before: Values
    after: Values


class Tuning(TypedDict):
    run: SafeText
    n: int
    objective: SafeText
    label: str | None
    threshold: float | None
    thresholds: dict[SafeText, float]
    validation: Change
    here: Change
    overfitted: bool


class Validation:
    """Thresholds tuned on a validation run, without reading the gold labels of the run that they are for."""

    def __init__(self, main: Labelled, options: LabelOptions, tuner: type[Tuner], progress: Progress) -> None:
        self.goal = Goal.parse(options.objective or "macro_f1")
        run = _read(main.run, options.tune_on[0], progress)
        self.name = " ".join(filter(None, [run.name, run.split]))
        self.task = task = type(main)(run, None if main.positive is None else main)
        self.tuned = tuner(task, None, self.goal).tune(task.settings, progress)
        # By the labels' names, as the two runs may number them differently.
        named = [(task.labels[i], x) for i, x in self.tuned.settings.per_class]
        if (threshold := self.tuned.settings.threshold) is not None:
            named.insert(0, ("" if task.positive is None else task.labels[task.positive], threshold))
        self.before: LabelSettings = main.settings
        self.after = main.with_thresholds(self.before, named)

    @property
    def warnings(self) -> list[Message]:
        warnings = self.task.run.notices.warnings
        about = [Message("In {name}: {what}", name=self.name, what=each) for each in warnings]
        if self.tuned.unmet:
            missed = "Even on {name}, these labels do not reach {goal}: {labels}."
            about.append(Message(missed, name=self.name, goal=str(self.goal), labels=list(self.tuned.unmet)))
        return about

    def tuning(self, request: Request[LabelScored]) -> Tuning:
        subset, redactor, task, goal = request.subset, request.redactor, request.scored.task, self.goal
        chosen = cast(LabelScored, task.scored(self.after)).chosen_metrics()
        names = ["accuracy", "macro_f1"]
        if goal.metric in hard_labels.CLASS_CARDS:
            names += [f"macro_{goal.metric}", "macro_precision", "macro_recall"]
        if "cost" in chosen or (goal.metric == "cost" and "cost" in request.scored.metric_names):
            names.append("cost")
        label = goal.label or (None if task.positive is None else task.labels[task.positive])

        def scores(of: Labelled, settings: LabelSettings, mask: Mask | None) -> Values:
            statistics, found = of.scored(settings).statistics, {}
            for metric in map(subset.definition, names):
                found[metric.name] = defined(metric.compute(of.total(statistics(metric.statistics), mask)))
            if label is not None:
                margins, at = Margins.of(of.total(statistics("cells"), mask)), of.label_named(label)
                for score in (hard_labels.precision, hard_labels.recall, hard_labels.f1):
                    found[score.__name__] = defined(score(margins)[at])
            return found

        before, after = (scores(task, each, subset.mask) for each in (self.before, self.after))
        there = [scores(self.task, each, None) for each in (self.task.settings, self.tuned.settings)]
        name = goal.metric if goal.metric in after else f"macro_{goal.metric}"
        gain = (after[name] or 0) - (before[name] or 0)
        return {
            "run": redactor.text(self.name),
            "n": len(self.task.run),
            "objective": redactor.text(str(goal)),
            "label": label and redactor.name(label),
            "threshold": self.after.threshold,
            "thresholds": {redactor.name(task.labels[i]): x for i, x in self.after.per_class},
            "validation": {"before": there[0], "after": there[1]},
            "here": {"before": before, "after": after},
            # Under a bound, the bounded score may rightly fall.
            "overfitted": not goal.least and (gain > 0 if name == "cost" else gain < 0),
        }


def is_own_split(run: Run, path: Path) -> bool:
    """Whether the path is the run's own file, which holds a validation split too."""
    target, splits = path.resolve(), run.notices.choices.get("split", ())
    is_same_file = any(each.resolve() in (target, target / "run.toml") for each in run.inputs)
    return is_same_file and "validation" in map(standard_name, splits)


def _read(main: Run, path: Path, progress: Progress) -> Run:
    options, has_splits = main.options, is_own_split(main, path)
    # What says how to read and judge a run, as against which files it is.
    shared = Options(run=path, task=main.task, labels=options.labels, col=options.col, header=options.header)
    shared = shared.but(encoding=options.encoding)
    shared = shared.but(**{name: value for name, value in options.of_tasks if TASKS.specs[name].is_shared})
    run = load_run(replace(shared, split="validation") if has_splits else shared, TASKS, progress)
    advice = "Give --tune-on a validation run."
    if run.is_test:
        raise WorkbenchError("Thresholds are not tuned on a test split.", advice, file=path)
    if run.path and main.path and run.path.resolve() == main.path.resolve() and run.split == main.split:
        raise WorkbenchError("This is the run that is being scored.", advice, file=path)
    return run


def tuning_table(tuning: Tuning) -> Table:
    rows = []
    for name in tuning["here"]["after"]:
        title = f"{name} of {tuning['label']}" if name in CLASS_CARDS else METRICS[name].title
        cells: list[Cell | str] = [title]
        for side in (tuning["validation"], tuning["here"]):
            before, after = side["before"][name], side["after"][name]
            tuned = Cell(metric_value(name, after), palette.STRONG)
            cells += [metric_value(name, before), tuned, change_cell(name, before, after)]
        rows.append(Row(cells, "is:flipped", _FLIPPED, key=name))
    picked = [] if tuning["threshold"] is None else [f"threshold {tuning['threshold']!r}"]
    picked += [f"{label}={x!r}" for label, x in tuning["thresholds"].items()]
    more = f" and {len(picked) - 3} more" if len(picked) > 3 else ""
    result = "no threshold does better than none"
    if picked:
        result = f"{', '.join(picked[:3])}{more}, applied here unchanged"
    summary = f"For {tuning['objective']} on {tuning['run']} ({counted(tuning['n'], 'example')}): {result}."
    notes = [note(summary), warning(_OVERFITTED)] if tuning["overfitted"] else [note(summary)]
    return Table(["", "validation", "tuned", "", "here", "tuned", ""], rows, notes)
