"""The random review queue, verdicts, and corrected gold labels."""

import re
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.arrays import Ints
from workbench.present import palette
from workbench.privacy import Cleared, one_line, own
from workbench.query.completion import matching
from workbench.tasks.generation import Generation
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls.tagging import named, show_change, targets
from workbench.tui.session import Session
from workbench.tui.widgets.prompt import Question
from workbench.workspace import State, correcting, sampling
from workbench.workspace.review_names import FAIL, PASS

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

QUEUE = "is:sampled"
_REQUEST = re.compile(
    r"\s*(?:(?P<size>\d{1,9})(?:\s+|$))?(?:seed[ =](?P<seed>\d{1,9})\s*)?(?P<query>.*)", re.DOTALL
)


def handlers(desk: "Desk") -> Handlers:
    found = {"queue": partial(_queue, desk)}
    if desk.view.examples is None or not desk.view.examples.row_count():
        return found
    found |= {
        name: partial(_judge, desk, verdict)
        for name, verdict in (("seen", None), ("pass", PASS), ("fail", FAIL))
    }
    if not isinstance(desk.session.workspace.task, Generation):
        found["correct"] = partial(_ask_label, desk)
    return found


def _queue(desk: "Desk") -> None:
    """Go on with the queue. From inside it, or if there is none, draw one."""
    session, workspace = desk.session, desk.session.workspace
    sample = sampling.sample_of(workspace)
    if sample is not None and session.wanted.opened != QUEUE:
        _open_queue(desk)
        return
    placeholders = workspace.door.placeholders()

    def draw(typed: str) -> None:
        asked = _REQUEST.fullmatch(placeholders.restore(typed))
        assert asked is not None
        population = workspace.select(State(session.wanted.rule, asked["query"].strip()))
        sampling.draw(population, int(asked["size"] or sampling.SIZE), int(asked["seed"] or 0))
        _open_queue(desk)

    of = sample.query if sample else session.wanted.query or sampling.OF_ERRORS
    hint = own("How many, then seed=N if you like, then of what. No query means every example.")
    desk.foot.ask(
        Question(own("random queue of"), draw, hint, f"{sampling.SIZE} {one_line(placeholders.text(of))}")
    )


def _open_queue(desk: "Desk") -> None:
    sample = sampling.sample_of(desk.session.workspace)
    assert sample is not None
    desk.open(QUEUE, sample.next_row, "queue", unfiltered=True)


def _judge(desk: "Desk", verdict: str | None) -> None:
    rows = targets(desk)
    desk.session.workspace.annotations.annotate(rows, verdict=verdict, seen=True)
    show_change(desk, f"{named(desk, rows)}: {verdict or 'reviewed'}. u undoes.", advance=True)


def _ask_label(desk: "Desk") -> None:
    workspace, rows = desk.session.workspace, targets(desk)
    task = workspace.task
    labels = (
        [one_line(workspace.door.name(label)) for label in task.labels] if isinstance(task, Labelled) else []
    )

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        start = typed.rfind(",") + 1
        return start, [*map(own, matching(typed[start:].strip(), labels))]

    example = desk.view.examples and desk.view.examples.current
    suggested = one_line(example.labels.get("pred", own(""))) if example else ""
    hint = own("The file stays as it is. An empty answer takes the correction back.")
    desk.foot.ask(
        Question(
            own(f"gold of {named(desk, rows)}"),
            partial(correct, desk, rows),
            hint,
            suggested,
            complete if labels else None,
        )
    )


def correct(desk: "Desk", rows: Ints, typed: str) -> None:
    workspace = desk.session.workspace
    workspace.annotations.annotate(
        rows, correction=correcting.as_stored(workspace, typed), seen=sampling.is_queued(workspace, rows)
    )
    done = (
        f"Corrected {named(desk, rows)} to {workspace.door.line(typed)}"
        if typed.strip()
        else "The correction is gone"
    )
    show_change(desk, f"{done}. Tags has the scores before and after.", desk.session.advances)


def status(session: Session) -> Text:
    if session.selection.state.opened != QUEUE or (sample := sampling.sample_of(session.workspace)) is None:
        return Text()
    return Text(f"{len(sample.done):,} of {len(sample.rows):,} reviewed ", palette.GOOD)
