"""Taking examples out: to a file, or to the clipboard."""

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Page
from workbench.core.display.lines import bar
from workbench.core.display.numbers import counted
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.errors import WorkbenchError
from workbench.features import export
from workbench.features.export.files import AlreadyExists
from workbench.features.export.memo import write_memo
from workbench.options import typed_path
from workbench.progress import Cancelled, Progress
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.workers import Paint

_BAR, _TICK_SECONDS = 20, 0.2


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
    selection = _on_screen(main, state if listed is None else listed)
    # A filter such as is:broken leaves no errors, and is itself what was asked for.
    everything = listed is not None or (selection.mask is not None and not selection.error_count)
    if not (count := len(selection.listed) if everything else selection.error_count):
        raise WorkbenchError("There is nothing to export.", "Esc goes back to more examples.")
    is_all_wrong = not everything or (
        count <= selection.error_count and selection.errors[selection.listed].all()
    )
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
            selection,
            path,
            everything=everything,
            as_listed=listed is not None,
            force=force,
            raw=raw,
            progress=progress,
        )
        return partial(main.say, done.said(redactor.line(str(path.absolute()))))

    label = f"export {what if listed is None else f'the {what} listed'} to"
    name = "errors.csv" if is_all_wrong else "examples.csv"
    main.ask(label, writing(main, "export", write), hint, name)


def _on_screen(main: Navigator, state: State) -> Selection:
    """The selection of a state, without running its filter again if that is the one on screen."""
    shown = main.session.selection
    if shown.scope.reads_review or replace(shown.state, opened=state.opened, sort=state.sort) != state:
        return Selection(main.session.workspace, state)
    return shown.but(opened=state.opened, sort=state.sort)


def while_writing(main: Navigator) -> Handlers:
    if (progress := main.session.workers.progress_of("export")) is None or progress.cancelled:
        return {}
    return {"back": partial(setattr, progress, "cancelled", True)}


def progress_line(main: Navigator) -> Text | None:
    if (progress := main.session.workers.progress_of("export")) is None:
        return None
    if progress.cancelled:
        return Text("Cancelling the export…", palette.WARNING)
    line = Text(f"{progress.shown_stage}…", palette.WARNING)
    if (fraction := progress.fraction) is not None:
        line.append(f" {bar(fraction, _BAR).rstrip().ljust(_BAR, '░')} {fraction:.0%}")
    return Text.assemble(line, "  ", (ACTIONS["back"].first_key, palette.KEY), " cancels the export")


def writing(
    main: Navigator, job: str, write: Callable[[Path, bool, Progress], Paint], doing: str = ""
) -> Callable[[str], None]:
    """What to do with a typed path: write it in the background, and ask before replacing a file."""

    def start(path: Path, force: bool) -> None:
        def work(progress: Progress) -> Paint:
            try:
                return write(path, force, progress)
            except Cancelled:
                return partial(main.say, "The export is cancelled, and no file was written.", palette.WARNING)
            except AlreadyExists:
                hint = f"{main.session.redactor.line(str(path))} exists already."
                return partial(main.confirm, "replace it?", hint, partial(start, path, True))

        if doing:
            main.say(doing, palette.WARNING)
        main.session.workers.request(job, work, progress=Progress(policy=main.session.redactor.policy))
        if main.session.workers.is_busy(job):
            main.set_timer(_TICK_SECONDS, tick)

    def tick() -> None:
        main.footer.paint()
        if main.session.workers.is_busy(job):
            main.set_timer(_TICK_SECONDS, tick)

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
    main.ask("write a memo to", writing(main, "export", write), hint, "memo.md")


def _copy(main: Navigator) -> None:
    assert main.examples is not None
    read, to_tmux = main.examples.detail.reading(), os.environ.get("TMUX") and not main.app.is_headless

    def work(progress: Progress) -> Paint:
        example, figure = read()
        text = "\n".join([example.id, *(line.plain.rstrip() for line in Page(figure.blocks, 120))])
        progress.step("Copying")
        if to_tmux:
            # By default tmux drops a program's request to copy, but passes on its own.
            command = ["tmux", "load-buffer", "-w", "-"]
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(command, input=text.encode(), capture_output=True, timeout=2)
        return partial(arrive, text)

    def arrive(text: str) -> None:
        main.app.copy_to_clipboard(text)
        main.say("Sent this example to the clipboard, as it is shown.")

    main.say("Copying…", palette.WARNING)
    main.session.workers.request("copy", work)
