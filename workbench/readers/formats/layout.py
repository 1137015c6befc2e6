"""Finding a text table's separator, and any table's titles, header and other rows that are not examples."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import MISSING_NUMBERS, to_mask
from workbench.errors import Empty, WorkbenchError
from workbench.readers.formats.summaries import is_row_of_units, summary_rows, warn_of_summary
from workbench.readers.hints import hints, names_key, names_score
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

SEPARATORS = "\t,;|"
_ROWS_LOOKED_AT = 200
_MOST_TITLE_ROWS = 30
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(e[+-]?\d+)?%?", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d][\w.:#/()%-]{0,39}( [\w.:#/()%-]{1,20}){0,2}|")

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    named: bool
    skipped_lines: int  # before the first row of data


def find_layout(source: Source, reading: Reading, separators: str = SEPARATORS) -> Layout:
    lines = source.head_lines[:_ROWS_LOOKED_AT]
    declared = re.fullmatch(r'"?sep=(.)"?', lines[0])  # Excel's hint
    if declared and declared[1].isascii():
        separators, lines = declared[1], ["", *lines[1:]]
    wanted = {name.strip().casefold() for _, name in reading.options.col}
    splits = [(s, *_split(lines, s, quoted)) for s in separators for quoted in (True, False)]
    separator, rows, ends = max(splits, key=lambda split: _fitness(split[1], wanted))
    if separators == SEPARATORS and max(map(len, rows), default=0) < 2:
        spaced, spaced_ends = _split(lines, " ", quoted=True)  # as R writes a table
        is_even = len({len(row) for row in spaced[1:] if row}) == 1
        if is_even and (
            sum(any(hints(cell)) for cell in next(filter(None, spaced))) > 1 or are_labelled_paths(lines)
        ):
            separator, rows, ends = " ", spaced, spaced_ends
    first, named = find_header(rows, reading, source.name)
    skipped = ends[first] if named else ends[first - 1] if first else 0
    names = ["", *rows[first]] if named and _has_row_names(rows[first], rows[first + 1 :]) else rows[first]
    return Layout(separator, header_names(names, named, source.name), named, skipped)


def are_labelled_paths(lines: Sequence[str]) -> bool:
    """Whether each line is a file's path, a space and its label, as image data sets list them."""
    return all(re.fullmatch(r"\S+\.[a-z]\w{1,4} \S+", line, re.IGNORECASE) for line in lines if line)


def _has_row_names(header: Row, rest: list[Row]) -> bool:
    """R numbers its rows, and gives that column no place in the header."""
    rows = [row for row in rest if _filled(row)]
    are_numbered = all(len(row) == len(header) + 1 and row[0].isdigit() and row[-1].strip() for row in rows)
    return (
        are_numbered
        and len({row[0] for row in rows}) == len(rows) > 1
        and not any(map(names_key, header[:1]))
    )


def csv_rows(lines: Iterable[str], separator: str, quoted: bool) -> Iterator[tuple[list[str], int]]:
    """Each row of these lines, which have no line ends, and the line on which it ends."""
    csv.field_size_limit(2**31 - 1)
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    return ((row, reader.line_num) for row in reader)


def _split(lines: list[str], separator: str, quoted: bool) -> tuple[list[Row], list[int]]:
    pairs = list(csv_rows((line.replace("\r", " ") for line in lines), separator, quoted))
    return [row for row, _ in pairs], [end for _, end in pairs]


def _fitness(rows: list[Row], wanted: set[str]) -> tuple[int, bool, float]:
    widths = Counter(len(row) for row in rows if _filled(row))
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    known = max((_known(row, wanted) for row in rows[:_MOST_TITLE_ROWS]), default=0)
    return known if known > 1 else 0, width > 1, count / max(1, widths.total())


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _known(row: Row, wanted: set[str]) -> int:
    # A row of data may say "true" or "answer" twice; a header does not repeat itself.
    cells = {cell.strip() for cell in row if len(cell) < 200 and not _NUMBER.fullmatch(cell)}
    return sum(
        column_names.is_known(cell) or (cell.casefold() in wanted and not cell.isdigit()) for cell in cells
    )


def find_header(rows: list[Row], reading: Reading, file: str) -> tuple[int, bool]:
    """The first row of the table proper, and whether it names the columns."""
    filled = [i for i, row in enumerate(rows) if _filled(row)]
    if not filled:
        raise Empty("It is empty.", file=file)
    wanted = {name.strip().casefold() for _, name in reading.options.col}
    header = reading.options.header
    best = max(filled[:_MOST_TITLE_ROWS], key=lambda i: _known(rows[i], wanted))
    titles = [rows[i] for i in filled if i < best]
    above_header = all(_filled(row) < _filled(rows[best]) or row[0].startswith("#") for row in titles)
    if header is not False and _known(rows[best], wanted) > 1 and above_header:
        first, named = best, True
    else:
        usual = Counter(_filled(rows[i]) for i in filled).most_common(1)[0][0]
        first = next(i for i in filled if _filled(rows[i]) > 1 or usual <= 2)
        rest = [rows[i] for i in filled if i > first]
        named = _is_header(rows[first], rest) if header is None else header
        if header is None and not (named and _known(rows[first], wanted)):
            read_as = "column names (--no-header if not)." if named else "data (--header if not)."
            reading.notices.guess("{file}: the first row was read as " + read_as, file=file)
    if skipped := sum(i < first for i in filled):
        reading.notices.guess(
            "{file}: skipped {count} title row(s) above the table.", file=file, count=skipped
        )
    return first, named


def _is_header(first: Row, rest: list[Row]) -> bool:
    cells = [cell.strip() for cell in first]
    below = [[row[i].strip() for row in rest if i < len(row)] for i in range(len(cells))]
    numbers = [str(i) for i in range(len(cells))]
    if len(cells) > 1 and cells in (numbers, ["", *numbers[:-1]]):
        # pandas numbers the columns of a frame that has no names.
        return any(not value.isdigit() for column in below for value in column)
    if any(cell and cell in column for cell, column in zip(cells, below, strict=True)):
        return False
    if any(column_names.is_known(cell) for cell in cells):
        return True
    for cell, column in zip(cells, below, strict=True):
        figures = [each for each in column if each.casefold() not in MISSING_NUMBERS]
        is_word = (
            re.search(r"[^\W\d]", cell)
            and not _NUMBER.fullmatch(cell)
            and cell.casefold() not in MISSING_NUMBERS
        )
        if is_word and len(figures) > 1 and all(map(_NUMBER.fullmatch, figures)):
            return True
    # `k3` above `k1` and `k2` is one more ID.
    for cell, column in zip(cells, below, strict=True):
        shape, *others = {re.sub(r"\d+", "0", value) for value in (cell, *column)}
        if rest and not others and "0" in shape:
            return False
    return all(_NAME.fullmatch(cell) and not _NUMBER.fullmatch(cell) for cell in cells)


def header_names(row: Row, named: bool, file: str) -> list[str]:
    """Distinct names. A column without one goes by its position."""
    found = [(" ".join(cell.split()) if named else "") or f"column_{i}" for i, cell in enumerate(row, 1)]
    repeated = [name for name, count in Counter(found).items() if count > 1]
    if clashing := [
        name for name in repeated if column_names.is_known(name) and (any(hints(name)) or names_score(name))
    ]:
        raise WorkbenchError("Two columns are both named {names}.", "Rename one.", file=file, names=clashing)
    # Of two columns of texts or IDs, the first keeps its name and so its role.
    is_kept = [
        name not in repeated or (column_names.is_known(name) and name not in found[:i])
        for i, name in enumerate(found)
    ]
    return [name if is_kept[i] else f"{name}_{i + 1}" for i, name in enumerate(found)]


def without_filler_rows(sheet: Sheet, reading: Reading) -> Sheet:
    """Drop rows of empty cells, and the header where files that were joined end to end repeat it."""
    empty, header = np.ones(sheet.table.num_rows, bool), np.full(sheet.table.num_rows, sheet.named)
    for position, column in enumerate(sheet.columns, 1):
        if empty.any():
            empty &= column.blank
        if header.any() and column.name != f"column_{position}":
            header &= to_mask(pc.equal(pc.utf8_ltrim(column.strings, "\ufeff"), column.name))
    if header.any():
        reading.notices.warn(
            "{file}: skipped {count} repeat(s) of the header.", file=sheet.file, count=int(header.sum())
        )
    keep = ~(empty | header)
    if is_row_of_units(sheet):
        reading.notices.warn(
            "{file}: skipped its first row, which has words above the numbers.", file=sheet.file
        )
        keep[0] = False
    if len(summary := summary_rows(sheet, np.flatnonzero(keep))):
        warn_of_summary(len(summary), sheet.file, reading)
        keep[summary] = False
    if sheet.named and sheet.table.column_names[0] in ("column_1", "Unnamed: 0"):
        sheet = replace(sheet, index={sheet.table.column_names[0]: "written"})
    if keep.all():
        return sheet
    lines = None if sheet.lines is None else sheet.lines[keep]
    return replace(sheet, table=sheet.table.filter(keep), lines=lines)
