"""Pairs of labels, of which one was given in place of the other."""

from collections.abc import Sequence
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
    rows = [
        Row(
            [Cell(f"{each['count']:,}", palette.WORST), each["gold"], each["pred"] or NOTHING],
            each["query"],
            key=each["query"],
        )
        for each in pairs
    ]
    return Table(["count", *titles], rows, empty="No label is taken for another.", left=(1, 2))
