"""Telling columns of JSON documents from labels that are wrapped in objects."""

import numpy as np
import pyarrow as pa

from workbench.core.column import Column, as_text
from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit
from workbench.readers.hints import names_key
from workbench.readers.probabilities import label_and_score
from workbench.readers.values import Values
from workbench.tasks.generation.fields.diff import without_nulls
from workbench.tasks.generation.fields.parsing import Document, find

_SIDES = ("reference", "hypothesis")
_OF_CALLS = {"arguments", "args", "parameters", "input", "function"}
_SAMPLE = 50


def with_documents(columns: Columns) -> Columns:
    """A list of objects on both sides is one document, and not several references and outputs."""
    if all(role in columns and columns[role].is_list and holds_structs(columns[role]) for role in _SIDES):
        for role in _SIDES:
            texts = [as_text(without_nulls(each)) for each in columns[role].values.to_pylist()]
            first = columns[role].holding(pa.array(texts, pa.large_string()))
            columns = columns.with_role(role, first, *columns.roles[role][1:])
    return columns


def holds_structs(column: Column) -> bool:
    """Parquet gives each object the keys of all the others, so there a null may be a key that is absent."""
    return bool(pa.types.is_struct(column.values.type.value_type if column.is_list else column.values.type))


def gold_documents(column: Column) -> list[Document]:
    """A sample of them, if the column holds objects or lists of objects. A plain list may as well be text."""
    cells = Values(column).texts if column.is_list else list(filter(None, Values(column).cells))
    starts = ("{", "[{", "[]", "[\n", "[ {", "```")
    if not cells or np.mean([each.startswith(starts) for each in cells]) < 0.9:
        return []
    first = column.values[:_SAMPLE].to_pylist() if column.is_list else column.strings[:_SAMPLE].to_pylist()
    found = [find(str(each[0] if each and column.is_list else each), {}, as_python=True) for each in first]
    return [each for each in found if each is not None] if 2 * found.count(None) <= len(found) else []


def evidence(columns: Columns) -> Evidence | None:
    """None where gold is not JSON, or may be a label with its score."""
    golds = gold_documents(columns["reference"])
    if not golds or not any("{" in cell for cell in Values(columns["hypothesis"]).cells):
        return None
    objects = (item for each in golds for item in (each if isinstance(each, list) else [each]))
    keys = {key for each in objects if isinstance(each, dict) for key in each}
    label, score = label_and_score(keys)
    others = [key for key in keys - {label, score} if not names_key(key)]
    return Evidence(Fit.CERTAIN, needs_no_pair=True) if len(others) > 1 or keys & _OF_CALLS else None
