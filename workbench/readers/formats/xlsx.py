"""Excel workbooks. Cells give their saved values, and no formula or macro is run."""

import datetime
import inspect
import io
import re
import zipfile
import zlib
from typing import Any

import numpy as np

from workbench.core import column_names
from workbench.errors import WorkbenchError, unknown
from workbench.readers import limits
from workbench.readers.formats.layout import find_header, header_names, without_filler_rows
from workbench.readers.sheet import Reading, Sheet, table_of_rows
from workbench.readers.source import Source

# Bytes of memory for each byte of a sheet's XML, and for each cell of its rectangle.
_PER_BYTE, _PER_CELL = 4, 64
_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"')


def recognise(source: Source) -> bool:
    if not source.head.startswith(b"PK\x03\x04"):
        return False
    return source.suffix in (".xlsx", ".xlsm") or b"xl/workbook" in source.buffer[-(2**16) :].to_pybytes()


def read(source: Source, reading: Reading) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    data = io.BytesIO(source.buffer.to_pybytes())
    try:
        _check_unpacked_size(data, source.name)
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        names, sheet = book.sheet_names, book.get_sheet_by_name
        # Later versions of calamine warn unless they are told this, and earlier ones cannot be told.
        flags = dict.fromkeys({"load_merged_cells"} & set(inspect.signature(sheet).parameters), False)
        sheets = {name: sheet(name, **flags).to_python(skip_empty_area=False) for name in names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, ValueError, EOFError, RuntimeError):
        raise source.damaged("The workbook", "Save it again.") from None
    rows = [[_written(cell) for cell in row] for row in _chosen(sheets, source.name, reading)]
    used = [i for i in range(len(rows[0])) if any(row[i] for row in rows)]
    rows = [[row[i] for i in used] for row in rows]
    first, named = find_header(list(rows[:200]), reading, source.name)
    header, start = header_names(rows[first], named, source.name), first + 1 if named else first
    table = table_of_rows(header, rows[start:])
    return without_filler_rows(Sheet(source.name, table, np.arange(start, len(rows)) + 1, named), reading)


def _check_unpacked_size(data: io.BytesIO, file: str) -> None:
    """A sheet is read as a full rectangle, so one stray cell far away can ask for all the memory there is."""
    with zipfile.ZipFile(data) as archive:
        limits.check_memory(_PER_BYTE * sum(entry.file_size for entry in archive.infolist()), file)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and (cells := _CELL.findall(archive.read(name))):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
                limits.check_memory(_PER_CELL * width * max(int(row) for _, row in cells), file)


def _chosen(sheets: dict[str, list[list[Any]]], file: str, reading: Reading) -> list[list[Any]]:
    """The sheet that was asked for, or else the first with the most usual column names."""
    filled = {name: rows for name, rows in sheets.items() if any(cell != "" for row in rows for cell in row)}
    if not filled:
        raise WorkbenchError("It is empty.", file=file)
    wanted = reading.options.sheet if reading.role is None else None
    if wanted is not None and wanted not in filled:
        raise unknown("There is no sheet {name}.", wanted, filled, file)
    known = {
        name: min(2, max(sum(column_names.is_known(str(cell)) for cell in row) for row in rows[:30]))
        for name, rows in filled.items()
    }
    chosen = wanted or max(known, key=known.__getitem__)
    if others := [name for name in filled if name != chosen]:
        is_toss_up = not wanted and any(known[name] == known[chosen] for name in others)
        tell = reading.notices.warn if is_toss_up else reading.notices.guess
        tell(
            "{file}: showing the sheet {name}; --sheet picks {others}.", file=file, name=chosen, others=others
        )
    if others or wanted:
        reading.notices.choices["sheet"] = [chosen, *others]
    return filled[chosen]


def _written(cell: Any) -> str:
    """A cell as a CSV would hold it. Excel keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return str(int(cell))
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
