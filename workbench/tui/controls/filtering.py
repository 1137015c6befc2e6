"""Filtering and sorting."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from workbench.core import query
from workbench.core.query.completion import field_at, matching
from workbench.redaction import Redactor, SafeText, one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator

_MOST_OFFERS = 200


def handlers(main: Navigator) -> Handlers:
    listing = {"sort": partial(_ask_sort, main), "reverse": partial(_reverse, main)} if main.examples else {}
    return {"filter": partial(_ask_filter, main), **listing}


def safe_offers(offers: Iterable[str], redactor: Redactor, cue: str = "") -> list[SafeText]:
    """The completions that redaction would leave as they are."""
    first = [offer for _, offer in zip(range(_MOST_OFFERS), offers, strict=False)]
    return [trusted(offer) for offer in first if one_line(redactor.placeholders().cell(cue, offer)) == offer]


def _ask_filter(main: Navigator) -> None:
    session = main.session
    placeholders = session.workspace.redactor.placeholders()
    current = one_line(placeholders.text(session.wanted.query))

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        start, offers = query.completions(typed, session.selection.scope)
        column = session.selection.scope.resolve(field_at(typed)) or ""
        return start, safe_offers(offers, session.workspace.redactor, cue=column)

    def apply(typed: str) -> None:
        if typed != current:
            main.go(
                replace(session.wanted, filter=placeholders.restore(typed).strip(), opened=""), remember=True
            )

    hint = (
        "Type a new query, → adds to this one, backspace clears it."
        if current
        else "FIELD=VALUE, length<5, is:error or a word. Combine them with or, not and ( )."
    )
    main.ask("filter", apply, hint, current, complete)


def _ask_sort(main: Navigator) -> None:
    def complete(typed: str) -> tuple[int, list[SafeText]]:
        names = matching(typed.removeprefix("-"), main.session.selection.scope.field_names())
        return int(typed.startswith("-")), safe_offers(names, main.session.workspace.redactor)

    hint = "A field, with - before it for highest first. Leave it empty for worst first."
    main.ask("sort by", lambda typed: main.sort_by(typed.strip()), hint, complete=complete)


def _reverse(main: Navigator) -> None:
    session = main.session
    if sort := session.wanted.sort:
        main.sort_by(sort[1:] if sort.startswith("-") else f"-{sort}")
    else:
        main.sort_by(session.selection.scope.resolve(session.task.severity_score) or "-id")
