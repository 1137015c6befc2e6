"""Fitting text to a width, measured in terminal cells. Nothing here is ever parsed as markup."""

import io
from collections.abc import Iterable, Sequence
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.style import Style
from rich.text import Text

from workbench.present import palette
from workbench.privacy import Cleared, one_line, own
from workbench.privacy.door import PLACEHOLDER

_EIGHTHS = " ▏▎▍▌▋▊▉"
_MEASURE = Console(file=io.StringIO())


def styled(text: Cleared, style: Style = palette.PLAIN) -> Text:
    """Users' text, with its placeholders set off."""
    line = Text(text.replace("\t", " "))
    line.stylize(style)
    line.highlight_regex(PLACEHOLDER, palette.REDACTED)
    return line


def clipped(text: Cleared, width: int) -> Cleared:
    """On one line, ending in an ellipsis if it had to be cut."""
    line = one_line(own(text[: 8 * width + 64]))
    if cell_len(line) <= width:
        return line
    return own(set_cell_size(line, width - 1) + "…" if width > 0 else "")


def shortened(label: Cleared, width: int) -> Cleared:
    """Cut in the middle, since long labels often differ only at the end."""
    label = one_line(label)
    if cell_len(label) <= width or width < 8 or not label.isascii():
        return clipped(label, width)
    tail = (width - 1) // 2
    return own(f"{label[: width - 1 - tail]}…{label[-tail:]}")


def few_of(labels: Sequence[Cleared], width: int) -> Cleared:
    """All of them if they fit. Otherwise the first and a count, since a cut would splice two into one word."""
    if len(labels) < 2 or cell_len(", ".join(labels)) <= width:
        return shortened(own(", ".join(labels)), width)
    more = f" +{len(labels) - 1}"
    return own(clipped(labels[0], width - len(more)) + more)


def shared_start(texts: Sequence[str], least: int) -> str:
    """Of texts that differ, up to the end of a word or folder. Prompts and paths differ only after it."""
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


def table(rows: Sequence[Sequence[str]], left: int = 1) -> list[Text]:
    """Columns of cleared text under a header row. The first `left` are aligned left."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(padded(cell, widths[i], i >= left) for i, cell in enumerate(row)).rstrip() for row in rows
    ]
    return [Text(line, palette.PLAIN if i else palette.QUIET) for i, line in enumerate(lines)]


def bar(fraction: float, width: int) -> Cleared:
    eighths = round(8 * width * min(1, max(0, fraction)))
    return own(("█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()).ljust(width))
