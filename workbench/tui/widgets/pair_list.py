"""The confused pairs of classes, ranked."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from workbench.arrays import Ints
from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.numbers import amount, counted, percent
from workbench.core.task.matrix import Matrix
from workbench.redaction import SafeText, trusted
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.grid import Callback, Cell, Column, Columns, Grid


class PairList(Grid):
    hints = ("pairs", "both-ways")

    def __init__(
        self, matrix: Matrix, labels: Sequence[SafeText], on_move: Callback, on_open: Callback
    ) -> None:
        super().__init__("pairs", on_move, on_open)
        self.both_ways = False
        self._matrix = matrix
        self._pairs: Ints = np.empty((0, 4), np.int64)
        self._labels = labels

    def show(self, matrix: Matrix, pairs: Ints, pair: tuple[int | None, int | None] | None) -> None:
        """The cursor stays with `pair` if it is still listed."""
        self._matrix, self._pairs = matrix, pairs
        self.row = max(0, min(self.row, len(pairs) - 1))
        if pair is not None:
            for gold, pred in [pair[::-1], pair] if self.both_ways else [pair]:
                found = np.flatnonzero((pairs[:, 0] == gold) & (pairs[:, 1] == pred))
                self.row = int(found[0]) if len(found) else self.row
        self.paint()

    @property
    def pair(self) -> tuple[int, int] | None:
        return (int(self._pairs[self.row, 0]), int(self._pairs[self.row, 1])) if len(self._pairs) else None

    def row_count(self) -> int:
        return len(self._pairs)

    def when_empty(self) -> SafeText:
        return trusted("No class is taken for another.")

    def title(self) -> SafeText:
        return dotted(counted(len(self._pairs), "confused pair"), "both ways" if self.both_ways else "")

    def footnote(self) -> SafeText:
        return trusted(self.position())

    def columns(self, width: int) -> Columns:
        count = max(6, len(amount(np.add(*self._matrix.amounts_of(self._pairs)).max())))
        if self.both_ways:
            titles, last = ("class", "class"), Column("split", trusted("→ + ←"), 2 * count - 3, True)
        else:
            titles, last = ("gold", "predicted"), Column("share", trusted("of gold"), 7, True)
        if self._matrix.costs.entries:
            last = Column("cost", trusted("of cost"), 7, True)
        label = max(9, min(max(map(cell_len, self._labels)), (width - count - last.width - 6) // 2))
        spare = width - count - last.width - 2 * label - 7
        columns = [
            Column("count", trusted("errors"), count, True),
            Column("gold", trusted(" " + titles[0]), label + 1),
            Column("arrow", trusted(""), 1),
            Column("pred", trusted(titles[1]), label),
            last,
        ]
        return Columns([*columns, Column("bar", trusted(""), min(spare, 30))] if spare >= 8 else columns)

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        costs = self._matrix.cost_of(self._pairs, self.both_ways)
        table, shown = [], self._pairs[rows.start : rows.stop]
        for row, gold, pred, count, back in zip(
            rows, *shown.T[:2], *self._matrix.amounts_of(shown), strict=False
        ):
            if self.both_ways:
                total, detail = count + back, trusted(f"{amount(count)} + {amount(back)}")
            else:
                total, detail = count, percent(count / (self._matrix.margins.gold[gold] or 1))
            if self._matrix.costs.entries:
                detail = percent(costs[row] / (costs.sum() or 1))
            cells = [
                Cell(amount(total), palette.WORST),
                Cell(trusted(" " + shortened(self._labels[gold], columns[3].width))),
                Cell(trusted("↔" if self.both_ways else "→"), palette.QUIET),
                Cell(shortened(self._labels[pred], columns[3].width)),
                Cell(detail, palette.QUIET),
                Cell(
                    trusted("━" * max(1, round(columns[-1].width * costs[row] / (costs[0] or 1)))),
                    palette.BAD,
                ),
            ]
            table.append(cells[: len(columns)])
        return table

    def is_cursor(self, row: int, column: Column) -> bool:
        return row == self.row and column.key != "bar"
