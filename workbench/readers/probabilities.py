"""Class probabilities in their several shapes, as one matrix."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.core import column_names
from workbench.core.column import Column
from workbench.readers import limits
from workbench.readers.sheet import array_of


@dataclass(frozen=True)
class ScoreTable:
    """`values` is (examples, classes), column-major, with NaN where a row has no score."""

    labels: list[str] | None  # None when the classes are only numbered
    values: Floats
    column: Column


def read_scores(columns: Sequence[Column]) -> ScoreTable:
    first = columns[0]
    if len(columns) == 1:
        first = parsed_literals(first)
        kind = first.values.type
        is_map = pa.types.is_struct(kind) or pa.types.is_map(kind)
        if is_map or (first.is_list and pa.types.is_struct(kind.value_type)):
            return _from_maps(first)
        if first.is_list:
            return _from_lists(first)
    # From Arrow's pool, which still holds the memory that the file was read into.
    values = np.frombuffer(pa.allocate_buffer(8 * len(first) * len(columns))).reshape(len(columns), -1).T
    for i, column in enumerate(columns):
        column.numbers_into(values[:, i])
    unnamed = all(re.fullmatch(r"column_\d+", column.name) for column in columns)
    lone = len(columns) == 1 and not column_names.is_probability(first.name)
    labels = None if unnamed or lone else [column_names.label_in(column.name) for column in columns]
    return ScoreTable(labels, values, first)


def parsed_literals(column: Column) -> Column:
    """A text column of lists or maps, as a CSV holds them, parsed. Any other column is returned as it is."""
    if not column.is_text or column.blank.all():
        return column
    first = column.strings[int(column.blank.argmin())].as_py().strip()
    if not first.startswith(("[", "{")) and not re.fullmatch(r"[-+\d.e]+([ \t]+[-+\d.e]+)+", first):
        return column
    parsed = []
    for row, text in enumerate(column.strings.to_pylist()):
        try:
            parsed.append(_literal(text.strip()) if text.strip() else None)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise column.fault(row, "Column {column} holds a list or map that cannot be read.") from None
    return replace(column, values=pa.chunked_array([array_of(parsed)]))


def _literal(text: str) -> Any:
    """JSON, a Python literal, or numbers as NumPy prints them. Nothing is executed."""
    try:
        return json.loads(text)
    except ValueError:
        text = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text)
    if re.fullmatch(r"\[?[-+\d.e\s]+\]?", text):
        return [float(number) for number in text.strip("[]").split()]
    if "," not in text and re.fullmatch(r"\[('[^']*'\s*)+\]", text):
        return re.findall(r"'([^']*)'", text)
    value = ast.literal_eval(text)
    return {str(key): each for key, each in value.items()} if isinstance(value, dict) else value


def _from_lists(column: Column) -> ScoreTable:
    sizes = np.asarray(pc.list_value_length(column.values).fill_null(0).to_numpy())
    present = sizes > 0
    width = int(sizes[present.argmax()])
    if (uneven := present & (sizes != width)).any():
        row = int(uneven.argmax())
        cause = "Column {column} has {count} scores here but {width} above."
        raise column.fault(row, cause, count=int(sizes[row]), width=width)
    flat = pc.list_flatten(column.values)
    lines = None if column.lines is None else np.repeat(column.lines, sizes)
    values = np.full((len(column), max(width, 1)), np.nan, order="F")
    if width:
        values[present] = replace(column, values=flat, lines=lines).numbers().reshape(-1, width)
    return ScoreTable(None, values, column)


def _from_maps(column: Column) -> ScoreTable:
    """Maps from label to score, or lists of {label, score}. A label that a row leaves out scores 0."""
    if pa.types.is_struct(column.values.type):
        labels = [field.name for field in column.values.type]
        parts = [replace(column, values=part).numbers() for part in column.values.flatten()]
        values = np.stack(parts).T if parts else np.full((len(column), 1), np.nan)
    else:
        labels, values = _from_pairs(column)
    scored = ~np.isnan(values).all(axis=1, keepdims=True)
    values[np.isnan(values) & scored] = 0
    return ScoreTable(labels or None, values, column)


def _from_pairs(column: Column) -> tuple[list[str], Floats]:
    positions: dict[str, int] = {}
    cells = []
    for row, entries in enumerate(column.values.to_pylist()):
        for entry in entries or ():
            try:
                label, score = (entry["label"], entry["score"]) if isinstance(entry, dict) else entry
                cells.append((row, positions.setdefault(str(label), len(positions)), float(score)))
            except (KeyError, TypeError, ValueError):
                raise column.fault(row, "Each entry of column {column} needs a label and a score.") from None
    limits.check_memory(8 * len(column) * len(positions), column.file)
    values = np.full((len(column), max(1, len(positions))), np.nan, order="F")
    for row, position, score in cells:
        values[row, position] = score
    return list(positions), values
