"""JSON Lines."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from workbench.readers import limits
from workbench.readers.formats import json_text
from workbench.readers.hints import hints
from workbench.readers.sheet import Reading, Sheet, as_written, holds_scores, table_of_records
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    first = next((line.strip() for line in source.head_lines if _holds_data(line)), "")
    return first.startswith('{"') or (first.startswith("{") and first.endswith("}"))


def _holds_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//", "```"))


def read(source: Source, reading: Reading) -> Sheet:
    source = whole_lines(source, reading)
    json_text.check_depth(source)
    sizes = np.diff(source.line_ends, prepend=-1)
    lines = np.flatnonzero(sizes > 2) + 1
    limits.check_rows(len(lines), source.name)
    table = _with_arrow(source, int(sizes.max(initial=0)))
    if table is not None and table.num_rows == len(lines):
        changed = _with_changed_objects(table)
        records = _records(source, reading).values() if changed else ()
        for name in changed:
            texts = as_written(name, [record.get(name) for record in records])
            table = table.set_column(table.column_names.index(name), name, texts)
        return Sheet(source.name, table, lines)
    numbered = _records(source, reading)
    return Sheet(source.name, table_of_records(list(numbered.values())), np.array(list(numbered), np.int64))


def whole_lines(source: Source, reading: Reading) -> Source:
    """The source without a last line that its writer has not finished."""
    ends = source.line_ends
    if not source.ends_mid_line:
        return source
    last = source.buffer[int(ends[-2]) + 1 :].to_pybytes()
    try:
        json.loads(last.strip() or b"0", strict=False)
    except (ValueError, RecursionError):
        reading.notices.unfinished(
            "{file}, line {line}: skipped a half-written last line. The file may still be growing.",
            file=source.name,
            line=len(ends),
        )
        return source.without_last_line()
    return source


def _records(source: Source, reading: Reading) -> dict[int, Mapping[str, Any]]:
    """Each line's object, by line number."""
    found = {}
    for number, line in enumerate(source.stream(), 1):
        if number % 20_000 == 0:
            reading.progress.step("Parsing JSON", number / len(source.line_ends))
        if _holds_data(line):
            found[number] = json_text.parse(line.lstrip("\ufeff"), source.name, number)
            if not isinstance(found[number], dict):
                raise source.fault("Each line must hold one JSON object.", line=number)
    return found


def _with_arrow(source: Source, longest_line: int) -> pa.Table | None:
    """The table by Arrow's threaded reader, or None where that would fail or change a value."""
    options = arrow_json.ReadOptions(block_size=min(max(2**22, 2 * longest_line), 2**30))
    try:
        table = arrow_json.read_json(pa.BufferReader(source.buffer), options)
        # Arrow takes text that looks like a date for one, and forgets how it was written.
        written = pa.schema([field.with_type(_without_dates(field.type)) for field in table.schema])
        if written != table.schema:
            parse_options = arrow_json.ParseOptions(explicit_schema=written)
            table = arrow_json.read_json(pa.BufferReader(source.buffer), options, parse_options)
        table.validate(full=True)
    except (pa.ArrowException, UnicodeError):
        return None
    floats = (column for column in table.columns if pa.types.is_floating(column.type))
    return None if any((pc.max(pc.abs(column)).as_py() or 0) >= 2**53 for column in floats) else table


def _with_changed_objects(table: pa.Table) -> list[str]:
    """The columns whose objects may not be as written. Arrow adds the keys of other rows, and makes 1 into 1.0."""

    def is_exact(values: pa.ChunkedArray) -> bool:
        if pa.types.is_list(values.type):
            return is_exact(pc.list_flatten(values))
        if pa.types.is_struct(values.type):
            return all(each.null_count == values.null_count and is_exact(each) for each in values.flatten())
        return not pa.types.is_floating(values.type) or not pc.any(pc.equal(pc.floor(values), values)).as_py()

    # Arrow also puts keys in one order, which matters only where two objects are compared as text.
    return [
        name
        for name, values in zip(table.column_names, table.columns, strict=True)
        if "struct<" in str(values.type)
        and not holds_scores(name)
        and (any(hints(name)) or not is_exact(values))
    ]


def _without_dates(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_list(kind):
        return pa.list_(_without_dates(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_dates(field.type)) for field in kind])
    return pa.string() if pa.types.is_timestamp(kind) else kind
