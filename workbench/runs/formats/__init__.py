"""The table of formats, and the choice of one by a file's content."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import Listed, WorkbenchError
from workbench.runs import limits
from workbench.runs.encoding import as_utf8
from workbench.runs.formats import delimited, jsonl, lines, logs, parquet, segments, side_tables
from workbench.runs.formats.format import Format
from workbench.runs.sheet import Reading, Sheet
from workbench.runs.source import Source, read_source

# Tried in order. Text that none of them recognises is a table, or as a side file may be plain lines.
FORMATS = {
    "parquet": Format(parquet.read, parquet.recognise, binary=True),
    **logs.FORMATS,
    **segments.FORMATS,
    "jsonl": Format(jsonl.read, jsonl.recognise),
    "csv": Format(delimited.read),
    "tsv": Format(partial(delimited.read, separators="\t")),
    "lines": Format(lines.read),
}


def read_sheet(path: Path, reading: Reading, forced: str | None = None) -> Sheet:
    if forced is not None and forced not in FORMATS:
        raise WorkbenchError(
            "There is no format {name}.", "--format takes: {known}.", name=forced, known=Listed(list(FORMATS))
        )
    source = read_source(path, reading.progress)
    reading.progress.step(f"Parsing {path.name}")
    name = forced or _recognised(source, binary=True)
    if name is None or not FORMATS[name].binary:
        source = as_utf8(source, reading.notices)
    if not source.buffer.size:
        raise WorkbenchError("It is empty.", file=source.name)
    name = name or _text_format(source, reading)
    sheet = FORMATS[name].read(source, reading)
    check_size(sheet)
    return sheet


def _recognised(source: Source, binary: bool) -> str | None:
    return next(
        (name for name, each in FORMATS.items() if each.binary == binary and each.recognise(source)), None
    )


def _text_format(source: Source, reading: Reading) -> str:
    name = _recognised(source, binary=False) or "csv"
    if reading.role and name in ("csv", "jsonl") and not side_tables.is_table(source, reading):
        return "lines"
    return name


def check_size(sheet: Sheet) -> None:
    if not sheet.table.num_rows:
        raise WorkbenchError("It is empty: there are no rows of data.", file=sheet.file)
    limits.check_rows(sheet.table.num_rows, sheet.file)
    for column in sheet.columns:
        if column.is_text and column.values.nbytes > limits.FIELD_BYTES:
            row = pc.index(
                pc.greater(pc.binary_length(column.values), limits.FIELD_BYTES), pa.scalar(True)
            ).as_py()
            if row >= 0:
                raise column.fault(row, "A value in column {column} is past the limit of 16 MB a field.")
