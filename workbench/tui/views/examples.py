"""The Examples view: a list, and the example under its cursor in full. The review queue has no list."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult

from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.capabilities import LABELS, TRANSCRIPT
from workbench.tui.actions import Handlers, Worded
from workbench.tui.controls.tagging import add_starters
from workbench.tui.controls.verdicts import QUEUE
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene
from workbench.tui.views.view import WIDE, View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.widgets.queue_pane import QueuePane
from workbench.tui.workers import Paint

Place = tuple[int | None, int]  # the example under the cursor, and its position in the list


class ExamplesView(View):
    TITLE, ACTION = "Examples", "examples"
    DEFAULT_CSS = """
    ExamplesView Pane.detail { height: 1.5fr; }
    ExamplesView.aligned Pane.detail { height: 2fr; }
    ExamplesView Pane.detail.active { height: 3fr; }
    ExamplesView ExampleList { min-height: 6; }
    ExamplesView.reading ExampleList { min-height: 4; max-height: 4; }
    ExamplesView.wide { layout: horizontal; }
    ExamplesView.wide Pane { height: 100% !important; }
    ExamplesView.wide ExampleList { width: 1.3fr; }
    ExamplesView.wide.aligned ExampleList { width: 1fr; }
    """

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self.examples: ExampleList = ExampleList(self.session, main.sort_by)
        self._queue = QueuePane(self.session, self.examples)
        self._queue.display = False
        self._place: Place | None = None
        task = self.session.task
        self.set_class(len(task.lenses) > 1 or task.has_tall_detail or self._has_turns, "aligned")

    def panes(self) -> Sequence[Pane]:
        return self.examples, self._queue, self.examples.detail

    def compose(self) -> ComposeResult:
        yield from (self.examples, self.examples.detail, self._queue)

    @property
    def _is_queue(self) -> bool:
        return self.session.selection.state.opened == QUEUE

    @property
    def _first(self) -> Pane:
        return self._queue if self._is_queue else self.examples

    def fit(self, width: int, height: int) -> None:
        is_queue = self._queue.display = self.examples.detail.is_unfolded = self._is_queue
        self.examples.display = not is_queue
        self._queue.styles.height = len(self._queue.lines(width - 4)) + 2
        self.set_class(width >= WIDE and not is_queue, "wide")
        self.activate(self.active)

    def has_numbers(self) -> bool:
        """The queue does without them, unless a threshold has moved, which must not go unseen."""
        return not self._is_queue or self.session.selection.state.settings != self.session.start.settings

    def to_sample(self) -> str:
        return self.session.wanted.query if self.session.wanted.opened not in ("", QUEUE) else ""

    def advances(self) -> bool:
        return self._is_queue and not self._is_reading_turns

    def listed(self) -> State:
        return self.session.wanted

    @property
    def _has_turns(self) -> bool:
        return self.session.task.get(TRANSCRIPT) is not None

    @property
    def _is_reading_turns(self) -> bool:
        return self.active is self.examples.detail and self._has_turns

    def activate(self, pane: Pane) -> None:
        super().activate(pane)
        self.set_class(self._is_reading_turns and not self.has_class("wide"), "reading")

    def prepare(self, scene: Scene) -> Paint:
        selection = scene.selection
        self.examples.prepare(selection, *self._place_in(selection))

        def paint() -> None:
            place, self._place = self._place_in(selection), None
            self.examples.show(selection, *place)
            self.fit(*self.app.size)

        return paint

    def _place_in(self, selection: Selection) -> Place:
        shown = self.examples.selection or selection
        is_same = (shown.state.query, shown.state.sort) == (selection.state.query, selection.state.sort)
        return self._place or (self.place() if is_same else (None, 0))

    def place(self) -> Place:
        return self.examples.current_row, self.examples.row

    def return_to(self, place: Place) -> None:
        self._place = place
        self._active = None

    def resumed(self, within: list[Any], row: int | None) -> Place:
        return row, 0

    def remapped(self, place: Place, mapping: RowMapping) -> Place:
        return mapping.row(place[0]), place[1]

    def start_again(self, place: Place) -> None:
        self._place = place
        self.examples.forget(place[0])

    def hints(self) -> Sequence[str]:
        if self._is_reading_turns:
            return "fold", "back", "next-call", "next-error", "search", "beside", "tag", "note"
        if self._is_queue:
            return "down", "pass", "fail", "note", "undo", "export", "back"
        return ("read", "back", "beside", "filter", "tag", "export", "reveal") if self._has_turns else ()

    def current_class(self) -> int | None:
        matrix, row = self.session.scene.matrix, self.examples.current_row
        return None if matrix is None or row is None else int(self.session.task.need(LABELS).gold[row])

    def handlers(self) -> Handlers:
        handlers = super().handlers()
        if self._is_queue:
            handlers["starter-tags"] = partial(add_starters, self.main)
            # With no list in sight, a sort would skip examples, and a mark would take a tag meant for another.
            refusal = Worded(
                partial(self.main.say, "The queue shows one example at a time, in the order drawn.")
            )
            handlers |= dict.fromkeys(("sort", "reverse", "mark", "mark-all"), refusal)
        if self.active is self._first:
            return {**handlers, "read": partial(self.activate, self.examples.detail)}
        return {**handlers, "back": partial(self.activate, self._first)}
