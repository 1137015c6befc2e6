"""Stretches of text that hold a sensitive value."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    kind: str


def merge(spans: Iterable[Span]) -> list[Span]:
    """Sorted, disjoint spans. Overlapping ones are joined, so that no fragment shows between them."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged
