"""Keeping the current query, as a rule that tags or as a named slice."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError
from workbench.present.numbers import percent
from workbench.privacy import own
from workbench.tui.actions import Handlers
from workbench.tui.controls.tagging import show_change
from workbench.tui.widgets.prompt import Question
from workbench.workspace import State, editing, tallies
from workbench.workspace.annotations import tag_name

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    return {"save-query": partial(_ask_kind, desk)}


def _ask_kind(desk: "Desk") -> None:
    session, shown = desk.session, desk.view.examples
    door = session.workspace.door
    if not (text := (shown.selection if shown and shown.selection else session.selection).state.query):
        raise WorkbenchError("There is no query to save.", "Filter with / first.")

    def save_rule(name: str) -> None:
        editing.save_rule(session.selection, name, text)
        everything = session.workspace.select(State(session.wanted.rule))
        rule = next(
            each for each in tallies.rules(everything, door) if each["tag"] == door.text(tag_name(name))
        )
        wrong, right = (
            f"{rule[side]:,} ({percent(rule[f'share_of_{side}'] or 0)})" for side in ("errors", "correct")
        )
        show_change(desk, f"It tags {wrong} of the errors, and matches {right} of the correct.")

    def save_slice(name: str) -> None:
        editing.save_slice(session.selection, name, text)
        show_change(desk, "Saved. It is listed in Slices, and slice=NAME finds it.")

    def ask_name(key: str) -> None:
        if key in ("r", "s"):
            label, save = ("tag for the rule", save_rule) if key == "r" else ("name of the slice", save_slice)
            desk.foot.ask(Question(own(label), save, door.line(text)))

    desk.foot.ask(
        Question(own("save as: r a rule that tags, s a slice"), ask_name, door.line(text), one_key=True)
    )
