"""What a lens shows, apart from any width, and its lines at one width."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import NamedTuple

from rich.text import Text

from workbench.core.display.lines import flowed
from workbench.core.display.strips import Strip, Wrapped
from workbench.core.example import Part

Prose = Callable[[int], Sequence[Text]]  # from a width to lines
Block = Strip | Prose


class Stop(NamedTuple):
    """Columns that the keys for the next and the previous error go to."""

    columns: range
    errors: int = 1


@dataclass(frozen=True)
class Figure:
    """The stops, and the columns that the functions take and give, are of its first strip."""

    blocks: Sequence[Block]
    stops: Sequence[Stop] = ()
    noun: str = "error"
    readout: Callable[[int], Text] | None = None  # what to say of the column under the cursor
    find: Callable[[str | None, str | None], list[range]] | None = None  # by reference and output phrase
    folded: Sequence[Block] | None = None  # a shorter form, for a pane that is not being read
    position: Callable[[int], str] | None = None  # how far into a long text a column is
    summary: str = ""  # for its title
    start: range = range(0)  # the columns that the cursor is on at first
    part: Callable[[range], Part] | None = None  # what some columns stand for, to be tagged

    @property
    def columns(self) -> int:
        return next((len(block.columns) for block in self.blocks if isinstance(block, Strip)), 0)

    def between(self, before: Sequence[Block], after: Sequence[Block]) -> "Figure":
        folded = None if self.folded is None else [*before, *self.folded, *after]
        return replace(self, blocks=[*before, *self.blocks, *after], folded=folded)


def stops_at(errors: Sequence[int]) -> list[Stop]:
    """Given each column's errors, a stop for each run of columns that have some."""
    runs = (list(run) for is_wrong, run in groupby(range(len(errors)), lambda i: errors[i] > 0) if is_wrong)
    return [Stop(range(run[0], run[-1] + 1), sum(errors[i] for i in run)) for run in runs]


def side_by_side(*items: Text) -> Prose:
    return lambda width: flowed(items, width, "  ")


class Page:
    def __init__(self, blocks: Sequence[Block], width: int) -> None:
        self._parts = [Wrapped(each, width) if isinstance(each, Strip) else each(width) for each in blocks]
        self._starts = [0, *accumulate(map(len, self._parts))]
        self._first = next((i for i, part in enumerate(self._parts) if isinstance(part, Wrapped)), None)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Text]:
        return map(self.line, range(len(self)))

    def line(self, y: int, cursor: Container[int] = (), found: Container[int] = ()) -> Text:
        i = bisect_right(self._starts, y) - 1
        part, y = self._parts[i], y - self._starts[i]
        if not isinstance(part, Wrapped):
            return part[y]
        line = part.line(y, cursor, found) if i == self._first else part.line(y)
        if not (cursor or found):
            line.rstrip()
        return line

    def _strip(self) -> tuple[int, Wrapped]:
        parts = zip(self._starts, self._parts, strict=False)
        return next((start, part) for start, part in parts if isinstance(part, Wrapped))

    def lines_of(self, column: int) -> range:
        start, strip = self._strip()
        lines = strip.lines_of(column)
        return range(start + lines.start, start + lines.stop)

    def column_at(self, y: int) -> int:
        """The first column of the band that is nearest to a line."""
        start, strip = self._strip()
        return strip.column_at(max(0, min(y - start, len(strip) - 1)))
