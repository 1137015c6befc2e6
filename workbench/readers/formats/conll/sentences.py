"""The lines of a CoNLL file, sorted into tokens, comments and the ends of sentences."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask
from workbench.core.column import to_mask
from workbench.readers.formats.conll.layout import DOCSTART, SPACES, Layout, cells_in, unquoted
from workbench.readers.formats.lines import split_lines
from workbench.readers.source import Source
from workbench.readers.tagged import NO_TAG, is_outside, split_tag
from workbench.readers.token_rows import value_changes

_STATEMENT = re.compile(r"#\s*(?:\w+:)?(sent_id|newdoc id|document_id)\s*=\s*(.*\S)")


@dataclass(frozen=True)
class Sentences:
    layout: Layout
    cells: pa.Array  # a list for each token
    lines: Ints  # of each token, from 1
    is_first: Mask  # of its sentence
    remarks: dict[int, str]  # the comments and the starts of documents, by line
    marks_ends: bool  # in a column, since its blank lines only part documents

    @cached_property
    def firsts(self) -> Ints:
        return np.flatnonzero(self.is_first)

    def column(self, place: int) -> pa.Array:
        return pc.utf8_trim(pc.list_element(self.cells, place), " ").cast(pa.large_string())

    def lists(self, place: int) -> pa.Array:
        return pa.LargeListArray.from_arrays(np.append(self.firsts, len(self.lines)), self.column(place))

    def stated(self, *keys: str) -> list[str] | None:
        """For each sentence, what the last comment with one of these keys said."""
        found = {line: _STATEMENT.match(text) for line, text in self.remarks.items()}
        said = {line: each[2] for line, each in found.items() if each and each[1] in keys}
        if not said and "document_id" in keys:
            starts = (line for line, text in self.remarks.items() if text.startswith(DOCSTART))
            said = {line: str(number) for number, line in enumerate(starts, 1)}
        values = ["", *said.values()]
        places = np.searchsorted(list(said), self.lines[self.firsts]).tolist()
        return [values[each] for each in places] if len(said) > 1 else None


def read_sentences(source: Source, layout: Layout, needed: list[int]) -> Sentences:
    """`needed` are the places of the columns that every token must have."""
    lines = split_lines(source)
    if layout.is_quoted:
        lines = pa.array([unquoted(line, layout.separator) for line in lines.to_pylist()], pa.large_string())
    lines = pc.utf8_rtrim(lines, " \t" + layout.separator)
    cells = _cells(lines, layout.separator)
    sizes = pc.list_value_length(cells).to_numpy()
    is_blank, is_start = to_mask(pc.equal(lines, "")), to_mask(pc.starts_with(lines, DOCSTART))
    is_remark = is_start.copy()
    for i in np.flatnonzero(to_mask(pc.starts_with(pc.utf8_ltrim(lines, '"'), "#"))).tolist():
        is_remark[i] = not _is_token(cells[i].as_py(), layout, max(needed))
    is_token = ~is_blank & ~is_remark
    _leave_out_headings(is_token, lines, cells, layout)
    if layout.named(["id"]) == 0 and layout.named(["form"]) == 1:
        # CoNLL-U has further lines for words that are split, and for those that are only implied.
        at = np.flatnonzero(is_token)
        is_token[at] = ~to_mask(pc.match_substring_regex(pc.list_element(cells.take(at), 0), r"^\d+[-.]\d+$"))
    is_odd = is_token & (sizes <= max(needed) if layout.names else sizes != layout.width)
    if is_odd.any():
        raise source.fault(
            "This line has {found:,} column(s), where the others have {width:,}.",
            "Each line holds one token and its tags, and a blank line ends a sentence.",
            line=int(is_odd.argmax()) + 1,
            found=int(sizes[is_odd.argmax()]),
            width=layout.width,
        )
    at = np.flatnonzero(is_token)
    kept = cells.take(at)
    is_first = np.diff(np.cumsum(is_blank | is_start)[at], prepend=-1) > 0
    ends = to_mask(pc.match_substring_regex(lines.take(at), r"[\t|,; ]EndOfSentence"))
    is_first[1:] |= ends[:-1]
    if (place := layout.sentence_place) is not None:
        is_first = value_changes(pc.list_element(kept, place))
    remarked = np.flatnonzero(is_remark)
    remarks = dict(zip((remarked + 1).tolist(), lines.take(remarked).to_pylist(), strict=True))
    return Sentences(layout, kept, at + 1, is_first, remarks, bool(ends.any()))


def _cells(lines: pa.Array, separator: str) -> pa.Array:
    if separator == SPACES:
        return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    if separator == "\t":
        # A bare quotation mark is a token. A spreadsheet doubles it, and puts it between two more.
        return pc.split_pattern(pc.replace_substring(lines, '""""\t', '"\t'), "\t")
    return pa.array([cells_in(line, separator) for line in lines.to_pylist()], pa.list_(pa.large_string()))


def _is_token(cells: list[str], layout: Layout, place: int) -> bool:
    """A line that starts with # is a comment, unless it ends as the lines of tokens do."""
    if len(cells) <= place or (len(cells) != layout.width and not layout.names):
        return False
    tag = cells[layout.tag_places[-1]] if layout.tag_places and len(cells) > layout.tag_places[-1] else ""
    if layout.separator == "\t" or not tag:
        return bool(tag)
    is_known = tag == "#" or tag in NO_TAG or tag in layout.columns[layout.tag_places[-1]]
    return is_known or (layout.has_scheme and (is_outside(tag) or bool(split_tag(tag)))) or cells[0] != "#"


def _leave_out_headings(is_token: Mask, lines: pa.Array, cells: pa.Array, layout: Layout) -> None:
    """The header, which files that were joined have more than once, and any title above it."""
    for at in np.flatnonzero(is_token)[:5].tolist():
        row = [each.strip(" ") for each in cells[at].as_py()]
        if row == layout.header:
            is_token[:at] = False
            is_token &= ~to_mask(pc.equal(lines, lines[at]))
            return
    for at in np.flatnonzero(is_token)[:2].tolist() if layout.has_scheme else ():
        if any(is_outside(each) or split_tag(each) for each in cells[at].as_py() if each not in NO_TAG):
            return
        is_token[at] = False
