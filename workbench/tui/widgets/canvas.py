"""Widgets that draw whole lines, and send the terminal only those that changed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text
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
        """A key may ask for this many times, so the app draws once, when it has done with the key."""
        if (unpainted := app_of(self).unpainted) is None:
            self.paint_now()
        else:
            unpainted[self.paint_now] = None

    def paint_now(self) -> None:
        width, height = self.size
        if not (width and height):
            return
        self._links, self._drawn_at = [], self.size
        before, self._lines = self._lines, list(self.draw(width, height))[:height]
        pairs = enumerate(zip_longest(before, self._lines))
        if changed := [Region(0, y, width, 1) for y, (old, new) in pairs if old != new]:
            self.refresh(*changed)

    def on_resize(self) -> None:
        self.paint()

    def on_show(self) -> None:
        self.paint()

    def render_line(self, y: int) -> Strip:
        if self._drawn_at != self.size:
            self.paint_now()  # A widget that is laid out while it is being mounted hears of no resize.
        strip = Strip(_segments(self._lines[y], self.app.console) if y < len(self._lines) else [])
        return strip.adjust_cell_length(self._drawn_at.width).apply_style(self._style)

    @cached_property
    def _style(self) -> Style:
        """No rule of the app changes a widget's colours, and Textual would work them out for each line."""
        return self.rich_style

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
        lines = [_framed(line, inner, down, frame) for line in self.content(inner, rows)[:rows]]
        lines += [_framed(Text(), inner, down, frame)] * (rows - len(lines))
        for y in range(1, rows + 1):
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
            *lines,
            Text.assemble(left, (bottom, frame), footnote, (corners[3], frame)),
        ]


def _framed(line: Text, width: int, edge: str, frame: Style) -> Text:
    inside = set_cell_size(line.plain, width)
    end = len(inside) + 2
    spans = [Span(0, 1, frame), *([Span(2, end, line.style)] if line.style else [])]
    spans += (Span(a + 2, min(b + 2, end), style) for a, b, style in line.spans if a < min(b, len(inside)))
    return Text(f"{edge} {inside} {edge}", spans=[*spans, Span(end + 1, end + 2, frame)])


def _segments(line: Text, console: Console) -> Iterable[Segment]:
    """Most lines have their styles side by side, which spares them Rich's slower way of combining them."""
    segments, plain, at = list[Segment](), line.plain, 0
    for start, end, style in line.spans:
        if start < at or isinstance(style, str):
            return Text.assemble(line).render(console)
        segments += Segment(plain[at:start]), Segment(plain[start:end], style)
        at = end
    if line.style:
        return Text.assemble(line).render(console)
    return [each for each in (*segments, Segment(plain[at:])) if each.text]


def dotted(*parts: str) -> SafeText:
    """The parts of a title or a footnote, without the empty ones. They must be safe to show."""
    return trusted(" · ".join(filter(None, parts)))
