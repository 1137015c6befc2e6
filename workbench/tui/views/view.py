"""What the main screen needs from a view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget

from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.errors import Message
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.workers import Paint

WIDE = 140


class View(Widget):
    DEFAULT_CSS = (
        "View { display: none; height: 1fr; margin-bottom: 1; } View Pane { height: 1fr; width: 1fr; }"
    )
    TITLE = ""
    ACTION = ""  # that opens it
    HINTS: Sequence[str] = ()  # the actions for the footer, if not the usual ones

    def __init__(self, main: Navigator) -> None:
        super().__init__()
        self.main = main
        self.session = main.session
        self.examples: ExampleList | None = None  # the list that tags and notes apply to
        self._active: Pane | None = None

    @classmethod
    def suits(cls, session: Session) -> bool:
        return True

    def panes(self) -> Sequence[Pane]:
        """The panes, in the order that Tab visits them."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.panes()

    def prepare(self, scene: Scene) -> Paint:
        """Do the slow part, off the UI thread, and return the painting."""
        raise NotImplementedError

    def place(self) -> Any:
        """Where the cursors are, for `return_to`."""

    def return_to(self, place: Any) -> None:
        """Put the cursors back. Called just before the view is painted."""

    def within(self) -> list[str | int | None]:
        """The place in plain values, without its example, for `resumed` in another process."""
        return []

    def resumed(self, within: list[Any], row: int | None) -> Any:
        """The place that `return_to` takes."""

    def remapped(self, place: Any, mapping: RowMapping) -> Any:
        """The same place in the run as it was read again."""

    def start_again(self, place: Any) -> None:
        """Forget all that was worked out from the run before it was read again."""

    def fit(self, width: int, height: int) -> None:
        """Lay the panes out for a terminal of this size."""

    def current_class(self) -> int | None:
        """The class that the cursor points at, whose threshold the user may mean."""
        return None

    def current_metric(self) -> str:
        """The metric that the cursor points at, whose card the user may mean."""
        return ""

    def stop(self) -> None:
        """Called when another view takes its place."""

    def preview(self, selection: Selection, row: int | None = None, position: int = 0) -> None:
        """List these examples beside the numbers."""
        examples = self.examples
        assert examples is not None
        self.session.workers.request("preview", lambda progress: examples.prepare(selection, row, position))

    def reads_review(self) -> bool:
        """Whether a tag or a correction changes what it shows."""
        return False

    def listed(self) -> State | None:
        """The state whose examples are listed on screen, if any are."""
        if self.examples is None or self.examples.selection is None:
            return None
        shown = self.examples.selection.state
        return replace(self.session.wanted, opened=shown.opened, sort=shown.sort)

    def to_sample(self) -> str:
        """The query of the examples that a review started here would be of, if the view points at some."""
        return ""

    def advances(self) -> bool:
        """Whether it is for going through examples one by one, so that a tag should move on."""
        return False

    def advance(self) -> None:
        if self.examples is not None:
            self.examples.scroll_by(1)

    def go_to(self, row: int) -> None:
        """Put the cursor on this example, if it is listed."""
        if self.examples is not None and self.examples.selection is not None:
            self.examples.show(self.examples.selection, row, self.examples.row)

    def has_numbers(self) -> bool:
        """Whether the header shows the metrics above it."""
        return True

    def warnings_shown(self) -> Sequence[Message]:
        """The header's warnings that it spells out, and that the header can then drop."""
        return ()

    def room(self, height: int) -> int:
        """The lines that it has, in a terminal of this height."""
        return height - self.session.lines_around

    def hints(self) -> Sequence[str]:
        return self.HINTS

    @property
    def active(self) -> Pane:
        shown = [pane for pane in self.panes() if pane.display]
        return self._active if self._active in shown and self._active is not None else shown[0]

    def on_mount(self) -> None:
        for pane in self.panes():
            pane.activate = partial(self.activate, pane)

    def activate(self, pane: Pane) -> None:
        self._active = pane
        for each in self.panes():
            each.is_active = each is self.active
            each.set_class(each.is_active, "active")
            each.paint()

    def handlers(self) -> Handlers:
        shown = [pane for pane in self.panes() if pane.display]
        at = shown.index(self.active)
        handlers: Handlers = {}
        if len(shown) > 1:
            handlers["next-pane"] = partial(self.activate, shown[(at + 1) % len(shown)])
            handlers["previous-pane"] = partial(self.activate, shown[at - 1])
        return handlers | (self.examples.example_handlers() if self.examples else {}) | self.active.handlers()
