"""Telling the task from the columns, and the signs that tasks go by."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column
from workbench.core.run import ROW_NUMBER, Columns
from workbench.core.task.task import Task
from workbench.errors import Listed, NeedsInput, WorkbenchError

_SAMPLE = 2000


def settle_task(
    columns: Columns, tasks: Mapping[str, type[Task]], wanted: str | None, file: str
) -> tuple[str, Columns]:
    """The task, and the columns as it knows them. A run that lacks what its task needs is refused."""
    if wanted is not None and wanted not in tasks:
        raise WorkbenchError(
            "There is no task {name}.", "--task takes: {known}.", name=wanted, known=Listed(list(tasks))
        )
    task = wanted or next(name for name in reversed(list(tasks)) if tasks[name].fits(columns))
    columns = tasks[task].arranged(columns)
    if needed := tasks[task].missing_roles(columns):
        raise NeedsInput(
            "No column was recognised as {roles}. The columns are: {found}.",
            "Name it with {options}.",
            file=file,
            roles=" or as ".join(needed),
            found=Listed([column.name for column in columns.all if column.name != ROW_NUMBER]),
            options=" ".join(f"--col {role}=COLUMN" for role in needed),
        ).answered_by(roles=needed)
    return task, columns


def _sample(column: Column) -> list[str]:
    values = column.values[:_SAMPLE]
    if column.is_list:
        values = pc.list_flatten(values)
    is_text = pa.types.is_string(values.type) or pa.types.is_large_string(values.type)
    return [text for text in values.to_pylist() if text and text.strip()] if is_text else []


def is_prose(*columns: Column) -> bool:
    """Free text has several words and seldom repeats. Labels may have several words, but they recur."""
    samples = [_sample(column) for column in columns]
    texts = [text for sample in samples for text in sample]
    if not all(samples) or holds_list_literals(columns[0]):
        return False
    # Chinese and Japanese put no spaces between words.
    words = np.mean([len(text.split()) + sum(ord(c) >= 0x3000 for c in text[:200]) / 2 for text in texts])
    variety = len(set(texts)) / max(map(len, samples))
    return bool((words >= 3 and variety > 0.75) or (words > 1.5 and variety > 1) or words >= 10)


def holds_list_literals(column: Column) -> bool:
    sample = _sample(column) if column.is_text else []
    lists = [text.strip() for text in sample if text.strip().startswith("[") and text.strip().endswith("]")]
    # `[ok]` is a label in brackets; a list has quotes, commas, numbers or nothing inside.
    evident = any(text == "[]" or text[1] in "'\"0123456789" for text in lists)
    return evident and len(lists) == len(sample)
