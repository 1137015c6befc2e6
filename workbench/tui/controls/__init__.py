"""Actions that work in any view. Each module gives the handlers that apply just now."""

from workbench.tui.controls import (
    cutoffs,
    exporting,
    filtering,
    normalizing,
    tagging,
    tagging_parts,
    thresholds,
    verdicts,
)

_MODULES = filtering, thresholds, cutoffs, normalizing, tagging, tagging_parts, verdicts, exporting
CONTROLS = tuple(each.handlers for each in _MODULES)
