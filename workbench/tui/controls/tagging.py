"""Tags, notes and undo. Each change is on disk before the screen shows it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.arrays import Ints
from workbench.core.display import palette
from workbench.core.display.lines import clipped
from workbench.core.display.numbers import counted
from workbench.core.query.completion import matching
from workbench.errors import WorkbenchError
from workbench.features.tags.sampling import is_queued
from workbench.redaction import SafeText, one_line
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.navigator import Navigator


def handlers(main: Navigator) -> Handlers:
    annotations = main.session.workspace.annotations
    history = {
        "undo": partial(_turn_back, main, annotations.undo, "Undid", "undo"),
        "redo": partial(_turn_back, main, annotations.redo, "Redid", "redo"),
        "advancing": partial(_switch_advancing, main),
    }
    if main.examples is None or not main.examples.row_count():
        return history
    numbered = {f"tag-{n}": partial(_toggle, main, n) for n in range(1, 10)}
    return {"tag": partial(_ask_tag, main), "note": partial(_ask_note, main), **numbered, **history}


def targets(main: Navigator) -> Ints:
    """The marked rows, or else the one under the cursor."""
    assert main.examples is not None and main.examples.current_row is not None
    return np.array(sorted(main.session.marked) or [main.examples.current_row], np.int64)


def named(main: Navigator, rows: Ints) -> SafeText:
    workspace = main.session.workspace
    return (
        clipped(workspace.identity.shown(rows, workspace.redactor)[0], 30)
        if len(rows) == 1
        else counted(len(rows), "example")
    )


def show_change(main: Navigator, message: str, advance: bool = False) -> None:
    shown = main.examples
    if advance and shown is not None and not main.session.marked:
        shown.scroll_by(1)
    main.session.marked.clear()
    if main.shows_review():
        main.refresh_scene()
    elif shown is not None:
        shown.redraw()
    main.say(message)


def _set_tag(main: Navigator, rows: Ints, tag: str, present: bool) -> None:
    workspace = main.session.workspace
    changed = workspace.annotations.annotate(
        rows,
        add=[tag] if present else [],
        remove=[] if present else [tag],
        seen=present and is_queued(workspace, rows),
    )
    name, numbers = workspace.redactor.line(tag), list(workspace.annotations.tagged)[:9]
    if not present:
        show_change(
            main,
            f"Removed {name} from {named(main, rows)}. u undoes."
            if changed
            else f"{name} was not there, or a rule gives it.",
        )
    else:
        shortcut = f" Key {numbers.index(tag) + 1} toggles this tag." if tag in numbers else ""
        show_change(
            main,
            f"Tagged {named(main, rows)}: {name}.{shortcut}" + (" u undoes." if changed else ""),
            main.session.advances,
        )


def _ask_tag(main: Navigator) -> None:
    workspace, rows = main.session.workspace, targets(main)
    tags = list(workspace.annotations.tagged)

    def apply(typed: str) -> None:
        if name := " ".join(typed.split()):
            _set_tag(main, rows, name.removeprefix("-").strip(), present=not name.startswith("-"))

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        return int(typed.startswith("-")), safe_offers(
            matching(typed.removeprefix("-"), dict.fromkeys([*tags, *workspace.task.starter_tags])),
            workspace.redactor,
        )

    numbers = "  ".join(f"{n} {workspace.redactor.line(tag)}" for n, tag in enumerate(tags[:9], 1))
    hint = (
        f"-NAME removes. Keys, outside this prompt: {numbers}"
        if tags
        else "Name the kind of error. These are common ones."
    )
    main.ask(f"tag {named(main, rows)}", apply, hint, complete=complete)


def _toggle(main: Navigator, number: int) -> None:
    tagged, rows = main.session.workspace.annotations.tagged, targets(main)
    if number > len(tagged):
        raise WorkbenchError(
            "There is no tag {number} yet.", "Tags are numbered as you make them, with t.", number=number
        )
    tag = list(tagged)[number - 1]
    _set_tag(main, rows, tag, present=not tagged[tag].issuperset(rows.tolist()))


def _ask_note(main: Navigator) -> None:
    workspace, rows = main.session.workspace, targets(main)
    saved = workspace.annotations.notes.get(int(rows[0]), "") if len(rows) == 1 else ""
    # The note is edited in its redacted form, and what the placeholders stand for is put back.
    placeholders = workspace.redactor.placeholders()
    shown = one_line(placeholders.text(saved))

    def apply(typed: str) -> None:
        if typed != shown:
            workspace.annotations.annotate(rows, note=placeholders.restore(typed).replace(" ↵ ", "\n"))
            show_change(
                main, f"{'Saved' if typed.strip() else 'Cleared'} the note on {named(main, rows)}. u undoes."
            )

    hint = "Enter saves. An empty note clears it."
    main.ask(f"note on {named(main, rows)}", apply, hint, shown, keep_initial=True)


def _turn_back(main: Navigator, turn: Callable[[], list[int] | None], done: str, verb: str) -> None:
    if (rows := turn()) is None:
        main.say(f"There is nothing to {verb}.", palette.WARNING)
    else:
        show_change(main, f"{done} the change" + (f" to {named(main, np.array(rows))}." if rows else "."))


def _switch_advancing(main: Navigator) -> None:
    main.session.advances = not main.session.advances
    main.say(f"After a tag, the cursor now {'moves on' if main.session.advances else 'stays'}.")
