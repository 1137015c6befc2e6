"""Filtering and sorting."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench import query
from workbench.privacy import Cleared, Door, one_line, own
from workbench.query.completion import field_at, matching
from workbench.tui.actions import Handlers
from workbench.tui.widgets.prompt import Question

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_MOST_OFFERS = 200


def handlers(desk: "Desk") -> Handlers:
    listing = (
        {"sort": partial(_ask_sort, desk), "reverse": partial(_reverse, desk)} if desk.view.examples else {}
    )
    return {"filter": partial(_ask_filter, desk), **listing}


def safe_offers(offers: Iterable[str], door: Door, cue: str = "") -> list[Cleared]:
    """The completions that redaction would leave as they are."""
    first = [offer for _, offer in zip(range(_MOST_OFFERS), offers, strict=False)]
    return [own(offer) for offer in first if one_line(door.placeholders().cell(cue, offer)) == offer]


def _ask_filter(desk: "Desk") -> None:
    session = desk.session
    placeholders = session.workspace.door.placeholders()
    current = one_line(placeholders.text(session.wanted.query))

    def complete(typed: str) -> tuple[int, list[Cleared]]:
        start, offers = query.completions(typed, session.selection.scope)
        column = session.selection.scope.resolve(field_at(typed)) or ""
        return start, safe_offers(offers, session.workspace.door, cue=column)

    def apply(typed: str) -> None:
        if typed != current:
            desk.go(
                replace(session.wanted, filter=placeholders.restore(typed).strip(), opened=""), remember=True
            )

    hint = (
        "Type a new query, → adds to this one, backspace clears it."
        if current
        else "FIELD=VALUE, length<5, is:error or a word. Combine them with or, not and ( )."
    )
    desk.foot.ask(Question(own("filter"), apply, own(hint), current, complete))


def _ask_sort(desk: "Desk") -> None:
    def complete(typed: str) -> tuple[int, list[Cleared]]:
        names = matching(typed.removeprefix("-"), desk.session.selection.scope.field_names())
        return int(typed.startswith("-")), safe_offers(names, desk.session.workspace.door)

    hint = own("A field, with - before it for highest first. Leave it empty for worst first.")
    desk.foot.ask(
        Question(own("sort by"), lambda typed: desk.sort_by(typed.strip()), hint, complete=complete)
    )


def _reverse(desk: "Desk") -> None:
    sort = desk.session.wanted.sort
    if sort:
        desk.sort_by(sort[1:] if sort.startswith("-") else f"-{sort}")
    else:
        desk.sort_by(
            next(
                (name for name in ("confidence", "edits") if desk.session.selection.scope.resolve(name)),
                "-id",
            )
        )
