"""Results as plain data: what `--json` prints and the API returns."""

from collections.abc import Container, Iterable, Sequence
from importlib.metadata import version
from itertools import count
from typing import Any

import numpy as np

from workbench.arrays import Ints, defined
from workbench.errors import Message
from workbench.metrics import bleu, intervals
from workbench.metrics.registry import METRICS
from workbench.privacy import Cleared, Door
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generated, Generation
from workbench.workspace import details
from workbench.workspace.examples import Example, examples
from workbench.workspace.matrix import Matrix
from workbench.workspace.selection import Selection

SCHEMA = 1

Result = dict[str, Any]


def envelope(selection: Selection, body: Result, warnings: Iterable[Message] = ()) -> Result:
    workspace = selection.workspace
    empty = [] if selection.n else [Message("No example matches the query.")]
    return {
        "schema": SCHEMA,
        **body,
        "guesses": [guess.render(workspace.door) for guess in workspace.run.notices.guesses],
        "warnings": [warning.render(workspace.door) for warning in (*workspace.warnings, *empty, *warnings)],
    }


def signature(selection: Selection, resamples: int = 0) -> Cleared:
    workspace = selection.workspace
    run = workspace.run
    parts = {
        "task": run.task,
        "split": run.split,
        "where": selection.state.filter,
        **workspace.task.signature(selection.state.rule),
        "error-when": workspace.error_when,
        "bootstrap": resamples and f"{resamples},seed={intervals.SEED}",
        "group": resamples and "group" in run.columns and run.columns["group"].name,
        "version": version("error-workbench"),
    }
    return workspace.door.line("|".join(f"{name}:{value}" for name, value in parts.items() if value))


def report(selection: Selection, metrics: Sequence[str] | None, resamples: int, door: Door) -> Result:
    """With `metrics`, only those are computed, and there are no checks."""
    workspace = selection.workspace
    run, task = workspace.run, workspace.task
    names = workspace.metric_names(metrics)
    body: Result = {
        "run": door.text(run.name),
        "task": run.task,
        "split": run.split and door.text(run.split),
        "n": selection.n,
        "unlabelled": run.unlabelled,
        "metrics": {name: _whole_if_count(name, selection.metric(name)) for name in names},
        "intervals": {name: list(each) for name, each in selection.intervals(names, resamples).items()},
    }
    warnings = []
    if isinstance(task, Classification):
        matrix = Matrix(selection)
        body |= _classifier(selection, matrix, names, door)
        warnings = matrix.warnings()
    elif "bleu" in names:
        body["bleu"] = _bleu(selection)
    if isinstance(task, Generation):
        body["notes"] = task.notes_on(names)
    error_rows = selection.rows[selection.errors[selection.rows]]
    body |= {
        "card": {key: text and door.text(text) for key, text in run.card.items()},
        "signature": signature(selection, resamples),
        "error_ids": workspace.identity.shown(error_rows, door),
    }
    return envelope(selection, body, warnings if metrics else [*warnings, *workspace.checks])


def _whole_if_count(name: str, value: float | None) -> int | float | None:
    return int(value) if value is not None and METRICS[name].shown_as == "count" else value


def _classifier(selection: Selection, matrix: Matrix, names: Sequence[str], door: Door) -> Result:
    task, rule = matrix.task, selection.state.rule
    *labels, no_class = matrix.labels(door)
    has_floor = rule.threshold is not None and not task.is_binary and task.fallback == matrix.classes
    body: Result = {
        "labels": labels,
        "confusion": matrix.confusion.dense()[
            :, : matrix.classes + bool(has_floor or matrix.abstained)
        ].tolist(),
        "per_class": {
            label: {name: defined(each[i]) for name, each in matrix.per_class.items()}
            | {"support": int(support)}
            for i, (label, support) in enumerate(zip(labels, matrix.margins.gold, strict=True))
        },
        "baselines": {"majority": matrix.majority(names)},
    }
    if has_floor or matrix.abstained:
        body["abstain_label"] = no_class
    if task.is_binary:
        positive = task.outputs.positive
        body |= {
            "positive": None if positive is None else labels[positive],
            "threshold": task.binary_threshold(rule),
        }
    return body


def _bleu(selection: Selection) -> Result:
    totals = selection.totals("bleu")
    return {
        "precisions": [defined(each) for each in bleu.precisions(totals)],
        "brevity_penalty": defined(bleu.brevity_penalty(totals)) if selection.n else None,
        "hypothesis_length": int(totals[bleu.PRODUCED.start]),
        "reference_length": int(totals[bleu.REFERENCE_LENGTH]),
    }


def shown(selection: Selection, rows: Ints, door: Door) -> Result:
    return envelope(
        selection, {"examples": [_in_full(selection, each) for each in examples(selection, rows, door)]}
    )


def _in_full(selection: Selection, example: Example) -> Result:
    outcome = selection.outcome
    full = example.record() | {"is_error": example.is_error}
    if top := details.top_scores(selection, example):
        full["top"] = [{"label": label, "score": score} for label, score in top]
    if isinstance(outcome, Generated):
        full |= details.explained(outcome, example)
    return full


def tag_counts(selection: Selection, door: Door) -> Result:
    counts: dict[str, dict[str, int]] = {}
    for tag, tagged in selection.workspace.annotations.tagged.items():
        rows = np.fromiter(tagged, np.int64)
        rows = rows if selection.mask is None else rows[selection.mask[rows]]
        if len(rows):
            counts[_distinct(door.text(tag), counts)] = {
                "count": len(rows),
                "errors": int(selection.errors[rows].sum()),
            }
    ranked = dict(sorted(counts.items(), key=lambda item: -item[1]["count"]))
    return envelope(selection, {"n": selection.n, "errors": selection.error_count, "tags": ranked})


def _distinct(name: str, taken: Container[str]) -> str:
    """Two tags may be the same once they are redacted."""
    return next(each for i in count(1) if (each := name if i == 1 else f"{name} ({i})") not in taken)
