"""The query behind a number, as a result carries it."""

from collections.abc import Iterable

from workbench.core.query.syntax import term
from workbench.redaction import Redactor


class Link(str):
    """A query that reads as it is redacted, and opens as it was made."""

    raw: str

    def __new__(cls, raw: str, redactor: Redactor) -> "Link":
        link = super().__new__(cls, redactor.text(raw))
        link.raw = raw
        return link

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def any_of(field: str, labels: Iterable[str], redactor: Redactor) -> str:
    """Labels are spelt as they are shown with redaction on."""
    terms = [term(field, redactor.policy.pseudonym(label)) for label in labels]
    return terms[0] if len(terms) == 1 else f"({' or '.join(terms)})"


def between(field: str, low: float | None, high: float | None) -> str:
    """The query from `low` up to but not including `high`. None is an open end."""
    ends = ((">=", low), ("<", high))
    return " ".join(
        term(field, repr(float(end)).removesuffix(".0"), op) for op, end in ends if end is not None
    )
