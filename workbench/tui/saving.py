"""Changes to the review. A large one is written off the UI thread, while the keys can only move."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from workbench.core.display import palette
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator

T = TypeVar("T")

GROUP = "saving"
_QUICK = 2000  # examples
_HARMLESS = {"up", "down", "page-up", "page-down", "first", "last", "next-pane", "previous-pane"}


def save(main: Navigator, size: int, change: Callable[[], T], then: Callable[[T], object]) -> None:
    """Make a change to `size` examples, and give its result to `then`."""
    main.session.largest_change = max(size, main.session.largest_change)
    if size <= _QUICK:
        then(change())
    else:
        main.say("Saving…", palette.WARNING)
        main.session.workers.request(GROUP, lambda progress: partial(then, change()))


def meanwhile(main: Navigator, handlers: Handlers) -> Handlers:
    """The handlers, of which most only say to wait while a change is being saved."""
    if not main.session.workers.is_busy(GROUP):
        return handlers
    wait = partial(main.say, "The last change is still being saved. Try again in a moment.", palette.WARNING)
    return {name: each if name in _HARMLESS else wait for name, each in handlers.items()}
