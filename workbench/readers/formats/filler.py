"""Rows of a table that are not examples."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import to_mask
from workbench.readers.sheet import Reading, Sheet

_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)
_FIGURE = re.compile(r"[-+\d.,e%\s]*")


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
    if keep.sum() > 1 and _is_summary(sheet, last := int(np.flatnonzero(keep)[-1])):
        reading.notices.warn("{file}: skipped its last row, which is a total.", file=sheet.file)
        keep[last] = False
    if keep.all():
        return sheet
    return replace(
        sheet, table=sheet.table.filter(keep), lines=None if sheet.lines is None else sheet.lines[keep]
    )


def _is_summary(sheet: Sheet, row: int) -> bool:
    """A word such as Total in place of an ID, with only figures and gaps beside it."""
    first, *others = sheet.columns
    word, *cells = (column.take(np.array([row])).strings[0].as_py() for column in (first, *others))
    if not _SUMMARY.fullmatch(word.strip()) or not all(map(_FIGURE.fullmatch, cells)):
        return False
    return column_names.plain(first.name) not in (
        *column_names.names_for("gold"),
        *column_names.names_for("pred"),
        *column_names.names_for("text"),
    )
