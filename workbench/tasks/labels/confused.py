"""Pairs of labels, of which one was given in place of the other."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from workbench.core.display import palette
from workbench.core.display.numbers import amount
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.query.links import Link
from workbench.redaction import SafeText, trusted

NOTHING = trusted("(nothing)")


class Confused(TypedDict):
    gold: SafeText
    pred: SafeText | None
    count: float  # of examples, or the sum of their weights
    cost: NotRequired[float]  # of them all, where errors have costs
    query: Link


def pairs_table(pairs: Sequence[Confused], titles: tuple[str, str] = ("gold", "predicted")) -> Table:
    rows = []
    for each in pairs:
        count = Cell(amount(each["count"]), palette.WORST)
        cost = [f"{each['cost']:,.6g}"] if "cost" in each else []
        rows.append(
            Row([count, each["gold"], each["pred"] or NOTHING, *cost], each["query"], key=each["query"])
        )
    header = ["count", *titles, *(["cost"] if pairs and "cost" in pairs[0] else [])]
    return Table(header, rows, empty="No label is taken for another.", left=(1, 2))


def matrix_rows(
    cells: Mapping[tuple[SafeText, SafeText], Cell], golds: Sequence[SafeText], preds: Sequence[SafeText]
) -> list[Row]:
    """A row for each gold label, with a dot where a pair has no cell."""
    empty = Cell("·", palette.QUIET)
    return [Row([gold, *(cells.get((gold, pred), empty) for pred in preds)], key=gold) for gold in golds]
