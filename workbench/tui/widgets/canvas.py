"""Widgets that draw whole lines, and send the terminal only those that changed."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from workbench.core.display import palette
from workbench.core.display.lines import clipped
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.stage import app_of


class Canvas(Widget):
    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._lines: list[Text] = []
        self._drawn_at = Size(0, 0)
        self._links: list[tuple[int, range, Callable[[], object]]] = []

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def paint(self) -> None:
        width, height = self.size
        if not (width and height):
            return
        self._links, self._drawn_at = [], self.size
        before, self._lines = self._lines, list(self.draw(width, height))[:height]
        for y in range(max(len(before), len(self._lines))):
            if before[y : y + 1] != self._lines[y : y + 1]:
                self.refresh(Region(0, y, width, 1))

    def on_resize(self) -> None:
        self.paint()

    def on_show(self) -> None:
        self.paint()

    def render_line(self, y: int) -> Strip:
        if self._drawn_at != self.size:
            self.paint()  # A widget that is laid out while it is being mounted hears of no resize.
        strip = Strip(Text.assemble(*self._lines[y : y + 1]).render(self.app.console))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def link(self, y: int, start: int, width: int, action: Callable[[], object]) -> None:
        """While drawing, make a stretch of a line clickable."""
        self._links.append((y, range(start, start + width), action))

    def on_click(self, event: events.Click) -> None:
        for y, stretch, action in self._links:
            if y == event.y and event.x in stretch:
                app_of(self).perform(action)
                return


class Pane(Canvas):
    """A framed canvas. It draws its own frame, since Textual repaints a whole widget for a new border title."""

    hints: Sequence[str] = ()  # actions whose keys are shown in the frame, where there is room

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes)
        self.is_active = False
        self.activate: Callable[[], object] = lambda: None  # set by the view that holds it

    def content(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def title(self) -> SafeText:
        return trusted("")

    def heading(self, width: int) -> Text:
        title = self.title()
        return Text.assemble((f" {clipped(title, width)} " if title else "", palette.STRONG))

    def footnote(self) -> SafeText:
        return trusted("")

    def caption(self) -> SafeText:
        """At the left of the bottom edge, in whatever room the footnote leaves."""
        return trusted("")

    def handlers(self) -> Handlers:
        return {}

    def scroll_by(self, rows: int) -> None:
        """Scroll, as the mouse wheel asks."""

    def on_mouse_scroll_down(self) -> None:
        app_of(self).perform(lambda: self.scroll_by(3))

    def on_mouse_scroll_up(self) -> None:
        app_of(self).perform(lambda: self.scroll_by(-3))

    def draw(self, width: int, height: int) -> Sequence[Text]:
        inner, rows = max(1, width - 4), max(0, height - 2)
        # The active pane's frame differs in weight too, for terminals without colour.
        corners, across, down = ("┏┓┗┛", "━", "┃") if self.is_active else ("╭╮╰╯", "─", "│")
        frame = palette.ACCENT if self.is_active else palette.QUIET
        lines = [line.copy() for line in self.content(inner, rows)[:rows]]
        lines += [Text() for _ in range(rows - len(lines))]
        for y, line in enumerate(lines, 1):
            line.truncate(inner, overflow="crop", pad=True)
            self.link(y, 0, width, self.activate)
        title, below = self.heading(inner), self.footnote()
        footnote = Text.assemble((f" {clipped(below, inner)} " if below else "", palette.QUIET))
        keys = Text()
        for hint in (ACTIONS[name].as_hint() for name in self.hints if self.is_active):
            if title.cell_len + keys.cell_len + hint.cell_len + 6 <= width:
                keys = Text.assemble(keys, " ", hint, " ")
        rule = across * (width - 2 - title.cell_len - keys.cell_len)
        caption = clipped(self.caption(), max(0, inner - footnote.cell_len - 1))
        left = Text.assemble((corners[2], frame), (f" {caption} " if caption else "", palette.QUIET))
        bottom = across * (width - 1 - left.cell_len - footnote.cell_len)
        return [
            Text.assemble((corners[0], frame), title, (rule, frame), keys, (corners[1], frame)),
            *(Text.assemble((down, frame), " ", line, " ", (down, frame)) for line in lines),
            Text.assemble(left, (bottom, frame), footnote, (corners[3], frame)),
        ]


def dotted(*parts: str) -> SafeText:
    """The parts of a title or a footnote, without the empty ones. They must be safe to show."""
    return trusted(" · ".join(filter(None, parts)))
