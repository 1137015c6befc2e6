"""The run that `--tune-on` names, and what its thresholds do there and here."""

from dataclasses import replace
from pathlib import Path
from typing import TypedDict, cast

from workbench.arrays import Mask, defined
from workbench.core.column_names import standard_name
from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value
from workbench.core.display.tables import Cell, Row, Table, change_cell, note, warning
from workbench.core.metrics import one_class
from workbench.core.metrics.hard_labels import CLASS_CARDS
from workbench.core.metrics.metric import METRICS
from workbench.core.run import Run
from workbench.core.task.analysis import Request, Values
from workbench.errors import Message, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.loading import load_run
from workbench.redaction import SafeText
from workbench.tasks import TASKS
from workbench.tasks.labels.goals import Goal
from workbench.tasks.labels.labelled import Labelled, LabelScored, LabelSettings, S
from workbench.tasks.labels.options import LabelOptions
from workbench.tasks.labels.tuning import Tuner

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
    band: list[float] | None
    missed_here: list[str]  # the bounds that hold on validation and not on this run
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
        self.before: LabelSettings = main.settings
        self.after = carried(self.tuned.settings, task, self.before, main)

    @property
    def warnings(self) -> list[Message]:
        warnings = self.task.run.notices.warnings
        about = [Message("In {name}: {what}", name=self.name, what=each) for each in warnings]
        if self.tuned.unmet:
            missed = "Even on {name}, these labels do not reach {goal}: {labels}."
            missed = "Even on {name}, no rule reaches {goal}." if self.goal.is_of_review else missed
            about.append(Message(missed, name=self.name, goal=str(self.goal), labels=list(self.tuned.unmet)))
        return about

    def tuning(self, request: Request[LabelScored]) -> Tuning:
        subset, redactor, task, goal = request.subset, request.redactor, request.scored.task, self.goal
        chosen = cast(LabelScored, task.scored(self.after)).chosen_metrics()
        bounded = [each.metric for each in goal.bounds]
        names = (
            ["review_load", "remaining_errors", "covered_accuracy"]
            if goal.is_of_review
            else ["accuracy", "macro_f1"]
        )
        if goal.metric in CLASS_CARDS or (bounded and not goal.is_of_review):
            names += [f"macro_{goal.metric}"] if goal.metric in CLASS_CARDS else []
            names += ["macro_precision", "macro_recall"]
        if "cost" in chosen or (goal.metric == "cost" and "cost" in request.scored.metric_names):
            names.append("cost")
        label = goal.label or (None if task.positive is None else task.labels[task.positive])
        asked = {name: name for name in names}
        if goal.is_of_review:
            asked |= {name: name for name in bounded}
        elif label is not None:
            asked |= {name: f"{label}:{name}" for name in ("precision", "recall", "f1", *bounded)}

        def scores(of: Labelled, settings: LabelSettings, mask: Mask | None) -> Values:
            metrics, statistics = map(subset.definition, asked.values()), of.scored(settings).statistics
            values = (defined(each.compute(of.total(statistics(each.statistics), mask))) for each in metrics)
            return dict(zip(asked, values, strict=True))

        before, after = (scores(task, each, subset.mask) for each in (self.before, self.after))
        there = [scores(self.task, each, None) for each in (self.task.settings, self.tuned.settings)]
        name = goal.metric if goal.metric in after else f"macro_{goal.metric}"
        gain = (after.get(name) or 0) - (before.get(name) or 0)
        missed = [
            each for each in goal.bounds if each.metric in after and not each.allows(after[each.metric] or 0)
        ]
        return {
            "run": redactor.text(self.name),
            "n": len(self.task.run),
            "objective": redactor.text(str(goal)),
            "label": label and redactor.name(label),
            "threshold": self.after.threshold,
            "band": self.after.band and list(self.after.band),
            "missed_here": [] if self.tuned.unmet else list(map(str, missed)),
            "thresholds": {redactor.name(task.labels[i]): x for i, x in self.after.per_class},
            "validation": {"before": there[0], "after": there[1]},
            "here": {"before": before, "after": after},
            # Under a bound, the bounded score may rightly fall.
            "overfitted": not goal.bounds and (gain > 0 if name == "cost" else gain < 0),
        }


def carried(decided: LabelSettings, old: Labelled, settings: S, new: Labelled) -> S:
    """Settings of one run with the thresholds of another. They go by name, as the two may number labels differently."""
    if decided.band:
        return new.with_band(settings, *decided.band)
    named = [(old.labels[i], x) for i, x in decided.per_class]
    if decided.threshold is not None:
        named.insert(0, ("" if old.positive is None else old.labels[old.positive], decided.threshold))
    return new.with_thresholds(settings.deciding_as(LabelSettings()), named)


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
        title = f"{name} of {tuning['label']}" if name in one_class.SCORES else METRICS[name].title
        cells: list[Cell | str] = [title]
        for side in (tuning["validation"], tuning["here"]):
            before, after = side["before"][name], side["after"][name]
            tuned = Cell(metric_value(name, after), palette.STRONG)
            cells += [metric_value(name, before), tuned, change_cell(name, before, after)]
        rows.append(Row(cells, "is:flipped", _FLIPPED, key=name))
    picked = [] if tuning["threshold"] is None else [f"threshold {tuning['threshold']!r}"]
    picked += [f"review band {tuning['band'][0]!r} to {tuning['band'][1]!r}"] if tuning["band"] else []
    picked += [f"{label}={x!r}" for label, x in tuning["thresholds"].items()]
    more = f" and {len(picked) - 3} more" if len(picked) > 3 else ""
    result = "no threshold does better than none"
    if picked:
        result = f"{', '.join(picked[:3])}{more}, applied here unchanged"
    summary = f"For {tuning['objective']} on {tuning['run']} ({counted(tuning['n'], 'example')}): {result}."
    notes = [note(summary), warning(_OVERFITTED)] if tuning["overfitted"] else [note(summary)]
    if missed := ", ".join(tuning["missed_here"]):
        notes.append(
            warning(f"{missed} holds on validation, but not here. Tune for a tighter bound, to leave room.")
        )
    return Table(["", "validation", "tuned", "", "here", "tuned", ""], rows, notes)
