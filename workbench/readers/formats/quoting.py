"""Where a text table's records lie, read with quotes and without."""

import re
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Ints
from workbench.readers.source import Source

_QUOTE, _LF, _CR = b'"\n\r'


@dataclass(frozen=True)
class Records:
    lines: Ints  # the line on which each record that is not blank starts
    longest: int  # in bytes


@dataclass(frozen=True)
class Quoting:
    plain: Records
    quoted: Records
    has_quoted_fields: bool
    malformed_at: int | None  # the line of the first quoted field that does not close properly

    @property
    def spans_lines(self) -> bool:
        return len(self.quoted.lines) != len(self.plain.lines) or self.quoted.longest != self.plain.longest


def scan(source: Source, separator: str) -> Quoting:
    ends = source.line_ends
    plain = _records(source, ends, np.arange(1, len(ends) + 1))
    quotes = source.positions(b'"')
    malformed = None
    if not _pair_up(source, quotes, ord(separator)):
        quotes, malformed = _field_quotes(source, separator)
    if not len(quotes):
        return Quoting(plain, plain, False, None)
    outside = np.searchsorted(quotes, ends) % 2 == 0
    outside[-1] = True
    line = None if malformed is None else source.line_at(malformed)
    if outside.all():
        return Quoting(plain, plain, True, line)
    last_lines = np.flatnonzero(outside)
    return Quoting(plain, _records(source, ends[last_lines], np.append(1, last_lines[:-1] + 2)), True, line)


def _records(source: Source, ends: Ints, first_lines: Ints) -> Records:
    sizes = np.diff(ends, prepend=-1) - 1
    short = np.flatnonzero(sizes <= 1)
    blank = short[(sizes[short] == 0) | (source.octets[ends[short] - 1] == _CR)]
    return Records(np.delete(first_lines, blank) if len(blank) else first_lines, int(sizes.max(initial=0)))


def _pair_up(source: Source, quotes: Ints, separator: int) -> bool:
    """Whether every quote opens a field, closes one, or doubles another. True of all clean CSV."""
    if len(quotes) % 2:
        return False
    octets, opening, closing = source.octets, quotes[::2], quotes[1::2]
    before = octets[opening[opening > 0] - 1]
    after = octets[closing[closing < len(octets) - 1] + 1]
    edges = [separator, _LF, _QUOTE]
    return bool(np.isin(before, edges).all() and np.isin(after, [*edges, _CR]).all())


def _field_quotes(source: Source, separator: str) -> tuple[Ints, int | None]:
    """The quotes that open and close fields, passing over those inside unquoted ones, such as 12"."""
    edge = re.escape(separator).encode()
    field = re.compile(rb'(?<![^%b\n])"(?:[^"]++|"")*+(?:("(?![^%b\r\n]))|"|\Z)' % (edge, edge))
    quotes: list[int] = []
    malformed = None
    for match in field.finditer(memoryview(source.buffer).cast("B")):
        quotes += match.start(), match.end() - 1
        if match[1] is None and malformed is None:
            malformed = match.start()
    return np.array(quotes, np.int64), malformed
