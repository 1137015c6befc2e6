"""Rows that are no examples: last ones such as `Average` or `Accuracy: 0.91`, and a first one of units."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core import column_names
from workbench.core.column import Column
from workbench.readers.hints import hints
from workbench.readers.sheet import Reading, Sheet

MOST_SUMMARY_ROWS = 15
_TOTAL = r"totals?|sums?|means?|averages?|avg|overall|summary|accuracy"
_WORD = (
    rf"{_TOTAL}|median|std|stdev|count|min|max|corpus|aggregate|"
    r"acc|precision|recall|f1|auc|wer|cer|bleu|chrf|rouge\w*|mae|mse|rmse|mape|r2|loss"
)
_QUALIFIER = r"grand|macro|micro|weighted|final|test|all|score|scores|metrics|results?|error|rate|dev|samples"
_FIGURE = r"[-+\d.,e%/\s]*|n/?a|nan"
_TITLE = re.compile(
    rf"[\W_]*(?:(?:{_QUALIFIER})[\s_-]+)*(?:{_WORD})(?:[\s_-]+(?:{_WORD}|{_QUALIFIER}))*[\W_]*(?:{_FIGURE})",
    re.IGNORECASE,
)


def is_summary(cells: Sequence[str]) -> bool:
    """Whether a row has only words such as Total, figures and gaps."""
    filled = [cell for each in cells if (cell := each.strip(' "\r'))]
    words = [cell for cell in filled if not re.fullmatch(_FIGURE, cell, re.IGNORECASE)]
    return bool(words) and all(len(each) < 80 and _TITLE.fullmatch(each) for each in words)


def summary_rows(sheet: Sheet, rows: Ints) -> Ints:
    """Those of `rows`, from the end, that sum the others up."""
    columns, start = sheet.columns, len(rows)
    for place in range(len(rows) - 1, max(0, len(rows) - 1 - MOST_SUMMARY_ROWS), -1):
        cells = [column.take(rows[place : place + 1]).strings[0].as_py() for column in columns]
        if not is_summary(cells):
            break
        start = place if _stands_out(columns, cells, rows[:place]) else start
    return rows[start:]


def _stands_out(columns: Sequence[Column], cells: Sequence[str], above: Ints) -> bool:
    """`Average` may be a label, and `total` a text. It is neither among numbers, or with no answer beside it."""
    column, word = next(
        (each, cell)
        for each, cell in zip(columns, cells, strict=True)
        if _TITLE.fullmatch(cell.strip(' "')) and re.search("[a-df-z]", cell.lower())
    )
    earlier = column.take(
        above[:-MOST_SUMMARY_ROWS] if len(above) > 2 * MOST_SUMMARY_ROWS else above[: len(above) // 2 + 1]
    )
    if pc.any(pc.equal(earlier.strings, word)).as_py():
        return False
    name = column_names.plain(column.name)
    is_content = any(hints(name)) or name in column_names.names_for("text")
    lacks_answer = any(
        any(hints(each.name)) and not cell.strip() and not each.take(above[:1]).blank[0]
        for each, cell in zip(columns, cells, strict=True)
    )
    # In place of an ID, it must be a word that nobody is called: Max is a name.
    is_title = column is columns[0] and not is_content and bool(re.search(_TOTAL, word, re.IGNORECASE))
    return earlier.numbers_if_any() is not None or lacks_answer or is_title or _adds_up(columns, cells, above)


def _adds_up(columns: Sequence[Column], cells: Sequence[str], above: Ints) -> bool:
    """Whether a figure of the row is the sum or the mean of its column, and more than a class number."""
    for column, cell in zip(columns, cells, strict=True):
        figure = column.holding(pa.array([cell])).numbers_if_any()
        if figure is not None and (numbers := column.take(above).numbers_if_any()) is not None:
            is_new = not (numbers == figure[0]).any()
            if is_new and np.isclose([np.nansum(numbers), np.nanmean(numbers)], figure[0], rtol=0.005).any():
                return True
    return False


def is_row_of_units(sheet: Sheet) -> bool:
    """Whether the first row has words such as `kg` above several columns of numbers, and no value of any column."""
    if not sheet.named or sheet.table.num_rows < 6:
        return False
    first = [each.strings[0].as_py().strip() for each in replace(sheet, table=sheet.table[:1]).columns]
    count = 0
    for cell, column in zip(first, replace(sheet, table=sheet.table[1:30]).columns, strict=True):
        is_number = column.numbers_if_any() is not None
        if cell and (cell in column.strings.to_pylist() or (is_number and re.search(r"^\W*\d", cell))):
            return False
        count += bool(cell) and is_number and cell.casefold() not in ("na", "n/a", "nan", "null", "none")
    return count > 1


def warn_of_summary(count: int, file: str, reading: Reading) -> None:
    reading.notices.warn(
        "{file}: skipped {count} row(s) at the end, which (holds|hold) totals and no example.",
        file=file,
        count=count,
    )
