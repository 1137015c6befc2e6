"""Whether another run is better on the examples that the two share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypedDict, cast

import numpy as np

from workbench.core.metrics import intervals
from workbench.core.metrics.metric import Metric
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.errors import Message, WorkbenchError, unknown
from workbench.features.compare.compared_runs import Uncompared
from workbench.features.compare.pairing import Pairing, compared_runs, pairing_if_any
from workbench.features.compare.significance import Paired, bootstrap_p, mcnemar
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

LEVEL = 0.05
B_BETTER, A_BETTER, NO_EVIDENCE = "b is better", "a is better", "no evidence of a difference"
ON_TEST = Message("This comparison is on a test split, and is logged. Choose between models on validation.")
_SETS = {
    "fixed": "is:fixed",
    "broken": "is:broken",
    "both_wrong": "is:both-wrong",
    "same_wrong": "is:both-wrong is:same-answer",
    "better": "is:better",
    "worse": "is:worse",
}


class Difference(TypedDict):
    a: float | None
    b: float | None
    delta: float | None
    interval: list[float] | None
    p: float | None
    verdict: str | None


class Margin(TypedDict):
    score: str
    size: float


class Changes(Uncompared):
    name: SafeText
    n: int
    fixed: int
    broken: int
    both_wrong: int
    same_wrong: int
    better: int
    worse: int
    margin: Margin | None
    queries: dict[str, Link]


class Comparison(Changes):
    metrics: dict[str, Difference]
    summary: str


class Ranked(TypedDict):
    name: SafeText
    number: int
    metrics: Values
    mix: float | None


class Ranking(TypedDict):
    n: int
    weights: dict[str, float]
    runs: list[Ranked]


def pairing_of(selection: Selection) -> Pairing:
    if (pairing := pairing_if_any(selection)) is None:
        raise WorkbenchError("There is no other run to compare with.", "Pass --against OTHER.")
    return pairing


def sides_of(selection: Selection) -> tuple[Selection, Selection]:
    """The examples that both runs have, in each."""
    pairing = pairing_of(selection)
    mask = selection.among(pairing.shared)
    return selection.within(mask), pairing.other.within(mask)


def against_each(selection: Selection) -> list[Selection]:
    """The same examples, with each other run in turn as b."""
    numbers = range(len(compared_runs(selection).runs))
    each = (Selection(selection.workspace, replace(selection.state, compared=i)) for i in numbers)
    return [one if selection.mask is None else one.within(selection.mask) for one in each]


def shared_metrics(selection: Selection, wanted: Sequence[str] = ()) -> list[str]:
    ours, other = selection.scored, pairing_of(selection).other
    if wanted:
        other.named_metrics(wanted)
        return selection.named_metrics(wanted)
    names = dict.fromkeys([*ours.headline, *ours.metric_names])
    return [name for name in names if name in other.scored.metric_names and not ours.definition(name).same_as]


def differences(
    selection: Selection,
    names: Sequence[str],
    resamples: int,
    progress: Progress,
    all_intervals: bool = False,
) -> Iterator[dict[str, Difference]]:
    """Each metric's difference and verdict, a family of statistics at a time."""
    a, b = sides_of(selection)
    families = defaultdict(list)
    for metric in map(selection.definition, names):
        families[metric.statistics].append(metric)
    for family, metrics in families.items():
        for side in (a, b):
            side.scored.score_ahead(metrics[0].name, progress)
        found = {each.name: _difference(a.metric(each.name), b.metric(each.name)) for each in metrics}
        tested = [
            each
            for each in metrics
            if found[each.name]["delta"] is not None and (all_intervals or each.resampled_unasked)
        ]
        if tested and resamples and a.can_be_resampled:
            paired, width = (
                Paired(a.scored.statistics(family), b.scored.statistics(family)),
                len(a.totals(family)),
            )
            batches = []
            for totals in intervals.bootstrap(paired, a.rows, a.groups, resamples):
                progress.step("Resampling")
                with np.errstate(invalid="ignore"):
                    batches.append(
                        [each.compute(totals[:, width:]) - each.compute(totals[:, :width]) for each in tested]
                    )
            for each, values in zip(tested, np.concatenate(batches, axis=1), strict=True):
                if interval := intervals.percentile_interval(values):
                    found[each.name].update({"interval": list(interval), "p": bootstrap_p(values)})
        for each in metrics:
            if each.is_share_right and a.groups is None and a.n:
                in_a, in_b = (side.scored.errors[a.rows] for side in (a, b))
                found[each.name]["p"] = mcnemar(int((in_a & ~in_b).sum()), int((in_b & ~in_a).sum()))
            found[each.name]["verdict"] = _verdict(each, found[each.name])
        yield found


def _difference(a: float | None, b: float | None) -> Difference:
    delta = None if a is None or b is None else b - a
    return {"a": a, "b": b, "delta": delta, "interval": None, "p": None, "verdict": None}


def _verdict(metric: Metric, found: Difference) -> str | None:
    if found["p"] is None or found["delta"] is None:
        return None
    if found["p"] >= LEVEL:
        return NO_EVIDENCE
    return B_BETTER if (found["delta"] > 0) == metric.higher_is_better else A_BETTER


def summary(selection: Selection, metrics: Mapping[str, Difference]) -> str:
    """Counts are left out, since one kind of edit can fall only because another has risen."""
    wins: dict[str | None, list[str]] = defaultdict(list)
    for name, found in metrics.items():
        if (metric := selection.definition(name)).shown_as != "count":
            wins[found["verdict"]].append(metric.title)

    def listed(verdict: str) -> str:
        titles = wins[verdict]
        return ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" if len(titles) > 3 else "")

    if wins[A_BETTER] and wins[B_BETTER]:
        return f"The metrics disagree: b wins on {listed(B_BETTER)}, and a on {listed(A_BETTER)}."
    winner = next((verdict for verdict in (A_BETTER, B_BETTER) if wins[verdict]), None)
    if winner is None:
        return "There is no evidence of a difference." if wins[NO_EVIDENCE] else "No difference was tested."
    return f"{winner} on {listed(winner)}."


def changes(selection: Selection, redactor: Redactor) -> Changes:
    pairing = pairing_of(selection)
    found = {
        "name": redactor.text(pairing.compared.name),
        "n": sides_of(selection)[0].n,
        **pairing.compared.uncompared,
        **{name: int(selection.matching(text).sum()) for name, text in _SETS.items()},
        "margin": pairing.margin and Margin(score=pairing.margin[0], size=pairing.margin[1]),
        "queries": {name: Link(text, redactor) for name, text in _SETS.items()},
    }
    return cast(Changes, found)


def comparison(
    selection: Selection, redactor: Redactor, wanted: Sequence[str], resamples: int, progress: Progress
) -> Comparison:
    names = shared_metrics(selection, wanted)
    found = {
        name: each
        for part in differences(selection, names, resamples, progress, bool(wanted))
        for name, each in part.items()
    }
    metrics = {name: found[name] for name in names}
    return {**changes(selection, redactor), "metrics": metrics, "summary": summary(selection, metrics)}


def ranking(selection: Selection, redactor: Redactor) -> Ranking:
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
    weights = dict(selection.state.weights) or {headline[0] if headline[0] in known else known[0]: 1.0}
    for name, weight in weights.items():
        if name not in known:
            raise unknown("Not every run has a metric {name}.", name, known)
        if weight <= 0:
            raise WorkbenchError(
                "A weight is above 0. Metrics where lower is better are turned round for you."
            )
    signed = {name: x if selection.definition(name).higher_is_better else -x for name, x in weights.items()}
    ranked: list[Ranked] = []
    for number, (name, run) in enumerate(runs):
        metrics = run.within(mask).metrics(each for each in (*weights, *headline[:2]) if each in known)
        parts = [value * x for each, x in signed.items() if (value := metrics[each]) is not None]
        mix = sum(parts) / sum(weights.values()) if len(parts) == len(weights) else None
        ranked.append({"name": redactor.text(name), "number": number, "metrics": metrics, "mix": mix})
    ranked.sort(key=lambda each: np.inf if each["mix"] is None else -each["mix"])
    return {"n": int(mask.sum()), "weights": weights, "runs": ranked}
