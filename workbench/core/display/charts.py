"""Curves and scatters in braille dots, and histograms in blocks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rich.style import Style
from rich.text import Text

from workbench.arrays import Floats
from workbench.core.display import palette

Span = tuple[float, float]

_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BLOCKS = " ▁▂▃▄▅▆▇█"
MARGIN = 5  # for the numbers of the upright axis


@dataclass(frozen=True)
class Series:
    x: Floats
    y: Floats
    style: Style = palette.ACCENT
    joined: bool = True


@dataclass(frozen=True)
class Axes:
    x_name: str
    x_span: Span = (0, 1)
    y_span: Span = (0, 1)


@dataclass(frozen=True)
class Chart:
    title: str
    draw: Callable[[int, int], list[Text]]
    footnote: str = ""


def _scaled(values: Floats | float, span: Span, size: int) -> Floats:
    return np.asarray(np.clip((np.asarray(values) - span[0]) / ((span[1] - span[0]) or 1), 0, 1) * (size - 1))


def plot(
    series: Sequence[Series],
    axes: Axes,
    width: int,
    height: int,
    points: Sequence[tuple[float | None, float | None]] = (),
) -> list[Text]:
    """The lines of a chart. Each of `points` is marked with a large dot."""
    columns, rows = max(2, width - MARGIN), max(2, height - 1)
    codes, styles = np.zeros((rows, columns), np.int64), np.zeros((rows, columns), np.int64)
    for number, each in enumerate(series):
        known = np.isfinite(each.x) & np.isfinite(each.y)
        x, y = _scaled(each.x[known], axes.x_span, 2 * columns), _scaled(each.y[known], axes.y_span, 4 * rows)
        if each.joined and len(x):
            travelled = np.append(0, np.cumsum(np.maximum(np.abs(np.diff(x)), np.abs(np.diff(y)))))
            along = np.append(np.arange(0, travelled[-1], 0.7), travelled[-1])
            x, y = np.interp(along, travelled, x), np.interp(along, travelled, y)
        across, down = np.round(x).astype(int), 4 * rows - 1 - np.round(y).astype(int)
        np.bitwise_or.at(codes, (down // 4, across // 2), _DOTS[down % 4, across % 2])
        styles[down // 4, across // 2] = number
    cells = [
        [
            (chr(0x2800 + code), series[number].style) if code else (" ", palette.PLAIN)
            for code, number in zip(*row, strict=True)
        ]
        for row in zip(codes.tolist(), styles.tolist(), strict=True)
    ]
    for at_x, at_y in points:
        if at_x is not None and at_y is not None and np.isfinite([at_x, at_y]).all():
            row = (4 * rows - 1 - round(float(_scaled(at_y, axes.y_span, 4 * rows)))) // 4
            cells[row][round(float(_scaled(at_x, axes.x_span, 2 * columns))) // 2] = (
                "●",
                palette.WARNING + palette.STRONG,
            )
    ticks = {0: _tick(axes.y_span[1]), rows - 1: _tick(axes.y_span[0])}
    lines = [
        _line(f"{ticks.get(y, ''):>{MARGIN - 1}}{'┤' if y in ticks else '│'}", row)
        for y, row in enumerate(cells)
    ]
    return [*lines, _axis(axes.x_name, axes.x_span, columns)]


def sparkline(values: Floats, width: int) -> str:
    """From the lowest value to the highest, with a dot for one that is missing. Too many are averaged to fit."""
    step = -(-len(values) // width)
    parts = (each[~np.isnan(each)] for each in np.split(values, range(step, len(values), step)))
    means, span = (
        [each.mean() if len(each) else None for each in parts],
        (np.nanmin(values), np.nanmax(values)),
    )
    blocks = ("·" if mean is None else _BLOCKS[1 + round(float(_scaled(mean, span, 8)))] for mean in means)
    return "".join(block * min(3, width // len(means)) for block in blocks)


def _line(margin: str, cells: Sequence[tuple[str, Style]]) -> Text:
    runs = groupby(cells, key=lambda cell: cell[1])
    return Text.assemble(
        (margin, palette.QUIET), *(("".join(text for text, _ in run), style) for style, run in runs)
    )


def _tick(value: float) -> str:
    written = (f"{value:.{digits}g}".replace("e+0", "e").replace("e-0", "e-") for digits in (4, 3, 2, 1))
    return next((each for each in written if len(each) < MARGIN), "…")


def _axis(name: str, span: Span, columns: int) -> Text:
    low, high = (f"{end:.4g}" for end in span)
    middle = f" {name} ".center(max(0, columns - len(low) - len(high)), "─")
    return Text(f"{'└':>{MARGIN}}{low}{middle}{high}", palette.QUIET)


def histograms(
    parts: Sequence[tuple[str, Floats, Style]], axes: Axes, height: int, *thresholds: float | None
) -> list[Text]:
    """Histograms one under another, each to its own scale. A bin that holds anything is visible."""
    rows, columns = max(1, (height - 1) // len(parts)), len(parts[0][1])
    cuts = [min(columns - 1, int(_scaled(x, axes.x_span, columns + 1))) for x in thresholds if x is not None]
    lines = []
    for name, counts, style in parts:
        eighths = np.ceil(8 * rows * counts / (counts.max() or 1)).astype(int)
        for y in reversed(range(rows)):
            cells = [(_BLOCKS[level], style) for level in np.clip(eighths - 8 * y, 0, 8)]
            for cut in cuts:
                cells[cut] = cells[cut][0].strip() or "┊", palette.WARNING
            lines.append(_line(f"{('' if y else name):>{MARGIN - 1}}│", cells))
    return [*lines, _axis(axes.x_name, axes.x_span, columns)]
