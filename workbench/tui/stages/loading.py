"""The first frame, while the run is read."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult

from workbench.core.display import palette
from workbench.core.display.lines import bar
from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.tui.stage import Stage, app_of
from workbench.tui.widgets.canvas import Canvas

_BAR = 30


class Loading(Stage):
    DEFAULT_CSS = "Loading Canvas { height: 100%; }"

    def __init__(self, failed: Callable[[WorkbenchError], None]) -> None:
        super().__init__()
        self._failed = failed
        self.progress = Progress()
        self._page = _Page(self)

    def compose(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self.set_interval(0.1, self._page.tick)

    def fail(self, error: WorkbenchError) -> None:
        self._failed(error)

    async def press(self, key: str) -> None:
        if key == "ctrl+c" or (key in ("escape", "q") and not self.typed_ahead):
            app_of(self).background.cancel("load")
            self.app.exit()
        else:
            self.typed_ahead.append(key)


class _Page(Canvas):
    def __init__(self, loading: Loading) -> None:
        super().__init__()
        self._loading = loading
        self._ticks = 0

    def tick(self) -> None:
        self._ticks += 1
        self.paint()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        progress = self._loading.progress
        if progress.fraction is None:
            meter = (" " * abs(self._ticks % (2 * (_BAR - 4)) - (_BAR - 4)) + "████").ljust(_BAR)
        else:
            meter = bar(progress.fraction, _BAR)
        percent = "" if progress.fraction is None else f" {progress.fraction:.0%}"
        middle = [
            Text(f"{progress.shown_stage}…{percent}"),
            Text.assemble(("▕", palette.QUIET), (meter, palette.ACCENT), ("▏", palette.QUIET)),
        ]
        lines = [Text() for _ in range(height)]
        lines[0] = Text(" workbench", palette.STRONG)
        for y, line in enumerate(middle, height // 2 - 1):
            lines[y] = Text.assemble(" " * ((width - line.cell_len) // 2), line)
        lines[-1] = Text.assemble((" esc", palette.KEY), " cancel")
        return lines
