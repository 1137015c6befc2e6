"""How one per-example number is spread, and how well the others agree with it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypedDict

import numpy as np

from workbench.arrays import Floats
from workbench.core.metrics.binning import round_edges
from workbench.core.query.links import Link, between
from workbench.core.selection import Selection
from workbench.errors import unknown
from workbench.features.scores.agreement import VERSUS, spearman
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_BINS = 10


class Bin(TypedDict):
    low: float | None
    high: float | None
    n: int
    errors: int
    query: Link


class Histogram(TypedDict):
    field: SafeText
    bins: list[Bin]


class Correlation(TypedDict):
    field: SafeText
    spearman: float | None
    n: int
    sort: Link


def number_names(selection: Selection, redactor: Redactor) -> list[str]:
    """The per-example numbers, but for those that redaction hides, whose bins would give them away."""
    return [
        name
        for name in selection.scope.number_names()
        if not selection.workspace.fields.is_hidden(name, redactor)
    ]


def chosen(selection: Selection, redactor: Redactor, name: str = "") -> str:
    """The field's proper name. By default, the one that errors are told by."""
    names = number_names(selection, redactor)
    found = (
        selection.scope.resolve(name)
        if name
        else next((each for each in (*selection.task.usual_scores, "length", *names) if each in names), None)
    )
    if found is None or found not in names:
        raise unknown("There is no number {name} for each example.", name, names)
    return found


def values_of(selection: Selection, name: str) -> Floats:
    values = selection.scope.numbers(name)
    assert values is not None
    return values


def histogram(selection: Selection, redactor: Redactor, name: str) -> Histogram:
    """The bins are the whole run's, so that they hold still under a filter."""
    everything = values_of(selection, name)
    values, errors = everything[selection.rows], selection.errors[selection.rows]
    known = ~np.isnan(values)
    edges = round_edges(everything, _BINS)
    places = np.searchsorted(edges, values[known], "right")
    counts, wrong = (np.bincount(places, each, len(edges) + 1) for each in (None, errors[known]))
    bins = [
        Bin(low=low, high=high, n=int(n), errors=int(bad), query=Link(between(name, low, high), redactor))
        for (low, high), n, bad in zip(pairwise([None, *edges.tolist(), None]), counts, wrong, strict=True)
    ]
    bins = bins if (everything < edges[0]).any() else bins[1:]
    if not known.all():
        undefined = Link(f"not ({between(name, 0, None)} or {between(name, None, 0)})", redactor)
        n, bad = int((~known).sum()), int(errors[~known].sum())
        bins.append({"low": None, "high": None, "n": n, "errors": bad, "query": undefined})
    return {"field": redactor.name(name), "bins": bins}


def correlations(
    selection: Selection, redactor: Redactor, name: str, progress: Progress
) -> Iterator[Correlation]:
    """The file's own columns come first, as they are the ones that say what matters."""
    values, others = values_of(selection, name)[selection.rows], number_names(selection, redactor)
    for done, other in enumerate(others):
        progress.step(f"Ranking by {redactor.name(other)}", done / len(others))
        if other != name:
            selection.scored.score_ahead(other, progress)
            rho, n = spearman(values, values_of(selection, other)[selection.rows])
            sort = Link(f"-{name}{VERSUS}{other}", redactor)
            yield {"field": redactor.name(other), "spearman": rho, "n": n, "sort": sort}
