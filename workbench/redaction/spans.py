"""Stretches of text that hold a sensitive value."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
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


def overlapping(spans: Sequence[Span], stretch: tuple[int, int]) -> Sequence[Span]:
    """Those of the merged spans that share a character with the stretch."""
    first = bisect_right(spans, stretch[0], key=lambda span: span.end)
    return spans[first : bisect_right(spans, stretch[1] - 1, key=lambda span: span.start)]


def windows(text: str, size: int, overlap: int) -> Iterator[tuple[int, int]]:
    """Stretches that cover the text, cut at spaces where they can be. Neighbours share half the overlap or more."""
    start = 0
    while len(text) - start > size:
        space = text.rfind(" ", start + size - overlap // 2, start + size)
        end = space if space > 0 else start + size
        yield start, end
        start = text.find(" ", end - overlap, end - overlap // 2) + 1 or end - overlap
    yield start, len(text)


def around(text: str, places: Iterable[tuple[int, int]], reach: int) -> Iterator[tuple[int, int]]:
    """Disjoint stretches that hold each of these ordered places and `reach` characters on both sides, cut at spaces."""
    start = end = 0
    for first, last in places:
        if first - reach > end:
            cut = text.rfind(" ", end, first - reach) + 1
            if cut and end:
                yield start, end
            start = cut or start
        if last + reach > end:
            space = text.find(" ", last + reach)
            end = space if space >= 0 else len(text)
    if end:
        yield start, end
