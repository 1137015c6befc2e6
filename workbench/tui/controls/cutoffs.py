"""In a run without thresholds, their keys move the cut-off for what counts as an error."""

import math
import re
from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from workbench.arrays import Floats
from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.lines import clipped
from workbench.core.task.capabilities import THRESHOLDS
from workbench.features.scores import histogram
from workbench.options import number
from workbench.progress import Progress
from workbench.redaction import one_line
from workbench.tui.actions import Handlers, Worded
from workbench.tui.controls.thresholds import STEPS
from workbench.tui.navigator import Navigator
from workbench.tui.session import Session
from workbench.tui.workers import Paint

_CUTOFF = re.compile(
    r"\s*(?P<field>[^\s<>=]+|\"[^\"]+\")\s*(?P<side>[<>]=?)\s*(?P<value>-?\d*\.?\d+(e[+-]?\d+)?)\s*"
)


def handlers(main: Navigator) -> Handlers:
    session = main.session
    if session.task.get(THRESHOLDS):
        return {}
    return {
        **{name: partial(_move, main, None, round(100 * size)) for name, size in STEPS.items()},
        "lower": Worded(partial(_move, main, None, -1), "Move what counts as an error"),
        "threshold": partial(_ask, main),
        "threshold-reset": lambda: _use(main, session.start.settings.error_when),
    }


def _use(main: Navigator, error_when: str) -> None:
    main.use(replace(main.session.wanted.settings, error_when=error_when))


def _unit(values: Floats) -> float:
    """The size of a step: about a hundredth of the range, and 1 for counts."""
    finite = values[np.isfinite(values)][:: max(1, len(values) // 5000)]
    low, high = np.quantile(finite, [0.02, 0.98]) if len(finite) else (0, 1)
    unit = 10.0 ** round(math.log10(((high - low) or 1) / 100))
    return max(unit, 1) if high > 1 and (finite == np.round(finite)).all() else unit


def _move(main: Navigator, to: float | None, steps: int) -> None:
    session, selection = main.session, main.session.selection
    # This takes the place of a step that is still being worked out, and so must make that step too.
    if to is None and session.workers.is_busy("cutoff"):
        to, steps = session.cutoff_move[0], session.cutoff_move[1] + steps
    session.cutoff_move = to, steps
    now = _CUTOFF.fullmatch(session.wanted.settings.error_when)
    on = now["field"].strip('"') if now else ""

    def work(progress: Progress) -> Paint:
        name = histogram.chosen(selection, session.redactor, session.score or on)
        selection.scored.score_ahead(name, progress)
        values = histogram.values_of(selection, name)
        score = selection.task.describe(name)
        unit = score.step or _unit(values)
        if now and selection.scope.resolve(on) == name:
            side, value = now["side"], float(now["value"])
        else:
            side, finite = "<" if score.higher_is_better else ">", values[np.isfinite(values)]
            value = unit * round(score.cutoff(finite if len(finite) else np.zeros(1)) / unit)
        value = (value if to is None else to) + steps * unit
        return partial(_use, main, query.term(name, f"{round(value, 12) + 0:.12g}", side))

    session.workers.request("cutoff", work)


def _ask(main: Navigator) -> None:
    placeholders = main.session.redactor.placeholders()

    def apply(typed: str) -> None:
        try:
            value = number(typed)
        except ValueError:
            _use(main, placeholders.restore(typed).strip())
        else:
            _move(main, value, 0)

    hint = "A number, or any query, such as bleu<0.2. Leave it empty for the usual rule."
    current = one_line(placeholders.text(main.session.wanted.settings.error_when))
    main.ask("an error when", apply, hint, current)


def status(session: Session) -> Text:
    parts = session.selection.state.settings.shown
    shown = {name: clipped(session.redactor.line(text), 26) for name, text in parts.items() if text}
    return Text("  ").join(
        Text.assemble((f"{name} ", palette.QUIET), (text, palette.WARNING)) for name, text in shown.items()
    )
