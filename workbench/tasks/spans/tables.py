"""The tables of types: what is taken for what, and each one's scores."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TypedDict

import numpy as np

from workbench.arrays import as_amount
from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.numbers import amount, share
from workbench.core.display.tables import Cell, Row, Table, count_cell
from workbench.core.metrics import hard_labels
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText, trusted
from workbench.tasks.labels.labelled import margins_of
from workbench.tasks.labels.per_class import PerClass, classes_table, per_class
from workbench.tasks.spans.fields import cell_query
from workbench.tasks.spans.tagger import SpanDecisions

NONE = trusted("(none)")
_MOST_TYPES = 80


class Confused(TypedDict):
    """None stands for no span. With one type on both sides, the boundaries differ."""

    gold: SafeText | None
    pred: SafeText | None
    count: float
    query: Link


def _cells(request: Request[SpanDecisions]) -> list[tuple[int, int, float]]:
    """The gold type, the predicted type and the count of each cell of errors, the largest first."""
    outcomes, width = request.scored.outcomes, len(request.scored.task.labels) + 1
    cells, codes = np.unique(outcomes.gold_types * width + outcomes.pred_types, return_inverse=True)
    counts = outcomes.tally(codes, outcomes.errors_in(request.subset.mask), len(cells))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [(*divmod(int(cells[at]), width), as_amount(counts[at])) for at in order]


def confusions(request: Request[SpanDecisions]) -> list[Confused]:
    scored, redactor = request.scored, request.redactor
    names = [*map(redactor.name, scored.task.labels), None]
    return [
        {
            "gold": names[gold],
            "pred": names[pred],
            "count": count,
            "query": request.link(cell_query(scored.outcomes, gold, pred, redactor.policy)),
        }
        for gold, pred, count in _cells(request)[: request.top]
    ]


def confusions_table(found: Sequence[Confused]) -> Table:
    rows = []
    for each in found:
        pred = f"{each['pred']}, other boundary" if each["gold"] == each["pred"] else each["pred"] or NONE
        rows.append(
            Row(
                [Cell(amount(each["count"]), palette.WORST), each["gold"] or NONE, pred],
                each["query"],
                key=each["query"],
            )
        )
    return Table(["errors", "gold", "predicted"], rows, empty="Every span is right.", left=(1, 2))


def matrix(request: Request[SpanDecisions]) -> Table:
    """A row adds up to its type's gold spans. The diagonal is the right ones, so other boundaries have a column."""
    scored, redactor, cells = request.scored, request.redactor, _cells(request)
    margins, none = margins_of(request.subset), len(scored.task.labels)
    types = sorted(np.argsort(-(margins.gold + margins.predicted), kind="stable")[:_MOST_TYPES].tolist())
    counts, largest = {(gold, pred): count for gold, pred, count in cells}, cells[0][2] if cells else 0
    names = [*map(redactor.name, scored.task.labels), NONE]
    columns: list[int | None] = [*types, none, *([] if scored.task.is_by_token else [None])]
    applies = "micro_f1" not in request.subset.left_out

    def cell(gold: int, column: int | None) -> Cell:
        pred, is_right = gold if column is None else column, gold == column
        if gold == pred == none:
            return Cell("")
        link = request.link(cell_query(scored.outcomes, gold, pred, redactor.policy, is_right))
        return count_cell(
            margins.hits[gold] if is_right else counts.get((gold, pred), 0), largest, link, is_right
        )

    def scores(gold: int) -> list[Cell]:
        link = request.link(any_of("gold", [scored.task.labels[gold]], redactor))
        return [Cell(share(hard_labels.f1(margins)[gold]), palette.QUIET, link)]

    rows = [
        Row(
            [
                names[gold],
                *(cell(gold, each) for each in columns),
                *(scores(gold) if applies and gold < none else ()),
            ],
            key=names[gold],
        )
        for gold in (*types, none)
    ]
    titles = ("boundary" if each is None else shortened(names[each], 9) for each in columns)
    gold, pred, _ = next((each for each in cells if {*each[:2]} <= {*types, none}), (types[0], None, 0))
    start = (
        [*types, none].index(gold),
        1 + (0 if pred is None else columns.index(None if gold == pred else pred)),
    )
    header = ["gold ↓ pred →", *titles, *(["F1"] if applies else [])]
    return Table(header, rows, by_cell=True, start=start, tight=len(types) > 6)


def per_type(request: Request[SpanDecisions]) -> PerClass:
    subset, redactor = copy(request.subset), request.redactor
    if subset.group_codes is None and subset.n:
        subset.group_codes = np.arange(subset.n)  # The spans of one sentence are not independent.
    found = per_class(replace(request, subset=subset))
    fields = {"true_positives": "found", "false_positives": "false_positive", "misses": "false_negative"}
    for label, each in zip(request.scored.task.labels, found["per_class"].values(), strict=False):
        each["queries"] |= {
            key: request.link(any_of(field, [label], redactor)) for key, field in fields.items()
        }
    return found


def types_table(found: PerClass) -> Table:
    table = classes_table(found)
    titles = {"class": "type", "support": "gold", "false": "wrong", "missed": "not found"}
    return replace(table, header=[titles.get(each, each) for each in table.header])
