"""Runs as seeds of a few systems, whose differences are judged against the spread between seeds."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np

from workbench.arrays import Floats, defined
from workbench.core.display import palette
from workbench.core.display.numbers import difference, metric_value, p_value
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.metrics.jackknife import left_out
from workbench.core.metrics.metric import Metric
from workbench.core.run_paths import matches
from workbench.core.selection import Selection
from workbench.errors import WorkbenchError
from workbench.features.compare.pairing import compared_runs
from workbench.features.compare.ranking import contest
from workbench.features.compare.significance import LEVEL, fewest_units, holm
from workbench.features.compare.tables import STARRED, verdict_cell
from workbench.features.compare.verdicts import A_BETTER, B_BETTER, NO_EVIDENCE
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_SEED = re.compile(r"(?i)(?<![a-z])(seed[-_=]?)\d+")


class System(TypedDict):
    name: SafeText
    runs: list[SafeText]
    values: list[float | None]
    mean: float | None
    sd: float | None  # between its seeds
    delta: float | None  # from the first system, as the rest are
    interval: list[float] | None
    p: float | None
    corrected_p: float | None
    verdict: str | None


class Systems(TypedDict):
    metrics: dict[str, float]  # with their weights in the mix
    n: int
    systems: list[System]


class _Variance(NamedTuple):
    value: float
    freedom: float


def systems_of(selection: Selection) -> dict[str, list[int]]:
    """The runs' numbers by system, with the first run's first. It is empty unless some system has several."""
    others, run = compared_runs(selection), selection.workspace.run
    names = [_SEED.sub(r"\1*", name) for name in others.names]
    places = [{os.path.realpath(each) for each in (run.path, run.given.run, run.manifest) if each}]
    places += [{os.path.realpath(each)} for each in run.options.against]
    named: dict[int, str] = {}
    for name, pattern in run.options.seeds:
        files = set(map(os.path.realpath, matches(pattern)))
        for number in (number for number, own in enumerate(places) if own & files):
            if named.setdefault(number, name or _shown(pattern)) != (name or _shown(pattern)):
                raise WorkbenchError("{name} is in two systems of --seeds.", name=others.names[number])
    found = defaultdict(list)
    for number, name in enumerate(names):
        found[named.get(number, name if name != others.names[number] else f"{name}\0{number}")].append(number)
    if len(found) == len(names):
        return {}
    return {
        (name if own[1:] or own[0] in named else others.names[own[0]]): own for name, own in found.items()
    }


def _shown(pattern: Path) -> str:
    return "/".join(pattern.parts[-3:])


def systems(
    selection: Selection, redactor: Redactor, wanted: Sequence[str], resamples: int, progress: Progress
) -> Systems | None:
    """Each system's mean against the first's. Both the seeds and the examples could have come out otherwise."""
    if not (members := systems_of(selection)):
        return None
    runs, mask, weights, _ = contest(selection, wanted)
    sides, names = [run.within(mask) for run in runs], compared_runs(selection).names
    metrics = [selection.definition(name) for name in weights]
    # One metric keeps its own sign, and in a mix higher is better.
    signs = np.array(
        [
            x if each.higher_is_better or not metrics[1:] else -x
            for each, x in zip(metrics, weights.values(), strict=True)
        ]
    )
    signs /= np.abs(signs).sum()
    values = np.array([list(side.metrics(weights).values()) for side in sides], float) @ signs
    found = [
        System(
            name=redactor.text(name),
            runs=[redactor.text(names[each]) for each in own],
            values=list(map(defined, values[own])),
            mean=defined(values[own].mean()),
            sd=defined(values[own].std(ddof=1)) if own[1:] else None,
            delta=None,
            interval=None,
            p=None,
            corrected_p=None,
            verdict=None,
        )
        for name, own in members.items()
    ]
    first, *others = members.values()
    for each, own in zip(found[1:], others, strict=True):
        each["delta"] = defined(values[own].mean() - values[first].mean())
    if others and resamples and np.isfinite(values).all() and not selection.picked.by_answer:
        if sides[0].independent < fewest_units():
            for each in found[1:]:
                each["verdict"] = sides[0].too_few
        else:
            passes = _left_out(sides, metrics, signs, progress)
            spreads = _spreads([values[own] for own in members.values()])
            for each, own, spread in zip(found[1:], others, spreads[1:], strict=True):
                _test(each, [spreads[0], spread, max(_sampling(one, own, first) for one in passes)])
            _give_verdicts(found[1:], bool(metrics[1:]) or metrics[0].higher_is_better)
    return {"metrics": weights, "n": sides[0].n, "systems": found}


def _spreads(values: Sequence[Floats]) -> list[_Variance]:
    """The variance of each system's mean over seeds. A system with one run is taken to vary as the others do."""
    freedom = sum(len(each) - 1 for each in values)
    pooled = _Variance(sum(len(each) * float(each.var()) for each in values) / freedom, freedom)
    return [
        _Variance(float(each.var(ddof=1)) / len(each), len(each) - 1) if len(each) > 1 else pooled
        for each in values
    ]


def _left_out(
    sides: Sequence[Selection], metrics: Sequence[Metric], signs: Floats, progress: Progress
) -> list[list[tuple[Floats, Floats]]]:
    """By example and then by group, for each metric: its part of each run's mix without one unit, and their counts."""
    first, found = sides[0], []
    for metric, sign in zip(metrics, signs, strict=True):
        statistics = [side.statistics(metric.statistics).take(first.rows) for side in sides]
        passes = left_out(statistics, first.n, first.group_codes, [metric], progress)
        found.append([(sign * each.values[:, 0], each.counts) for each in passes])
    return [[parts[min(i, len(parts) - 1)] for parts in found] for i in range(max(map(len, found)))]


def _sampling(parts: Sequence[tuple[Floats, Floats]], own: list[int], first: list[int]) -> _Variance:
    """The jackknife's variance of a difference in means. The errors of a mix's metrics are taken to add up."""
    error, units = 0.0, np.inf
    for values, counts in parts:
        gaps, size = values[own].mean(axis=0) - values[first].mean(axis=0), counts.sum()
        error += np.sqrt(counts @ (gaps - counts @ gaps / size) ** 2 * (size - 1) / size)
        units = min(units, size)
    return _Variance(float(error**2), units - 1)


def _test(system: System, parts: Sequence[_Variance]) -> None:
    """Welch's test, with one more source of variance."""
    from scipy.special import stdtr, stdtrit

    variance, delta = sum(each.value for each in parts), system["delta"] or 0.0
    if variance > 0:
        freedom = variance**2 / sum(each.value**2 / each.freedom for each in parts)
        reach = float(stdtrit(freedom, 1 - LEVEL / 2) * np.sqrt(variance))
        system["interval"] = [delta - reach, delta + reach]
        system["p"] = 2 * float(stdtr(freedom, -abs(delta) / np.sqrt(variance)))
    elif variance == 0:
        system["p"] = 0.0 if abs(delta) > 1e-12 else 1.0


def _give_verdicts(found: Sequence[System], higher_is_better: bool) -> None:
    tested = [each for each in found if each["p"] is not None]
    for each, p in zip(tested, holm([each["p"] or 0 for each in tested]), strict=True):
        is_better = ((each["delta"] or 0) > 0) == higher_is_better
        each["corrected_p"], each["verdict"] = (
            p,
            NO_EVIDENCE if p >= LEVEL else B_BETTER if is_better else A_BETTER,
        )


def systems_table(found: Systems, title: str) -> Table:
    like, rows = "" if len(found["metrics"]) > 1 else next(iter(found["metrics"])), list[Row]()
    starred = [
        each for each in found["systems"] if each["verdict"] == NO_EVIDENCE and (each["p"] or 0) < LEVEL
    ]
    for each in found["systems"]:
        ends = " to ".join(difference(like, end) for end in each["interval"] or ()) + "*" * (each in starred)
        spread = "" if each["sd"] is None else difference(like, each["sd"]).removeprefix("+")
        cells: list[Cell | str] = [each["name"] if rows else f"a: {each['name']}", str(len(each["runs"]))]
        cells += [
            metric_value(like, each["mean"]),
            spread,
            "" if each["delta"] is None else difference(like, each["delta"]),
        ]
        values = ", ".join(metric_value(like, value) for value in each["values"])
        p = "" if each["p"] is None else f" Corrected p is {p_value(each['corrected_p'])}."
        rows.append(
            Row(
                [*cells, verdict_cell(each["verdict"], ""), Cell(ends, palette.QUIET)],
                about=f"Its seeds score {values}.{p}",
                key=each["name"],
            )
        )
    said = (
        f"Mean {title if like else 'mix'} over seeds. A verdict allows for their spread and for the sample."
    )
    notes = [note(said), *([note(STARRED, palette.QUIET)] if starred else [])]
    return Table(
        ["system", "seeds", "mean", "sd", "− a", "verdict", "95% interval"], rows, notes, left=(0, 5)
    )
