"""Which cells of the confusion matrix differ between two runs."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText, trusted
from workbench.tasks.classification.classifier import Decisions

_MATRIX_CLASSES = 15


class MovedCell(TypedDict):
    gold: SafeText
    pred: SafeText
    entered: int
    left: int
    delta: int
    query: Link


def moved_cells(request: Request[Decisions]) -> list[MovedCell]:
    """Those that any example has entered or left, the most changed first."""
    assert request.other is not None
    sides, redactor = (request.scored, request.other.scored), request.redactor
    moved = request.subset.among(~sides[0].same_answer(sides[1]))
    counts: list[Counter[tuple[str, str]]] = []
    for side in sides:
        found, ours = side.cells.confusion(moved), sides[0].task
        names = [name if (at := ours.find(name)) is None else ours.columns[at] for name in side.task.columns]
        counts.append(
            Counter(
                {
                    (names[i], names[j]): int(n)
                    for i, j, n in zip(found.gold, found.pred, found.counts, strict=True)
                }
            )
        )
    left, entered = counts

    def link(gold: str, pred: str) -> Link:
        there = [
            any_of(field, [pred], redactor)
            for field, held in (("pred", left), ("b.pred", entered))
            if held[gold, pred]
        ]
        return Link(
            f"{any_of('gold', [gold], redactor)} not is:same-answer "
            + (f"({' or '.join(there)})" if there[1:] else there[0]),
            redactor,
        )

    changed = sorted(left | entered, key=lambda cell: (cell[0] == cell[1], -abs(entered[cell] - left[cell])))
    return [
        {
            "gold": redactor.name(cell[0]),
            "pred": redactor.name(cell[1]),
            "entered": entered[cell],
            "left": left[cell],
            "delta": entered[cell] - left[cell],
            "query": link(*cell),
        }
        for cell in changed
    ]


def _signed(count: int) -> str:
    return f"{count:+,}".replace("-", "−")


def _cell_change(each: MovedCell) -> Cell:
    is_good = (each["delta"] > 0) == (each["gold"] == each["pred"])
    return Cell(
        _signed(each["delta"]) if each["delta"] else "±0",
        palette.QUIET if not each["delta"] else palette.GOOD if is_good else palette.WORST,
        each["query"],
    )


def cells_table(cells: Sequence[MovedCell]) -> Table:
    rows = [
        Row(
            [_cell_change(each), f"{each['entered']:,}", f"{each['left']:,}", each["gold"], each["pred"]],
            each["query"],
        )
        for each in cells
    ]
    return Table(
        ["b − a", "came", "went", "gold", "predicted"],
        rows,
        empty="The runs give the same answers.",
        left=(3, 4),
    )


def matrix_table(cells: Sequence[MovedCell], labels: Sequence[SafeText]) -> Table:
    found = {(each["gold"], each["pred"]): each for each in cells}
    columns = list(dict.fromkeys([*labels, *(each["pred"] for each in cells)]))
    rows = [
        Row(
            [
                gold,
                *(
                    _cell_change(found[gold, pred]) if (gold, pred) in found else Cell("·", palette.QUIET)
                    for pred in columns
                ),
            ],
            key=gold,
        )
        for gold in labels
    ]
    start = (list(labels).index(cells[0]["gold"]), columns.index(cells[0]["pred"]) + 1) if cells else (0, 1)
    return Table(
        ["b − a: gold ↓ pred →", *(shortened(trusted(label), 9) for label in columns)],
        rows,
        [note("Net changes. A cell opens the examples that came or went.", palette.QUIET)],
        by_cell=True,
        start=start,
        tight=True,
    )


def differences_table(labels: Sequence[SafeText], cells: Sequence[MovedCell]) -> Table:
    return cells_table(cells) if len(labels) > _MATRIX_CLASSES else matrix_table(cells, labels)
