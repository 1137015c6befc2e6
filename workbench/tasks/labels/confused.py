"""Pairs of labels, of which one was given in place of the other."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.query.links import Link
from workbench.redaction import SafeText, trusted

NOTHING = trusted("(nothing)")


class Confused(TypedDict):
    gold: SafeText
    pred: SafeText | None
    count: int
    query: Link


def pairs_table(pairs: Sequence[Confused], titles: tuple[str, str] = ("gold", "predicted")) -> Table:
    rows = []
    for each in pairs:
        count = Cell(f"{each['count']:,}", palette.WORST)
        rows.append(Row([count, each["gold"], each["pred"] or NOTHING], each["query"], key=each["query"]))
    return Table(["count", *titles], rows, empty="No label is taken for another.", left=(1, 2))


def matrix_rows(
    cells: Mapping[tuple[SafeText, SafeText], Cell], golds: Sequence[SafeText], preds: Sequence[SafeText]
) -> list[Row]:
    """A row for each gold label, with a dot where a pair has no cell."""
    empty = Cell("·", palette.QUIET)
    return [Row([gold, *(cells.get((gold, pred), empty) for pred in preds)], key=gold) for gold in golds]
