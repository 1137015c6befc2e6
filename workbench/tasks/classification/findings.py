"""What a classifier's owner should know of its scores as a whole."""

from collections.abc import Iterator

import numpy as np

from workbench.core.display.numbers import percent
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.tasks.classification.classifier import Decisions
from workbench.tasks.classification.confusions import matrix_of
from workbench.tasks.labels.labelled import margins_of

_MISCALIBRATED = 0.05


def under_baseline(request: Request[Decisions]) -> Iterator[Finding]:
    """By cost where there are costs, since a cheap model may well be less accurate than the majority."""
    subset, scored, gold = request.subset, request.scored, margins_of(request.subset).gold
    if np.count_nonzero(gold) < 2 or (scored.settings.band and not scored.has_costs):
        return
    if scored.has_costs:
        classes = np.arange(len(gold))
        constants = (
            np.array([scored.settings.costs.of(classes, int(i)) @ gold for i in classes]) / subset.weight
        )
        best, ours, better = int(constants.argmin()), subset.metric("cost") or 0, "costs less"
        lead = ours - constants[best]
    else:
        constants = gold / subset.weight
        best, ours, better = int(constants.argmax()), subset.metric("accuracy") or 0, "scores higher"
        lead = constants[best] - ours
    if lead > -1e-12:
        text = "Always answering {label} {verdict}: {constant:.3f} against this model's {ours:.3f}."
        verdict = better if lead > 1e-12 else f"{better.split()[0]} the same"
        label = scored.task.labels[best]
        message = Message(text, label=label, verdict=verdict, constant=float(constants[best]), ours=ours)
        yield Finding("under-baseline", 0.9, message, "is:error")


def dearest_confusion(request: Request[Decisions]) -> Iterator[Finding]:
    if not request.scored.has_costs:
        return
    matrix = matrix_of(request.subset)
    if not (costs := matrix.cost_of(pairs := matrix.pairs())).any():
        return
    (gold, pred), share = pairs[0, :2].tolist(), float(costs[0] / costs.sum())
    counts = matrix.amounts_of(pairs)[0]
    message = Message(
        "Taking {gold} for {pred} costs most: it is {errors} of the errors, and {cost} of the cost.",
        gold=matrix.columns[gold],
        pred=matrix.columns[pred],
        errors=percent(counts[0] / counts.sum()),
        cost=percent(share),
    )
    yield Finding("cost", 0.4 + 0.29 * share, message, matrix.query(gold, pred))


def miscalibration(request: Request[Decisions]) -> Iterator[Finding]:
    subset, scored = request.subset, request.scored
    if "ece" not in scored.metric_names:
        return
    best, top = (each[subset.rows] for each in scored.task.decider.top)
    gaps = top - (best == scored.gold[subset.rows])
    if len(gaps) < FEW_EXAMPLES or not subset.weight:
        return
    gap, stated = (float(subset.summed(each, subset.rows)) / subset.weight for each in (gaps, top))
    weights = 1 if subset.weights is None else subset.weights[subset.rows]
    if abs(gap) >= max(_MISCALIBRATED, 2 * float(np.linalg.norm(weights * (gaps - gap))) / subset.weight):
        kind = "overconfident" if gap > 0 else "underconfident"
        text = "The model is {kind}: it is {stated:.0%} sure on average, and right {right:.0%} of the time."
        message = Message(text, kind=kind, stated=stated, right=stated - gap)
        evidence = ("is:error", "-top_prob") if gap > 0 else ("is:correct", "top_prob")
        yield Finding(kind, 0.5 if gap > 0 else 0.25, message, *evidence)
