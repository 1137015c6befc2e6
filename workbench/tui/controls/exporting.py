"""Taking examples out: to a file, or to the clipboard."""

import os
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench import export
from workbench.errors import WorkbenchError
from workbench.options import typed_path
from workbench.present import palette
from workbench.present.numbers import counted
from workbench.privacy import own
from workbench.progress import Progress
from workbench.tui.actions import Handlers
from workbench.tui.lanes import Paint
from workbench.tui.widgets.prompt import Question
from workbench.workspace import Selection

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    has_example = desk.view.examples is not None and desk.view.examples.row_count()
    door, copy, ask = desk.session.workspace.door, partial(_copy, desk), partial(_ask_path, desk)
    if has_example and desk.session.revealed is not None:
        copy = partial(desk.confirm, "copy it unredacted?", "This example is revealed.", copy)
    unredacted = partial(
        desk.confirm,
        "export without redaction?",
        "The file will hold any personal data.",
        partial(ask, raw=True),
    )
    return {
        "export": ask,
        **({} if door.raw else {"export-raw": unredacted}),
        **({"copy": copy} if has_example else {}),
    }


def _ask_path(desk: "Desk", raw: bool = False) -> None:
    if desk.session.lanes.is_busy("export"):
        raise WorkbenchError("The last export is still being written.")
    selection = desk.session.workspace.select(desk.session.wanted)
    door = selection.workspace.door
    errors = counted(int(selection.errors[selection.listed].sum()), "error")
    hint = own(
        f"With tags and notes, {'NOT redacted' if door.raw or raw else 'redacted'}. {' '.join(export.WRITERS)}"
    )

    def apply(typed: str) -> None:
        if typed.strip():
            _write(desk, selection, typed_path(typed.strip()), False, raw)

    desk.foot.ask(Question(own(f"export {errors} to"), apply, hint, "errors.csv"))


def _write(desk: "Desk", selection: Selection, path: Path, force: bool, raw: bool) -> None:
    door = selection.workspace.door

    def work(progress: Progress) -> Paint:
        try:
            count = export.export(selection, path, force=force, raw=raw)
        except export.AlreadyExists:
            replace_it = partial(_write, desk, selection, path, True, raw)
            return partial(desk.confirm, "replace it?", f"{door.line(str(path))} exists already.", replace_it)
        return partial(
            desk.foot.say, own(f"Wrote {counted(count, 'error')} to {door.line(str(path.absolute()))}")
        )

    desk.foot.say(own("Exporting…"), palette.WARNING)
    desk.session.lanes.request("export", work)


def _copy(desk: "Desk") -> None:
    shown = desk.view.examples
    assert shown is not None and shown.selection is not None and shown.current is not None
    lines = shown.detail.in_full(120)
    text = "\n".join([shown.current.id, *(line.plain.rstrip() for line in lines)])
    desk.app.copy_to_clipboard(text)
    if os.environ.get("TMUX") and not desk.app.is_headless:
        # By default tmux drops a program's request to copy, but passes on its own.
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                ["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, timeout=2
            )
    desk.foot.say(own("Sent this example to the clipboard, as it is shown."))
