"""Text that a tokenizer has cut up, in which `jo @ example . com` matches no detector."""

import re
from collections.abc import Callable, Iterable

from workbench.redaction.spans import Span

_ADDED_SPACE = re.compile(r" (?=[@._/:)-])|(?<=[@._/(+-]) |(?<=[0-9a-f] :) (?=[0-9a-f:])")


def across_spaces(text: str, search: Callable[[str], Iterable[Span]]) -> list[Span]:
    """What is found once the spaces around punctuation are closed, by its place in the text as it is."""
    closed = {space.start() for space in _ADDED_SPACE.finditer(text)}
    if not closed:
        return []
    places = [at for at in range(len(text)) if at not in closed]
    found = search("".join(text[at] for at in places))
    return [Span(places[start], places[end - 1] + 1, kind) for start, end, kind in found if start < end]
