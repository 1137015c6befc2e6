"""Several runs in order, and those that cannot be told from the best."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from workbench.arrays import Mask
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.errors import WorkbenchError, unknown
from workbench.features.compare.metric_differences import Differences
from workbench.features.compare.pairing import against_each, compared_runs, pairing_of
from workbench.features.compare.scorers import scored_in_all
from workbench.features.compare.significance import LEVEL, holm
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText


class Ranked(TypedDict):
    name: SafeText
    number: int
    metrics: Values
    intervals: dict[str, list[float]]  # of the metrics that rank it
    mix: float | None
    tied_with_best: bool | None  # None where that was not tested
    corrected_p: float | None  # against the best


class Ranking(TypedDict):
    n: int
    weights: dict[str, float]
    runs: list[Ranked]


class Contest(NamedTuple):
    """Every run, the examples that all have, and the metrics that decide."""

    runs: list[Selection]
    mask: Mask
    weights: dict[str, float]
    known: list[str]


def contest(selection: Selection, wanted: Sequence[str] = ()) -> Contest:
    """The runs are ranked by --weights, or else by the first metric that was asked for, or else by the headline."""
    pairings = [pairing_of(each) for each in against_each(selection)]
    mask = selection.among(np.logical_and.reduce([each.shared for each in pairings]))
    runs = [selection, *(each.other for each in pairings)]
    weights = {selection.task.metric_name(name): x for name, x in selection.state.weights}
    asked = selection.named_metrics(wanted)
    known = [
        name
        for name in (*asked, *weights, *selection.scored.metric_names)
        if all(run.has_metric(name) for run in runs)
    ]
    if not known:
        raise WorkbenchError("No metric is common to all these runs.", "Compare them two at a time.")
    leading = [name for name in (*asked, selection.scored.headline[0]) if name in known]
    usual = next((name for name in leading if not selection.definition(name).is_neutral), known[0])
    for name, weight in (weights := weights or {usual: 1.0}).items():
        if name not in known:
            raise unknown("Not every run has a metric {name}.", name, known)
        if weight <= 0:
            raise WorkbenchError(
                "A weight is above 0. Metrics where lower is better are turned round for you."
            )
        mask = mask if (found := scored_in_all(runs, name)) is None else mask & found
    return Contest(runs, mask, weights, known)


def ranking(
    selection: Selection,
    redactor: Redactor,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    also: Sequence[str] = (),
) -> Ranking:
    """On the examples that all have. A metric where lower is better counts against the mix."""
    runs, mask, weights, known = contest(selection, wanted)
    signed = {name: x if selection.definition(name).higher_is_better else -x for name, x in weights.items()}
    shown = (*weights, *selection.named_metrics(wanted), *selection.scored.key_metrics, *also)
    having = {each: scored_in_all(runs, each) for each in shown if each in known}
    sides, ranked = [run.within(mask) for run in runs], list[Ranked]()
    for number, (name, side) in enumerate(zip(compared_runs(selection).names, sides, strict=True)):
        progress.step("Ranking the runs", number / len(runs))
        metrics = {
            each: (side if found is None else side.within(mask & found)).metric(each)
            for each, found in having.items()
        }
        parts = [value * x for each, x in signed.items() if (value := metrics[each]) is not None]
        ranked.append(
            {
                "name": redactor.text(name),
                "number": number,
                "metrics": metrics,
                "intervals": side.intervals(list(weights), resamples, progress),
                "mix": sum(parts, 0.0) / sum(weights.values()) if len(parts) == len(weights) else None,
                "tied_with_best": None,
                "corrected_p": None,
            }
        )
    ranked.sort(key=lambda each: np.inf if each["mix"] is None else -each["mix"])
    if not selection.picked.by_answer:
        _mark_ties([each for each in ranked if each["mix"] is not None], sides, signed, resamples, progress)
    return {"n": int(mask.sum()), "weights": weights, "runs": ranked}


def _mark_ties(
    ranked: Sequence[Ranked],
    sides: Sequence[Selection],
    signed: Mapping[str, float],
    resamples: int,
    progress: Progress,
) -> None:
    """The best run was picked by its score, so the correction is for every pair that could have been tested."""
    p_values = []
    for each in ranked[1:]:
        pair = Differences(
            sides[each["number"]], sides[ranked[0]["number"]], resamples, progress, with_intervals=False
        )
        if (p := pair.p_of_mix(signed)) is None:
            return
        p_values.append(p)
    untested = [1.0] * ((len(ranked) - 1) * (len(ranked) - 2) // 2)
    for each, p in zip(ranked, [1.0, *holm([*p_values, *untested])] if p_values else (), strict=False):
        each["corrected_p"], each["tied_with_best"] = p, p >= LEVEL
