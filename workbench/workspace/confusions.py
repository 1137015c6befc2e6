"""What is taken for what: pairs and families of classes, swapped labels, and a regression's grid."""

from itertools import pairwise

import numpy as np

from workbench import query
from workbench.analysis.binning import round_edges
from workbench.arrays import defined, ratio
from workbench.metrics.confusion import families as families_in
from workbench.privacy import Door
from workbench.tasks.classification.merging import JOINER
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.regression import Regression
from workbench.workspace.links import Link, Result, any_of, between
from workbench.workspace.matrix import Matrix
from workbench.workspace.selection import Selection

_GRID_BINS = 10


def pairs(selection: Selection, door: Door, top: int | None = None) -> list[Result]:
    matrix = Matrix(selection)
    labels = matrix.labels(door)
    return [
        {
            "gold": labels[gold],
            "pred": labels[pred],
            "count": count,
            "query": Link(matrix.query(gold, pred), door),
        }
        for gold, pred, count, _ in matrix.confusion.pairs()[:top].tolist()
    ]


def families(selection: Selection, door: Door) -> list[Result]:
    matrix = Matrix(selection)
    cells, found = matrix.confusion, []
    for members in families_in(cells):
        inside = np.isin(cells.gold, members) & np.isin(cells.pred, members) & (cells.gold != cells.pred)
        labels, errors = [matrix.task.labels[i] for i in members], int(cells.counts[inside].sum())
        found.append(
            {
                "labels": [door.name(label) for label in labels],
                "merge": JOINER.join(map(door.name, labels)),
                "n": int(matrix.margins.gold[members].sum()),
                "errors": errors,
                "accuracy_if_merged": float((matrix.margins.hits.sum() + errors) / selection.n),
                "query": Link(f"is:error {any_of('gold', labels)} {any_of('pred', labels)}", door),
            }
        )
    return found


def swaps(selection: Selection, door: Door, top: int | None = None) -> list[Result]:
    """What was predicted in place of each missed label. None stands for nothing."""
    outcome = selection.outcome
    assert isinstance(outcome, LabelDecisions)
    counts = outcome.sets.swaps(outcome.errors if selection.mask is None else outcome.errors & selection.mask)
    labels, cells = outcome.task.labels, np.argwhere(counts)
    return [
        {
            "gold": door.name(labels[missed]),
            "pred": door.name(labels[extra]) if extra < len(labels) else None,
            "count": int(counts[missed, extra]),
            "query": Link(
                f"{any_of('missed', [labels[missed]])} "
                + (any_of("extra", [labels[extra]]) if extra < len(labels) else query.term("extra", "")),
                door,
            ),
        }
        for missed, extra in cells[np.argsort(-counts[counts > 0], kind="stable")][:top].tolist()
    ]


def grid(selection: Selection, door: Door) -> Result:
    """Rows are gold. The bins are the whole run's, so that they hold still under a filter."""
    outcome = selection.outcome
    assert isinstance(outcome, Regression)
    edges = round_edges(np.concatenate([outcome.gold, outcome.pred]), _GRID_BINS)
    size, ends = len(edges) + 1, [None, *edges.tolist(), None]
    gold, pred = (side[selection.rows] for side in (outcome.gold, outcome.pred))
    row, column = (np.searchsorted(edges, side, "right") for side in (gold, pred))
    support = np.bincount(row, minlength=size)
    return {
        "edges": edges.tolist(),
        "counts": np.bincount(row * size + column, minlength=size**2).reshape(size, size).tolist(),
        "mean_residuals": [defined(each) for each in ratio(np.bincount(row, pred - gold, size), support)],
        "queries": {
            side: [Link(between(side, *each), door) for each in pairwise(ends)] for side in ("gold", "pred")
        },
    }
