"""Showing the tags and notes that another terminal adds to the same review."""

from collections.abc import Callable
from functools import partial

from workbench.core.display import palette
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.tui import saving
from workbench.tui.controls.tagging import show_review
from workbench.tui.navigator import Navigator
from workbench.tui.workers import Paint

POLL_SECONDS = 1.0


class ReviewWatcher:
    def __init__(self, main: Navigator) -> None:
        self._main = main

    def poll(self) -> None:
        main = self._main
        annotations, workers = main.session.workspace.annotations, main.session.workers
        is_busy = workers.is_busy("review") or workers.is_busy(saving.GROUP)
        if main.footer.question is not None or is_busy or not annotations.is_behind:
            return

        def work(progress: Progress) -> Paint:
            try:
                return partial(arrive, annotations.read_again())
            except WorkbenchError:
                return lambda: (
                    None
                )  # It may be locked for now. The user's own next change would report a fault.

        def arrive(take_in: Callable[[], bool]) -> None:
            if main.footer.question is None and not workers.is_busy(saving.GROUP) and take_in():
                show_review(main)
                main.say("The review was changed elsewhere, and the screen now shows that.", palette.PLAIN)

        workers.request("review", work, patience=0)
