"""Actions that work in any view. Each module gives the handlers that apply just now."""

from workbench.tui.controls import (
    cutoffs,
    exporting,
    filtering,
    normalizing,
    rules,
    tagging,
    tagging_parts,
    thresholds,
    verdicts,
)

_MODULES = filtering, thresholds, rules, cutoffs, normalizing, tagging, tagging_parts, verdicts, exporting
CONTROLS = tuple(each.handlers for each in _MODULES)
