"""A selection's calibration, bin by bin, and what a temperature fitted on validation would do to it."""

from dataclasses import replace

import numpy as np

from workbench.arrays import defined, ratio
from workbench.errors import Message
from workbench.metrics import calibration, intervals
from workbench.privacy import Door
from workbench.tasks.classification import Classification
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.scoring import Scoring
from workbench.workspace.links import Link, Result, between
from workbench.workspace.selection import Selection

SCORES = ("ece", "brier", "log_loss")


def reliability(selection: Selection, door: Door) -> Result:
    task = selection.workspace.task
    assert isinstance(task, Classification)
    counts, stated, came_true = np.split(selection.totals("reliability"), 3)
    edges, positive = calibration.edges(len(counts)), task.outputs.positive
    of_positive = task.scoring.calibrates_positive and positive is not None
    field = "score" if of_positive else "top_prob"
    ends = [None, *edges[1:-1], None]
    bins = [
        {
            "low": float(edges[i]),
            "high": float(edges[i + 1]),
            "n": int(n),
            "stated": defined(ratio(stated[i], n)),
            "observed": defined(ratio(came_true[i], n)),
            "interval": list(intervals.wilson(float(came_true[i] / n), int(n))) if n else None,
            "query": Link(between(field, ends[i], ends[i + 1]), door),
        }
        for i, n in enumerate(counts)
    ]
    return {
        "positive": door.name(task.labels[positive]) if of_positive and positive is not None else None,
        "bins": bins,
        "temperature_scaling": _temperature_scaling(selection, task),
    }


def warnings(selection: Selection) -> list[Message]:
    counts = np.split(selection.totals("reliability"), 3)[0]
    thin = (counts > 0) & (counts < calibration.THIN)
    text = "{thin} calibration bin(s) (holds|hold) under {least} examples, too few to tell."
    return [Message(text, thin=int(thin.sum()), least=calibration.THIN)] if thin.any() else []


def _temperature_scaling(selection: Selection, task: Classification) -> Result | None:
    validation = selection.workspace.validation
    if validation is None or validation.temperature is None or task.probs is None:
        return None
    if selection.metric("log_loss") is None:
        return None
    scaled = np.asfortranarray(calibration.at_temperature(task.probs, validation.temperature))
    given = task.outputs.confidence
    confidence = (
        None
        if given is None
        else calibration.at_temperature(np.column_stack([given, 1 - given]), validation.temperature)[:, 0]
    )
    outputs = replace(task.outputs, probs=scaled, confidence=confidence)
    scoring = Scoring(outputs, Decider(outputs, task.fallback))
    metrics = map(selection.definition, SCORES)
    bins = selection.state.rule.bins
    return {
        "temperature": validation.temperature,
        "metrics": {
            each.name: defined(each.compute(scoring.statistics(each.statistics, bins).total(selection.mask)))
            for each in metrics
        },
    }
