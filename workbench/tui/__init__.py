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

_CUT_SHORT = {
    "export": "The export was not finished, so quitting cancelled it.",
    "saving": "The last change to the review was still being saved, and may be lost.",
}


def run_app(run: "Options | Selection") -> list[SafeText]:
    """Return when the user quits, with a warning for each file that this left unwritten.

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
        if app.stopped_by:  # Whoever started the process is to see that it was signalled.
            signal.raise_signal(app.stopped_by)
        if "export" in (unfinished := app.background.close()):
            drafts.discard()
    if app.failure is not None:
        raise app.failure
    return [trusted(text) for group, text in _CUT_SHORT.items() if group in unfinished]
