"""Going on from where a session was cut off."""

from textual.timer import Timer

from workbench.tui import bookmark
from workbench.tui.bookmark import Bookmark
from workbench.tui.navigator import Navigator
from workbench.tui.views.view import View

_REST_SECONDS = 0.5


class Bookmarker:
    """The place is kept as the user goes. A server can take hours to notice that a connection has died."""

    def __init__(self, main: Navigator) -> None:
        self._main = main
        self._timer: Timer | None = None
        self._latest: Bookmark | None = None
        self._kept: Bookmark | None = None
        self._has_quit = False

    def note(self, view: View) -> None:
        main = self._main
        if not main.app.is_headless:
            row = view.examples.current_row if view.examples else None
            self._latest = Bookmark(main.session.selection.state, view.ACTION, view.within(), row)
            self._kept = self._kept or self._latest  # Where it opened needs no keeping.
            if self._timer is None and self._latest != self._kept:
                self._timer = main.set_timer(_REST_SECONDS, self.keep)

    def keep(self) -> None:
        self._timer = None
        if self._latest is not None and self._latest != self._kept and not self._has_quit:
            bookmark.keep(self._main.session.workspace, self._latest)
            self._kept = self._latest

    def quit(self) -> None:
        self._has_quit = True
        bookmark.drop(self._main.session.workspace)
        self._main.app.exit()
