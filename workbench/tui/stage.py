"""What fills the screen: the picker, the loading page or the desk."""

from typing import TYPE_CHECKING, cast

from textual.widget import AwaitMount, Widget

from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.tui.app import WorkbenchApp


def app_of(widget: Widget) -> "WorkbenchApp":
    return cast("WorkbenchApp", widget.app)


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

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def settle(self) -> None:
        """Called after each key, click and finished piece of work."""

    def fail(self, error: WorkbenchError) -> None:
        app_of(self).stop(error)
