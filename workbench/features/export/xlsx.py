"""A workbook, with the examples on one sheet and where they came from on another."""

import io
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

    names = document.names
    if len(document.rows) > _MOST_ROWS or len(names) > _MOST_COLUMNS:
        cause = "A sheet holds {rows:,} rows and {columns:,} columns."
        raise WorkbenchError(cause, _INSTEAD, rows=_MOST_ROWS, columns=_MOST_COLUMNS)
    # A zip file that fails on disk tries again when it is collected, and prints a traceback then.
    book = Workbook(packed := io.BytesIO(), {"in_memory": True})
    sheet, bold = book.add_worksheet("examples"), book.add_format({"bold": True})
    # Formatted as text, a cell stays text when someone edits it.
    as_text = book.add_format({"num_format": "@"})
    rows: Iterable[Sequence[Any]] = chain([names], (list(record.values()) for record in document.records()))
    for y, row in enumerate(rows):
        for x, value in enumerate(map(as_cell, row)):
            if isinstance(value, str) or (isinstance(value, int) and abs(value) >= _LARGEST_WHOLE):
                if _fitted(text := str(value)) != text:
                    cause = (
                        "Example {id} has a text past a cell's {most:,} characters (an emoji counts as two)."
                    )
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
        about.write_string(y, 1, _fitted(text), as_text)
    book.close()
    path.write_bytes(packed.getbuffer())


def _fitted(text: str) -> str:
    """As much as a cell holds. Excel counts UTF-16 units, and half of a surrogate pair is dropped."""
    if len(text) <= _LONGEST_CELL // 2:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
