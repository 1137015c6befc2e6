"""What is done to each line on its way to the terminal: a theme's colours, and ASCII."""

import os
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from workbench.core.display.plain import as_ascii

# By the terminal's colour number. The default theme keeps them all, as the user has chosen them already.
THEMES: dict[str, dict[int, str]] = {
    "terminal": {},
    "dark": {i: f"color({shade})" for i, shade in enumerate((203, 114, 221, 75, 177, 80), 1)},
    "light": {i: f"color({shade})" for i, shade in enumerate((160, 28, 130, 26, 127, 30), 1)},
    "mono": dict.fromkeys(range(16), "default"),
}


def usual_theme() -> str:
    """Some terminals say that their background is white, where their own yellow is hard to read."""
    return "light" if os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15") else "terminal"


class Recoloured(LineFilter):
    def __init__(self, theme: str) -> None:
        super().__init__()
        self._colours = THEMES[theme]
        self._restyled = lru_cache(256)(self._restyle)

    def _restyle(self, style: Style | None) -> Style | None:
        number = style.color.number if style and style.color else None
        return style + Style(color=self._colours[number]) if style and number in self._colours else style

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, self._restyled(style), control) for text, style, control in segments]


class Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(as_ascii(text), style, control) for text, style, control in segments]
