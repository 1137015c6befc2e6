"""A run's examples as a scorer is given them: as they were written, neither normalised nor redacted."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.core.column import Column
from workbench.readers.conversations import messages_in
from workbench.tasks.generation.generator import Generator

_BY_ROLE = ("id", "text", "reference", "hypothesis", "image")


def examples_of(task: Generator) -> list[dict[str, Any]]:
    columns = task.run.columns
    others = [column for role, each in columns.roles.items() if role not in _BY_ROLE for column in each]
    values = {column.name: _cells(column) for column in (*columns.metadata, *others)}
    texts = {name: task.texts[name] for name in ("text", "hypothesis") if name in task.texts}
    values |= {name: column.strings.to_pylist() for name, column in {"id": columns["id"], **texts}.items()}
    if task.references:
        rows = zip(*(each.strings.to_pylist() for each in task.references.values()), strict=True)
        # A blank first reference is silence, and a blank extra one is absent.
        values["references"] = [[first, *filter(str.strip, extra)] for first, *extra in rows]
    if "messages" in columns:
        values["messages"] = [messages_in(each) or [] for each in columns["messages"].strings.to_pylist()]
    if "image" in columns:
        values["image"] = image_paths(columns["image"])
    return [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]


def _cells(column: Column) -> list[Any]:
    is_time = pa.types.is_temporal(column.values.type)
    return list((column.strings if is_time else column.typed).to_pylist())


def image_paths(column: Column) -> list[str]:
    """Each from the folder of the file that names it. A blank or a URL stays as it is."""
    folder, cells = Path(column.file).absolute().parent, map(str.strip, column.strings.to_pylist())
    return [cell if not cell or "://" in cell else str(folder / cell) for cell in cells]
