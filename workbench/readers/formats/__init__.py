"""The table of formats, and the choice of one by a file's content."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow.compute as pc

from workbench.errors import Empty, Listed, WorkbenchError
from workbench.readers import limits
from workbench.readers.compression import unpacked
from workbench.readers.encoding import as_utf8
from workbench.readers.formats import (
    arff,
    arrow,
    conll,
    delimited,
    folders,
    json_table,
    jsonl,
    lines,
    logs,
    npy,
    npz,
    parquet,
    segments,
    side_tables,
    timed,
    xlsx,
)
from workbench.readers.sheet import Format, Reading, Sheet
from workbench.readers.source import Source, read_source
from workbench.readers.token_rows import by_sentence

# Tried in order. Text that none of them recognises is a table, or as a side file may be plain lines.
FORMATS = {
    "parquet": Format(parquet.read, parquet.recognise, binary=True),
    "arrow": Format(arrow.read, arrow.recognise, binary=True),
    "npy": Format(npy.read, npy.recognise, binary=True),
    "npz": Format(npz.read, npz.recognise, binary=True),
    "xlsx": Format(xlsx.read, xlsx.recognise, binary=True),
    **logs.FORMATS,
    **segments.FORMATS,
    **timed.FORMATS,
    "arff": Format(arff.read, arff.recognise),
    "json": Format(json_table.read, json_table.recognise),
    "jsonl": Format(jsonl.read, jsonl.recognise),
    "conll": Format(conll.read, conll.recognise),
    "csv": Format(delimited.read),
    "tsv": Format(partial(delimited.read, separators="\t")),
    "lines": Format(lines.read),
}


def read_sheet(path: Path, reading: Reading, forced: str | None = None) -> Sheet:
    if forced is not None and forced not in FORMATS:
        raise WorkbenchError(
            "There is no format {name}.", "--format takes: {known}.", name=forced, known=Listed(list(FORMATS))
        )
    sheet = (
        folders.read(path, reading, forced, read_sheet)
        if path.is_dir()
        else _read_file(path, reading, forced)
    )
    check_size(sheet)
    return by_sentence(sheet, reading)


def _read_file(path: Path, reading: Reading, forced: str | None) -> Sheet:
    source = unpacked(read_source(path, reading.progress), reading.progress)
    reading.progress.step(f"Parsing {path.name}")
    name = forced or _recognised(source, binary=True)
    if name is None or not FORMATS[name].binary:
        source = as_utf8(source, reading.notices, reading.options.encoding)
        # A line that has no end yet may be cut in the middle of a number.
        if reading.options.follow and source.ends_mid_line and source.head.lstrip()[:1] not in b"[{":
            source = source.without_last_line()
    if not source.buffer.size:
        raise Empty("It is empty.", file=source.name)
    name = name or _text_format(source, reading)
    return replace(FORMATS[name].read(source, reading), format=name)


def _recognised(source: Source, binary: bool) -> str | None:
    fitting = (name for name, each in FORMATS.items() if each.binary == binary and each.recognise(source))
    return next(fitting, None)


def _text_format(source: Source, reading: Reading) -> str:
    is_prose = reading.role in side_tables.PROSE_ROLES
    name = (
        _recognised(source, binary=False) or timed.files.format_of(source, needs_name=not is_prose) or "csv"
    )
    if name == "conll" and reading.options.task and not reading.wants_tags:
        name = "csv"
    if name == "csv" and reading.wants_tags and conll.recognise(source, is_asked=True):
        return "conll"
    if reading.role and name in ("csv", "jsonl") and not side_tables.is_table(source, reading):
        return "lines"
    if is_prose and name == "json" and source.suffix != ".json":
        return "lines"
    return name


def check_size(sheet: Sheet) -> None:
    if not sheet.table.num_rows:
        raise Empty("It is empty: there are no rows of data.", file=sheet.file)
    limits.check_rows(sheet.table.num_rows, sheet.file)
    for column in sheet.columns:
        if column.is_text and column.values.nbytes > limits.FIELD_BYTES:
            too_long = pc.greater(pc.binary_length(column.values), limits.FIELD_BYTES)
            if (row := pc.index(too_long, True).as_py()) >= 0:
                raise column.fault(row, "A value in column {column} is past the limit of 16 MB a field.")
