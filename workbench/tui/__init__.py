"""The terminal interface. Nothing heavy is imported before its first frame is drawn."""

import signal
from typing import TYPE_CHECKING

from workbench import drafts
from workbench.options import Options
from workbench.tui.app import WorkbenchApp

if TYPE_CHECKING:
    from workbench.core.selection import Selection


def run_app(run: "Options | Selection") -> None:
    """Return when the user quits. What stopped the app is raised here, once the terminal is restored."""
    app = WorkbenchApp(run)
    app.run()
    with drafts.discarded_on_signal():
        if app.stopped_by:  # Whoever started the process is to see that it was signalled.
            signal.raise_signal(app.stopped_by)
        app.background.close()
    if app.failure is not None:
        raise app.failure
