"""In a run without labels, the threshold keys move the cut-off for what counts as an error."""

import math
import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from rich.text import Text

from workbench import query
from workbench.arrays import Floats
from workbench.metrics.registry import METRICS
from workbench.options import number
from workbench.present import palette
from workbench.present.lines import clipped
from workbench.privacy import one_line, own
from workbench.progress import Progress
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls.thresholds import STEPS
from workbench.tui.lanes import Paint
from workbench.tui.session import Session
from workbench.tui.widgets.prompt import Question
from workbench.workspace import spread
from workbench.workspace.pairing import is_lower_better

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_CUTOFF = re.compile(
    r"\s*(?P<field>[^\s<>=]+|\"[^\"]+\")\s*(?P<side>[<>]=?)\s*(?P<value>-?\d*\.?\d+(e[+-]?\d+)?)\s*"
)


def handlers(desk: "Desk") -> Handlers:
    session = desk.session
    if isinstance(session.workspace.task, Labelled):
        return {}
    return {
        **{name: partial(_move, desk, None, round(100 * size)) for name, size in STEPS.items()},
        "threshold": partial(_ask, desk),
        "threshold-reset": lambda: _use(desk, session.start.rule.error_when),
    }


def _use(desk: "Desk", error_when: str) -> None:
    desk.use(replace(desk.session.wanted.rule, error_when=error_when))


def _unit(values: Floats) -> float:
    """About a hundredth of the range, and 1 for counts."""
    finite = values[np.isfinite(values)][:: max(1, len(values) // 5000)]
    low, high = np.quantile(finite, [0.02, 0.98]) if len(finite) else (0, 1)
    unit = 10.0 ** round(math.log10(((high - low) or 1) / 100))
    return max(unit, 1) if high > 1 and (finite == np.round(finite)).all() else unit


def _move(desk: "Desk", to: float | None, steps: int) -> None:
    session, selection = desk.session, desk.session.selection
    now = _CUTOFF.fullmatch(session.wanted.rule.error_when)
    on = now["field"].strip('"') if now else ""

    def work(progress: Progress) -> Paint:
        name = spread.chosen(selection, session.workspace.door, session.score or on)
        selection.score_ahead(name, progress)
        values = spread.values_of(selection, name)
        unit = (
            0.01
            if name == "grade"
            or (
                name in METRICS
                and METRICS[name].card.bounds.startswith("0")
                and METRICS[name].shown_as != "count"
            )
            else _unit(values)
        )
        if now and selection.scope.resolve(on) == name:
            side, value = now["side"], float(now["value"])
        else:
            side = ">" if is_lower_better(name) else "<"
            finite = values[np.isfinite(values)]
            usual = {"wer": 0, "edits": 0, "grade": 0.5, "abs_residual": finite.mean() if len(finite) else 0}
            value = unit * round(usual.get(name, np.median(finite) if len(finite) else 0) / unit)
        value = value + steps * unit if to is None else to
        return partial(_use, desk, query.term(name, f"{round(value, 12) + 0:.12g}", side))

    session.lanes.request("cutoff", work)


def _ask(desk: "Desk") -> None:
    placeholders = desk.session.workspace.door.placeholders()

    def apply(typed: str) -> None:
        try:
            value = number(typed)
        except ValueError:
            _use(desk, placeholders.restore(typed).strip())
        else:
            _move(desk, value, 0)

    hint = own("A number, or any query, such as bleu<0.2. Leave it empty for the usual rule.")
    desk.foot.ask(
        Question(
            own("an error when"),
            apply,
            hint,
            one_line(placeholders.text(desk.session.wanted.rule.error_when)),
        )
    )


def status(session: Session) -> Text:
    rule = session.selection.state.rule
    parts = {"normalised": ",".join(rule.normalize), "error when": rule.error_when}
    shown = (
        Text.assemble(
            (f"{name} ", palette.QUIET), (clipped(session.workspace.door.line(text), 26), palette.WARNING)
        )
        for name, text in parts.items()
        if text
    )
    return Text("  ").join(shown)
