"""A table with a cursor, its notes above it, and below it what there is to say of the cursor's row."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import bar, wrapped
from workbench.core.display.tables import Row, Table
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.grid import HEADER, Callback, Cell, Column, Columns, Grid

_ABOUT_LINES = 4
_LEAST_ROWS = 4
BLANK = Table([], [], empty="")


class TablePane(Grid):
    def __init__(self, on_move: Callback, on_open: Callback) -> None:
        super().__init__("table", on_move, on_open)
        self.table = BLANK
        self.column = 0
        self.progress: Progress | None = None  # of the work that will fill it
        self.name_shown = ""
        self.others: Mapping[str, Callback] = {}  # every table of the view, and how to show it
        self._layout: tuple[int, Columns, list[Text], int] | None = None

    def show(self, table: Table, row: int, column: int) -> None:
        self.table, self._layout = table, None
        self.row = max(0, min(row, len(table.rows) - 1))
        self.column = max(0, min(column, len(table.header) - 1))
        self.paint()

    @property
    def current(self) -> Row | None:
        return self.table.rows[self.row] if self.table.rows else None

    @property
    def query_here(self) -> str | None:
        column = self.column if self.table.by_cell else 0
        return None if self.current is None else self.current.query_at(column)

    def lines_wanted(self, width: int) -> int:
        """The height that shows the whole table, with its frame."""
        _, _, notes, about = self._laid_out(width - 4)
        return len(notes) + len(self.table.rows) + about + 3 + (not self.table.rows)

    def _laid_out(self, width: int) -> tuple[int, Columns, list[Text], int]:
        if self._layout is None or self._layout[0] != width:
            table = self.table
            columns = []
            for i, (title, size) in enumerate(zip(table.header, table.widths(width), strict=True)):
                gap = 1 if i and not table.tight else 0
                columns.append(Column(i, self._spaced(i, title), size + gap, right=i not in table.left))
            notes = [line for each in table.notes for line in wrapped(each, width)]
            longest = max((row.about for row in table.rows), key=len, default="")
            about = min(_ABOUT_LINES, len(wrapped(Text(longest[:2000]), width))) if longest else 0
            self._layout = width, Columns(columns[:1], columns[1:]), notes, about
        return self._layout

    def _spaced(self, column: int, text: str) -> SafeText:
        return trusted(f" {text}" if column and column in self.table.left and not self.table.tight else text)

    def content(self, width: int, height: int) -> Sequence[Text]:
        _, _, notes, about = self._laid_out(width)
        least = 1 + min(_LEAST_ROWS, self.row_count())
        notes = notes[: max(0, height - least)]
        about = max(0, min(about, height - len(notes) - least))
        if not self.row_count():
            return [*notes, *wrapped(Text(self._working() or self.table.empty, palette.QUIET), width)]
        self.lines_above, room = len(notes), height - len(notes) - about
        rows = list(super().content(width, room))
        said = wrapped(Text(self.table.rows[self.row].about[:2000], palette.ACCENT), width)
        if len(said) == 1 and any(said[0].plain in line.plain for line in rows):
            said = []
        if 0 < about < len(said):
            said[about - 1].truncate(width - 1)
            said[about - 1].append("…")
        return [*notes, *rows, *[Text()] * (room - len(rows)), *said[:about]]

    def _working(self) -> str:
        if self.progress is None:
            return ""
        fraction = self.progress.fraction
        done = "" if fraction is None else f" {bar(fraction, 10)} {fraction:.0%}"
        return f"{self.progress.stage}…{done}  esc stops"

    def heading(self, width: int) -> Text:
        if len(self.others) < 2:
            return Text.assemble((f" {self.name_shown} ", palette.STRONG))
        names = list(self.others)
        while sum(len(name) + 3 for name in names) + 4 > width and len(names) > 1:
            names.pop(0 if names.index(self.name_shown) > len(names) // 2 else -1)
        line = Text.assemble(" ", (ACTIONS["next-table"].first_key, palette.KEY), " ")
        for i, name in enumerate(names):
            line.append(" · " if i else "", palette.QUIET)
            self.link(0, line.cell_len + 1, len(name), self.others[name])
            line.append(name, palette.RESTING_CURSOR if name == self.name_shown else palette.QUIET)
        return line.append(" … " if len(names) < len(self.others) else " ", palette.QUIET)

    def footnote(self) -> SafeText:
        if not self.row_count():
            return trusted("")
        return dotted(self._working(), self.position(), "→ more columns" if self.hidden_right else "")

    def row_count(self) -> int:
        return len(self.table.rows)

    def columns(self, width: int) -> Columns:
        return self._laid_out(width)[1]

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        places = [int(column.key) for column in columns]
        return [
            [Cell(self._spaced(i, row.cell(i).text), row.cell(i).style) for i in places]
            for row in self.table.rows[rows.start : rows.stop]
        ]

    def _line(self, y: int, row: int, cells: Sequence[Cell], columns: Sequence[Column]) -> Text:
        if row != HEADER and self.table.rows[row].runs_across:
            cells, columns = cells[:1], [replace(columns[0], width=self.size.width - 4)]
        return super()._line(y, row, cells, columns)

    def is_cursor(self, row: int, column: Column) -> bool:
        table = self.table
        is_bar = column.key == len(table.header) - 1 and not table.header[-1] and column.key in table.left
        return row == self.row and (column.key == self.column if table.by_cell else not is_bar)

    def cursor_column(self) -> int | None:
        return self.column - 1 if self.table.by_cell and self.column else None

    def header_style(self, column: Column) -> Style:
        return palette.KEY if self.table.by_cell and column.key == self.column else palette.QUIET

    def step_sideways(self, step: int) -> None:
        if not self.table.by_cell:
            super().step_sideways(step)
            return
        self.column = max(0, min(self.column + step, len(self.table.header) - 1))
        self.move_to(self.row)

    def clicked(self, row: int, column: Column) -> None:
        if row != HEADER:
            self.column = int(column.key)
        super().clicked(row, column)
