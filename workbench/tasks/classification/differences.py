"""Which cells of the confusion matrix differ between two runs."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.numbers import amount
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText
from workbench.tasks.classification.classifier import Decisions
from workbench.tasks.labels.confused import matrix_rows

_MATRIX_CLASSES = 15


class MovedCell(TypedDict):
    gold: SafeText
    pred: SafeText
    entered: float  # examples, or the sum of their weights
    left: float
    delta: float
    query: Link


def moved_cells(request: Request[Decisions]) -> list[MovedCell]:
    """The cells that any example has entered or left, by the change in what they cost."""
    assert request.other is not None
    sides, redactor = (request.scored, request.other.scored), request.redactor
    moved = request.subset.among(~sides[0].same_answer(sides[1]))
    counts: list[Counter[tuple[str, str]]] = []
    for side in sides:
        found, ours = side.cells.confusion(moved, request.subset.weights), sides[0].task
        names = [name if (at := ours.find(name)) is None else ours.columns[at] for name in side.task.columns]
        cells = zip(found.gold, found.pred, found.amounts.tolist(), strict=True)
        counts.append(Counter({(names[i], names[j]): n for i, j, n in cells}))
    left, entered = counts

    def link(gold: str, pred: str) -> Link:
        fields = [field for field, held in (("pred", left), ("b.pred", entered)) if held[gold, pred]]
        either = " or ".join(any_of(field, [pred], redactor) for field in fields)
        there = f"({either})" if len(fields) > 1 else either
        return request.link(f"{any_of('gold', [gold], redactor)} not is:same-answer {there}")

    def rank(cell: tuple[str, str]) -> tuple[bool, float, int]:
        gold, pred, change = *map(sides[0].task.find, cell), abs(entered[cell] - left[cell])
        cost = sides[0].settings.costs.of(gold or 0, -1 if pred is None else pred)
        return cell[0] == cell[1], -change * float(cost), -change

    changed = sorted(left | entered, key=rank)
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


def _cell_change(each: MovedCell) -> Cell:
    if not each["delta"]:
        return Cell("±0", palette.QUIET, each["query"])
    style = palette.GOOD if (each["delta"] > 0) == (each["gold"] == each["pred"]) else palette.WORST
    return Cell(amount(each["delta"], signed=True), style, each["query"])


def cells_table(cells: Sequence[MovedCell]) -> Table:
    rows = []
    for each in cells:
        counts = _cell_change(each), amount(each["entered"]), amount(each["left"])
        rows.append(Row([*counts, each["gold"], each["pred"]], each["query"]))
    header = ["b − a", "came", "went", "gold", "predicted"]
    return Table(header, rows, empty="The runs give the same answers.", left=(3, 4))


def differences_view(request: Request[Decisions]) -> Table:
    """The changes as a matrix, or as a list where there are too many classes for one."""
    labels, cells = list(map(request.redactor.name, request.scored.task.labels)), moved_cells(request)
    if len(labels) > _MATRIX_CLASSES:
        return cells_table(cells)
    columns = list(dict.fromkeys([*labels, *(each["pred"] for each in cells)]))
    rows = matrix_rows({(each["gold"], each["pred"]): _cell_change(each) for each in cells}, labels, columns)
    start = (labels.index(cells[0]["gold"]), columns.index(cells[0]["pred"]) + 1) if cells else (0, 1)
    header = ["b − a: gold ↓ pred →", *(shortened(label, 9) for label in columns)]
    notes = [note("Net changes. A cell opens the examples that came or went.", palette.QUIET)]
    return Table(header, rows, notes, by_cell=True, start=start, tight=True)
