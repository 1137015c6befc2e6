"""Calibration bin by bin, and what a temperature fitted on validation would do to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np
from rich.text import Text

from workbench.arrays import defined, ratio
from workbench.core.display import palette
from workbench.core.display.numbers import interval, metric_value
from workbench.core.display.tables import Cell, Row, Table, note, warning
from workbench.core.metrics.metric import METRICS
from workbench.core.query.links import Link, between
from workbench.core.task.analysis import Output, Request, Values
from workbench.core.task.subset import Subset
from workbench.errors import Message
from workbench.redaction import SafeText
from workbench.tasks.classification import calibration
from workbench.tasks.classification.calibration import THIN
from workbench.tasks.classification.classifier import Decisions
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.scoring import Scoring

SCORES = ("ece", "brier", "log_loss")
_TRACK = 31


class Bin(TypedDict):
    low: float
    high: float
    n: int
    stated: float | None
    observed: float | None
    interval: list[float] | None
    query: Link


class Scaling(TypedDict):
    temperature: float
    metrics: Values


class Calibration(TypedDict):
    positive: SafeText | None
    bins: list[Bin]
    temperature_scaling: Scaling | None


def reliability(request: Request[Decisions]) -> Calibration:
    subset, redactor, task = request.subset, request.redactor, request.scored.task
    counts, stated, came_true = np.split(subset.totals("reliability"), 3)
    edges, sizes = calibration.edges(len(counts)), np.split(subset.counts("reliability"), 3)[0]
    positive = task.positive if task.scoring.calibrates_positive else None
    field = "top_prob" if positive is None else "score"
    ends = [None, *edges[1:-1], None]
    intervals = subset.share_intervals("reliability", ((2 * len(counts) + i, i) for i in range(len(counts))))
    bins: list[Bin] = [
        {
            "low": float(edges[i]),
            "high": float(edges[i + 1]),
            "n": int(sizes[i]),
            "stated": defined(ratio(stated[i], n)),
            "observed": defined(ratio(came_true[i], n)),
            "interval": intervals[i],
            "query": Link(between(field, ends[i], ends[i + 1]), redactor),
        }
        for i, n in enumerate(counts)
    ]
    label = None if positive is None else redactor.name(task.labels[positive])
    return {"positive": label, "bins": bins, "temperature_scaling": _temperature_scaling(subset)}


def thin_bins(subset: Subset[Decisions]) -> list[Message]:
    counts = np.split(subset.counts("reliability"), 3)[0]
    thin = (counts > 0) & (counts < calibration.THIN)
    text = "{thin} calibration bin(s) (holds|hold) under {least} examples, too few to tell."
    return [Message(text, thin=int(thin.sum()), least=calibration.THIN)] if thin.any() else []


def _temperature_scaling(subset: Subset[Decisions]) -> Scaling | None:
    task = subset.scored.task
    temperature = task.temperature
    if temperature is None or task.probs is None or subset.metric("log_loss") is None:
        return None
    scaled = np.asfortranarray(calibration.at_temperature(task.probs, temperature))
    if (confidence := task.outputs.confidence) is not None:
        pair = np.column_stack([confidence, 1 - confidence])
        confidence = calibration.at_temperature(pair, temperature)[:, 0]
    outputs = replace(task.outputs, probs=scaled, confidence=confidence)
    scoring = Scoring(outputs, Decider(outputs, task.fallback))
    metrics: Values = {}
    for metric in map(subset.definition, SCORES):
        statistics = scoring.statistics(metric.statistics, subset.scored.settings.bins)
        metrics[metric.name] = defined(metric.compute(task.total(statistics, subset.mask)))
    return {"temperature": temperature, "metrics": metrics}


def calibration_report(request: Request[Decisions], names: Sequence[str]) -> Output:
    found, metrics = reliability(request), request.subset.metrics(name for name in SCORES if name in names)
    warnings = thin_bins(request.subset)
    return Output({"calibration": found}, lambda: [calibration_table(found, metrics)], warnings)


def calibration_view(request: Request[Decisions]) -> Table:
    names = [name for name in SCORES if name in request.scored.metric_names]
    warnings = [each.render(request.redactor) for each in thin_bins(request.subset)]
    return calibration_table(reliability(request), request.subset.metrics(names), warnings, request.width)


def calibration_table(
    calibration: Calibration, metrics: Values, warnings: Sequence[str] = (), width: int = 80
) -> Table:
    def listed(values: Values) -> str:
        names = (name for name in SCORES if name in values)
        return "   ".join(f"{METRICS[name].title} {metric_value(name, values[name])}" for name in names)

    positive = calibration["positive"]
    claim = f"P({positive}) against its share" if positive else "top confidence against accuracy"
    notes = [Text.assemble(note(listed(metrics), palette.STRONG), note(f"   {claim}", palette.QUIET))]
    if scaled := calibration["temperature_scaling"]:
        scaling = f"if scaled by temperature {scaled['temperature']:.2f}"
        notes.append(note(f"{listed(scaled['metrics'])}   {scaling}"))
    bins, size = calibration["bins"], max(_TRACK, min(101, width - 50))
    gaps = [each["n"] * abs((each["observed"] or 0) - (each["stated"] or 0)) for each in bins]
    header = ["bin", "n", "stated", "true", "gap", "0" + "○ stated  ● came true".center(size - 2) + "1"]
    rows, widest = [_row(each, size) for each in bins], gaps.index(max(gaps))
    return Table(header, rows, [*notes, *map(warning, warnings)], left=(0, 5), start=(widest, 0))


def _row(each: Bin, size: int) -> Row:
    span, stated, observed = f"{each['low']:.3g}–{each['high']:.3g}", each["stated"], each["observed"]
    if stated is None or observed is None:
        return Row([span, Cell("0", palette.QUIET), "", "", "", ""], each["query"], key=span)
    ends = each["interval"]
    is_thin, is_clear = each["n"] < THIN, ends is not None and not ends[0] <= stated <= ends[1]
    style = palette.QUIET if is_thin else palette.BAD if is_clear else palette.PLAIN
    at_stated, at_true = (round(value * (size - 1)) for value in (stated, observed))
    track = ["─" if min(at_stated, at_true) < x < max(at_stated, at_true) else " " for x in range(size)]
    track[at_stated], track[at_true] = "○", "●"
    cells: list[Cell | str] = [
        span,
        Cell(f"{'thin ' if is_thin else ''}{each['n']:,}", palette.WARNING if is_thin else palette.PLAIN),
        f"{stated:.2f}",
        f"{observed:.2f}",
        Cell(f"{observed - stated:+z.2f}".replace("-", "−"), style),
        Cell("".join(track), style),
    ]
    verdict = "the gap is more than chance" if is_clear else "the gap could be chance"
    about = (
        f"Came true {interval('', ends, 2)} (95%): {verdict}." if ends else "One group is too few to tell."
    )
    return Row(cells, each["query"], about, key=span)
