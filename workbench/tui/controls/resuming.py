"""Going on from where a session was cut off."""

from typing import TYPE_CHECKING

from textual.timer import Timer

from workbench.privacy import own
from workbench.workspace import bookmark
from workbench.workspace.bookmark import Bookmark

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_REST_SECONDS = 0.5


class Bookmarker:
    """The place is kept as the user goes. A server can take hours to notice that a connection has died."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._timer: Timer | None = None
        self._latest: Bookmark | None = None
        self._kept: Bookmark | None = None
        self._has_quit = False

    def resume(self) -> None:
        desk, found = self._desk, self._desk.session.bookmark
        if found and (view := next((each for each in desk.tabs if found.view == each.ACTION), None)):
            desk.go(found.state, view, remember=True, place=view.resumed(found.within_view, found.row))
            desk.foot.say(own("This is where the last session was cut off. esc goes to the start."))

    def note(self) -> None:
        desk, view = self._desk, self._desk.view
        if view in desk.tabs and not desk.app.is_headless:
            row = view.examples.current_row if view.examples else None
            self._latest = Bookmark(desk.session.selection.state, view.ACTION, view.within(), row)
            self._kept = self._kept or self._latest  # Where it opened needs no keeping.
            if self._timer is None and self._latest != self._kept:
                self._timer = desk.set_timer(_REST_SECONDS, self.keep)

    def keep(self) -> None:
        self._timer = None
        if self._latest is not None and self._latest != self._kept and not self._has_quit:
            bookmark.keep(self._desk.session.workspace, self._latest)
            self._kept = self._latest

    def quit(self) -> None:
        self._has_quit = True
        bookmark.drop(self._desk.session.workspace)
        self._desk.app.exit()
