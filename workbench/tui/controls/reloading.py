"""Reading the run again: on a key, as its files grow, or to open another part of them."""

import time
from dataclasses import replace
from functools import partial

from workbench.core.display import palette
from workbench.core.display.numbers import counted
from workbench.core.query.completion import matching
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.errors import WorkbenchError, nearest
from workbench.features.column_mapping import place_for_answers, save_answers
from workbench.opening import open_run
from workbench.options import flag_name
from workbench.progress import Progress
from workbench.redaction import trusted
from workbench.tasks import TASKS
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.session import Session
from workbench.tui.stage import app_of
from workbench.tui.widgets.footer import among
from workbench.tui.workers import PATIENCE, Paint

POLL_SECONDS = 0.5


class Reloader:
    def __init__(self, main: Navigator) -> None:
        self._main = main
        self._seen = main.session.workspace.run.stamp
        self._not_before = 0.0

    def handlers(self) -> Handlers:
        run = self._main.session.workspace.run
        if not run.can_be_read_again:
            return {}
        parts = {"part": partial(_ask_part, self._main)} if run.notices.choices else {}
        return {"reload": partial(_reload, self._main, self, True), **parts}

    def poll(self) -> None:
        main = self._main
        if (
            main.footer.question is not None
            or main.session.workers.is_busy("follow")
            or time.monotonic() < self._not_before
        ):
            return
        stamp = main.session.workspace.stamp_now()
        if stamp not in (self._seen, main.session.workspace.run.stamp):
            self._seen = stamp
            _reload(main, self, asked=False)

    def rest(self, seconds: float) -> None:
        """A large run is not read again at once, so that the keys get their share of the machine."""
        self._not_before = time.monotonic() + seconds

    def try_again(self) -> None:
        self._seen = ()


def _reload(main: Navigator, reloader: Reloader, asked: bool) -> None:
    session = main.session
    old, state = session.workspace, session.wanted

    def work(progress: Progress) -> Paint:
        began = time.monotonic()
        try:
            mapping = RowMapping(old, open_run(old.run.given, progress).workspace)
            if mapping.new.run.task != old.run.task:
                return partial(app_of(main).open_run, old.run.given)
            fresh = Session(
                Selection(mapping.new, replace(mapping.new.start, filter=state.filter)),
                session.workers,
                progress,
            )
        except WorkbenchError as error:
            kept = trusted(f"! Still showing the last good read. {error.message.render(old.redactor)}")
            return partial(main.footer.say, kept, palette.WARNING)
        reloader.rest(time.monotonic() - began)
        return partial(arrive, fresh, mapping)

    def arrive(fresh: Session, mapping: RowMapping) -> None:
        # An open prompt is about rows of the old run.
        if main.footer.question is not None or session.workspace is not old:
            reloader.try_again()
            return
        main.adopt(fresh, mapping)
        if asked:
            grown = len(mapping.new.run) - len(old.run)
            main.say(
                f"Reloaded: {counted(len(mapping.new.run), 'example')}"
                + (f" ({grown:+,})." if grown else ".")
            )

    if asked:
        main.say("Reloading…", palette.WARNING)
    session.workers.request("follow", work, PATIENCE if asked else 0)


def _ask_part(main: Navigator) -> None:
    workspace = main.session.workspace
    choices = workspace.run.notices.choices
    parts = {
        workspace.redactor.line(f"{flag_name(option)[2:]} {name}"): (option, name)
        for option, names in choices.items()
        for name in names[1:]
    }

    def apply(typed: str) -> None:
        if not (found := matching(typed.strip(), parts)):
            raise WorkbenchError("There is no {typed}.", "{hint}", typed=typed, hint=nearest(typed, parts))
        if typed.strip():
            option, name = parts[trusted(found[0])]
            app_of(main).open_run(TASKS.parse({option: name}).over(workspace.run.given))

    now = workspace.redactor.line(
        ", ".join(f"{flag_name(option)[2:]} {names[0]}" for option, names in choices.items())
    )
    main.ask("open", apply, f"Now showing: {now}.", complete=among(parts))


def offer_to_save(main: Navigator) -> None:
    """After the user has had to explain a file, so that they need not do it again."""
    run, redactor = main.session.workspace.run, main.session.workspace.redactor
    if (path := place_for_answers(run)) is None:
        flags = " ".join(f"--col {role}={name}" for role, name in run.options.col)
        main.say(redactor.line(f"To skip the questions next time, pass {flags}" if flags else "Opened."))
        return

    def save() -> None:
        save_answers(run, path)
        main.say(f"Saved {redactor.line(str(path))}. The run will now open without questions.")

    main.confirm(
        "save these answers?", f"Commands read them too, from {redactor.line(str(path))}", save, is_offer=True
    )
