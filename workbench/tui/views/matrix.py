"""The Matrix view: confused pairs, the matrix, and the examples under the cursor."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical

from workbench.arrays import Ints
from workbench.core.display.lines import shortened
from workbench.core.query.completion import matching
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import MATRIX
from workbench.core.task.matrix import JOINER, ORDERS
from workbench.errors import unknown
from workbench.redaction import one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.controls.reloading import ask_merge
from workbench.tui.controls.thresholds import typed_number
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import WIDE, View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.widgets.footer import among
from workbench.tui.widgets.grid import HEADER
from workbench.tui.widgets.matrix_grid import MatrixGrid
from workbench.tui.widgets.pair_list import PairList
from workbench.tui.workers import Paint

MANY_CLASSES = 15
_TALL, _LEAST_LIST = 34, 6


class Place(NamedTuple):
    cell: tuple[int | None, int | None]
    pair_row: int
    example: int | None
    active: Pane


class MatrixView(View):
    TITLE, ACTION = "Matrix", "matrix"
    HINTS = ("open", "back", "filter", "tag", "export", "lower", "queue")
    DEFAULT_CSS = """
    MatrixView.wide { layout: horizontal; }
    MatrixView #classes { height: 3fr; }
    MatrixView #examples { height: 1fr; min-height: 5; }
    MatrixView.wide #classes { width: 6fr; height: 100%; }
    MatrixView.wide #examples { width: 5fr; height: 100%; }
    MatrixView.roomy #examples { layout: horizontal; }
    MatrixView #classes Pane.active { height: 2fr; }
    MatrixView.wide #classes Pane.matrix { height: 2fr; }
    MatrixView.wide #classes Pane.pairs { height: 1fr; }
    """

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        matrix = self.session.scene.matrix
        assert matrix is not None
        self._labels = [one_line(label) for label in matrix.labels(self.session.redactor)]
        self._is_large = matrix.classes > MANY_CLASSES
        self._pairs_wanted: bool | None = None
        self._order = ORDERS[0]
        self._ordered = lru_cache(4)(self._order_for)
        self._place: Place | None = None
        self.grid = MatrixGrid(matrix, self._labels, self._matrix_moved, self._open)
        self.pairs = PairList(matrix, self._labels, self._pair_moved, self._open)
        self.examples: ExampleList = ExampleList(self.session, main.sort_by)
        self._by_pair = self._is_large  # whether the list follows the pairs' cursor or the matrix's
        self._class_panes = Vertical(*self.panes()[:2], id="classes")
        pairs = matrix.pairs()  # The cursor starts on the largest error.
        self.grid.row, self.grid.column = pairs[0, :2].tolist() if len(pairs) else (0, 0)

    @classmethod
    def suits(cls, session: Session) -> bool:
        return session.scene.matrix is not None

    def compose(self) -> ComposeResult:
        yield self._class_panes
        yield Vertical(self.examples, self.examples.detail, id="examples")

    def panes(self) -> Sequence[Pane]:
        classes = (self.pairs, self.grid) if self._is_large else (self.grid, self.pairs)
        return *classes, self.examples, self.examples.detail

    def fit(self, width: int, height: int) -> None:
        has_pairs = self._is_large if self._pairs_wanted is None else self._pairs_wanted
        room, fitted = self.room(height), self.grid.row_count() + 3
        is_roomy = width >= WIDE or height >= _TALL
        # A small matrix takes a few lines over the list and the example. A large one stands beside them.
        is_wide = width >= WIDE and (has_pairs or fitted > room // 2)
        self.set_class(is_wide, "wide")
        self.set_class(width >= WIDE and not is_wide, "roomy")
        # A small screen has room for the examples and one of the two.
        self.pairs.display, self.grid.display = has_pairs, is_roomy or not has_pairs
        self.examples.detail.display = is_roomy
        workspace = self.session.workspace
        # An ID, a confidence and a text need no header.
        is_evident = bool(workspace.task.texts) and not workspace.run.options.against
        self.examples.has_header = is_roomy or not (self._is_large and is_evident)
        beside = (0 if is_wide else _LEAST_LIST) + (_LEAST_LIST if has_pairs else 0)
        fits = not self._is_large and fitted <= room - beside
        self.grid.styles.height = fitted if fits else None
        if fits and self.grid.display:
            stacked = fitted + (_LEAST_LIST if has_pairs else 0)
        else:
            stacked = room * 3 // 5 if self.grid.display else room // 2 + 1
        self._class_panes.styles.height = None if is_wide else stacked
        self.activate(self.active)

    def _order_for(self, name: str, filter: str) -> Ints:
        """The order of the classes under the starting settings, so that rows hold still while a threshold moves."""
        session = self.session
        if name == ORDERS[0]:
            return self.grid.matrix.order(name)
        at_start = Selection(session.workspace, State(session.start.settings, filter))
        return session.task.need(MATRIX).matrix(at_start).order(name)

    def prepare(self, scene: Scene) -> Paint:
        matrix = scene.matrix
        assert matrix is not None
        order = self._ordered(self._order, scene.selection.state.filter)
        pairs = matrix.pairs(self.pairs.both_ways)
        # When only a threshold has moved, the list comes in the same frame as the numbers.
        expected, listed = self._listed(), self.examples.selection
        is_step = listed is not None and listed.state.filter == scene.selection.state.filter
        is_step = is_step and self.display
        show = (
            self.examples.prepare(scene.selection.but(opened=expected[0]), *expected[1:]) if is_step else None
        )

        def paint() -> None:
            place, self._place = self._place, None
            shown, filter = self.examples.selection, scene.selection.state.filter
            refiltered = place is None and shown is not None and shown.state.filter != filter
            self.grid.order_name = "" if self._order == ORDERS[0] else self._order
            self.grid.show(matrix, scene.before.matrix if scene.before else None, order)
            if refiltered:
                self.pairs.row = 0
            self.pairs.show(matrix, pairs, None if refiltered else place.cell if place else self.pairs.pair)
            if (self._by_pair or refiltered) and self.pairs.pair:
                self.grid.point_at(*self.pairs.pair)
            if show and place is None and self._listed() == expected:
                self.session.workers.cancel("preview")
                show()
            else:
                self._list_examples(place.example if place else self.examples.current_row, self.examples.row)

        return paint

    def _listed(self) -> tuple[str, int | None, int]:
        return self._query(), self.examples.current_row, self.examples.row

    def place(self) -> Place:
        return Place(self.grid.cell, self.pairs.row, self.examples.current_row, self.active)

    def return_to(self, place: Place) -> None:
        self._place, self.pairs.row = place, place.pair_row
        self.grid.point_at(*place.cell)
        self.activate(place.active)

    def within(self) -> list[str | int | None]:
        return [*self.grid.cell]

    def resumed(self, within: list[Any], row: int | None) -> Place:
        return Place((within[0], within[1]), 0, row, self.active)

    def remapped(self, place: Place, mapping: RowMapping) -> Place:
        gold, pred = map(mapping.label, place.cell)
        cell = (0, 0) if gold is None and pred is None else (gold, pred)
        return place._replace(cell=cell, example=mapping.row(place.example))

    def start_again(self, place: Place) -> None:
        matrix = self.session.scene.matrix
        assert matrix is not None
        self._labels[:] = map(one_line, matrix.labels(self.session.redactor))
        self._ordered.cache_clear()
        self.examples.forget(place.example)
        self.grid.row = self.grid.column = HEADER
        self.grid.show(matrix, None, matrix.order(ORDERS[0]))
        self.pairs.show(matrix, matrix.pairs(self.pairs.both_ways), place.cell)
        self.return_to(place)

    def current_class(self) -> int | None:
        gold, pred = self.grid.cell
        return pred if gold is None else gold

    def _query(self) -> str:
        return self.grid.matrix.query(*self.grid.cell, both_ways=self._by_pair and self.pairs.both_ways)

    def _list_examples(self, row: int | None = None, position: int = 0) -> None:
        self.preview(self.session.selection.but(opened=self._query()), row, position)

    def _matrix_moved(self) -> None:
        self._by_pair = False
        self._list_examples()

    def _pair_moved(self) -> None:
        if self.pairs.pair:
            self._by_pair = True
            self.grid.point_at(*self.pairs.pair)
            self._list_examples()

    def _open(self) -> None:
        if self.active is self.pairs and not self._by_pair:
            self._pair_moved()
        is_on_classes = self.active in (self.grid, self.pairs)
        self.main.open(self._query(), None if is_on_classes else self.examples.current_row)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            "open": self._open,
            "shares": partial(self._in_matrix, self.grid.next_mode),
            "find": self._ask_label,
            "order": partial(self._in_matrix, self._next_order),
            "pairs": self._toggle_pairs,
            "both-ways": self._toggle_both_ways,
            "cost": self._ask_cost,
            "merge": partial(ask_merge, self.main, JOINER.join(self._labels[i] for i in self._pair_here)),
        }

    @property
    def _pair_here(self) -> list[int]:
        classes = {each for each in self.grid.cell if each is not None and each < self.grid.matrix.classes}
        return sorted(classes) if len(classes) == 2 else []

    def _in_matrix(self, action: Callable[[], object]) -> None:
        """Do what shows in the matrix, which may first have to take the place of the pairs."""
        if not self.grid.display:
            self._toggle_pairs()
        action()

    def _next_order(self) -> None:
        self._order = ORDERS[(ORDERS.index(self._order) + 1) % len(ORDERS)]
        self.main.refresh_scene()

    def _toggle_pairs(self) -> None:
        self._pairs_wanted = not self.pairs.display
        self.fit(*self.app.size)
        self.activate(self.pairs if self._pairs_wanted else self.grid)
        (self._pair_moved if self._pairs_wanted else self._matrix_moved)()

    def _toggle_both_ways(self) -> None:
        self.pairs.both_ways, self.pairs.row = not self.pairs.both_ways, 0
        self.pairs.show(self.grid.matrix, self.grid.matrix.pairs(self.pairs.both_ways), None)
        if not self.pairs.display:
            self._toggle_pairs()
        self.activate(self.pairs)
        self._pair_moved()

    def _ask_label(self) -> None:
        labels = self._labels[:-1]

        def jump(typed: str) -> None:
            if not (found := matching(typed.strip(), labels)):
                raise unknown("There is no label {name}.", typed, labels)
            self._in_matrix(partial(self.activate, self.grid))
            self.grid.point_at(labels.index(trusted(typed if typed in labels else found[0])), None)
            self._matrix_moved()

        hint = "Any part of a label. Enter jumps to the first match."
        self.main.ask("label", jump, hint, complete=among(labels))

    def _ask_cost(self) -> None:
        """Ask what a cell costs, or all the errors of a row or column."""
        main, session, matrix, (gold, pred) = self.main, self.session, self.grid.matrix, self.grid.cell

        def apply(typed: str) -> None:
            cost = typed_number(typed, "A cost is a number, such as 5.")
            with_costs = session.task.need(MATRIX).with_cost(session.wanted.settings, gold, pred, cost)
            self._in_matrix(self.grid.show_costs)
            main.use(with_costs)
            main.say("The matrix now shows costs. % goes back to counts.")

        sides = [
            "any other" if each is None else shortened(session.redactor.name(matrix.columns[each]), 22)
            for each in (gold, pred)
        ]
        now = 1 if gold is None or pred is None else float(matrix.costs.of(gold, pred))
        hint = "An error costs 1 unless you say otherwise."
        main.ask(f"cost of {sides[0]} predicted as {sides[1]}", apply, hint, f"{now:g}")
