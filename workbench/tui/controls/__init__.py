"""Actions that work in any view. Each module gives the handlers that apply just now."""

from workbench.tui.controls import (
    commanding,
    cutoffs,
    explaining,
    exporting,
    filtering,
    judging,
    normalizing,
    pricing,
    reloading,
    saving,
    tagging,
    thresholds,
)

CONTROLS = tuple(
    each.handlers
    for each in (
        filtering,
        thresholds,
        cutoffs,
        normalizing,
        pricing,
        explaining,
        tagging,
        judging,
        saving,
        exporting,
        reloading,
        commanding,
    )
)
