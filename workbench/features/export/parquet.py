"""Parquet. Where the rows came from is in the file's metadata, under `workbench`."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.features.export.document import Document
from workbench.redaction.controls import as_json


def write(path: Path, document: Document) -> None:
    from pyarrow import parquet

    columns: dict[str, list[Any]] = {name: [] for name in document.names}
    for record in document.records():
        for name, value in record.items():
            columns[name].append(value)
    table = pa.table({name: _array(values) for name, values in columns.items()})
    parquet.write_table(table.replace_schema_metadata({"workbench": as_json(document.about)}), path)


def _array(values: list[Any]) -> pa.Array:
    if any(isinstance(value, list) and value and isinstance(value[0], dict) for value in values):
        return pa.array(values)
    if any(isinstance(value, list) for value in values):
        return pa.array(values, pa.list_(pa.string()))
    # A column of numbers is text once redaction has replaced some of them.
    is_text = any(isinstance(value, str) for value in values)
    return pa.array([None if value is None else str(value) for value in values] if is_text else values)
