"""Keeping the current query, as a rule that tags or as a named slice."""

from functools import partial

from workbench.core.annotations import tag_name
from workbench.core.display.numbers import percent
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.errors import WorkbenchError
from workbench.features.tags import editing
from workbench.features.tags.tag_counts import rule_counts
from workbench.tui.actions import Handlers
from workbench.tui.controls.tagging import show_change
from workbench.tui.navigator import Navigator


def handlers(main: Navigator) -> Handlers:
    return {"save-query": partial(_ask_kind, main)}


def _ask_kind(main: Navigator) -> None:
    session, shown = main.session, main.examples
    redactor = session.workspace.redactor
    if not (text := (shown.selection if shown and shown.selection else session.selection).state.query):
        raise WorkbenchError("There is no query to save.", "Filter with / first.")

    def save_rule(name: str) -> None:
        editing.save_rule(session.selection, name, text)
        everything = Selection(session.workspace, State(session.wanted.settings))
        found = next(
            each for each in rule_counts(everything, redactor) if each["tag"] == redactor.text(tag_name(name))
        )
        wrong = f"{found['errors']:,} ({percent(found['share_of_errors'] or 0)})"
        right = f"{found['correct']:,} ({percent(found['share_of_correct'] or 0)})"
        show_change(main, f"It tags {wrong} of the errors, and matches {right} of the correct.")

    def save_slice(name: str) -> None:
        editing.save_slice(session.selection, name, text)
        show_change(main, "Saved. It is listed in Slices, and slice=NAME finds it.")

    def ask_name(key: str) -> None:
        if key in ("r", "s"):
            label, save = ("tag for the rule", save_rule) if key == "r" else ("name of the slice", save_slice)
            main.ask(label, save, redactor.line(text))

    main.ask("save as: r a rule that tags, s a slice", ask_name, redactor.line(text), one_key=True)
