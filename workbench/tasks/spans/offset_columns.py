"""Reading columns that hold spans with offsets."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.errors import Notices
from workbench.readers.tagged import Offsets, cells_of, is_outside, spans_in, split_tag
from workbench.tasks.spans.spans import Spans
from workbench.tasks.spans.tag_columns import Naming

_FORM = "Each span needs a start, an end and a label."
_CHECKED = 300  # spans, whose own words are set against the text


class Listed:
    """A column's spans, as its file lists them."""

    def __init__(self, column: Column, labels: Sequence[str], notices: Notices) -> None:
        self.column = column
        self.rows: list[int] = []
        self.items: list[Offsets] = []
        cells = cells_of(column)
        for row, cell in enumerate(cells):
            if (spans := spans_in(cell) if cell else []) is None:
                raise column.fault(row, "Column {column} holds something that is not a list of spans.", _FORM)
            try:
                self.items += [_checked(each, labels) for each in spans]
            except (TypeError, ValueError, IndexError):
                raise column.fault(row, "Column {column} has a span that cannot be read.", _FORM) from None
            self.rows += [row] * len(spans)
        if absent := sum(cell is None or cell == "" for cell in cells):
            text = "{count:,} example(s) (has|have) nothing in {name}, which is read as no spans."
            notices.warn(text, count=absent, name=column.name)

    @property
    def are_pieces(self) -> bool:
        """Whether each is a token with its tag, as a Transformers pipeline gives them with no aggregation."""
        types = {each.type for each in self.items if not is_outside(each.type)}
        return bool(types) and all(len(each) > 1 and split_tag(each) for each in types)

    def spans(self, naming: Naming, texts: Column | None, notices: Notices) -> Spans:
        """In the order of the text, and each just once."""
        pairs = zip(self.rows, self.items, strict=True)
        kept = list(_joined(pairs, texts) if self.are_pieces else (p for p in pairs if p[1].type != "O"))
        if self.are_pieces:
            notices.guess("In {name}, tagged pieces of words were joined into spans.", name=self.column.name)
        table = np.array([(row, each.start, each.end, naming(each.type)) for row, each in kept], np.int64)
        rows, starts, ends, types = table.reshape(-1, 4).T
        if len(empty := np.flatnonzero((ends <= starts) | (starts < 0))):
            cause = "Column {column} has a span from {start} to {end}, which holds nothing."
            at = empty[0]
            remedy = "An end is exclusive: the first word of `Mira left` is 0 to 4."
            raise self.column.fault(int(rows[at]), cause, remedy, start=int(starts[at]), end=int(ends[at]))
        spans = Spans.in_order(rows, starts, ends, types, np.array([each.score for _, each in kept], float))
        spans = spans.take(np.lexsort([-spans.scores, types, -ends, starts, rows]))
        keys = np.stack([spans.rows, spans.starts, spans.ends, spans.types])
        is_new = np.append(True, (keys[:, 1:] != keys[:, :-1]).any(axis=0))[: len(spans)]
        if repeats := int((~is_new).sum()):
            notices.warn(
                "{count:,} span(s) in {name} (is|are) listed again, and counted once.",
                count=repeats,
                name=self.column.name,
            )
        return spans.take(is_new)

    def check_within(self, spans: Spans, sizes: Ints, unit: str) -> None:
        if len(past := np.flatnonzero(spans.ends > sizes[spans.rows])):
            row = int(spans.rows[past[0]])
            cause = f"Column {{column}} has a span that ends at {{end}}, in a text of {{size:,}} {unit}(s)."
            remedy = "Offsets count the characters of the text, and not its bytes."
            raise self.column.fault(row, cause, remedy, end=int(spans.ends[past[0]]), size=int(sizes[row]))

    def check_words(self, texts: Column, notices: Notices) -> None:
        """A span that quotes its words shows whether its offsets count as the text's characters do."""
        quoting = [pair for pair in zip(self.rows, self.items, strict=True) if isinstance(pair[1].words, str)]
        quoting = quoting[:: len(quoting) // _CHECKED + 1]
        held = texts.take(np.array([row for row, _ in quoting], np.int64)).strings.to_pylist()
        # Words that are not in the text at all were normalised, and say nothing of the offsets.
        wrong = [
            row
            for (row, each), text in zip(quoting, held, strict=True)
            if (words := each.words.strip()) in text and words not in text[each.start : each.end]
        ]
        if wrong:
            notices.warn(
                "In {name}, the offsets of {count:,} span(s), of {tried:,} tried, "
                "miss the words that (it quotes|they quote), first in row {row:,}. "
                "Offsets must count characters, and an end is exclusive.",
                name=self.column.name,
                count=len(wrong),
                tried=len(quoting),
                row=wrong[0] + 1,
            )

    def check_edges(self, spans: Spans, texts: Column, notices: Notices) -> None:
        """SentencePiece gives a word the space before it."""
        held = texts.strings.to_pylist()
        places = zip(spans.rows.tolist(), spans.starts.tolist(), spans.ends.tolist(), strict=True)
        if count := sum(held[row][a].isspace() or held[row][b - 1].isspace() for row, a, b in places):
            notices.warn(
                "In {name}, {count:,} span(s) (starts|start) or (ends|end) with a space. "
                "Offsets are scored as they are written, so that can make a boundary error.",
                name=self.column.name,
                count=count,
            )


def _checked(span: Offsets, labels: Sequence[str]) -> Offsets:
    (name,) = span.type if isinstance(span.type, list) else [span.type]
    name = labels[name] if isinstance(name, int) and labels else name
    if name is None or not str(name).strip():
        raise ValueError
    score = math.nan if span.score is None else float(span.score)
    return Offsets(_whole(span.start), _whole(span.end), str(name).strip(), score, span.words)


def _whole(value: Any) -> int:
    if not float(value).is_integer() or abs(float(value)) > 2**31:
        raise ValueError
    return int(float(value))


def _joined(pieces: Iterator[tuple[int, Offsets]], texts: Column | None) -> Iterator[tuple[int, Offsets]]:
    """A piece goes on with the span before it if it is tagged I-, or is the rest of that span's last word."""
    held = None if texts is None else pc.cast(texts.strings, "large_string").to_pylist()
    run: list[Offsets] = []
    row, name, prefix = -1, "", ""

    def span() -> tuple[int, Offsets]:
        return row, Offsets(
            run[0].start, run[-1].end, name, round(sum(each.score for each in run) / len(run), 12)
        )

    for at, piece in pieces:
        if (parts := split_tag(piece.type)) is None:
            continue
        gap = None if not run or at != row else piece.start - run[-1].end
        is_next = gap is not None and (
            gap <= 1 if held is None else not held[at][run[-1].end : piece.start].strip()
        )
        is_rest = gap == 0 and isinstance(piece.words, str) and piece.words.startswith("##")
        if run and not (is_next and parts[1] == name and (is_rest or (parts[0] in "IE" and prefix in "BI"))):
            yield span()
            run = []
        row, (prefix, name) = at, parts
        run.append(piece)
    if run:
        yield span()
