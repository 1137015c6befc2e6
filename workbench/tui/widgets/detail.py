"""The pane that shows one example through a lens, with a cursor that goes from error to error."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from workbench.apart import HUGE
from workbench.core.display import palette
from workbench.core.display.figure import Figure, Page, Stop, side_by_side
from workbench.core.display.lines import shortened
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.core.text.masking import is_long
from workbench.errors import WorkbenchError
from workbench.features.examples.detail import example_figure
from workbench.features.examples.records import examples
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.picking import Picking
from workbench.tui.widgets.reader import Reader
from workbench.tui.workers import Paint

_NOWHERE = range(0)
_LONG = 4  # panes full of lines
_PATIENCE, _LEAST_PATIENCE = 0.1, 0.01  # seconds; the latter after an example that was not ready in time
_WORKING = Figure([side_by_side(Text("working…", palette.WARNING))])


class Shown(NamedTuple):
    selection: Selection
    row: int
    redactor: Redactor


def _key_of(figure: Figure, width: int, is_open: bool) -> tuple[int, bool]:
    """The width of a page, and whether it is of the whole figure."""
    return width, is_open or figure.folded is None


def _laid_out(figure: Figure, key: tuple[int, bool]) -> Page:
    width, is_whole = key
    return Page((not is_whole and figure.folded) or figure.blocks, width)


class Detail(Reader):
    def __init__(self, session: Session) -> None:
        super().__init__("detail")
        self.cursor = _NOWHERE  # columns of the figure's first strip
        self.picking: Picking | None = None  # while words are being picked to tag
        self._session = session
        self.example: Example | None = None  # whole, once it has been read
        self.on_read: Callable[[Example], object] = lambda example: None
        self._shown: Shown | None = None
        self._figure = Figure([])
        self._pages: dict[tuple[int, bool], Page] = {}
        self._phrases: tuple[str | None, str | None] = None, None
        self._places: list[Stop] = []  # of those phrases
        self._found: set[int] = set()
        self._follows_cursor = self._is_pointed_anew = False
        self._group = ""
        self._room = 0, 0
        self.is_unfolded = False  # even while it is not the active pane

    @property
    def lens(self) -> str:
        """The lens in use. Empty for a task that has one way to show an example."""
        lenses = self._session.task.lenses
        return self._session.lens if self._session.lens in lenses else next(iter(lenses), "")

    def open(self, title: SafeText, shown: Shown | None, keep_place: bool = False) -> None:
        # A redraw, as when the causes arrive, must not take away the words that are being picked.
        if self.picking and shown and keep_place and self._has_texts_of(shown):
            self._title, self._shown = title, shown
            return
        self._title, self._shown, self.picking, self.example = title, shown, None, None
        place = (self.top, self.cursor) if keep_place and not self._is_pointed_anew else None
        if shown is None:
            self._session.workers.cancel(self._group)
            self._pages = {}
            self._present(Figure([]), place)
        else:
            self._find(self.reading(), place)

    def _has_texts_of(self, shown: Shown) -> bool:
        texts, rows = shown.selection.task.texts, np.array([shown.row])
        return self.example is not None and all(
            column.take(rows).to_redact() == [self.example.text.raw[name]] for name, column in texts.items()
        )

    def reading(self) -> Callable[[], tuple[Example, Figure]]:
        """The work of redacting and drawing the example that is open, which is slow if it is long."""
        assert self._shown is not None
        (selection, row, redactor), lens = self._shown, self.lens

        def read() -> tuple[Example, Figure]:
            (example,) = examples(selection, np.array([row]), redactor, every_score=False)
            try:
                return example, example_figure(selection, example, lens)
            except WorkbenchError as error:
                problem = error.message.render(selection.workspace.redactor)
                return example, Figure([side_by_side(Text(problem, palette.BAD))])

        return read

    def _find(
        self,
        read: Callable[[], tuple[Example, Figure]],
        place: tuple[int, range] | None,
    ) -> None:
        """Read an example and lay it out off the UI thread. Until then the pane shows none of it."""
        width, is_open, phrases = max(1, self.size.width - 4), self._is_open, self._phrases

        def work(progress: Progress) -> Paint:
            example, figure = read()
            progress.step("Laying out")
            key, found = _key_of(figure, width, is_open), figure.find(*phrases) if figure.find else []
            is_ahead = width > 1 and is_long(example.text.raw)
            return partial(arrive, example, figure, found, {key: _laid_out(figure, key)} if is_ahead else {})

        def arrive(
            example: Example, figure: Figure, found: list[range], pages: dict[tuple[int, bool], Page]
        ) -> None:
            self.example, self._pages = example, pages
            self._present(figure, place, found)
            self.on_read(example)

        # Each lens has a group, so that one which is loading a model holds up no other. So have huge texts.
        is_huge, workers = self._is_huge(), self._session.workers
        group = f"{self.lens} lens of {id(self)}{', huge' if is_huge else ''}"
        is_behind = is_huge or (self._figure is _WORKING and group == self._group)
        workers.cancel(self._group)
        self._figure, self._group, self._pages = _WORKING, group, {}
        workers.request(group, work, _LEAST_PATIENCE if is_behind else _PATIENCE)
        if self._figure is _WORKING:
            self._present(_WORKING, None)

    def _is_huge(self) -> bool:
        assert self._shown is not None
        task, rows = self._shown.selection.task, np.array([self._shown.row])
        columns = *task.texts.values(), *task.searched.values()
        return bool(sum(column.take(rows).values.nbytes for column in columns) > HUGE)

    def point_at(self, reference: str | None = None, hypothesis: str | None = None) -> None:
        """Mark where one phrase became the other, and scroll there, in the examples that are opened from now on.

        "" is a gap, and None is anything. With neither phrase, nothing is marked any more.
        """
        if self._phrases != (reference, hypothesis) != (None, None):
            self._session.lens = self._session.task.word_lens
            self._is_pointed_anew = True
        self._phrases = reference, hypothesis

    def _present(self, figure: Figure, place: tuple[int, range] | None, found: Sequence[range] = ()) -> None:
        self._figure, self._found = figure, {i for columns in found for i in columns}
        self._places = [Stop(columns) for columns in found]
        self._is_pointed_anew &= figure.find is None  # until a figure has come that can show the place
        self.top, self.cursor = place or (0, _NOWHERE)
        if self.cursor.stop > figure.columns or not self.cursor:
            self.cursor = found[0] if found else range(1) if figure.readout else figure.start
        # A place that is kept may not have been scrolled to yet.
        self._follows_cursor = bool(found or figure.start) and (
            place is None or self._follows_cursor or not place[1]
        )
        self.paint()

    @property
    def _is_open(self) -> bool:
        return self.is_active or self.is_unfolded

    def _page(self, width: int) -> Page:
        if (key := _key_of(self._figure, width, self._is_open)) not in self._pages:
            self._pages[key] = _laid_out(self._figure, key)
        return self._pages[key]

    def title(self) -> SafeText:
        names, current = self._session.task.lenses if self._shown else [], self.lens
        if len(names) < 2:
            return dotted(self._title, self._figure.summary)
        every = f"{self._title} · " + " ".join(f"[{name}]" if name == current else name for name in names)
        room = self.size.width - 4
        if cell_len(every) <= room:
            return trusted(every)
        return trusted(f"{shortened(self._title, room - len(current) - 5)} · [{current}]")

    def footnote(self) -> SafeText:
        if self.picking:
            return trusted("pick the words to tag" if self.picking.anchor is None else "← → widen, t tags")
        position = self._position()
        # In a long text the position says more than the count of lines below.
        return dotted(self._place_among_found(), self._place_among_errors(), position or super().footnote())

    def how_to_scroll(self) -> str:
        return "" if self.is_active or {"next-pane", "read"} & self._session.used else "tab to scroll"

    def _position(self) -> str:
        width, height = self._room
        if self._figure.position is None or not width or len(page := self._page(width)) <= _LONG * height:
            return ""
        return self._figure.position(self.cursor.start if self._sees_cursor() else page.column_at(self.top))

    def _sees_cursor(self) -> bool:
        width, height = self._room
        lines = self._page(width).lines_of(self.cursor.start) if self.cursor else _NOWHERE
        return bool(lines) and self.top <= lines[-1] < self.top + max(height, 5)

    def _place_among_found(self) -> str:
        if (count := len(self._places)) < 2:
            return ""
        here = Stop(self.cursor)
        return (
            f"place {self._places.index(here) + 1:,} of {count:,}"
            if here in self._places
            else f"{count:,} places"
        )

    def _place_among_errors(self) -> str:
        stops, noun = self._figure.stops, self._figure.noun
        if not (total := sum(stop.errors for stop in stops)):
            return ""
        at = bisect_left(stops, self.cursor.start, key=lambda stop: stop.columns.start)
        if at == len(stops) or stops[at].columns != self.cursor:
            advice = f"press . for the next {'place' if len(self._places) > 1 else noun}"
            return "" if "next-error" in self._session.used else advice
        first = sum(stop.errors for stop in stops[:at]) + 1
        last = f"-{first + stops[at].errors - 1:,}" if stops[at].errors > 1 else ""
        return f"{noun} {first:,}{last} of {total:,}"

    def content(self, width: int, height: int) -> Sequence[Text]:
        example, figure = self.example, self._figure
        is_slow = example and is_long(example.text.raw) and figure is not _WORKING and not self.picking
        if example and is_slow and _key_of(figure, width, self._is_open) not in self._pages:
            self._find(lambda: (example, figure), (self.top, self.cursor))
        page, readout = self._page(width), self._figure.readout
        height = max(1, height - (readout is not None))
        self._room = width, height
        if self._follows_cursor:
            self._follows_cursor, lines = False, page.lines_of(self.cursor.start)
            if lines.start < self.top or lines.stop > self.top + height:
                # A band of context above it, if that fits.
                context = len(lines) if 2 * len(lines) <= height else 0
                self.top = 0 if lines.stop <= height else lines.start - context
        shown = [page.line(y, self.cursor, self._found) for y in self.window(len(page), height)]
        if readout is None:
            return shown
        keys = Text("  ← →" if self.is_active else "", palette.KEY)
        return [*shown, *[Text()] * (height - len(shown)), readout(self.cursor.start) + keys]

    def pick(self, otherwise: Callable[[Example], Figure]) -> None:
        """Start to pick words, in another figure if the columns of this one stand for none."""
        if (example := self.example) is None:
            raise WorkbenchError("This example is still being read.")
        if self._figure.part is None or not self._figure.columns:
            self._session.workers.request(
                self._group, lambda progress: partial(self._pick_in, otherwise(example))
            )
        else:
            self._pick_in(self._figure)

    def _pick_in(self, figure: Figure) -> None:
        if figure is not self._figure:
            self._pages = {}
            self._present(figure, None)
        assert figure.part is not None
        first = figure.stops[0].columns if figure.stops else range(1)
        self.picking = Picking(figure.part, figure.columns, self.cursor or first)
        self._move(self.picking.columns)

    def stop_picking(self) -> None:
        if self.picking:
            self.picking = None
            self.open(self._title, self._shown)

    def picking_handlers(self) -> Handlers:
        picking = self.picking
        assert picking is not None

        def go(column: Callable[[], int]) -> None:
            picking.move_to(column())
            self._move(picking.columns)

        def band(step: int) -> int:
            page = self._page(self._room[0])
            lines = page.lines_of(picking.edge)
            return page.column_at(lines.stop if step > 0 else lines.start - 1)

        def anchor() -> None:
            picking.switch_anchor()
            self._move(picking.columns)

        def error(step: int) -> None:
            self._go_to_error(step)
            picking.columns, picking.anchor = self.cursor, None

        places: dict[str, Callable[[], int]] = {
            "left": partial(picking.beside, -1),
            "right": partial(picking.beside, 1),
        }
        places |= {
            "up": partial(band, -1),
            "down": partial(band, 1),
            "first": lambda: 0,
            "last": lambda: picking.size,
        }
        handlers: Handlers = {name: partial(go, column) for name, column in places.items()}
        if self._figure.stops:
            handlers |= {"next-error": partial(error, 1), "previous-error": partial(error, -1)}
        return handlers | {
            "pick-move": handlers["right"],
            "pick-anchor": anchor,
            "back": self.stop_picking,
            "tag-part": self.stop_picking,
        }

    def error_handlers(self) -> Handlers:
        """Where a phrase that is pointed at has several places, the keys go from one of those to the next."""
        stops = self._places if len(self._places) > 1 else self._figure.stops
        steps = {"next-error": 1, "previous-error": -1} if stops and self.display else {}
        return {name: partial(self._go_to_error, step, stops) for name, step in steps.items()}

    def _go_to_error(self, step: int, stops: Sequence[Stop] = ()) -> None:
        """Step from the cursor, or from the lines in view if it is not among them. The stops wrap around."""
        stops, (width, height) = stops or self._figure.stops, self._room
        page = self._page(width)
        if self._sees_cursor():
            search = bisect_right if step > 0 else bisect_left
            at = search(stops, self.cursor.start, key=lambda stop: stop.columns.start)
        else:
            edge = self.top if step > 0 else self.top + height
            at = bisect_left(stops, edge, key=lambda stop: page.lines_of(stop.columns.start)[-1])
        self._move(stops[(at - (step < 0)) % len(stops)].columns)

    def _step(self, by: int) -> None:
        at = max(0, min(self.cursor.start + by, self._figure.columns - 1))
        self._move(range(at, at + 1))

    def _move(self, columns: range) -> None:
        self.cursor, self._follows_cursor = columns, True
        self.paint()

    def handlers(self) -> Handlers:
        steps = {"left": -1, "right": 1} if self._figure.readout or self._figure.stops else {}
        move = self._step if self._figure.readout else self._go_to_error
        return {**super().handlers(), **{name: partial(move, by) for name, by in steps.items()}}
