"""Reading the run again: on a key, as its files grow, or to open another part of them."""

import time
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError, nearest
from workbench.options import Options, flag_name
from workbench.present import palette
from workbench.present.numbers import counted
from workbench.privacy import own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tui.actions import Handlers
from workbench.tui.lanes import PATIENCE, Paint
from workbench.tui.session import Session
from workbench.tui.stage import app_of
from workbench.tui.widgets.prompt import Question
from workbench.workspace import Workspace, questions
from workbench.workspace.carrying import Carry

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

POLL_SECONDS = 0.5


def handlers(desk: "Desk") -> Handlers:
    run = desk.session.workspace.run
    if not run.can_be_read_again:
        return {}
    return {
        "reload": partial(_reload, desk, True),
        **({"part": partial(_ask_part, desk)} if run.notices.choices else {}),
    }


class Follower:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self._seen = desk.session.workspace.run.stamp
        self._not_before = 0.0

    def poll(self) -> None:
        desk = self._desk
        if (
            desk.foot.question is not None
            or desk.session.lanes.is_busy("follow")
            or time.monotonic() < self._not_before
        ):
            return
        stamp = desk.session.workspace.stamp_now()
        if stamp not in (self._seen, desk.session.workspace.run.stamp):
            self._seen = stamp
            _reload(desk, asked=False)

    def rest(self, seconds: float) -> None:
        """A large run is not read again at once, so that the keys get their share of the machine."""
        self._not_before = time.monotonic() + seconds

    def try_again(self) -> None:
        self._seen = ()


def _reload(desk: "Desk", asked: bool) -> None:
    session = desk.session
    old, state = session.workspace, session.wanted

    def work(progress: Progress) -> Paint:
        began = time.monotonic()
        try:
            carry = Carry(old, Workspace.open(old.run.given, progress))
            if carry.new.run.task != old.run.task:
                return partial(app_of(desk).open_run, old.run.given)
            fresh = Session(
                carry.new.select(replace(carry.new.start, filter=state.filter)), session.lanes, progress
            )
        except WorkbenchError as error:
            kept = own(f"! Still showing the last good read. {error.message.render(old.door)}")
            return partial(desk.foot.say, kept, palette.WARNING)
        desk.follower.rest(time.monotonic() - began)
        return partial(arrive, fresh, carry)

    def arrive(fresh: Session, carry: Carry) -> None:
        # An open prompt is about rows of the old run.
        if desk.foot.question is not None or session.workspace is not old:
            desk.follower.try_again()
            return
        desk.adopt(fresh, carry)
        if asked:
            grown = len(carry.new.run) - len(old.run)
            desk.foot.say(
                own(
                    f"Reloaded: {counted(len(carry.new.run), 'example')}"
                    + (f" ({grown:+,})." if grown else ".")
                )
            )

    if asked:
        desk.foot.say(own("Reloading…"), palette.WARNING)
    session.lanes.request("follow", work, PATIENCE if asked else 0)


def _ask_part(desk: "Desk") -> None:
    workspace = desk.session.workspace
    choices = workspace.run.notices.choices
    parts = {
        workspace.door.line(f"{flag_name(option)[2:]} {name}"): (option, name)
        for option, names in choices.items()
        for name in names[1:]
    }

    def apply(typed: str) -> None:
        if not (found := matching(typed.strip(), parts)):
            raise WorkbenchError("There is no {typed}.", "{hint}", typed=typed, hint=nearest(typed, parts))
        if typed.strip():
            option, name = parts[own(found[0])]
            app_of(desk).open_run(Options.parse({option: name}).over(workspace.run.given))

    now = workspace.door.line(
        ", ".join(f"{flag_name(option)[2:]} {names[0]}" for option, names in choices.items())
    )
    desk.foot.ask(
        Question(
            own("open"),
            apply,
            own(f"Now showing: {now}."),
            complete=lambda typed: (0, [*map(own, matching(typed, parts))]),
        )
    )


def offer_to_save(desk: "Desk") -> None:
    """After the user has had to explain a file, so that they need not do it again."""
    run, door = desk.session.workspace.run, desk.session.workspace.door
    if (path := questions.manifest_path(run)) is None:
        flags = " ".join(f"--col {role}={name}" for role, name in run.options.col)
        desk.foot.say(door.line(f"To skip the questions next time, pass {flags}" if flags else "Opened."))
        return

    def save() -> None:
        questions.save_options(run, path)
        desk.foot.say(own(f"Saved {door.line(str(path))}. The run will now open without questions."))

    desk.confirm(
        "save these answers?", f"Commands read them too, from {door.line(str(path))}", save, is_offer=True
    )
