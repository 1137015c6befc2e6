"""Reading the run again: on a key, as its files grow, to open another part of them, or with classes merged."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value
from workbench.core.metrics.metric import METRICS
from workbench.core.query.completion import matching
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.task.capabilities import MATRIX
from workbench.core.task.matrix import JOINER
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError, unknown
from workbench.features.column_mapping import place_for_answers, save_answers
from workbench.opening import open_run
from workbench.options import flag_name
from workbench.progress import Progress
from workbench.redaction import trusted
from workbench.tasks import TASKS
from workbench.tui import saving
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
        return {"reload": partial(self._reload, asked=True), **parts}

    def poll(self) -> None:
        main = self._main
        is_busy = main.footer.question is not None or main.session.workers.is_busy("follow")
        if is_busy or time.monotonic() < self._not_before:
            return
        stamp = main.session.workspace.stamp_now()
        if stamp not in (self._seen, main.session.workspace.run.stamp):
            self._seen = stamp
            self._reload(asked=False)

    def _reload(self, asked: bool) -> None:
        main, session = self._main, self._main.session
        old, state = session.workspace, session.wanted

        def work(progress: Progress) -> Paint:
            began = time.monotonic()
            try:
                mapping = RowMapping(old, open_run(old.run.given, progress).workspace)
                if mapping.new.run.task != old.run.task:
                    return partial(app_of(main).open_run, old.run.given)
                fresh = _fresh_session(main, mapping.new, state.filter, progress)
            except WorkbenchError as error:
                kept = f"! Still showing the last good read. {error.message.render(old.redactor)}"
                return partial(main.say, kept, palette.WARNING)
            # A large run is not read again at once, so that the keys get their share of the machine.
            took = time.monotonic() - began
            self._not_before = time.monotonic() + took
            return partial(arrive, fresh, mapping)

        def arrive(fresh: Session, mapping: RowMapping) -> None:
            # An open prompt, or a change that is being saved, is about rows of the old run. The next poll tries again.
            is_busy = main.footer.question is not None or session.workers.is_busy(saving.GROUP)
            if is_busy or session.workspace is not old:
                self._seen = ()
                return
            main.adopt(fresh, mapping)
            if asked:
                grown = len(mapping.new.run) - len(old.run)
                change = f" ({grown:+,})" if grown else ""
                main.say(f"Reloaded: {counted(len(mapping.new.run), 'example')}{change}.")

        if asked:
            main.say("Reloading…", palette.WARNING)
        session.workers.request("follow", work, PATIENCE if asked else 0)


def _fresh_session(main: Navigator, workspace: Workspace, filter: str, progress: Progress) -> Session:
    selection = Selection(workspace, replace(workspace.start, filter=filter))
    return Session(selection, main.session.workers, progress)


def merge_then(main: Navigator, groups: tuple[str, ...], then: Callable[[], object]) -> None:
    session, old = main.session, main.session.workspace

    def work(progress: Progress) -> Paint:
        new = old.varied(progress, merge=groups)
        return partial(arrive, _fresh_session(main, new, session.wanted.filter, progress))

    def arrive(fresh: Session) -> None:
        main.adopt(fresh, RowMapping(old, fresh.workspace))
        then()

    session.workers.request("follow", work)


def ask_merge(main: Navigator, suggested: str) -> None:
    session, old = main.session, main.session.workspace

    def apply(typed: str) -> None:
        groups = (*old.task.need(MATRIX).merged, typed.strip()) if typed.strip() else ()
        before = session.selection.metrics(old.task.fixable(session.selection.state.settings))

        def report(progress: Progress) -> Paint:
            after = Selection(session.workspace, replace(session.start, filter=session.wanted.filter))
            changes = ", ".join(
                f"{METRICS[name].title} {metric_value(name, was)} → {metric_value(name, after.metric(name))}"
                for name, was in before.items()
            )
            if groups:
                return partial(main.say, f"On trial: {changes}. An empty & undoes it.")
            if session.task.need(MATRIX).merged:
                return partial(main.say, "The merges of --use-rule stay.", palette.WARNING)
            return partial(main.say, f"No class is merged: {changes}.")

        merge_then(main, groups, lambda: session.workers.request("merge report", report))

    hint = "Labels with + between them. The file is not changed. An empty answer undoes every merge."
    main.ask("merge on trial", apply, hint, suggested, among(session.labels, after=JOINER))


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
            raise unknown("There is no {name}.", typed, parts)
        if typed.strip():
            option, name = parts[trusted(found[0])]
            app_of(main).open_run(TASKS.parse({option: name}).over(workspace.run.given))

    now = ", ".join(f"{flag_name(option)[2:]} {names[0]}" for option, names in choices.items())
    main.ask("open", apply, f"Now showing: {workspace.redactor.line(now)}.", complete=among(parts))


def offer_to_save(main: Navigator) -> None:
    """Offer to keep what the user said of a file's columns, so that they need not say it again."""
    run, redactor = main.session.workspace.run, main.session.redactor
    if (path := place_for_answers(run)) is None:
        flags = " ".join(f"--col {role}={name}" for role, name in run.options.col)
        main.say(redactor.line(f"To skip the questions next time, pass {flags}" if flags else "Opened."))
        return

    shown = redactor.line(str(path))

    def save() -> None:
        save_answers(run, path)
        main.say(f"Saved {shown}. The run will now open without questions.")

    main.confirm("save these answers?", f"Commands read them too, from {shown}", save, is_offer=True)
