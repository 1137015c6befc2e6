"""The query behind a number, as a result carries it."""

from collections.abc import Iterable
from typing import Any

from workbench import query
from workbench.privacy import Door
from workbench.privacy.door import pseudonym

Result = dict[str, Any]


class Link(str):
    """It reads as the query redacted, and opens the query as it was made."""

    raw: str

    def __new__(cls, raw: str, door: Door) -> "Link":
        link = super().__new__(cls, door.text(raw))
        link.raw = raw
        return link

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def any_of(field: str, labels: Iterable[str]) -> str:
    terms = [query.term(field, pseudonym(label)) for label in labels]
    return terms[0] if len(terms) == 1 else f"({' or '.join(terms)})"


def between(field: str, low: float | None, high: float | None) -> str:
    """From `low` up to but not including `high`. None is an open end."""
    ends = ((">=", low), ("<", high))
    return " ".join(
        query.term(field, repr(float(end)).removesuffix(".0"), op) for op, end in ends if end is not None
    )
