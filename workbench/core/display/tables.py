"""A table whose rows or cells stand for examples. The screen moves a cursor over it, and a command prints it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple, TypedDict

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.charts import Chart
from workbench.core.display.lines import clipped, padded, styled, wrapped
from workbench.core.display.numbers import amount, difference, metric_value
from workbench.core.metrics import one_class
from workbench.core.metrics.metric import METRICS, Metric
from workbench.core.query.links import Link
from workbench.redaction import one_line, trusted

NO_METRIC = "No metric applies under this filter."
_NARROWEST = 14
_WORST = 5


class Cell(NamedTuple):
    text: str  # already redacted
    style: Style = palette.PLAIN
    query: str | None = None


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell | str]
    query: str | None = None
    about: str = ""  # shown while the cursor is on the row
    sort: str = ""
    key: str = ""  # what the row is about, so that the cursor stays with it and actions can name it
    phrases: tuple[str | None, str | None] = None, None  # of the reference and of the output, to point at
    chart: Callable[[], Chart] | None = None  # shown in place of the examples
    title: str = ""  # of the list of its examples, where their query cannot be put into words
    runs_across: bool = False  # on screen its one cell takes the width of all

    def cell(self, column: int) -> Cell:
        cell = self.cells[column] if column < len(self.cells) else ""
        return Cell(cell) if isinstance(cell, str) else cell

    def query_at(self, column: int) -> str | None:
        query = self.query if (own_query := self.cell(column).query) is None else own_query
        return query.raw if isinstance(query, Link) else query


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[Text] = ()
    empty: str = "Nothing here."
    left: Container[int] = (0,)  # the columns of text, which are squeezed where room is short
    by_cell: bool = False  # the cursor is on a cell, and not on a row
    start: tuple[int, int] = (0, 0)  # where the cursor is at first
    tight: bool = False  # one space between columns, and not two

    lists_classes: bool = False  # row i is about class i

    def widths(self, room: int) -> list[int]:
        """The columns' widths, without the gaps between them."""
        widths = [max(cell_len(title), 1) for title in self.header]
        for row, i in product((each for each in self.rows if not each.runs_across), range(len(widths))):
            widths[i] = max(widths[i], cell_len(one_line(trusted(row.cell(i).text[:400]))))
        excess = sum(widths) + (2 - self.tight) * (len(widths) - 1) - room
        while excess > 0 and (
            loose := [i for i, each in enumerate(widths) if i in self.left and each > _NARROWEST]
        ):
            widths[max(loose, key=widths.__getitem__)] -= 1
            excess -= 1
        return widths


def in_order_of(shown: Table, fuller: Table) -> Table:
    """The fuller table, with the rows that are shown already in their places, and its new ones after them."""
    places = {row.key: i for i, row in enumerate(shown.rows) if row.key}
    return replace(fuller, rows=sorted(fuller.rows, key=lambda row: places.get(row.key, len(shown.rows))))


def worst_of(table: Table, nouns: str, key: Callable[[int], Any] = int) -> Table:
    """The few rows that a report has room for. `key` takes a row's place, and is lowest for the worst."""
    rows = [table.rows[i] for i in sorted(range(len(table.rows)), key=key)[:_WORST]]
    if len(rows) == len(table.rows):
        return replace(table, rows=rows)
    return replace(table, header=[f"worst {len(rows)} {nouns}", *table.header[1:]], rows=rows, notes=())


def note(text: str, style: Style = palette.PLAIN) -> Text:
    return styled(trusted(text), style)


def warning(text: str) -> Text:
    return note(f"! {text}", palette.WARNING)


def printed(table: Table, width: int, with_queries: bool = False, fits: bool = False) -> list[Text]:
    """Unless it `fits` the width, a table may run past it, so that labels and queries can be copied whole."""
    lines = [line for each in table.notes for line in wrapped(each, width)]
    if not table.rows:
        return [*lines, *wrapped(Text(table.empty), width)]
    widths, gap = table.widths(width if fits else max(width, 160)), " " * (2 - table.tight)
    header = Row([Cell(title, palette.QUIET) for title in table.header], "query")
    for row in (header, *table.rows):
        cells = (row.cell(i) for i in range(len(widths)))
        line = Text(gap).join(
            styled(trusted(padded(clipped(trusted(cell.text), size), size, i not in table.left)), cell.style)
            for i, (cell, size) in enumerate(zip(cells, widths, strict=True))
        )
        if with_queries and row.query:
            line.append(gap + one_line(trusted(row.query)), palette.QUIET)
        line.rstrip()
        lines.append(line)
    return lines


def change_cell(name: str, before: float | None, after: float | None) -> Cell:
    if before is None or after is None or abs(after - before) < 1e-12:
        return Cell("")
    return Cell(
        difference(name, after - before), change_style(one_class.find(name) or METRICS[name], after - before)
    )


def change_style(metric: Metric, change: float) -> Style:
    if metric.is_neutral:
        return palette.PLAIN
    return palette.GOOD if (change > 0) == metric.higher_is_better else palette.BAD


def count_cell(count: float, largest: float, query: str | None = None, is_right: bool = False) -> Cell:
    style = palette.PLAIN if is_right else palette.WORST if 2 * count >= largest else palette.BAD
    return Cell(amount(count) if count else "·", style if count else palette.QUIET, query)


class Compared(TypedDict):
    n: int
    a: float | None
    b: float | None
    query: Link


def pair_row(title: str, each: Compared, like: str, *more: str) -> Row:
    """A number in two runs. `like` is a metric that is written and judged as it is."""
    scores = (
        metric_value(like, each["a"]),
        metric_value(like, each["b"]),
        change_cell(like, each["a"], each["b"]),
    )
    return Row([title, f"{each['n']:,}", *scores, *more], each["query"], key=title)
