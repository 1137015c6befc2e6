"""The terminal interface. Nothing heavy is imported before its first frame is drawn."""

from typing import TYPE_CHECKING

from workbench.options import Options
from workbench.tui.app import WorkbenchApp

if TYPE_CHECKING:
    from workbench.core.selection import Selection


def run_app(run: "Options | Selection") -> None:
    """Return when the user quits. What stopped the app is raised here, once the terminal is restored."""
    app = WorkbenchApp(run)
    app.run()
    app.background.close()
    if app.failure is not None:
        raise app.failure
