"""A pane of text that scrolls."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from workbench.redaction import SafeText, trusted
from workbench.tui.actions import Handlers
from workbench.tui.widgets.canvas import Pane, dotted

Layout = Callable[[int], Sequence[Text]]


class Reader(Pane):
    def __init__(self, classes: str = "") -> None:
        super().__init__(classes)
        self.top = 0
        self._title = trusted("")
        self._layout: Layout = lambda width: []
        self._laid_out: tuple[tuple[int, bool], Sequence[Text]] | None = None
        self._below = 0

    def show(self, title: SafeText, layout: Layout, keep_place: bool = False) -> None:
        """`layout` gives the lines for a width."""
        self._title, self._layout, self._laid_out = title, layout, None
        self.top = self.top if keep_place else 0
        self.paint()

    def title(self) -> SafeText:
        return self._title

    def footnote(self) -> SafeText:
        if not self._below:
            return trusted("")
        more = f"↓ {self._below:,} more line{'s' if self._below > 1 else ''}"
        return dotted(more, self.how_to_scroll())

    def how_to_scroll(self) -> str:
        return ""

    def content(self, width: int, height: int) -> Sequence[Text]:
        if self._laid_out is None or self._laid_out[0] != (width, self.is_active):
            self._laid_out = (width, self.is_active), self._layout(width)
        lines = self._laid_out[1]
        return [lines[y] for y in self.window(len(lines), height)]

    def window(self, count: int, height: int) -> range:
        """Which of `count` lines are in view."""
        self.top = max(0, min(self.top, count - height))
        self._below = max(0, count - height - self.top)
        return range(self.top, count - self._below)

    def handlers(self) -> Handlers:
        page = max(1, self.size.height - 3)
        steps = {"up": -1, "down": 1, "page-up": -page, "page-down": page, "first": -(2**40), "last": 2**40}
        return {name: partial(self.scroll_by, step) for name, step in steps.items()}

    def scroll_by(self, rows: int) -> None:
        self.top = max(0, self.top + rows)
        self.paint()
