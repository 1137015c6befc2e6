"""Actions that work in any view. Each module gives the handlers that apply just now."""

from workbench.tui.controls import commanding, exporting, filtering, reloading, tagging, thresholds

CONTROLS = (
    filtering.handlers,
    thresholds.handlers,
    tagging.handlers,
    exporting.handlers,
    reloading.handlers,
    commanding.handlers,
)
