"""Filtering and sorting, and completion from names that may hold personal data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from workbench.core import query
from workbench.core.query.completion import field_at, matching
from workbench.options import metric_list
from workbench.redaction import Redactor, SafeText, one_line, trusted
from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.widgets.footer import Complete, among

_MOST_OFFERS = 200


def handlers(main: Navigator) -> Handlers:
    listing = {"sort": partial(_ask_sort, main), "reverse": partial(_reverse, main)} if main.examples else {}
    return {"filter": partial(_ask_filter, main), **listing}


def safe_offers(offers: Iterable[str], redactor: Redactor, cue: str = "") -> list[SafeText]:
    """The completions that redaction would leave as they are."""
    first = islice(offers, _MOST_OFFERS)
    return [trusted(offer) for offer in first if one_line(redactor.placeholders().cell(cue, offer)) == offer]


def safely_among(names: Iterable[str], redactor: Redactor, prefix: str = "") -> Complete:
    """Completion from names that are not known to be safe, which may be typed after `prefix`."""

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        name = typed.removeprefix(prefix)
        return len(typed) - len(name), safe_offers(matching(name, names), redactor)

    return complete


def ask_field(
    main: Navigator, label: str, then: Callable[[str], object], hint: str, names: Sequence[str]
) -> None:
    """`then` gets the first name that matches the answer, or else the answer as it was typed."""

    def apply(typed: str) -> None:
        then(next(iter(matching(typed.strip(), names)), typed) if typed.strip() else "")

    main.ask(label, apply, hint, complete=safely_among(names, main.session.redactor))


def _ask_filter(main: Navigator) -> None:
    session = main.session
    placeholders = session.redactor.placeholders()
    current = one_line(placeholders.text(session.wanted.query))

    def complete(typed: str) -> tuple[int, list[SafeText]]:
        start, offers = query.completions(typed, session.selection.scope)
        column = session.selection.scope.resolve(field_at(typed)) or ""
        return start, safe_offers(offers, session.redactor, cue=column)

    def apply(typed: str) -> None:
        if typed != current:
            state = replace(session.wanted, filter=placeholders.restore(typed).strip(), opened="")
            main.go(state, remember=True)

    if current:
        hint = "Type a new query, → adds to this one, backspace clears it."
    else:
        hint = "FIELD=VALUE, length<5, is:error or a word. Combine them with or, not and ( )."
    main.ask("filter", apply, hint, current, complete)


def _ask_sort(main: Navigator) -> None:
    complete = safely_among(main.session.selection.scope.field_names(), main.session.redactor, prefix="-")
    hint = "A field, with - before it for highest first. Leave it empty for worst first."
    main.ask("sort by", lambda typed: main.sort_by(typed.strip()), hint, complete=complete)


def _reverse(main: Navigator) -> None:
    session = main.session
    if sort := session.wanted.sort:
        main.sort_by(sort[1:] if sort.startswith("-") else f"-{sort}")
    else:
        main.sort_by(session.selection.scope.resolve(session.task.severity_score) or "-id")


def ask_metrics(main: Navigator) -> None:
    session = main.session

    def apply(typed: str) -> None:
        names = session.selection.named_metrics(metric_list(typed))
        main.go(replace(session.wanted, metrics=tuple(names)))

    known = [*session.selection.scored.usual_metrics, *session.task.suggested_metrics()]
    hint = "For the header, Slices and Compare, with commas. Empty gives the usual ones."
    main.ask("metrics", apply, hint, ",".join(session.wanted.metrics), among(known, after=","))
