"""Gold and predictions as tools write them, brought to plain labels, numbers and scores."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.evidence import Given
from workbench.errors import WorkbenchError
from workbench.readers.cells import decoded, first_items, has_single_items, items_of, list_sizes, regrouped
from workbench.readers.probabilities import label_and_score
from workbench.readers.values import Values, sample_rows

_SCORES = (*SCORE_ROLES, "confidence")


def with_decoded_answers(columns: Columns, given: Given) -> Columns:
    for role in (role for role in ("gold", "pred") if role in columns):
        if (column := decoded(columns[role])) is not columns[role]:
            columns = columns.with_role(role, column)
    for role in (role for role in _SCORES if role in columns):
        columns = columns.with_role(role, *map(decoded_scores, columns.roles[role]))
    columns = _with_ranked_labels(columns, given)
    for role in (role for role in ("gold", "pred") if role in columns):
        columns = _with_object_opened(columns, role, given)
    return columns if given.labels else _with_class_names(columns)


def decoded_scores(column: Column) -> Column:
    try:
        column = decoded(column, are_numbers=True)
    except WorkbenchError:
        return column  # The task refuses it, if it cannot do without.
    return first_items(column) if has_single_items(column) and items_of(column).is_numeric else column


def has_scores(columns: Columns) -> bool:
    return any(role in columns for role in _SCORES)


def as_scores(columns: Columns, role: str, given: Given) -> Columns:
    """The columns with what was taken for the prediction as its scores, unless there are scores already."""
    if has_scores(columns) and given.stated & set(_SCORES):
        return columns.demoted("pred")
    given.notices.guess("{name} holds scores, and not predicted labels.", name=columns["pred"].name)
    return columns.demoted(*_SCORES).renamed("pred", role)


def _with_object_opened(columns: Columns, role: str, given: Given) -> Columns:
    """An object with a name and a confidence gives both. A map or list of several gives each class's score."""
    column = columns[role]
    if has_single_items(column) and pa.types.is_struct(column.values.type.value_type):
        column = first_items(column)
    kind = column.values.type
    if column.is_list and pa.types.is_struct(kind.value_type):
        name, score = label_and_score(each.name for each in kind.value_type)
        if name and score and role == "pred":
            return as_scores(columns, "probs", given)
        return (
            columns.with_role(role, regrouped(column, pc.struct_field(items_of(column).values, name)))
            if name
            else columns
        )
    if not pa.types.is_struct(kind):
        return as_scores(columns, "probs", given) if role == "pred" and pa.types.is_map(kind) else columns
    parts = {
        each.name: replace(column, name=f"{column.name}.{each.name}", values=values, sources=(column.name,))
        for each, values in zip(kind, column.values.flatten(), strict=True)
    }
    name, score = label_and_score(parts)
    if name is None:
        is_map = (
            role == "pred"
            and len(parts) > 1
            and all(Values(each).are_probabilities for each in parts.values())
        )
        return as_scores(columns, "probs", given) if is_map else columns
    columns = columns.with_role(role, parts[name])
    if role == "gold" or score is None or has_scores(columns):
        return columns
    if pa.types.is_struct(parts[score].values.type):
        return columns.with_role("probs", parts[score])
    if parts[name].is_list and parts[score].is_list:
        return as_scores(columns.with_role("pred", _paired(parts[name], parts[score])), "probs", given)
    return (
        columns.with_role("confidence", parts[score]) if Values(parts[score]).numbers is not None else columns
    )


def _with_ranked_labels(columns: Columns, given: Given) -> Columns:
    """A list of every label beside a list of scores, in an order that changes from row to row, names the scores."""
    scores = columns.get("probs")
    if scores is None or not scores.is_list or not items_of(scores).is_numeric:
        return columns
    rows = sample_rows(len(columns))
    for column in columns.all:
        if column is scores or (column is columns.get("gold") and "gold" in given.stated):
            continue
        try:
            names = decoded(column.take(rows))
        except WorkbenchError:
            continue
        if not names.is_list or not items_of(names).is_text or list_sizes(names).min() < 2:
            continue
        same_labels = len({frozenset(each) for each in names.values.to_pylist()}) == 1
        if same_labels and np.array_equal(list_sizes(names := decoded(column)), list_sizes(scores)):
            taken = [role for role in ("gold", "pred") if column is columns.get(role)]
            return columns.demoted(*taken).with_role("probs", _paired(names, scores))
    return columns


def _paired(names: Column, scores: Column) -> Column:
    if not np.array_equal(sizes := list_sizes(names), list_sizes(scores)):
        row = int((sizes != list_sizes(scores)).argmax())
        raise scores.fault(row, "Column {column} does not have one score for each label.")
    sides = [items_of(each).values.combine_chunks() for each in (names, scores)]
    return regrouped(scores, pa.chunked_array([pa.StructArray.from_arrays(sides, ["label", "score"])]))


def _with_class_names(columns: Columns) -> Columns:
    """Class numbers take the names that the file gives them. Those of one side serve the other too."""
    sides = {role: columns[role] for role in ("gold", "pred") if role in columns}
    if not (usual := next((each.classes for each in sides.values() if each.classes), ())):
        return columns
    for role, column in sides.items():
        items = items_of(column) if column.is_list else column
        names, numbers = column.classes or usual, items.numbers_if_any()
        is_spelt_out = items.is_text and set(pc.unique(items.strings).to_pylist()) <= {*names, ""}
        if numbers is None or is_spelt_out or Values(items).has_fractions or np.nanmax(numbers) >= len(names):
            continue
        # Data sets mark the examples whose label is withheld with -1.
        is_missing = ~(numbers >= 0)
        named = pa.array(names).take(
            pa.array(np.where(is_missing, 0, numbers).astype(np.int64), mask=is_missing)
        )
        column = regrouped(column, pa.chunked_array([named])) if column.is_list else column.holding(named)
        columns = columns.with_role(role, replace(column, classes=names))
    return columns
