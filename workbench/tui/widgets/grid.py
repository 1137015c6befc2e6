"""A table cropped on both axes. Only the cells in view are ever made, so its size costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from rich.style import Style
from rich.text import Span, Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, padded
from workbench.redaction import SafeText, trusted
from workbench.redaction.redactor import PLACEHOLDER
from workbench.tui.actions import Handlers
from workbench.tui.widgets.canvas import Pane

HEADER = -1
GAP = 1
_MARGIN = 2  # the frame and a space

Callback = Callable[[], object]


@dataclass(frozen=True)
class Column:
    key: str | int
    title: SafeText
    width: int
    right: bool = False
    stretches: bool = False  # takes whatever room is left, and may be squeezed


class Cell(NamedTuple):
    text: SafeText
    style: Style = palette.PLAIN


class Columns(NamedTuple):
    """The head and the tail stay in place while the body scrolls between them."""

    head: Sequence[Column]
    body: Sequence[Column] = ()
    tail: Sequence[Column] = ()


class Grid(Pane):
    has_header = True
    first_row = 0
    lines_above = 0  # between the frame and the header

    def __init__(
        self, classes: str = "", on_move: Callback = lambda: None, on_open: Callback = lambda: None
    ) -> None:
        """`on_open` is called after a click on a row."""
        super().__init__(classes)
        self._on_move, self._on_open = on_move, on_open
        self.row = 0
        self.top = 0
        self.left = 0
        self.hidden_right = 0  # body columns that did not fit, when last drawn

    def row_count(self) -> int:
        raise NotImplementedError

    def columns(self, width: int) -> Columns:
        raise NotImplementedError

    def cells(self, rows: range, columns: Sequence[Column]) -> list[list[Cell]]:
        raise NotImplementedError

    def when_empty(self) -> SafeText:
        return trusted("Nothing here.")

    def moved(self) -> None:
        """Called after the user has moved the cursor."""
        self._on_move()

    def position(self) -> str:
        return f"{self.row + 1:,} of {self.row_count():,}" if self.row_count() else ""

    def clicked(self, row: int, column: Column) -> None:
        if row != HEADER:
            self.move_to(row)
            self._on_open()

    def cursor_column(self) -> int | None:
        """The body column that must be in view, if the cursor is on a cell."""
        return None

    def is_cursor(self, row: int, column: Column) -> bool:
        return row == self.row

    def header_style(self, column: Column) -> Style:
        return palette.QUIET

    def handlers(self) -> Handlers:
        page = max(1, self.size.height - 3)
        steps = {"up": -1, "down": 1, "page-up": -page, "page-down": page}
        return {
            **{name: partial(self.scroll_by, step) for name, step in steps.items()},
            "first": partial(self.move_to, 0),
            "last": partial(self.move_to, self.row_count()),
            "left": partial(self.step_sideways, -1),
            "right": partial(self.step_sideways, 1),
        }

    def scroll_by(self, rows: int) -> None:
        self.move_to(self.row + rows if rows == -1 else max(0, self.row + rows))

    def move_to(self, row: int) -> None:
        self.row = max(self.first_row, min(row, self.row_count() - 1))
        self.moved()
        self.paint()

    def step_sideways(self, step: int) -> None:
        self.left = max(0, self.left + min(step, self.hidden_right))
        self.paint()

    def content(self, width: int, height: int) -> Sequence[Text]:
        if not self.row_count():
            return [Text(self.when_empty(), palette.QUIET)]
        columns = self._in_view(self.columns(width), width)
        rows = self.scrolled(height)
        table = list(zip(rows, self.cells(rows, columns), strict=True))
        if self.has_header:
            table.insert(0, (HEADER, [Cell(column.title, self.header_style(column)) for column in columns]))
        first = 1 + self.lines_above
        return [self._line(y, row, cells, columns) for y, (row, cells) in enumerate(table, first)]

    def scrolled(self, height: int) -> range:
        """Bring the cursor into view, and give the rows that then are."""
        page = max(1, height - self.has_header)
        if self.row != HEADER and not self.top <= self.row < self.top + page:
            # Half a page at a time: over SSH, most moves then repaint two lines and not all of them.
            self.top = self.row - page // 2
        self.top = max(0, min(self.top, self.row_count() - page))
        return range(self.top, min(self.top + page, self.row_count()))

    def _in_view(self, columns: Columns, width: int) -> list[Column]:
        room = width + GAP - sum(column.width + GAP for column in (*columns.head, *columns.tail))
        self.left = min(self.left, max(0, len(columns.body) - 1))
        if (wanted := self.cursor_column()) is not None:
            self._scroll_to_column(wanted, columns.body, room)
        body = _fitting(columns.body[self.left :], room)
        self.hidden_right = len(columns.body) - self.left - len(body)
        shown = [*columns.head, *body, *columns.tail]
        spare = room - sum(column.width + GAP for column in body)
        stretching = [i for i, column in enumerate(shown) if column.stretches]
        for i in stretching:
            shown[i] = replace(shown[i], width=max(1, shown[i].width + spare // len(stretching)))
        return shown

    def _scroll_to_column(self, wanted: int, body: Sequence[Column], room: int) -> None:
        if not self.left <= wanted < self.left + len(_fitting(body[self.left :], room)):
            last = len(_fitting(body[::-1], room))
            self.left = max(0, min(wanted - last // 2, len(body) - last))
        while self.left and len(_fitting(body[self.left - 1 :], room)) > len(body) - self.left:
            self.left -= 1

    def _line(self, y: int, row: int, cells: Sequence[Cell], columns: Sequence[Column]) -> Text:
        cursor = palette.CURSOR if self.is_active else palette.RESTING_CURSOR
        # One Text for the line, since one for each cell takes most of a repaint.
        line, spans, x, joined = "", list[Span](), _MARGIN, False
        for cell, column in zip(cells, columns, strict=True):
            is_cursor, gap = self.is_cursor(row, column), GAP if x > _MARGIN else 0
            text = padded(clipped(cell.text, column.width), column.width, column.right).replace("\t", " ")
            start, line = len(line) + gap, line + " " * gap + text
            if is_cursor:
                spans.append(Span(start - gap if joined else start, len(line), cursor))
            elif cell.style:
                spans.append(Span(start, len(line), cell.style))
            if "[" in text and not is_cursor:
                marks = PLACEHOLDER.finditer(line, start)
                spans += (Span(*each.span(), palette.REDACTED) for each in marks)
            self.link(y, x, column.width + GAP, partial(self._click, row, column))
            x += column.width + GAP
            joined = is_cursor
        return Text(line, spans=spans)

    def _click(self, row: int, column: Column) -> None:
        self.activate()
        self.clicked(row, column)


def _fitting(columns: Sequence[Column], room: int) -> list[Column]:
    """As many columns as fit, and always the first."""
    fitting: list[Column] = []
    for column in columns:
        room -= column.width + GAP
        if room < 0 and fitting:
            break
        fitting.append(column)
    return fitting
