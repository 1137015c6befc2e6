"""Guesses at values with no cue, joined with what the detectors are sure of."""

from workbench.redaction.spans import Span, merge, overlapping


def with_guesses(text: str, detected: list[Span], guessed: list[Span]) -> list[Span]:
    """A guess that touches a detected value is more of that value, and takes its kind."""
    added = []
    for span in guessed:
        touched = overlapping(detected, span[:2])
        if span.kind == "ADDRESS" and not _has_own_number(text, span, detected):
            continue
        if span.kind == "NUMBER" and len(touched) > 1:
            continue
        added.append(span._replace(kind=touched[0].kind) if touched else span)
    return merge([*detected, *added])


def _has_own_number(text: str, address: Span, detected: list[Span]) -> bool:
    """The first figures of a phone number or a card are no house number."""
    others = [each for each in overlapping(detected, address[:2]) if each.kind != "ADDRESS"]
    digits = (at for at in range(address.start, address.end) if text[at].isdigit())
    return not others or any(not overlapping(others, (at, at + 1)) for at in digits)
