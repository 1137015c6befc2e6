"""What a classifier takes for what: the matrix, its pairs and its families of classes."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.numbers import amount, metric_value
from workbench.core.display.tables import Cell, Row, Table, count_cell, printed
from workbench.core.metrics.confusion import families as families_in
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Output, Request
from workbench.core.task.matrix import JOINER, Matrix
from workbench.core.task.subset import Subset
from workbench.redaction import SafeText
from workbench.tasks.classification.classifier import Decisions, confusion_of
from workbench.tasks.labels.confused import Confused

_PRINTED_CLASSES, _HTML_CLASSES = 15, 30
_TOP_PAIRS = 10


class Family(TypedDict):
    labels: list[SafeText]
    merge: str
    n: int
    errors: int
    accuracy_if_merged: float
    query: Link


def matrix_of(subset: Subset[Decisions]) -> Matrix:
    scored, task = subset.scored, subset.scored.task
    return Matrix(task.columns, confusion_of(subset), scored.settings.costs, task.policy)


def pairs(request: Request[Decisions]) -> list[Confused]:
    matrix = matrix_of(request.subset)
    labels, found = matrix.labels(request.redactor), list[Confused]()
    top = matrix.pairs()[: request.top]
    counts, costs = matrix.amounts_of(top)[0].tolist(), matrix.cost_of(top).tolist()
    for (gold, pred), count, cost in zip(top[:, :2].tolist(), counts, costs, strict=True):
        link = request.link(matrix.query(gold, pred))
        found.append({"gold": labels[gold], "pred": labels[pred], "count": count, "query": link})
        if request.scored.has_costs:
            found[-1]["cost"] = cost
    return found


def families(request: Request[Decisions]) -> list[Family]:
    matrix, redactor = matrix_of(request.subset), request.redactor
    cells, found = matrix.confusion, list[Family]()
    for members in families_in(cells):
        inside = np.isin(cells.gold, members) & np.isin(cells.pred, members) & (cells.gold != cells.pred)
        labels, errors = [matrix.columns[i] for i in members], int(cells.counts[inside].sum())
        right = matrix.margins.hits.sum() + cells.amounts[inside].sum()
        gold, pred = any_of("gold", labels, redactor), any_of("pred", labels, redactor)
        found.append(
            {
                "labels": [redactor.name(label) for label in labels],
                "merge": JOINER.join(map(redactor.name, labels)),
                "n": int(cells.counts[np.isin(cells.gold, members)].sum()),
                "errors": errors,
                "accuracy_if_merged": float(right / (request.subset.weight or 1)),
                "query": request.link(f"is:error {gold} {pred}"),
            }
        )
    return found


def families_table(families: Sequence[Family]) -> Table:
    rows = []
    for each in families:
        errors, labels = Cell(f"{each['errors']:,}", palette.WORST), ", ".join(each["labels"])
        n, accuracy = f"{each['n']:,}", metric_value("accuracy", each["accuracy_if_merged"])
        rows.append(Row([errors, n, accuracy, labels], each["query"], labels, key=each["merge"]))
    header = ["errors", "of", "if merged", "classes that trade errors"]
    return Table(header, rows, empty="No classes trade enough errors to form a family.", left=(3,))


def matrix_report(request: Request[Decisions]) -> Output:
    task, settings, matrix = request.scored.task, request.scored.settings, matrix_of(request.subset)
    has_floor = settings.threshold is not None and not task.is_binary
    abstains = matrix.abstained or bool(settings.band) or (has_floor and task.fallback == matrix.classes)
    labels = matrix.labels(request.redactor)[: matrix.classes + abstains]
    counts = matrix.confusion.dense()[:, : len(labels)].tolist()
    values: dict[str, object] = {"confusion": counts}
    if abstains:
        values["abstain_label"] = labels[-1]
    if task.is_binary:
        values["positive"] = None if task.positive is None else labels[task.positive]
        values["threshold"] = task.binary_threshold(settings)
    if settings.band:
        values["band"] = list(settings.band)
    return Output(
        values,
        lambda: [_matrix_table(labels, counts)] if len(counts) <= _HTML_CLASSES else [],
        lines=lambda width: _matrix_lines(labels, counts, matrix),
        heading="Confusions",
    )


def _matrix_table(labels: Sequence[SafeText], counts: Sequence[Sequence[int]]) -> Table:
    largest = max((count for i, row in enumerate(counts) for j, count in enumerate(row) if i != j), default=0)
    rows = [
        Row([labels[i], *(count_cell(count, largest, is_right=i == j) for j, count in enumerate(row))])
        for i, row in enumerate(counts)
    ]
    return Table(["gold ↓  predicted →", *(shortened(label, 14) for label in labels)], rows)


def _matrix_lines(labels: Sequence[SafeText], counts: Sequence[Sequence[int]], matrix: Matrix) -> list[Text]:
    if len(counts) <= _PRINTED_CLASSES:
        return printed(_matrix_table(labels, counts), 10**6)
    top = matrix.pairs()[:_TOP_PAIRS, :2].tolist()
    rows = [Row([shortened(labels[i], 36), shortened(labels[j], 36), amount(counts[i][j])]) for i, j in top]
    title = "dearest: gold" if matrix.costs.entries else "most confused: gold"
    return printed(Table([title, "predicted", "count"], rows, left=(0, 1)), 10**6) if top else []
