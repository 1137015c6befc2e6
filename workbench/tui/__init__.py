"""The terminal interface. Nothing heavy is imported before its first frame is drawn."""

import signal
import sys
from typing import TYPE_CHECKING

from workbench import drafts
from workbench.options import Options
from workbench.redaction import SafeText, trusted
from workbench.tui.app import WorkbenchApp

if TYPE_CHECKING:
    from workbench.core.selection import Selection

_CUT_SHORT = trusted("The export was not finished, so quitting cancelled it.")


def run_app(run: "Options | Selection") -> list[SafeText]:
    """Return when the user quits, with a warning if that left an export unwritten.

    What stopped the app is raised here, once the terminal is restored.
    """
    app = WorkbenchApp(run)
    usual = sys.getswitchinterval()
    # Each time the UI thread wakes, it waits this long for a worker to let go of Python's lock.
    sys.setswitchinterval(0.0005)
    try:
        app.run()
    finally:
        sys.setswitchinterval(usual)
    with drafts.discarded_on_signal():
        app.background.finish("saving")  # Not even a hang-up is to lose a tag.
        if app.stopped_by:  # Whoever started the process is to see that it was signalled.
            signal.raise_signal(app.stopped_by)
        if "export" in (unfinished := app.background.close()):
            drafts.discard()
    if app.failure is not None:
        raise app.failure
    return [_CUT_SHORT] if "export" in unfinished else []
