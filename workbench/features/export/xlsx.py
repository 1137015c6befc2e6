"""A workbook, with the examples on one sheet and where they came from on another."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.features.export.document import Document, as_cell

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _LARGEST_WHOLE = 1_048_575, 16_384, 32_767, 10**15
_WIDE = ("text", "reference", "hypothesis", "note")
_INSTEAD = "Export to .jsonl or .parquet instead."


def write(path: Path, document: Document) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    names = document.names
    if len(document.rows) > _MOST_ROWS or len(names) > _MOST_COLUMNS:
        cause = "A sheet holds {rows:,} rows and {columns:,} columns."
        raise WorkbenchError(cause, _INSTEAD, rows=_MOST_ROWS, columns=_MOST_COLUMNS)
    book = Workbook(path, {"in_memory": True})
    sheet, bold = book.add_worksheet("examples"), book.add_format({"bold": True})
    # Formatted as text, a cell stays text when someone edits it.
    as_text = book.add_format({"num_format": "@"})
    rows: Iterable[Sequence[Any]] = chain([names], (list(record.values()) for record in document.records()))
    for y, row in enumerate(rows):
        for x, value in enumerate(map(as_cell, row)):
            if isinstance(value, str) or (isinstance(value, int) and abs(value) >= _LARGEST_WHOLE):
                if len(text := str(value)) > _LONGEST_CELL:
                    cause = "Example {id} has a text past a cell's {most:,} characters."
                    raise WorkbenchError(cause, _INSTEAD, id=row[0], most=_LONGEST_CELL)
                sheet.write_string(y, x, text, as_text if y else bold)
            elif value is not None:
                sheet.write(y, x, value)
    for x, name in enumerate(names):
        sheet.set_column(x, x, 60 if name in _WIDE else 14)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(document.rows), len(names) - 1)
    about = book.add_worksheet("about")
    about.set_column(0, 0, 14)
    for y, (name, text) in enumerate(document.about.items()):
        about.write_string(y, 0, name, bold)
        about.write_string(y, 1, text, as_text)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
