"""The confusion matrix, with each class's scores beside its row."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.style import Style

from workbench.arrays import Floats, Ints
from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.display.numbers import amount, percent, share
from workbench.core.task.matrix import Matrix
from workbench.redaction import SafeText, trusted
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.grid import GAP, HEADER, Callback, Cell, Column, Columns, Grid

MODES = ("counts", "share of the row", "share of the column", "cost of one")
_LABELS = HEADER  # the cursor's column when it is on a whole row
_MOST_NAMED = 40
_ROOMY = 110
_SHORT_LABEL = 4
_SMALL_AMOUNT = len("0.00012")  # A small sum of weights is longer than a large one.
_LEVELS = "▁▂▃▄▅▆▇█"


class MatrixGrid(Grid):
    """Rows and columns are places in `order`. `cell` gives the classes under the cursor."""

    first_row = HEADER
    hints = ("pairs", "shares", "order", "find", "cost")

    def __init__(
        self, matrix: Matrix, labels: Sequence[SafeText], on_move: Callback, on_open: Callback
    ) -> None:
        super().__init__("matrix", on_move, on_open)
        self.matrix = matrix
        self.column = 0
        self.mode = MODES[0]
        self.order: Ints = np.arange(matrix.classes)
        self.order_name = ""
        self._before: Matrix | None = None
        self._labels = labels
        self._layout: tuple[int, Columns] | None = None
        self._numbered = False
        self._spells_changes = True  # as +12, or where room is short as an arrow
        self._change_width = 0
        self._largest_error = 0.0

    def show(self, matrix: Matrix, before: Matrix | None, order: Ints) -> None:
        cell = self.cell
        self.matrix, self._before, self.order, self._layout = matrix, before, order, None
        confusion = matrix.confusion
        self._largest_error = float(confusion.amounts[confusion.gold != confusion.pred].max(initial=0))
        self.point_at(*cell)

    def next_mode(self) -> None:
        modes = MODES if self.matrix.costs.entries or self.mode == MODES[-1] else MODES[:-1]
        self.mode, self._layout = modes[(modes.index(self.mode) + 1) % len(modes)], None
        self.paint()

    def show_costs(self) -> None:
        self.mode, self._layout = MODES[-1], None

    @property
    def _column_count(self) -> int:
        return self.matrix.classes + bool(self.matrix.abstained or (self._before and self._before.abstained))

    def _class_at(self, place: int) -> int:
        return int(self.order[place]) if place < len(self.order) else place

    @property
    def cell(self) -> tuple[int | None, int | None]:
        """The gold and predicted class. One is None when the cursor is on a whole column or row."""
        gold, pred = (None if place == HEADER else self._class_at(place) for place in (self.row, self.column))
        return gold, pred

    def point_at(self, gold: int | None, pred: int | None) -> None:
        places = np.append(np.argsort(self.order), len(self.order))
        self.row = HEADER if gold is None else int(places[gold])
        self.column = _LABELS if pred is None else min(int(places[pred]), self._column_count - 1)
        self.paint()

    def move_to(self, row: int) -> None:
        super().move_to(max(row, 0) if self.column == _LABELS else row)

    def step_sideways(self, step: int) -> None:
        leftmost = 0 if self.row == HEADER else _LABELS
        self.column = max(leftmost, min(self.column + step, self._column_count - 1))
        self.move_to(self.row)

    def clicked(self, row: int, column: Column) -> None:
        place = column.key if isinstance(column.key, int) else _LABELS
        if (row, place) != (HEADER, _LABELS):
            self.row, self.column = row, place
            self.move_to(row)
            self._on_open()

    def cursor_column(self) -> int | None:
        return self.left if self.column == _LABELS else self.column

    def is_cursor(self, row: int, column: Column) -> bool:
        return row == self.row and column.key == ("label" if self.column == _LABELS else self.column)

    def header_style(self, column: Column) -> Style:
        if column.key == self.column:
            return palette.KEY
        return palette.STRONG if isinstance(column.key, int) else palette.QUIET

    def row_count(self) -> int:
        return self.matrix.classes

    def title(self) -> SafeText:
        is_weighed = self.mode == MODES[0] and self.matrix.confusion.weights is not None
        return dotted("gold ↓  predicted →", "sums of weights" if is_weighed else self.mode, self.order_name)

    def footnote(self) -> SafeText:
        room = max(8, (self.size.width - 30) // 2)
        gold, pred = ("any" if each is None else shortened(self._labels[each], room) for each in self.cell)
        left = f"  ← {self.left}" if self.left else ""
        right = f"  {self.hidden_right} →" if self.hidden_right else ""
        return trusted(f"{gold} predicted as {pred}{self._was()}{left}{right}")

    def _now_and_before(self, gold: int) -> tuple[Floats | Ints, Floats | Ints]:
        counts = self.matrix.confusion.row(gold)
        before = counts if self._before is None else self._before.confusion.row(gold)
        # The same weights, added in another order, differ by rounding.
        return counts, np.where(np.abs(counts - before) <= 1e-10 * counts, counts, before)

    def _was(self) -> str:
        gold, pred = self.cell
        if self._before is None or gold is None or pred is None:
            return ""
        now, before = (each[pred] for each in self._now_and_before(gold))
        return f": {amount(now)} (was {amount(before)})" if now != before else ""

    def columns(self, width: int) -> Columns:
        if self._layout is None or self._layout[0] != width:
            self._layout = width, self._measure(width)
        return self._layout[1]

    def _measure(self, width: int) -> Columns:
        """The roomiest layout that holds every column under a name of its own. Failing that, numbered columns."""
        labels = [self._labels[self._class_at(place)] for place in range(self._column_count)]
        longest = max(map(cell_len, labels[: self.matrix.classes]))
        support = max(len(amount(each)) for each in self.matrix.margins.gold.tolist())
        head = Column("label", trusted(""), min(longest, width // 4))
        layouts = [(True, 16), (True, 10), *((False, cut) for cut in range(10, 3, -1))]
        for roomy, cut in layouts if len(labels) <= _MOST_NAMED else ():
            titles = [
                shortened(label if i < self.matrix.classes else trusted(label.strip("()")), cut)
                for i, label in enumerate(labels)
            ]
            for self._spells_changes in (True, False) if cut < 7 else (True,):
                sizes = self._number_widths()
                body = [
                    Column(i, title, max(sizes[i], cell_len(title)) + roomy, True)
                    for i, title in enumerate(titles)
                ]
                tail = _tail(roomy, support)
                fits = sum(each.width + GAP for each in (head, *body, *tail)) <= width + GAP
                if fits and len(set(titles)) == len(titles):
                    self._numbered = False
                    return Columns([head], body, tail)
        # Short labels head their own columns. They are often numbers, which other numbers would pass for.
        self._numbered, self._spells_changes = longest > _SHORT_LABEL, width > _ROOMY
        digits, sizes = len(str(len(labels))), self._number_widths()
        head = Column("label", trusted(""), min(longest + (digits + 1 if self._numbered else 0), width // 3))
        body = []
        for i, label in enumerate(labels):
            title = trusted(str(self._class_at(i) + 1)) if self._numbered else label
            title = title if i < self.matrix.classes else trusted("none")
            body.append(Column(i, title, max(sizes[i], digits, cell_len(title)), True))
        return Columns([head], body, _tail(width > _ROOMY, support))

    def _number_widths(self) -> list[int]:
        """For each place, the room that its counts need, with their changes."""
        if self.mode != MODES[0]:
            costs = [len(f"{cost:g}") for *_, cost in self.matrix.costs.entries if self.mode == MODES[-1]]
            return [max([4, *costs])] * self._column_count
        confusion, largest = self.matrix.confusion, np.zeros(self.matrix.classes + 1)
        np.maximum.at(largest, confusion.pred, confusion.amounts)
        least = 0 if confusion.weights is None else _SMALL_AMOUNT
        if self._before is None:
            self._change_width = 0
        elif self._spells_changes:
            self._change_width = 2 + max(least, len(amount(self.matrix.largest_change(self._before))))
        else:
            self._change_width = 1
        classes = map(self._class_at, range(self._column_count))
        return [max(least, len(amount(largest[each]))) + self._change_width for each in classes]

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        return [self._row_cells(row, columns) for row in rows]

    def _row_cells(self, row: int, columns: Sequence[Column]) -> list[Cell]:
        gold = self._class_at(row)
        counts, before = self._now_and_before(gold)
        return [
            self._count(gold, self._class_at(column.key), counts, before)
            if isinstance(column.key, int)
            else self._about_class(row, gold, column)
            for column in columns
        ]

    def _count(self, gold: int, pred: int, counts: Floats | Ints, before: Floats | Ints) -> Cell:
        count, change = float(counts[pred]), float(counts[pred] - before[pred])
        if self.mode == MODES[-1]:
            cost = float(self.matrix.costs.of(gold, pred))
            return Cell(trusted(f"{cost:g}"), palette.QUIET if cost == (gold != pred) else palette.WORST)
        if self.mode == MODES[0]:
            moved = f" {amount(change, signed=True)}" if self._spells_changes else "▲" if change > 0 else "▼"
            text: str = amount(count) if count or change else "·"
            text += (moved if change else "").ljust(self._change_width)
        else:
            whole = self.matrix.margins.gold[gold] if self.mode == MODES[1] else self.matrix.predicted[pred]
            text = percent(count / whole) if count else "·"
        if not count:
            return Cell(trusted(text), palette.QUIET)
        if gold == pred:
            return Cell(trusted(text))
        return Cell(trusted(text), palette.WORST if 2 * count >= self._largest_error else palette.BAD)

    def _about_class(self, row: int, gold: int, column: Column) -> Cell:
        if column.key == "label":
            number = f"{gold + 1:>{len(str(self.matrix.classes))}} " if self._numbered else ""
            label = trusted(number + shortened(self._labels[gold], column.width - len(number)))
            return Cell(label, palette.KEY if row == self.row else palette.STRONG)
        if column.key == "support":
            return Cell(
                trusted(f"│{amount(self.matrix.margins.gold[gold]):>{column.width - 1}}"), palette.QUIET
            )
        if column.key == "level":
            f1 = self.matrix.per_class["f1"][gold]
            level = "" if np.isnan(f1) else _LEVELS[round(f1 * 7)]
            return Cell(trusted(level), palette.BAD if f1 < 0.5 else palette.QUIET)
        return Cell(share(self.matrix.per_class[str(column.key)][gold]))


def _tail(roomy: bool, support: int) -> list[Column]:
    titles = (" support", "precision", "recall") if roomy else ("n", "prec", "rec")
    return [
        Column("support", trusted("│" + titles[0].rjust(support)), 1 + max(support, len(titles[0]))),
        Column("precision", trusted(titles[1]), len(titles[1]), True),
        Column("recall", trusted(titles[2]), max(4, len(titles[2])), True),
        Column("f1", trusted("F1"), 4 + roomy, True),
        *([Column("level", trusted(""), 1)] if roomy else []),
    ]
