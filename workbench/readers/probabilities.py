"""Class probabilities in their several shapes, as one matrix."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.core import column_names
from workbench.core.column import Column
from workbench.readers import limits
from workbench.readers.cells import decoded

_LABEL_KEYS = (
    *(
        "label",
        "name",
        "class",
        "class_name",
        "label_name",
        "display_name",
        "intent",
        "category",
        "tag",
        "value",
    ),
    *("predicted_label", "prediction", "labels", "classes", "display_names"),
)
_SCORE_KEYS = (
    "score",
    "confidence",
    "probability",
    "prob",
    "conf",
    "scores",
    "confidences",
    "probabilities",
    "probs",
)


@dataclass(frozen=True)
class ScoreTable:
    """`values` is (examples, classes), column-major, with NaN where a row has no score."""

    labels: list[str] | None  # None when the classes are only numbered
    values: Floats
    column: Column


def read_scores(columns: Sequence[Column]) -> ScoreTable:
    first = columns[0]
    if len(columns) == 1:
        first = decoded(first, are_numbers=True)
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
    if all(column.classes for column in columns):
        labels = [column.classes[0] for column in columns]
        return ScoreTable(labels if all(labels) else None, values, first)
    unnamed = all(re.fullmatch(r"column_\d+", column.name) for column in columns)
    lone = len(columns) == 1 and not column_names.is_probability(first.name)
    named = None if unnamed or lone else [column_names.label_in(column.name) for column in columns]
    return ScoreTable(named, values, first)


def label_and_score(keys: Iterable[str]) -> tuple[str | None, str | None]:
    """Which of an object's keys holds the label, and which its score."""
    plain = {column_names.plain(key): key for key in keys}
    label, score = (
        next((plain[each] for each in names if each in plain), None) for names in (_LABEL_KEYS, _SCORE_KEYS)
    )
    return label, score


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
    return ScoreTable(list(column.classes) or None, values, column)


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
    fields = column.values.type.value_type if column.is_list else ()
    label_key, score_key = label_and_score(each.name for each in fields)
    for row, entries in enumerate(column.values.to_pylist()):
        for entry in entries or ():
            try:
                label, score = (entry[label_key], entry[score_key]) if isinstance(entry, dict) else entry
                cells.append((row, positions.setdefault(str(label), len(positions)), float(score)))
            except (KeyError, TypeError, ValueError):
                raise column.fault(row, "Each entry of column {column} needs a label and a score.") from None
    limits.check_memory(8 * len(column) * len(positions), column.file)
    values = np.full((len(column), max(1, len(positions))), np.nan, order="F")
    for row, position, score in cells:
        values[row, position] = score
    return list(positions), values
