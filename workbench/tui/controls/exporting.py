"""Taking examples out: to a file, or to the clipboard."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from workbench.core.display import palette
from workbench.core.display.numbers import counted
from workbench.core.selection import Selection
from workbench.errors import WorkbenchError
from workbench.features import export
from workbench.features.export.files import AlreadyExists
from workbench.features.export.memo import write_memo
from workbench.options import typed_path
from workbench.progress import Progress
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.workers import Paint


def handlers(main: Navigator) -> Handlers:
    found: Handlers = {
        "export": partial(_ask_path, main),
        "export-errors": partial(_ask_path, main, of_errors=True),
    }
    if not main.session.redactor.raw:
        hint, ask_raw = "The file will hold any personal data.", partial(_ask_path, main, raw=True)
        found["export-raw"] = partial(main.confirm, "export without redaction?", hint, ask_raw)
    if main.examples is not None and main.examples.row_count():
        found["copy"] = copy = partial(_copy, main)
        if main.session.revealed is not None:
            found["copy"] = partial(main.confirm, "copy it unredacted?", "This example is revealed.", copy)
    return found


def _ask_path(main: Navigator, raw: bool = False, of_errors: bool = False) -> None:
    """What is exported is the list on screen. In a view without one, it is the errors under the filter."""
    session = main.session
    if session.workers.is_busy("export"):
        raise WorkbenchError("The last export is still being written.")
    state, listed = replace(session.wanted, opened=""), None if of_errors else main.view.listed()
    selection = Selection(session.workspace, state if listed is None else listed)
    # A filter such as is:broken leaves no errors, and is itself what was asked for.
    everything = listed is not None or (selection.mask is not None and not selection.error_count)
    if not (count := len(export.rows_to_export(selection.but(sort=""), everything))):
        raise WorkbenchError("There is nothing to export.", "Esc goes back to more examples.")
    is_all_wrong = bool(selection.errors[selection.listed].all()) or not everything
    what = counted(count, "error" if is_all_wrong else "example")
    redactor = selection.workspace.redactor
    hint = f"With tags and notes, {'NOT redacted' if redactor.raw or raw else 'redacted'}. {' '.join(export.WRITERS)}"
    if (
        listed is not None
        and selection.error_count
        and (count, is_all_wrong) != (selection.error_count, True)
    ):
        every = f"all {counted(selection.error_count, 'error')}"
        hint += f"\nTo export {every} instead, press esc and then {ACTIONS['export-errors'].first_key}."

    def write(path: Path, force: bool, progress: Progress) -> Paint:
        done = export.export(
            selection, path, everything=everything, as_listed=listed is not None, force=force, raw=raw
        )
        return partial(main.say, done.said(redactor.line(str(path.absolute()))))

    label = f"export {what if listed is None else f'the {what} listed'} to"
    name = "errors.csv" if is_all_wrong else "examples.csv"
    main.ask(label, writing(main, "export", "Exporting…", write), hint, name)


def writing(
    main: Navigator, job: str, doing: str, write: Callable[[Path, bool, Progress], Paint]
) -> Callable[[str], None]:
    """What to do with a typed path: write it in the background, and ask before replacing a file."""

    def start(path: Path, force: bool) -> None:
        def work(progress: Progress) -> Paint:
            try:
                return write(path, force, progress)
            except AlreadyExists:
                hint = f"{main.session.redactor.line(str(path))} exists already."
                return partial(main.confirm, "replace it?", hint, partial(start, path, True))

        main.say(doing, palette.WARNING)
        main.session.workers.request(job, work)

    def apply(typed: str) -> None:
        if typed.strip():
            start(typed_path(typed.strip()), False)

    return apply


def ask_memo(main: Navigator) -> None:
    if main.session.workers.is_busy("export"):
        raise WorkbenchError("The last export is still being written.")
    selection, redactor = Selection(main.session.workspace, main.session.wanted), main.session.redactor

    def write(path: Path, force: bool, progress: Progress) -> Paint:
        notice = write_memo(selection, path, force, progress)
        said = f"Wrote the memo to {redactor.line(str(path.absolute()))}"
        return partial(main.say, f"{said}. {notice}" if notice else said)

    hint = f"The score, causes, examples and next steps, {'NOT ' if redactor.raw else ''}redacted. .md .html"
    main.ask("write a memo to", writing(main, "export", "Writing the memo…", write), hint, "memo.md")


def _copy(main: Navigator) -> None:
    shown = main.examples
    assert shown is not None and shown.selection is not None and shown.current is not None
    lines = shown.detail.in_full(120)
    text = "\n".join([shown.current.id, *(line.plain.rstrip() for line in lines)])
    main.app.copy_to_clipboard(text)
    if os.environ.get("TMUX") and not main.app.is_headless:
        # By default tmux drops a program's request to copy, but passes on its own.
        command = ["tmux", "load-buffer", "-w", "-"]
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, input=text.encode(), capture_output=True, timeout=2)
    main.say("Sent this example to the clipboard, as it is shown.")
