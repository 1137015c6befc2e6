"""Several runs in order."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.errors import WorkbenchError, unknown
from workbench.features.compare.pairing import against_each, pairing_of
from workbench.features.compare.scorers import scored_in_all
from workbench.redaction import Redactor, SafeText


class Ranked(TypedDict):
    name: SafeText
    number: int
    metrics: Values
    mix: float | None


class Ranking(TypedDict):
    n: int
    weights: dict[str, float]
    runs: list[Ranked]


def ranking(selection: Selection, redactor: Redactor, also: Sequence[str] = ()) -> Ranking:
    """The runs in order, on the examples that all have. A metric where lower is better counts against."""
    pairings, headline = [pairing_of(each) for each in against_each(selection)], selection.scored.headline
    mask = selection.among(np.logical_and.reduce([each.shared for each in pairings]))
    runs = [
        (selection.workspace.run.name, selection),
        *((each.compared.name, each.other) for each in pairings),
    ]
    known = [
        name
        for name in selection.scored.metric_names
        if all(name in run.scored.metric_names for _, run in runs)
    ]
    if not known:
        raise WorkbenchError("No metric is common to all these runs.", "Compare them two at a time.")
    weights = dict(selection.state.weights) or {headline[0] if headline[0] in known else known[0]: 1.0}
    for name, weight in weights.items():
        if name not in known:
            raise unknown("Not every run has a metric {name}.", name, known)
        if weight <= 0:
            raise WorkbenchError(
                "A weight is above 0. Metrics where lower is better are turned round for you."
            )
    signed = {name: x if selection.definition(name).higher_is_better else -x for name, x in weights.items()}
    shown = [each for each in (*weights, *selection.scored.key_metrics, *also) if each in known]
    having = {each: scored_in_all((run for _, run in runs), each) for each in shown}
    for each in weights:
        mask = mask if (found := having[each]) is None else mask & found
    masks = {each: mask if found is None else mask & found for each, found in having.items()}
    ranked: list[Ranked] = []
    for number, (name, run) in enumerate(runs):
        metrics = {each: run.within(rows).metric(each) for each, rows in masks.items()}
        parts = [value * x for each, x in signed.items() if (value := metrics[each]) is not None]
        mix = sum(parts, 0.0) / sum(weights.values()) if len(parts) == len(weights) else None
        ranked.append({"name": redactor.text(name), "number": number, "metrics": metrics, "mix": mix})
    ranked.sort(key=lambda each: np.inf if each["mix"] is None else -each["mix"])
    return {"n": int(mask.sum()), "weights": weights, "runs": ranked}
