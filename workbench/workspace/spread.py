"""How one per-example number is spread, and how well the others agree with it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from workbench.analysis.agreement import spearman
from workbench.analysis.binning import round_edges
from workbench.arrays import Floats
from workbench.errors import WorkbenchError, nearest
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace.links import Link, Result, between
from workbench.workspace.scope import VERSUS
from workbench.workspace.selection import Selection

_BINS = 10
_USUAL = ("grade", "wer", "perplexity", "abs_residual", "gold_prob", "confidence", "mistakes", "length")


def number_names(selection: Selection, door: Door) -> list[str]:
    """Without the columns that redaction hides, such as phone numbers, whose bins would give them away."""
    return [
        name
        for name in selection.scope.number_names()
        if not selection.workspace.fields.is_hidden(name, door)
    ]


def chosen(selection: Selection, door: Door, name: str = "") -> str:
    """The field's proper name. By default, the one that errors are told by."""
    names = number_names(selection, door)
    found = (
        selection.scope.resolve(name)
        if name
        else next((each for each in (*_USUAL, *names) if each in names), None)
    )
    if found is None or found not in names:
        raise WorkbenchError(
            "There is no number {name} for each example.", "{hint}", name=name, hint=nearest(name, names)
        )
    return found


def values_of(selection: Selection, name: str) -> Floats:
    values = selection.scope.numbers(name)
    assert values is not None
    return values


def histogram(selection: Selection, door: Door, name: str) -> Result:
    """The bins are the whole run's, so that they hold still under a filter."""
    everything = values_of(selection, name)
    values, errors = everything[selection.rows], selection.errors[selection.rows]
    known = ~np.isnan(values)
    edges = round_edges(everything, _BINS)
    places = np.searchsorted(edges, values[known], "right")
    counts, wrong = (np.bincount(places, each, len(edges) + 1) for each in (None, errors[known]))
    bins = [
        {
            "low": low,
            "high": high,
            "n": int(n),
            "errors": int(bad),
            "query": Link(between(name, low, high), door),
        }
        for (low, high), n, bad in zip(pairwise([None, *edges.tolist(), None]), counts, wrong, strict=True)
    ]
    bins = bins if (everything < edges[0]).any() else bins[1:]
    undefined = Link(f"not ({between(name, 0, None)} or {between(name, None, 0)})", door)
    missing = {
        "low": None,
        "high": None,
        "n": int((~known).sum()),
        "errors": int(errors[~known].sum()),
        "query": undefined,
    }
    return {"field": door.name(name), "bins": bins + [missing] * (not known.all())}


def correlations(selection: Selection, door: Door, name: str, progress: Progress) -> Iterator[Result]:
    """The file's own columns come first, as they are the ones that say what matters."""
    values, others = values_of(selection, name)[selection.rows], number_names(selection, door)
    for done, other in enumerate(others):
        progress.step(f"Ranking by {door.name(other)}", done / len(others))
        if other != name:
            selection.score_ahead(other, progress)
            rho, n = spearman(values, values_of(selection, other)[selection.rows])
            yield {
                "field": door.name(other),
                "spearman": rho,
                "n": n,
                "sort": Link(f"-{name}{VERSUS}{other}", door),
            }
