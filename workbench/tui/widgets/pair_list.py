"""The confused pairs of classes, ranked."""

from collections.abc import Callable, Sequence

import numpy as np
from rich.cells import cell_len

from workbench.arrays import Ints
from workbench.present import palette
from workbench.present.lines import shortened
from workbench.present.numbers import counted, percent
from workbench.privacy import Cleared, own
from workbench.tui.widgets.grid import HEADER, Cell, Column, Columns, Grid
from workbench.workspace.matrix import Matrix


class PairList(Grid):
    hints = ("both-ways",)

    def __init__(
        self,
        matrix: Matrix,
        labels: Sequence[Cleared],
        on_move: Callable[[], object],
        on_open: Callable[[], object],
    ) -> None:
        super().__init__("pairs")
        self.both_ways = False
        self._matrix = matrix
        self._pairs: Ints = np.empty((0, 4), np.int64)
        self._labels = labels
        self._on_move, self._on_open = on_move, on_open

    def show(self, matrix: Matrix, pairs: Ints, pair: tuple[int | None, int | None] | None) -> None:
        """The cursor stays with `pair` if it is still listed."""
        self._matrix, self._pairs = matrix, pairs
        self.row = max(0, min(self.row, len(pairs) - 1))
        for gold, pred in [] if pair is None else [pair[::-1], pair] if self.both_ways else [pair]:
            self.row = int(
                next(iter(np.flatnonzero((pairs[:, 0] == gold) & (pairs[:, 1] == pred))), self.row)
            )
        self.paint()

    @property
    def pair(self) -> tuple[int, int] | None:
        return (int(self._pairs[self.row, 0]), int(self._pairs[self.row, 1])) if len(self._pairs) else None

    def moved(self) -> None:
        self._on_move()

    def clicked(self, row: int, column: Column) -> None:
        if row != HEADER:
            self.move_to(row)
            self._on_open()

    def row_count(self) -> int:
        return len(self._pairs)

    def when_empty(self) -> Cleared:
        return own("No class is taken for another.")

    def title(self) -> Cleared:
        return own(
            f"{counted(len(self._pairs), 'confused pair')} · {'both ways' if self.both_ways else 'one way'}"
        )

    def footnote(self) -> Cleared:
        return own(f"{self.row + 1:,} of {len(self._pairs):,}" if len(self._pairs) else "")

    def columns(self, width: int) -> Columns:
        count = max(6, len(f"{self._pairs[0, 2:].sum():,}"))
        last = (
            Column("split", own("→ + ←"), 2 * count - 3, True)
            if self.both_ways
            else Column("share", own("of gold"), 7, True)
        )
        label = max(9, min(max(map(cell_len, self._labels)), (width - count - last.width - 6) // 2))
        spare = width - count - last.width - 2 * label - 7
        titles = ("class", "class") if self.both_ways else ("gold", "predicted")
        return Columns(
            [
                Column("count", own("errors"), count, True),
                Column("gold", own(" " + titles[0]), label + 1),
                Column("arrow", own(""), 1),
                Column("pred", own(titles[1]), label),
                last,
                *([Column("bar", own(""), min(spare, 30))] if spare >= 8 else []),
            ]
        )

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        most = int(self._pairs[0, 2] + self._pairs[0, 3] * self.both_ways)
        table = []
        for gold, pred, count, back in self._pairs[rows.start : rows.stop].tolist():
            total = count + back * self.both_ways
            detail = (
                own(f"{count:,} + {back:,}")
                if self.both_ways
                else percent(count / self._matrix.margins.gold[gold])
            )
            cells = [
                Cell(own(f"{total:,}"), palette.WORST),
                Cell(own(" " + shortened(self._labels[gold], columns[3].width))),
                Cell(own("↔" if self.both_ways else "→"), palette.QUIET),
                Cell(shortened(self._labels[pred], columns[3].width)),
                Cell(detail, palette.QUIET),
                Cell(own("━" * max(1, round(columns[-1].width * total / most))), palette.BAD),
            ]
            table.append(cells[: len(columns)])
        return table

    def is_cursor(self, row: int, column: Column) -> bool:
        return row == self.row and column.key != "bar"
