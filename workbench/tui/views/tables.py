"""A view made of tables. One shows at a time, with the examples under its cursor beside or below it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.timer import Timer

from workbench.core.display.tables import Table, in_order_of
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.analysis import Analysis, Request
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import WIDE, View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.chart_pane import ChartPane
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.widgets.table_pane import BLANK, TablePane
from workbench.tui.workers import PATIENCE, Paint

T = TypeVar("T")

_LEAST_LIST = 5
_TALL = 40
_ROOM_FOR_DETAIL = 16


@dataclass(frozen=True)
class Section:
    """`build` may give several tables in turn, each fuller than the last."""

    name: str
    build: Callable[[Selection, Redactor, Progress], Table | Iterable[Table]]
    hints: Sequence[str] = ()
    whole: bool = False  # it gives up none of its rows to make room for examples
    metric: str = ""  # whose card explains it
    variants: int = 1
    tall: bool = False  # it leaves the examples only the least room
    lists: str = ""  # the query of the examples that its rows are, if each is one

    @classmethod
    def of(
        cls, name: str, find: Callable[[Selection, Redactor], T], table: Callable[[T], Table], *hints: str
    ) -> "Section":
        """A section that finds its result in one step, and reports no progress."""
        return cls(name, lambda selection, redactor, _: table(find(selection, redactor)), hints)


class Place(NamedTuple):
    section: str
    row: int
    column: int
    example: int | None


class TableView(View):
    DEFAULT_CSS = """
    TableView.wide { layout: horizontal; }
    TableView > Vertical { height: 1fr; width: 1fr; }
    TableView.roomy > Vertical { layout: horizontal; }
    TableView.roomy ExampleList { width: 1.5fr; }
    TableView.wide > TablePane { height: 100% !important; }
    """

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self.pane = TablePane(self._list_examples, self._open)
        self.list = ExampleList(self.session, main.sort_by)
        self._chart = ChartPane()
        self._beside = Vertical(self.list, self.list.detail, self._chart)
        self._section = ""
        self._variant = 0  # of the task's analyses that have several
        self._built: dict[str, tuple[object, Table]] = {}
        self._place: Place | None = None
        self._ticker: Timer | None = None

    @classmethod
    def analyses(cls, session: Session) -> list[Analysis[Any]]:
        """The tables that the task has for this view."""
        return [
            each
            for each in session.task.analyses
            if each.view == cls.ACTION and each.suits(session.selection.scored)
        ]

    def sections(self) -> Sequence[Section]:
        return [
            Section(one.name, partial(self._table_of, one), one.hints, one.whole, one.metric, one.variants)
            for one in self.analyses(self.session)
        ]

    def _table_of(
        self, analysis: Analysis[Any], selection: Selection, redactor: Redactor, progress: Progress
    ) -> Table:
        request = Request(selection, redactor, progress, analysis.top, self._variant, self.table_width)
        return analysis.table(analysis.compute(self.widened(request, selection)))

    def widened(self, request: Request[Any], selection: Selection) -> Request[Any]:
        """The request, with whatever else this view gives an analysis."""
        return request

    def _next_variant(self) -> None:
        self._variant, self.pane.row = (self._variant + 1) % self.section.variants, 0
        self.show_section(self.section.name)

    def current_class(self) -> int | None:
        return self.pane.row if self.pane.table.lists_classes else None

    def current_metric(self) -> str:
        return self.section.metric

    def depends_on(self) -> object:
        """Whatever the tables are made from, besides the selection."""
        return self.reads_review() and self.session.workspace.annotations.revision

    @property
    def section(self) -> Section:
        sections = self.sections()
        return next((each for each in sections if each.name == self._section), sections[0])

    @property
    def table_width(self) -> int:
        width, height = self.app.size
        return width // 2 if width >= WIDE and height < _TALL else width

    @property
    def key_here(self) -> str:
        return self.pane.current.key if self.pane.current else ""

    def compose(self) -> ComposeResult:
        yield from (self.pane, self._beside)

    def panes(self) -> Sequence[Pane]:
        return self.pane, self.list, self.list.detail

    def fit(self, width: int, height: int) -> None:
        # With room both ways, the table takes the whole width, over a list and a detail pane side by side.
        is_roomy = width >= WIDE and height >= _TALL
        table, is_wide, room = self.pane.table, width >= WIDE and not is_roomy, self.room(height)
        has_chart = any(row.chart for row in table.rows[:1])
        if is_roomy:
            most = room * 3 // 5
        elif self.section.whole:
            most = 10**6
        elif self.section.tall:
            most = max(room - _LEAST_LIST, 1)
        elif has_chart:
            most = room // 3 + 1
        else:
            most = max(room // 2, room - 2 * _LEAST_LIST, min(12, room - _LEAST_LIST))
        lines = min(self.pane.lines_wanted(width), most)
        opens = any(row.query is not None or table.by_cell for row in table.rows[:1])
        has_room = opens and (is_wide or room - lines >= _LEAST_LIST)
        self.set_class(is_wide, "wide")
        self.set_class(is_roomy, "roomy")
        self.pane.styles.height = lines if has_room and not is_wide else "1fr"
        self._beside.display, self._chart.display = has_room, has_chart
        self.list.display = has_room and not has_chart
        self.list.detail.display = self.list.display and (width >= WIDE or room - lines >= _ROOM_FOR_DETAIL)
        self.examples = self.list if self.list.display else None
        self.activate(self.active)

    def prepare(self, scene: Scene) -> Paint:
        return partial(self._fill, scene)

    def show_section(self, name: str) -> None:
        self._section = name
        self.activate(self.pane)
        self._fill(self.session.scene)

    def _fill(self, scene: Scene) -> None:
        section, pane = self.section, self.pane
        if pane.name_shown != section.name:
            pane.name_shown, pane.table, pane.left = section.name, BLANK, 0
        pane.hints = section.hints
        pane.others = {each.name: partial(self.show_section, each.name) for each in self.sections()}
        self._place = self._place or (self.place() if pane.current else None)
        source = scene.selection.workspace, scene.basis, self._variant, self.depends_on()
        self.stop()
        if (built := self._built.get(section.name)) and built[0] == source:
            self._show(built[1])
            return
        progress, shown = Progress("Working"), pane.table

        def tables() -> Iterator[Table]:
            made = section.build(scene.selection, scene.selection.workspace.redactor, progress)
            yield from [made] if isinstance(made, Table) else made

        pane.progress = progress
        self._draw_on(tables(), source, PATIENCE)
        if pane.progress is progress:
            if pane.table is shown:
                self._show(BLANK)  # The old table is of other examples.
            self._ticker = self.set_interval(0.25, pane.paint)

    def _draw_on(
        self, tables: Iterator[Table], source: object, patience: float, is_first: bool = True
    ) -> None:
        def work(progress: Progress) -> Paint:
            try:
                return partial(arrive, next(tables, None))
            except WorkbenchError as error:
                return partial(arrive, replace(BLANK, empty=error.message.render(self.session.redactor)))

        def arrive(table: Table | None) -> None:
            if table is None:
                self._built[self.section.name] = source, self.pane.table
                self.stop()
                self.pane.paint()
            else:
                self._show(table if is_first else in_order_of(self.pane.table, table))
                self._draw_on(tables, source, 0.02, is_first=False)

        self.session.workers.request("table", work, patience, self.pane.progress)

    def stop(self) -> None:
        self.session.workers.cancel("table")
        self.pane.progress = None
        if self._ticker is not None:
            self._ticker.stop()

    def _stop_on_request(self) -> None:
        self.stop()
        stopped = replace(BLANK, empty="Stopped. Open this table again to go on.")
        self._show(self.pane.table if self.pane.current else stopped)

    def _show(self, table: Table) -> None:
        place, key = self._place or (self.place() if self.pane.current else None), self.key_here
        if table is not BLANK:
            self._place = None
        row, column = table.start
        if place and place.section == self.pane.name_shown:
            row, column = place.row, place.column
        if key and self.pane.row == row != 0:
            row = next((i for i, each in enumerate(table.rows) if each.key == key), row)
        self.pane.show(table, row, column)
        self.fit(*self.app.size)
        self._list_examples(place and place.example)

    def _list_examples(self, row: int | None = None) -> None:
        query, current = self.pane.query_here, self.pane.current
        self.session.workers.cancel("preview")
        if current is not None and query is not None:
            self.session.pointers, self.session.titles = {query: current.phrases}, {query: current.title}
        if current is not None and (chart := current.chart):
            self.session.workers.request("preview", lambda progress: partial(self._chart.show, chart()))
        elif query is None or current is None or self.examples is None:
            self.list.forget(None)
            self.list.redraw()
        else:
            self.preview(self.session.selection.but(opened=query, sort=current.sort or None), row)

    def _open(self) -> None:
        if (query := self.pane.query_here) is not None and (row := self.pane.current):
            example = None if self.active is self.pane else self.list.current_row
            self.main.open(query, example, row.sort or None)

    def _next_section(self, step: int) -> None:
        names = [each.name for each in self.sections()]
        self.show_section(names[(names.index(self.section.name) + step) % len(names)])

    def listed(self) -> State | None:
        if self.section.lists:
            return replace(self.session.wanted, opened=self.section.lists, sort="")
        return super().listed()

    def place(self) -> Place:
        return Place(self.pane.name_shown, self.pane.row, self.pane.column, self.list.current_row)

    def return_to(self, place: Place) -> None:
        self._place, self._section = place, place.section

    def within(self) -> list[str | int | None]:
        return [*self.place()[:3]]

    def resumed(self, within: list[Any], row: int | None) -> Place:
        return Place(within[0], within[1], within[2], row)

    def remapped(self, place: Place, mapping: RowMapping) -> Place:
        return place._replace(example=mapping.row(place.example))

    def start_again(self, place: Place) -> None:
        self._built.clear()
        self.pane.progress = None
        self.list.forget(place.example)

    def hints(self) -> Sequence[str]:
        return self.HINTS or ("open", "next-table", "back", "filter", "tag", "export")

    def handlers(self) -> Handlers:
        handlers = super().handlers()
        if self.pane.query_here is not None:
            handlers["open"] = self._open
        if len(self.sections()) > 1:
            handlers["next-table"] = partial(self._next_section, 1)
            handlers["previous-table"] = partial(self._next_section, -1)
        if self.section.variants > 1:
            handlers["kind"] = self._next_variant
        if self.pane.progress is not None:
            handlers["back"] = self._stop_on_request
        return handlers
