"""Parquet. Where the rows came from is in the file's metadata, under `workbench`."""

from pathlib import Path
from types import NoneType
from typing import Any

import pyarrow as pa

from workbench.features.export.document import Document
from workbench.redaction.controls import as_json


def write(path: Path, document: Document) -> None:
    from pyarrow import parquet

    columns: dict[str, list[Any]] = {name: [] for name in document.names}
    for batch in document.batches():
        for name, values in batch.items():
            columns[name] += values
    table = pa.table({name: _array(values) for name, values in columns.items()})
    parquet.write_table(table.replace_schema_metadata({"workbench": as_json(document.about)}), path)


def _array(values: list[Any]) -> pa.Array:
    kinds = set(map(type, values))
    if list in kinds:
        has_entries = any(value and isinstance(value[0], dict) for value in values)
        return pa.array(values, None if has_entries else pa.list_(pa.string()))
    # A column of numbers is text once redaction has replaced some of them.
    is_mixed = any(issubclass(kind, str) for kind in kinds) and not kinds <= {str, NoneType}
    return pa.array([None if value is None else str(value) for value in values] if is_mixed else values)
