"""A regression's stand-in for the confusion matrix: gold against the prediction, in bins."""

from itertools import pairwise
from typing import Any, TypedDict

import numpy as np

from workbench.arrays import Floats, as_amount, defined, ratio
from workbench.core.display import palette
from workbench.core.display.numbers import amount
from workbench.core.display.tables import Cell, Row, Table, count_cell
from workbench.core.metrics.binning import round_edges
from workbench.core.query.links import Link, between
from workbench.core.task.analysis import Request

_BINS = 10


class Grid(TypedDict):
    edges: list[float]
    counts: list[list[float]]  # of examples, or the sums of their weights
    mean_residuals: list[float | None]
    queries: dict[str, list[Link]]


def grid(all_gold: Floats, all_pred: Floats, request: Request[Any]) -> Grid:
    """Rows are gold. The bins are the whole run's, so that they hold still under a filter."""
    edges = round_edges(np.concatenate([all_gold, all_pred]), _BINS)
    size, ends = len(edges) + 1, [None, *edges.tolist(), None]
    gold, pred = all_gold[request.subset.rows], all_pred[request.subset.rows]
    row, column = (np.searchsorted(edges, side, "right") for side in (gold, pred))
    weights = None if request.subset.weights is None else request.subset.weights[request.subset.rows]
    support = np.bincount(row, weights, size)
    counts = np.bincount(row * size + column, weights, size**2).reshape(size, size)
    residuals = np.bincount(row, (pred - gold) * (1 if weights is None else weights), size)
    return {
        "edges": edges.tolist(),
        "counts": [list(map(as_amount, each)) for each in counts],
        "mean_residuals": [defined(each) for each in ratio(residuals, support)],
        "queries": {
            side: [request.link(between(side, *each)) for each in pairwise(ends)] for side in ("gold", "pred")
        },
    }


def grid_table(grid: Grid) -> Table:
    edges = [f"{edge:,.10g}" for edge in grid["edges"]]
    names = [f"<{edges[0]}", *(f"{edge}–" for edge in edges)]
    names = [name.rjust(max(map(len, names))) for name in names]
    spans = [f"under {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"{edges[-1]} up"]
    counts, queries = grid["counts"], grid["queries"]
    # The cursor starts on the cell that holds most of the squared error.
    _, largest, *start = max(
        (count * (i - j) ** 2, count, i, j + 1) for i, row in enumerate(counts) for j, count in enumerate(row)
    )
    width, rows = max(len(amount(sum(row))) for row in counts), []
    for i, gold in enumerate(queries["gold"]):
        links = [f"{gold} {pred}" for pred in queries["pred"]]
        cells = [count_cell(count, 2 * largest, links[j], i == j) for j, count in enumerate(counts[i])]
        total, bias = Cell(f"│{amount(sum(counts[i])):>{width}}", palette.QUIET), grid["mean_residuals"][i]
        written = "" if bias is None else format(bias, "+.2g" if abs(bias) < 100 else "+,.0f")
        rows.append(Row([Cell(spans[i], palette.STRONG), *cells, total, written], gold, key=spans[i]))
    header = ["gold↓ pred→", *names, "n", "bias"]
    return Table(header, rows, by_cell=True, start=(start[0], start[1]), tight=True)
