"""Fitting text to a width, measured in terminal cells. Nothing here is ever parsed as markup."""

import io
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.style import Style
from rich.text import Text

from workbench.core.display import palette
from workbench.redaction import SafeText, one_line, trusted
from workbench.redaction.redactor import PLACEHOLDER

_EIGHTHS = " ▏▎▍▌▋▊▉"
_MEASURE = Console(file=io.StringIO())


def styled(text: SafeText, style: Style = palette.PLAIN) -> Text:
    """Users' text, with its placeholders set off."""
    line = Text(text.replace("\t", " "))
    line.stylize(style)
    line.highlight_regex(PLACEHOLDER, palette.REDACTED)
    return line


def clipped(text: SafeText, width: int) -> SafeText:
    """On one line, ending in an ellipsis if it had to be cut."""
    line = one_line(trusted(text[: 8 * width + 64]))
    if cell_len(line) <= width:
        return line
    return trusted(set_cell_size(line, width - 1) + "…" if width > 0 else "")


def shortened(label: SafeText, width: int) -> SafeText:
    """Cut in the middle, since long labels often differ only at the end."""
    label = one_line(label)
    if cell_len(label) <= width or width < 8 or not label.isascii():
        return clipped(label, width)
    tail = (width - 1) // 2
    return trusted(f"{label[: width - 1 - tail]}…{label[-tail:]}")


def few_of(labels: Sequence[SafeText], width: int) -> SafeText:
    """All of them if they fit. Otherwise the first and a count, since a cut would splice two into one word."""
    if len(labels) < 2 or cell_len(", ".join(labels)) <= width:
        return shortened(trusted(", ".join(labels)), width)
    more = f" +{len(labels) - 1}"
    return trusted(clipped(labels[0], width - len(more)) + more)


def shared_start(texts: Sequence[str], least: int) -> str:
    """The start that texts share, to the end of a word or folder. Prompts and paths differ only after it."""
    start = commonprefix(texts)  # noqa: RUF071 (of texts, and not of paths)
    start = start[: max(map(start.rfind, " \n/_-")) + 1]
    return start if len(start) >= least and len(set(texts)) > 1 else ""


def padded(text: str, width: int, right: bool = False) -> str:
    room = " " * (width - cell_len(text))
    return room + text if right else text + room


def wrapped(text: Text, width: int) -> list[Text]:
    lines = list(text.wrap(_MEASURE, max(2, width), overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines


def labelled(label: str, text: Text, width: int, indent: int = 6) -> list[Text]:
    """Wrapped text that hangs beside its label."""
    indent = max(indent, cell_len(label) + 1)
    lines = wrapped(text, width - indent)
    return [
        Text.assemble((padded("" if i else label, indent), palette.QUIET), line)
        for i, line in enumerate(lines)
    ]


def flowed(items: Iterable[Text], width: int, gap: str = "   ") -> list[Text]:
    """Items side by side, on as many lines as they need. None is split unless it is too wide alone."""
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + len(gap) + item.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, item)
        else:
            lines += wrapped(item, width)
    return lines


def bar(fraction: float, width: int) -> SafeText:
    eighths = round(8 * width * min(1, max(0, fraction)))
    return trusted(("█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()).ljust(width))


def quiet(words: str) -> Text:
    return Text(words, palette.QUIET)


def named(name: str, value: str, style: Style = palette.PLAIN) -> Text:
    return Text.assemble((f"{name} ", palette.QUIET), (value, style))
