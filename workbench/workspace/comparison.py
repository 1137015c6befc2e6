"""Whether another run is better on the examples that the two share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.errors import Message, WorkbenchError, nearest
from workbench.metrics import intervals
from workbench.metrics.metric import Metric
from workbench.metrics.paired import Paired, bootstrap_p, mcnemar
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace.links import Link, Result
from workbench.workspace.pairing import Pairing
from workbench.workspace.selection import Selection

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


def pairing_of(selection: Selection) -> Pairing:
    if (pairing := selection.scope.rival) is None:
        raise WorkbenchError("There is no other run to compare with.", "Pass --against OTHER.")
    return pairing


def sides_of(selection: Selection) -> tuple[Selection, Selection]:
    """The examples that both runs have, in each."""
    pairing = pairing_of(selection)
    mask = pairing.shared if selection.mask is None else pairing.shared & selection.mask
    return selection.within(mask), pairing.other.within(mask)


def against_each(selection: Selection) -> list[Selection]:
    """The same examples, with each other run in turn as b."""
    workspace = selection.workspace
    each = (workspace.select(replace(selection.state, rival=i)) for i in range(len(workspace.rivals)))
    return [one if selection.mask is None else one.within(selection.mask) for one in each]


def shared_metrics(selection: Selection, wanted: Sequence[str] = ()) -> list[str]:
    other = pairing_of(selection).other
    if wanted:
        other.workspace.metric_names(wanted)
        return selection.workspace.metric_names(wanted)
    names = [name for name in (*selection.headline, *selection.metric_names) if name in other.metric_names]
    return [name for name in dict.fromkeys(names) if selection.state.rule.beta != 1 or "fbeta" not in name]


def differences(
    selection: Selection,
    names: Sequence[str],
    resamples: int,
    progress: Progress,
    all_intervals: bool = False,
) -> Iterator[Result]:
    """By metric, a family at a time."""
    (a, b), groups = sides_of(selection), selection.workspace.groups
    families = defaultdict(list)
    for metric in map(selection.definition, names):
        families[metric.statistics].append(metric)
    for family, metrics in families.items():
        for side in (a, b):
            side.score_ahead(metrics[0].name, progress)
        found = {each.name: _difference(a.metric(each.name), b.metric(each.name)) for each in metrics}
        tested = [
            each
            for each in metrics
            if found[each.name]["delta"] is not None and (all_intervals or each.resampled_unasked)
        ]
        if tested and resamples and a.n > 1 and (groups is None or np.ptp(groups[a.rows])):
            paired, width = (
                Paired(a.outcome.statistics(family), b.outcome.statistics(family)),
                len(a.totals(family)),
            )
            batches = []
            for totals in intervals.bootstrap(paired, a.rows, groups, resamples):
                progress.step("Resampling")
                with np.errstate(invalid="ignore"):
                    batches.append(
                        [each.compute(totals[:, width:]) - each.compute(totals[:, :width]) for each in tested]
                    )
            for each, values in zip(tested, np.concatenate(batches, axis=1), strict=True):
                if interval := intervals.percentile_interval(values):
                    found[each.name] |= {"interval": list(interval), "p": bootstrap_p(values)}
        if "accuracy" in found and groups is None and a.n:
            wrong = [side.outcome.errors[a.rows] for side in (a, b)]
            found["accuracy"]["p"] = mcnemar(
                int((wrong[0] & ~wrong[1]).sum()), int((wrong[1] & ~wrong[0]).sum())
            )
        yield {
            each.name: found[each.name] | {"verdict": _verdict(each, found[each.name])} for each in metrics
        }


def _difference(a: float | None, b: float | None) -> Result:
    return {"a": a, "b": b, "delta": None if a is None or b is None else b - a, "interval": None, "p": None}


def _verdict(metric: Metric, found: Result) -> str | None:
    if found["p"] is None:
        return None
    if found["p"] >= LEVEL:
        return NO_EVIDENCE
    return B_BETTER if (found["delta"] > 0) == metric.higher_is_better else A_BETTER


def summary(selection: Selection, metrics: Result) -> str:
    """Counts are left out, since one kind of edit can fall only because another has risen."""
    wins: dict[str | None, list[str]] = defaultdict(list)
    for name, found in metrics.items():
        if (metric := selection.definition(name)).shown_as != "count":
            wins[found["verdict"]].append(metric.title)

    def listed(verdict: str) -> str:
        titles = wins[verdict]
        return ", ".join(titles[:3]) + f" and {len(titles) - 3} more" * (len(titles) > 3)

    if wins[A_BETTER] and wins[B_BETTER]:
        return f"The metrics disagree: b wins on {listed(B_BETTER)}, and a on {listed(A_BETTER)}."
    winner = next((verdict for verdict in (A_BETTER, B_BETTER) if wins[verdict]), None)
    if winner is None:
        return "There is no evidence of a difference." if wins[NO_EVIDENCE] else "No difference was tested."
    return f"{winner} on {listed(winner)}."


def changes(selection: Selection, door: Door) -> Result:
    pairing = pairing_of(selection)
    return {
        "name": door.text(pairing.rival.name),
        "n": sides_of(selection)[0].n,
        **pairing.rival.uncompared,
        **{name: int(selection.matching(text).sum()) for name, text in _SETS.items()},
        "margin": pairing.margin and dict(zip(("score", "size"), pairing.margin, strict=True)),
        "queries": {name: Link(text, door) for name, text in _SETS.items()},
    }


def compared(
    selection: Selection, door: Door, wanted: Sequence[str], resamples: int, progress: Progress
) -> Result:
    names = shared_metrics(selection, wanted)
    found = {
        name: each
        for part in differences(selection, names, resamples, progress, bool(wanted))
        for name, each in part.items()
    }
    metrics = {name: found[name] for name in names}
    return {**changes(selection, door), "metrics": metrics, "summary": summary(selection, metrics)}


def ranking(selection: Selection, door: Door) -> Result:
    """Over the examples that every run has. A metric where lower is better counts against the mix."""
    workspace, pairings = selection.workspace, [pairing_of(each) for each in against_each(selection)]
    mask = np.logical_and.reduce(
        [each.shared for each in pairings] + ([] if selection.mask is None else [selection.mask])
    )
    runs = [(workspace.run.name, selection), *((each.rival.name, each.other) for each in pairings)]
    known = [name for name in selection.metric_names if all(name in side.metric_names for _, side in runs)]
    weights = dict(selection.state.weights) or {
        known[0] if selection.headline[0] not in known else selection.headline[0]: 1.0
    }
    for name, weight in weights.items():
        if name not in known:
            raise WorkbenchError(
                "Not every run has a metric {name}.", "{hint}", name=name, hint=nearest(name, known)
            )
        if weight <= 0:
            raise WorkbenchError(
                "A weight is above 0. Metrics where lower is better are turned round for you."
            )
    ranked = []
    for number, (name, side) in enumerate(runs):
        within = side.within(mask)
        metrics = {each: within.metric(each) for each in (*weights, *selection.headline[:2]) if each in known}
        signed = [
            None
            if (value := metrics[each]) is None
            else value * x * (1 if selection.definition(each).higher_is_better else -1)
            for each, x in weights.items()
        ]
        mix = None if None in signed else sum(filter(None, signed)) / sum(weights.values())
        ranked.append({"name": door.text(name), "number": number, "metrics": metrics, "mix": mix})
    return {
        "n": int(mask.sum()),
        "weights": weights,
        "runs": sorted(ranked, key=lambda each: np.inf if each["mix"] is None else -each["mix"]),
    }
