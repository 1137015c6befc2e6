"""CSV, TSV and their kin."""

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from workbench.core import column_names
from workbench.errors import WorkbenchError
from workbench.readers import limits
from workbench.readers.formats.layout import SEPARATORS, Layout, csv_rows, find_layout, without_filler_rows
from workbench.readers.formats.quoting import Quoting, scan
from workbench.readers.formats.summaries import MOST_SUMMARY_ROWS, is_summary, warn_of_summary
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_RAGGED_ROWS_NAMED = 5


def read(source: Source, reading: Reading, separators: str = SEPARATORS) -> Sheet:
    layout = find_layout(source, reading, separators)
    body = _without_short_summary(source.after_lines(layout.skipped_lines), layout, reading)
    quoting = scan(body, layout.separator)
    limits.check_rows(len(quoting.quoted.lines), source.name)
    return without_filler_rows(_best_reading(body, layout, quoting, reading), reading)


def _without_short_summary(body: Source, layout: Layout, reading: Reading) -> Source:
    """The lines without last ones such as `Accuracy: 0.91`, which have not the table's width."""
    ends, count, cut = body.line_ends, 0, None
    for line in range(len(ends) - 1, max(0, len(ends) - MOST_SUMMARY_ROWS - 1), -1):
        text = (
            body.buffer[int(ends[line - 1]) + 1 : int(ends[line])][:1000]
            .to_pybytes()
            .decode(errors="replace")
        )
        cells = text.split(layout.separator)
        if text.strip():
            if not is_summary(cells):
                break
            count += 1
            cut = (line, count) if len(cells) != len(layout.names) else cut
    if cut is None:
        return body
    warn_of_summary(cut[1], body.name, reading)
    return Source(body.name, body.buffer[: int(ends[cut[0] - 1]) + 1])


def _best_reading(body: Source, layout: Layout, quoting: Quoting, reading: Reading) -> Sheet:
    """Some writers quote and some do not. The reading whose rows all have the header's width wins."""
    # In a lone column, any reading gives rows of one width.
    is_plain = not quoting.spans_lines or len(layout.names) == 1
    if not quoting.has_quoted_fields or (quoting.malformed_at is None and is_plain):
        return _parse(body, layout, quoting, quoted=quoting.has_quoted_fields)
    try:
        plain = _parse(body, layout, quoting, quoted=False)
    except WorkbenchError:
        if quoting.malformed_at is None:
            return _parse(body, layout, quoting, quoted=True)
        if layout.separator == "\t":
            raise
        raise body.fault(
            "A quoted field does not close properly, so the file is cut short or a quote is astray.",
            'Inside a quoted field, write a quote as "".',
            line=quoting.malformed_at + layout.skipped_lines,
        ) from None
    if quoting.spans_lines:
        reading.notices.warn(
            "{file}: quotes were read as ordinary characters, which gives {plain:,} rows and not {quoted:,}.",
            file=body.name,
            plain=plain.table.num_rows,
            quoted=len(quoting.quoted.lines),
        )
    return plain


def _parse(body: Source, layout: Layout, quoting: Quoting, quoted: bool) -> Sheet:
    records = quoting.quoted if quoted else quoting.plain
    as_text = dict.fromkeys(layout.names, pa.string())
    # Only probabilities are parsed here. Every other column stays as it was written.
    as_numbers = {name: pa.float64() for name in layout.names if column_names.is_probability(name)}
    block_size = min(max(2**20, 2 * records.longest), 2**30)
    blocks = arrow_csv.ReadOptions(column_names=layout.names, block_size=block_size)
    syntax = arrow_csv.ParseOptions(delimiter=layout.separator, quote_char='"' if quoted else False)
    syntax.newlines_in_values = quoted and quoting.spans_lines
    for types in [as_text | as_numbers, as_text] if as_numbers else [as_text]:
        conversion = arrow_csv.ConvertOptions(column_types=types, check_utf8=False)
        try:
            table = arrow_csv.read_csv(pa.BufferReader(body.buffer), blocks, syntax, conversion)
        except pa.ArrowInvalid:
            continue
        # Arrow also ends a row at a lone CR, which would show here as a row too many.
        if table.num_rows == len(records.lines):
            return Sheet(body.name, table, records.lines + layout.skipped_lines, layout.named)
    return _parse_slowly(body, layout, quoted)


def _parse_slowly(body: Source, layout: Layout, quoted: bool) -> Sheet:
    """Parse row by row, to name the ragged lines, or to pass over the harmless ones that Arrow stops at."""
    lone_cr = "\U0010fffd"  # stands in for CR, at which the csv module would end the row
    bare = (line.removesuffix("\n").removesuffix("\r") for line in body.stream())
    reader = csv_rows((line.replace("\r", lone_cr) for line in bare), layout.separator, quoted)
    width = len(layout.names)
    rows: list[list[str]] = []
    lines: list[int] = []
    ragged: dict[int, int] = {}
    padded: dict[int, int] = {}
    line = layout.skipped_lines + 1
    for row, end in reader:
        if "".join(row).strip() not in ("", "```"):
            if len(row) < width or "".join(row[width:]).strip():
                ragged[line] = len(row)
            elif len(row) > width:
                padded[line] = len(row)
            rows.append(row)
            lines.append(line)
        line = layout.skipped_lines + end + 1
        if len(ragged) == _RAGGED_ROWS_NAMED or (ragged and line > min(ragged) + 10_000):
            break
    # A separator after every row is a habit. After one row, it may be a field that has slid along.
    if ragged := ragged or (padded if len(padded) < len(rows) else {}):
        first, *others = list(ragged)[:_RAGGED_ROWS_NAMED]
        raise body.fault(
            "This row has {count} field(s) but the table has {width}."
            + (" Other ragged lines: {others}." if others else ""),
            "Look for an unquoted separator, a row that was cut short, or a header with another separator.",
            line=first,
            count=ragged[first],
            width=width,
            others=others,
        )
    columns = [
        pa.array([row[i].replace(lone_cr, "\r") for row in rows], pa.large_string()) for i in range(width)
    ]
    return Sheet(body.name, pa.table(columns, names=layout.names), np.array(lines, np.int64), layout.named)
