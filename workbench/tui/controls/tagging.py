"""Tags, notes and undo. Each change is on disk before the screen shows it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.present import palette
from workbench.present.lines import clipped
from workbench.present.numbers import counted
from workbench.privacy import Cleared, one_line, own
from workbench.query.completion import matching
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.widgets.prompt import Question
from workbench.workspace.sampling import is_queued
from workbench.workspace.starter_tags import STARTERS

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    annotations = desk.session.workspace.annotations
    history = {
        "undo": partial(_turn_back, desk, annotations.undo, "Undid", "undo"),
        "redo": partial(_turn_back, desk, annotations.redo, "Redid", "redo"),
        "advancing": partial(_switch_advancing, desk),
    }
    if desk.view.examples is None or not desk.view.examples.row_count():
        return history
    numbered = {f"tag-{n}": partial(_toggle, desk, n) for n in range(1, 10)}
    return {"tag": partial(_ask_tag, desk), "note": partial(_ask_note, desk), **numbered, **history}


def targets(desk: "Desk") -> Ints:
    """The marked rows, or else the one under the cursor."""
    assert desk.view.examples is not None and desk.view.examples.current_row is not None
    return np.array(sorted(desk.session.marked) or [desk.view.examples.current_row], np.int64)


def named(desk: "Desk", rows: Ints) -> Cleared:
    workspace = desk.session.workspace
    return (
        clipped(workspace.identity.shown(rows, workspace.door)[0], 30)
        if len(rows) == 1
        else counted(len(rows), "example")
    )


def show_change(desk: "Desk", message: str, advance: bool = False) -> None:
    shown = desk.view.examples
    if advance and shown is not None and not desk.session.marked:
        shown.scroll_by(1)
    desk.session.marked.clear()
    if desk.view.reads_review() or any(
        each and each.scope.reads_review for each in (desk.session.selection, shown and shown.selection)
    ):
        desk.refresh_scene()
    elif shown is not None:
        shown.redraw()
    desk.foot.say(own(message))


def _set_tag(desk: "Desk", rows: Ints, tag: str, present: bool) -> None:
    workspace = desk.session.workspace
    changed = workspace.annotations.annotate(
        rows, add=[tag] * present, remove=[tag] * (not present), seen=present and is_queued(workspace, rows)
    )
    name, numbers = workspace.door.line(tag), list(workspace.annotations.tagged)[:9]
    if not present:
        show_change(
            desk,
            f"Removed {name} from {named(desk, rows)}. u undoes."
            if changed
            else f"{name} was not there, or a rule gives it.",
        )
    else:
        shortcut = f" Key {numbers.index(tag) + 1} toggles this tag." if tag in numbers else ""
        show_change(
            desk,
            f"Tagged {named(desk, rows)}: {name}.{shortcut}" + " u undoes." * bool(changed),
            desk.session.advances,
        )


def _ask_tag(desk: "Desk") -> None:
    workspace, rows = desk.session.workspace, targets(desk)
    tags = list(workspace.annotations.tagged)

    def apply(typed: str) -> None:
        if name := " ".join(typed.split()):
            _set_tag(desk, rows, name.removeprefix("-").strip(), present=not name.startswith("-"))

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        return int(typed.startswith("-")), safe_offers(
            matching(typed.removeprefix("-"), dict.fromkeys([*tags, *STARTERS[workspace.run.task]])),
            workspace.door,
        )

    numbers = "  ".join(f"{n} {workspace.door.line(tag)}" for n, tag in enumerate(tags[:9], 1))
    hint = own(
        f"-NAME removes. Keys, outside this prompt: {numbers}"
        if tags
        else "Name the kind of error. These are common ones."
    )
    desk.foot.ask(Question(own(f"tag {named(desk, rows)}"), apply, hint, complete=complete))


def _toggle(desk: "Desk", number: int) -> None:
    tagged, rows = desk.session.workspace.annotations.tagged, targets(desk)
    if number > len(tagged):
        raise WorkbenchError(
            "There is no tag {number} yet.", "Tags are numbered as you make them, with t.", number=number
        )
    tag = list(tagged)[number - 1]
    _set_tag(desk, rows, tag, present=not tagged[tag].issuperset(rows.tolist()))


def _ask_note(desk: "Desk") -> None:
    workspace, rows = desk.session.workspace, targets(desk)
    saved = workspace.annotations.notes.get(int(rows[0]), "") if len(rows) == 1 else ""
    # The note is edited in its redacted form, and what the placeholders stand for is put back.
    placeholders = workspace.door.placeholders()
    shown = one_line(placeholders.text(saved))

    def apply(typed: str) -> None:
        if typed != shown:
            workspace.annotations.annotate(rows, note=placeholders.restore(typed).replace(" ↵ ", "\n"))
            show_change(
                desk, f"{'Saved' if typed.strip() else 'Cleared'} the note on {named(desk, rows)}. u undoes."
            )

    hint = own("Enter saves. An empty note clears it.")
    desk.foot.ask(Question(own(f"note on {named(desk, rows)}"), apply, hint, shown, keep_initial=True))


def _turn_back(desk: "Desk", turn: Callable[[], list[int] | None], done: str, verb: str) -> None:
    if (rows := turn()) is None:
        desk.foot.say(own(f"There is nothing to {verb}."), palette.WARNING)
    else:
        show_change(desk, f"{done} the change" + (f" to {named(desk, np.array(rows))}." if rows else "."))


def _switch_advancing(desk: "Desk") -> None:
    desk.session.advances = not desk.session.advances
    desk.foot.say(own(f"After a tag, the cursor now {'moves on' if desk.session.advances else 'stays'}."))
