"""What could come next in a half-typed query."""

import re
from collections.abc import Iterable

from workbench.core.query.evaluation import Names
from workbench.core.query.syntax import OPERATOR, quoted

_AT_VALUE = re.compile(rf'(?:"([^"]*)"|([^\s()=<>~!"]+))\s*(?:{OPERATOR.pattern})\s*("[^"]*|[^\s()"]*)$')
_AT_FIELD = re.compile(r"[^\s()]*$")


def completions(typed: str, names: Names) -> tuple[int, list[str]]:
    """Where the word being typed starts, and what could replace it."""
    if at_value := _AT_VALUE.search(typed):
        field = names.field(at_value[1] or at_value[2] or "")
        choices = matching(at_value[3].lstrip('"'), field.choices() if field else ())
        return at_value.start(3), [quoted(choice) for choice in choices]
    at_field = _AT_FIELD.search(typed)
    assert at_field is not None
    words = [*map(quoted, names.field_names()), *(f"is:{name}" for name in names.state_names())]
    return at_field.start(), matching(at_field[0], words)


def field_at(typed: str) -> str:
    """The field whose value is being typed, if one is."""
    at_value = _AT_VALUE.search(typed)
    return at_value[1] or at_value[2] or "" if at_value else ""


def matching(typed: str, choices: Iterable[str]) -> list[str]:
    """The choices that hold what was typed, those that start with it first."""
    part = typed.casefold()
    found = [choice for choice in choices if part in choice.casefold()]
    return sorted(
        found, key=lambda choice: (choice.casefold() != part, not choice.casefold().startswith(part))
    )
