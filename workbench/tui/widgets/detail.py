"""The pane that shows one example through a lens, with a cursor that goes from error to error."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Figure, Page, Stop, side_by_side
from workbench.core.display.lines import shortened
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.errors import WorkbenchError
from workbench.features.examples.detail import example_figure
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import dotted
from workbench.tui.widgets.picking import Picking
from workbench.tui.widgets.reader import Reader
from workbench.tui.workers import Paint

_NOWHERE = range(0)
_LONG = 4  # panes full of lines
_PATIENCE = 0.15  # less than the workers' own, since a key that is held down opens one example after another
_WORKING = Figure([side_by_side(Text("working…", palette.WARNING))])


class Detail(Reader):
    def __init__(self, session: Session) -> None:
        super().__init__("detail")
        self.cursor = _NOWHERE  # columns of the figure's first strip
        self.picking: Picking | None = None  # while words are being picked to tag
        self._session = session
        self._shown: tuple[Selection, Example] | None = None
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

    def open(
        self, title: SafeText, shown: tuple[Selection, Example] | None, keep_place: bool = False
    ) -> None:
        # A redraw, as when the causes arrive, must not take away the words that are being picked.
        if (
            self.picking
            and shown
            and self._shown
            and keep_place
            and shown[1].text.raw == self._shown[1].text.raw
        ):
            self._title, self._shown = title, shown
            return
        self._title, self._shown, self.picking = title, shown, None
        self._session.workers.cancel(self._group)
        place = (self.top, self.cursor) if keep_place and not self._is_pointed_anew else None
        if shown is None or not (lens := self.lens):
            self._present(Figure([]) if shown is None else example_figure(*shown), place)
            return

        def work(progress: Progress) -> Paint:
            try:
                figure = example_figure(*shown, lens)
            except WorkbenchError as error:
                problem = error.message.render(self._session.redactor)
                figure = Figure([side_by_side(Text(problem, palette.BAD))])
            return partial(self._present, figure, place)

        # Each lens has a group, so that one which is loading a model holds up no other.
        group = f"{lens} lens of {id(self)}"
        is_behind = self._figure is _WORKING and group == self._group
        self._figure, self._group = _WORKING, group
        self._session.workers.request(group, work, 0 if is_behind else _PATIENCE)
        if self._figure is _WORKING:
            self._present(_WORKING, None)

    def point_at(self, reference: str | None = None, hypothesis: str | None = None) -> None:
        """Mark where one phrase became the other, and scroll there, in the examples that are opened from now on.

        "" is a gap, and None is anything. With neither phrase, nothing is marked any more.
        """
        if self._phrases != (reference, hypothesis) != (None, None):
            self._session.lens = self._session.task.word_lens
            self._is_pointed_anew = True
        self._phrases = reference, hypothesis

    def _present(self, figure: Figure, place: tuple[int, range] | None) -> None:
        found = figure.find(*self._phrases) if figure.find else []
        self._figure, self._pages, self._found = figure, {}, {i for columns in found for i in columns}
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

    def _page(self, width: int) -> Page:
        folded = None if self.is_active or self.is_unfolded else self._figure.folded
        if (key := (width, folded is None)) not in self._pages:
            self._pages[key] = Page(folded or self._figure.blocks, width)
        return self._pages[key]

    def in_full(self, width: int) -> list[Text]:
        return list(Page(self._figure.blocks, width))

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

    def pick(self, otherwise: Callable[[], Figure]) -> None:
        """Start to pick words, in another figure if the columns of this one stand for none."""
        if self._figure.part is None or not self._figure.columns:
            figure = otherwise()
            self._session.workers.cancel(self._group)
            self._present(figure, None)
        figure = self._figure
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
