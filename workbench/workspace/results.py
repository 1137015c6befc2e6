"""Results as plain data: what `--json` prints and the API returns."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from workbench.arrays import Ints, defined
from workbench.errors import Message
from workbench.metrics import bleu, intervals
from workbench.metrics.registry import METRICS
from workbench.privacy import Cleared, Door
from workbench.progress import Progress
from workbench.review.looks import OPENED
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generated, Generation
from workbench.tasks.labelled import Labelled
from workbench.version import VERSION
from workbench.workspace import classes, confusions, details, reliability, spread, tallies, wording
from workbench.workspace.baselines import baselines
from workbench.workspace.checks import checks
from workbench.workspace.correcting import corrections
from workbench.workspace.details.training import beside
from workbench.workspace.examples import Example, examples
from workbench.workspace.links import Result
from workbench.workspace.selection import Selection
from workbench.workspace.test_log import EXPLORATORY
from workbench.workspace.tuned import tuned

SCHEMA = 1


def envelope(selection: Selection, body: Result, warnings: Iterable[Message] = ()) -> Result:
    workspace = selection.workspace
    empty = [] if selection.n else [Message("No example matches the query.")]
    exploratory = [EXPLORATORY] * workspace.test_log.is_exploratory(selection.state.rule)
    return {
        "schema": SCHEMA,
        **body,
        "exploratory": body.get("exploratory") or bool(exploratory),
        "guesses": [guess.render(workspace.door) for guess in workspace.run.notices.guesses],
        "warnings": [
            warning.render(workspace.door)
            for warning in (*exploratory, *workspace.warnings, *empty, *warnings)
        ],
    }


def signature(selection: Selection, resamples: int = 0) -> Cleared:
    workspace = selection.workspace
    run = workspace.run
    parts = {
        "task": run.task,
        "split": run.split,
        "where": selection.state.filter,
        **workspace.task.signature(selection.state.rule),
        "tuned-on": workspace.validation
        and selection.state.rule.thresholds == workspace.start.rule.thresholds
        and f"{workspace.validation.name},{workspace.validation.goal}",
        "exploratory": "yes" * workspace.test_log.is_exploratory(selection.state.rule),
        "corrections": len(workspace.corrections),
        "error-when": selection.state.rule.error_when,
        "bootstrap": resamples and f"{resamples},seed={intervals.SEED}",
        "group": resamples and "group" in run.columns and run.columns["group"].name,
        "version": VERSION,
    }
    return workspace.door.line("|".join(f"{name}:{value}" for name, value in parts.items() if value))


def report(
    selection: Selection,
    metrics: Sequence[str] | None,
    resamples: int,
    door: Door,
    progress: Progress | None = None,
    with_ids: bool = True,
) -> Result:
    """With `metrics`, only those are computed, and there are no checks."""
    workspace = selection.workspace
    run, task = workspace.run, workspace.task
    names = workspace.metric_names(metrics) if metrics else selection.metric_names
    progress = progress or Progress()
    for name in names:
        selection.score_ahead(name, progress)
    resampled = [name for name in names if metrics or METRICS[name].resampled_unasked]
    body: Result = {
        "run": door.text(run.name),
        "task": run.task,
        "split": run.split and door.text(run.split),
        "n": selection.n,
        "errors": selection.error_count,
        "unlabelled": run.unlabelled,
        "metrics": {name: _whole_if_count(name, selection.metric(name)) for name in names},
        "intervals": {
            name: list(each) for name, each in selection.intervals(resampled, resamples, progress).items()
        },
        "baselines": baselines(selection, names, progress),
    }
    warnings = []
    if isinstance(task, Labelled):
        body |= classes.described(selection, door)
        warnings += classes.warnings(selection, body["intervals"])
    if "ece" in names:
        body["calibration"] = reliability.reliability(selection, door)
        warnings += reliability.warnings(selection)
    if "bleu" in names:
        body["bleu"] = _bleu(selection)
    if workspace.validation:
        body["tuning"] = tuned(selection, door)
    if not metrics:
        *_, body["checks"] = checks(selection, door, progress)
    if isinstance(task, Generation):
        body["notes"] = task.notes_on(names)
    body |= {
        "test_looks": workspace.test_log.count,
        "card": {key: text and door.text(text) for key, text in run.card.items()},
        "signature": signature(selection, resamples),
    }
    if with_ids:
        body["error_ids"] = workspace.identity.shown(selection.rows[selection.errors[selection.rows]], door)
    return envelope(selection, body, warnings)


def confused(selection: Selection, door: Door, top: int | None) -> Result:
    task = selection.workspace.task
    if isinstance(task, Classification):
        body = {
            "confusions": confusions.pairs(selection, door, top),
            "families": confusions.families(selection, door),
        }
        return envelope(selection, body)
    if isinstance(task, Labelled):
        return envelope(selection, {"confusions": confusions.swaps(selection, door, top)})
    if not isinstance(task, Generation):
        return envelope(selection, {"grid": confusions.grid(selection, door)})
    body = {
        "confusions": wording.edits(selection, door, top),
        "over_produced": wording.ngrams(selection, door, top, "extra"),
        "under_produced": wording.ngrams(selection, door, top, "missed"),
        "by_frequency": wording.by_frequency(selection, door),
        "by_position": wording.by_position(selection, door),
        "flags": wording.flags(selection, door, Progress()),
    }
    return envelope(selection, {**body, "formatting": wording.formatting(selection, Progress())})


def scores(selection: Selection, door: Door, field: str) -> Result:
    name = spread.chosen(selection, door, field)
    agreement = list(spread.correlations(selection, door, name, Progress()))
    return envelope(selection, {**spread.histogram(selection, door, name), "agreement": agreement})


def test_log(selection: Selection, door: Door) -> Result:
    log = selection.workspace.test_log
    entries = [{key: door.text(text) for key, text in look._asdict().items()} for look in log.entries()]
    return envelope(
        selection,
        {
            "is_test": log.applies,
            "looks": sum(each["kind"] == OPENED for each in entries),
            "entries": entries,
        },
    )


def _whole_if_count(name: str, value: float | None) -> int | float | None:
    return int(value) if value is not None and METRICS[name].shown_as == "count" else value


def _bleu(selection: Selection) -> Result:
    totals = selection.totals("bleu")
    return {
        "precisions": [defined(each) for each in bleu.precisions(totals)],
        "brevity_penalty": defined(bleu.brevity_penalty(totals)) if selection.n else None,
        "hypothesis_length": int(totals[bleu.PRODUCED.start]),
        "reference_length": int(totals[bleu.REFERENCE_LENGTH]),
    }


def shown(selection: Selection, rows: Ints, door: Door) -> Result:
    selection.workspace.prepare(Progress())
    return envelope(
        selection, {"examples": [_in_full(selection, each) for each in examples(selection, rows, door)]}
    )


def _in_full(selection: Selection, example: Example) -> Result:
    outcome = selection.outcome
    full = example.record() | {"is_error": example.is_error}
    if top := details.top_scores(selection, example):
        full["top"] = [{"label": label, "score": score} for label, score in top]
    if near := beside(selection, example):
        full["training"] = {key: each for key, each in asdict(near).items() if key != "unseen_spans"}
    if isinstance(outcome, Generated):
        full |= details.explained(outcome, example)
    return full


def review(selection: Selection, door: Door, warnings: Iterable[Message] = ()) -> Result:
    body = {
        **tallies.tag_counts(selection, door),
        "sample": tallies.sample(selection, door),
        "rules": tallies.rules(selection, door),
        "agreement": tallies.agreement(selection, door),
        "corrections": corrections(selection, door, Progress()),
    }
    return envelope(selection, body, warnings)
