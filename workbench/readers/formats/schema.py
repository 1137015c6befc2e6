"""What pandas and Hugging Face data sets note in an Arrow schema: the index, and the names of class numbers."""

import json
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from workbench.readers.sheet import Sheet

UNNAMED_INDEX = "__index_level_0__"  # as pandas stores it


def annotated(file: str, table: pa.Table) -> Sheet:
    features = _note(table, b"huggingface", "info", "features")
    named = (
        {name: _class_names(each) for name, each in features.items()} if isinstance(features, dict) else {}
    )
    index: dict[str, Literal["written", "restored"]] = {}
    match _note(table, b"pandas", "index_columns"):
        case [str(name)]:
            index[name] = "written"
        case [{"kind": "range", "name": name, "start": int(start), "stop": int(stop), "step": int(step)}]:
            name = UNNAMED_INDEX if name is None else str(name)
            # A table that was filtered or joined since keeps a note that no longer fits it.
            if step and -((start - stop) // step) == table.num_rows and name not in table.column_names:
                table, index[name] = (
                    table.append_column(name, pa.array(np.arange(start, stop, step))),
                    "restored",
                )
    return Sheet(file, table, classes=named, index=index)


def _note(table: pa.Table, writer: bytes, *path: str) -> Any:
    try:
        value = json.loads((table.schema.metadata or {})[writer])
        for key in path:
            value = value[key]
    except (LookupError, TypeError, ValueError, RecursionError):
        return None
    return value


def _class_names(feature: Any) -> tuple[str, ...]:
    match feature:
        case {"_type": "ClassLabel", "names": list(names)}:
            return tuple(map(str, names))
        case {"feature": inner} | [inner]:
            return _class_names(inner)
    return ()
