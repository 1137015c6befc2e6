"""What fills the screen: the picker, the loading page, a question about columns, or the main screen."""

from collections.abc import Callable
from typing import Protocol, cast

from textual.widget import AwaitMount, Widget

from workbench.errors import WorkbenchError
from workbench.options import Options
from workbench.tui.workers import Workers


class Host(Protocol):
    """What a stage or a widget may ask of the app."""

    background: Workers
    unpainted: (
        dict[Callable[[], None], None] | None
    )  # what is to be drawn, in order, while drawing is put off

    def perform(self, action: Callable[[], object]) -> None: ...

    def open_run(self, run: Options) -> None: ...

    def stop(self, failure: BaseException) -> None: ...


def app_of(widget: Widget) -> Host:
    return cast(Host, widget.app)


class Stage(Widget):
    DEFAULT_CSS = "Stage { layer: stage; width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self.typed_ahead: list[str] = []  # for the stage that follows
        self.mounting: list[AwaitMount] = []  # which the app waits for, so that no half-built frame shows

    def begin(self) -> None:
        """Called once all the stage's widgets are mounted."""

    async def press(self, key: str) -> None:
        raise NotImplementedError

    def repeats(self, key: str) -> bool:
        """Whether holding this key needs nothing from its last press but a cursor or a threshold."""
        return False

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def settle(self) -> None:
        """Called after each key, click and finished piece of work."""

    def fail(self, error: WorkbenchError) -> None:
        app_of(self).stop(error)
