"""The reliability diagram, laid on its side so that each bin is a row."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from workbench.metrics.calibration import THIN
from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.numbers import interval, metric_value
from workbench.present.tables import Cell, Row, Table, note, warning
from workbench.workspace.links import Result
from workbench.workspace.reliability import SCORES

_TRACK = 31


def calibration_table(
    calibration: Result, metrics: Mapping[str, float | None], warnings: Sequence[str] = (), width: int = 80
) -> Table:
    def listed(values: Mapping[str, float | None]) -> str:
        return "   ".join(
            f"{METRICS[name].title} {metric_value(name, values[name])}" for name in SCORES if name in values
        )

    positive = calibration["positive"]
    claim = f"P({positive}) against its share" if positive else "top confidence against accuracy"
    notes = [Text.assemble(note(listed(metrics), palette.STRONG), note(f"   {claim}", palette.QUIET))]
    if scaled := calibration["temperature_scaling"]:
        notes.append(
            note(f"{listed(scaled['metrics'])}   if scaled by temperature {scaled['temperature']:.2f}")
        )
    bins, size = calibration["bins"], max(_TRACK, min(101, width - 50))
    worst = max(
        range(len(bins)),
        key=lambda i: bins[i]["n"] and bins[i]["n"] * abs(bins[i]["observed"] - bins[i]["stated"]),
    )
    header = ["bin", "n", "stated", "true", "gap", "0" + "○ stated  ● came true".center(size - 2) + "1"]
    return Table(
        header,
        [_row(each, size) for each in bins],
        [*notes, *map(warning, warnings)],
        left=(0, 5),
        start=(worst, 0),
    )


def _row(each: Result, size: int) -> Row:
    span, stated, observed = f"{each['low']:.3g}–{each['high']:.3g}", each["stated"], each["observed"]
    if not each["n"]:
        return Row([span, Cell("0", palette.QUIET), "", "", "", ""], each["query"], key=span)
    is_thin, is_clear = each["n"] < THIN, not each["interval"][0] <= stated <= each["interval"][1]
    style = palette.QUIET if is_thin else palette.BAD if is_clear else palette.PLAIN
    at_stated, at_true = (round(value * (size - 1)) for value in (stated, observed))
    track = ["─" if min(at_stated, at_true) < x < max(at_stated, at_true) else " " for x in range(size)]
    track[at_stated], track[at_true] = "○", "●"
    cells: list[Cell | str] = [
        span,
        Cell("thin " * is_thin + f"{each['n']:,}", palette.WARNING if is_thin else palette.PLAIN),
        f"{stated:.2f}",
        f"{observed:.2f}",
        Cell(f"{observed - stated:+.2f}".replace("-", "−"), style),
        Cell("".join(track), style),
    ]
    verdict = "the gap is more than chance" if is_clear else "the gap could be chance"
    return Row(
        cells, each["query"], f"Came true {interval('', each['interval'], 2)} (95%): {verdict}.", key=span
    )
