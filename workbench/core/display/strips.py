"""Rows of tokens that wrap together, so that each column stays whole. Only the lines in view are drawn."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import padded, styled
from workbench.redaction import trusted

INDENT = 6
# A terminal that lays out right-to-left text would reverse a run of such words, away from their partners. This
# bar is a Latin letter, so it ends the run. Terminals drop or ignore the invisible marks that are meant for that.
FENCE = "\u01c0"
RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_DIFFERS = Style(underline=True, bold=True)
_CURSOR = palette.CURSOR + palette.ACCENT + Style(dim=False)
_FOUND = Style(reverse=True)


class Cell(NamedTuple):
    text: str  # already redacted, and on one line
    style: Style = palette.PLAIN
    underlined: Sequence[tuple[int, int]] = ()


GAP = Cell("···", palette.QUIET)
BLANK = Cell("")
Column = Sequence[Cell]


class Strip:
    def __init__(
        self, labels: Sequence[str], columns: Sequence[Column], spaced: bool = True, cursor_row: int = 0
    ) -> None:
        """A row for each label, and in each column a cell for each row."""
        self.labels = labels
        self.cursor_row = cursor_row
        self.columns = [_with_bases(column) for column in columns]
        self.indent = max(INDENT, *(cell_len(label) + 1 for label in labels))
        self.sizes = [max(1, *[cell_len(cell.text) for cell in column]) for column in self.columns]
        self._space = " " if spaced else ""

    @cached_property
    def gap(self) -> str:
        texts = "".join(cell.text for column in self.columns for cell in column)
        return self._space + FENCE + self._space if RIGHT_TO_LEFT.search(texts) else self._space


def _with_bases(column: Column) -> Column:
    """A token that starts with a combining mark would put it on whatever stands before."""
    if all(cell.text.isascii() or unicodedata.category(cell.text[0])[0] != "M" for cell in column):
        return column
    return [
        Cell("◌" + cell.text, cell.style) if unicodedata.category((cell.text or " ")[0])[0] == "M" else cell
        for cell in column
    ]


class Wrapped:
    """A strip at one width. When the columns pass it, all the rows go on below, in another band."""

    def __init__(self, strip: Strip, width: int) -> None:
        self._strip = strip
        self._pieces: list[tuple[int, Column, int]] = []  # a column's position, its cells, and their width
        self._bands = [0]
        room, gap, used = max(4, width - strip.indent), len(strip.gap), 0
        for i, (column, size) in enumerate(zip(strip.columns, strip.sizes, strict=True)):
            for cells, span in [(column, size)] if size <= room else _folded(column, room):
                if used and used + span > room:
                    self._bands.append(len(self._pieces))
                    used = 0
                self._pieces.append((i, cells, span))
                used += span + gap

    def __len__(self) -> int:
        return len(self._bands) * len(self._strip.labels)

    def lines_of(self, column: int) -> range:
        """The lines of the band in which a column starts."""
        band = bisect_right(self._bands, bisect_left(self._pieces, column, key=lambda piece: piece[0])) - 1
        return range(band * len(self._strip.labels), (band + 1) * len(self._strip.labels))

    def column_at(self, y: int) -> int:
        return self._pieces[self._bands[y // len(self._strip.labels)]][0] if self._pieces else 0

    def line(self, y: int, cursor: Container[int] = (), found: Container[int] = ()) -> Text:
        strip = self._strip
        band, row = divmod(y, len(strip.labels))
        start, end = [*self._bands[band : band + 2], len(self._pieces)][:2]
        line = Text.assemble((padded(strip.labels[row], strip.indent), palette.QUIET))
        for at, (i, cells, size) in enumerate(self._pieces[start:end]):
            cell, has_cursor = cells[row], row == strip.cursor_row and i in cursor
            text = styled(trusted(padded(cell.text, size)))
            text.stylize_before(cell.style, 0, len(cell.text))
            for stretch in cell.underlined:
                text.stylize(_DIFFERS, *stretch)
            if has_cursor or (i in found and row != strip.cursor_row):
                text.stylize(_CURSOR if has_cursor else _FOUND)
            line.append(strip.gap if at else "", _CURSOR if has_cursor and i - 1 in cursor else palette.QUIET)
            line.append(text)
        return line


def _folded(column: Column, room: int) -> Iterator[tuple[Column, int]]:
    """A column that is wider than a line, as unspaced Japanese is, in pieces. Its mark goes with the first."""
    chopped = [chop_cells(cell.text, room) for cell in column]
    done = [0] * len(column)
    for i in range(max(map(len, chopped))):
        cells = []
        for row, cell in enumerate(column):
            text, at = "".join(chopped[row][i : i + 1]), done[row]
            stretches = [
                (max(0, a - at), b - at) for a, b in cell.underlined if at < b and a < at + len(text)
            ]
            cells.append(Cell(text, cell.style, stretches))
            done[row] += len(text)
        yield cells, max(cell_len(cell.text) for cell in cells)
