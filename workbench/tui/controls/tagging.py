"""Tags, notes, saved queries and undo. Each change is on disk before the screen shows it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from workbench.arrays import Ints
from workbench.core import turn_notes
from workbench.core.annotations import tag_name
from workbench.core.display import palette
from workbench.core.display.lines import clipped
from workbench.core.display.numbers import counted, percent
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.errors import WorkbenchError
from workbench.features.tags import editing
from workbench.features.tags.sampling import is_queued
from workbench.features.tags.tag_counts import rule_counts
from workbench.progress import Progress
from workbench.redaction import SafeText, one_line
from workbench.tui.actions import Handlers, Worded
from workbench.tui.controls.filtering import safely_among
from workbench.tui.navigator import Navigator
from workbench.tui.saving import save
from workbench.tui.workers import Paint

_UNDO = " u undoes."


def handlers(main: Navigator) -> Handlers:
    annotations = main.session.workspace.annotations
    always: Handlers = {
        "undo": partial(_turn_back, main, annotations.undo, "Undid", "undo"),
        "redo": partial(_turn_back, main, annotations.redo, "Redid", "redo"),
        "advancing": partial(_switch_advancing, main),
        "save-query": partial(_save_query, main),
        "suggest": partial(_ask_to_suggest, main),
    }
    if main.examples is None or not main.examples.row_count():
        return always
    numbered: Handlers = {f"tag-{n}": partial(_toggle, main, n) for n in range(1, 10)}
    if not annotations.tagged:
        numbered = {name: Worded(each) for name, each in numbered.items()}
    return {"tag": partial(_ask_tag, main), "note": partial(_ask_note, main), **numbered, **always}


def targets(main: Navigator) -> Ints:
    """The marked rows, or else the one under the cursor."""
    assert main.examples is not None and main.examples.current_row is not None
    return np.array(sorted(main.session.marked) or [main.examples.current_row], np.int64)


def named(main: Navigator, rows: Ints) -> SafeText:
    if len(rows) != 1:
        return counted(len(rows), "example")
    return clipped(main.session.workspace.identity.shown(rows, main.session.redactor)[0], 30)


def show_review(main: Navigator) -> None:
    shown = main.examples
    selections = main.session.selection, shown and shown.selection
    if main.view.reads_review() or any(each and each.scope.reads_review for each in selections):
        main.refresh_scene()
    elif shown is not None:
        shown.redraw()


def show_change(main: Navigator, message: str, advance: bool = False) -> None:
    if advance and not main.session.marked:
        main.view.advance()
    main.session.marked.clear()
    show_review(main)
    main.say(message.removesuffix(_UNDO) if "undo" in main.used else message)


def annotate(main: Navigator, rows: Ints, message: str, advance: bool = False, **changes: Any) -> None:
    change = partial(main.session.workspace.annotations.annotate, rows, **changes)
    save(main, len(rows), change, lambda count: show_change(main, message, advance))


def add_starters(main: Navigator) -> None:
    added = editing.add_starters(main.session.workspace)
    show_change(main, f"Added {counted(added, 'common tag')}.{_UNDO}")


def _place(main: Navigator, rows: Ints) -> str:
    turn = main.examples and main.examples.current_turn
    return named(main, rows) + (f" at turn {turn}" if turn else "")


def _note_on(main: Navigator, rows: Ints) -> str:
    return main.session.workspace.annotations.notes.get(int(rows[0]), "") if len(rows) == 1 else ""


def _set_tag(main: Navigator, rows: Ints, tag: str, present: bool) -> None:
    workspace = main.session.workspace
    name, annotations = workspace.redactor.line(tag), workspace.annotations
    turn, saved = main.examples and main.examples.current_turn, _note_on(main, rows)

    def added(count: int) -> None:
        numbers = list(annotations.tagged)[:9]
        is_news = tag in numbers and not any(each.removeprefix("tag-").isdigit() for each in main.used)
        shortcut = f" Key {numbers.index(tag) + 1} gives this tag from now on." if is_news else ""
        said = f"Tagged {_place(main, rows)}: {name}.{shortcut}{_UNDO if count else ''}"
        show_change(main, said, main.advances)

    def removed(count: int) -> None:
        said = f"Removed {name} from {named(main, rows)}.{_UNDO}"
        show_change(main, said if count else f"{name} was not there, or a rule gives it.")

    if present:
        note, seen = turn_notes.with_tag(saved, turn, tag) if turn else None, is_queued(workspace, rows)
        save(main, len(rows), partial(annotations.annotate, rows, [tag], note=note, seen=seen), added)
    else:
        save(main, len(rows), partial(annotations.annotate, rows, remove=[tag]), removed)


def _ask_tag(main: Navigator) -> None:
    rows = targets(main)
    ask_tag_name(main, _place(main, rows), partial(_set_tag, main, rows))


def ask_tag_name(main: Navigator, place: str, then: Callable[[str, bool], None]) -> None:
    """`then` is given the tag, and whether it is to be added."""
    workspace = main.session.workspace
    tags = list(workspace.annotations.tagged)

    def apply(typed: str) -> None:
        if name := " ".join(typed.split()):
            then(name.removeprefix("-").strip(), not name.startswith("-"))

    hint = "Name the kind of error. These are common ones."
    if tags:
        numbers = "  ".join(f"{n} {workspace.redactor.line(tag)}" for n, tag in enumerate(tags[:9], 1))
        hint = f"-NAME removes. Keys, outside this prompt: {numbers}"
    known = dict.fromkeys([*tags, *workspace.task.starter_tags])
    main.ask(f"tag {place}", apply, hint, complete=safely_among(known, workspace.redactor, "-"))


def _ask_to_suggest(main: Navigator) -> None:
    workspace, row = main.session.workspace, main.examples and main.examples.current_row
    used = {tag: rows for tag, rows in main.session.selection.scope.review.tagged().items() if rows}
    if not used:
        raise WorkbenchError("No example has a tag yet.", "Tag about three errors of one kind first, with t.")

    def suggest(typed: str) -> None:
        if name := " ".join(typed.split()):
            main.session.suggesting = editing.existing(workspace, name)
            main.show_table("tags", "suggested")

    likeliest = next((tag for tag, rows in used.items() if row in rows), list(used)[-1])
    hint, complete = "You accept or reject each one.", safely_among(used, workspace.redactor)
    main.ask("more errors like those tagged", suggest, hint, workspace.redactor.line(likeliest), complete)


def numbered_tag(main: Navigator, number: int) -> str:
    tagged = main.session.workspace.annotations.tagged
    if number > len(tagged):
        hint = "Tags are numbered as you make them, with t."
        raise WorkbenchError("There is no tag {number} yet.", hint, number=number)
    return list(tagged)[number - 1]


def _toggle(main: Navigator, number: int) -> None:
    tag, tagged, rows = numbered_tag(main, number), main.session.workspace.annotations.tagged, targets(main)
    _set_tag(main, rows, tag, present=not tagged[tag].issuperset(rows.tolist()))


def _ask_note(main: Navigator) -> None:
    workspace, rows = main.session.workspace, targets(main)
    turn, whole = main.examples and main.examples.current_turn, _note_on(main, rows)
    saved = turn_notes.remark_on(whole, turn) if turn else whole
    # The note is edited in its redacted form, and what the placeholders stand for is put back.
    placeholders = workspace.redactor.placeholders()
    shown = one_line(placeholders.text(saved))

    def apply(typed: str) -> None:
        if typed != shown:
            note = placeholders.restore(typed)
            note = turn_notes.with_remark(whole, turn, note) if turn else note.replace(" ↵ ", "\n")
            done = "Saved" if typed.strip() else "Cleared"
            annotate(main, rows, f"{done} the note on {_place(main, rows)}. u undoes.", note=note)

    hint = "Enter saves. An empty note clears it."
    main.ask(f"note on {_place(main, rows)}", apply, hint, shown, keep_initial=True)


def _turn_back(main: Navigator, turn: Callable[[], list[int] | None], done: str, verb: str) -> None:
    # It reads the whole review again, so it is as slow as that is large.
    size = max(main.session.largest_change, len(main.session.workspace.identity.stored))
    save(main, size, turn, partial(_show_turned, main, done, verb))


def _show_turned(main: Navigator, done: str, verb: str, rows: list[int] | None) -> None:
    if rows is None:
        main.say(f"There is nothing to {verb}.", palette.WARNING)
    else:
        if len(rows) == 1 and main.advances:
            main.view.go_to(rows[0])  # The tag had moved on from it.
        show_change(main, f"{done} the change" + (f" to {named(main, np.array(rows))}." if rows else "."))


def _switch_advancing(main: Navigator) -> None:
    main.session.advances = not main.advances
    main.say(f"After a tag, the cursor now {'moves on' if main.advances else 'stays'}.")


def _save_query(main: Navigator) -> None:
    """Keep the current query, as a rule that tags or as a named slice."""
    session, shown, redactor = main.session, main.examples, main.session.redactor
    if not (text := (shown.selection if shown and shown.selection else session.selection).state.query):
        raise WorkbenchError("There is no query to save.", "Filter with / first.")

    def save_rule(name: str) -> None:
        editing.save_rule(session.selection, name, text)
        everything = Selection(session.workspace, State(session.wanted.settings))
        tag = redactor.text(tag_name(name))

        def count(progress: Progress) -> Paint:
            found = next(each for each in rule_counts(everything, redactor) if each["tag"] == tag)
            wrong = f"{found['errors']:,} ({percent(found['share_of_errors'] or 0)})"
            right = f"{found['correct']:,} ({percent(found['share_of_correct'] or 0)})"
            return partial(main.say, f"It tags {wrong} of the errors, and matches {right} of the correct.")

        show_change(main, "Saved the rule.")
        session.workers.request("rule counts", count)

    def save_slice(name: str) -> None:
        editing.save_slice(session.selection, name, text)
        show_change(main, "Saved. It is listed in Slices, and slice=NAME finds it.")

    def ask_name(key: str) -> None:
        if key in ("r", "s"):
            label, keep = ("tag for the rule", save_rule) if key == "r" else ("name of the slice", save_slice)
            main.ask(label, keep, redactor.line(text))

    main.ask("save as: r a rule that tags, s a slice", ask_name, redactor.line(text), one_key=True)
