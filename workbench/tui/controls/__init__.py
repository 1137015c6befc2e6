"""Actions that work in any view. Each module gives the handlers that apply just now."""

from workbench.tui.controls import (
    commanding,
    costs,
    cutoffs,
    exporting,
    filtering,
    normalizing,
    saving,
    tagging,
    thresholds,
    verdicts,
)

_MODULES = (
    filtering,
    thresholds,
    cutoffs,
    normalizing,
    costs,
    tagging,
    verdicts,
    saving,
    exporting,
    commanding,
)
CONTROLS = tuple(each.handlers for each in _MODULES)
