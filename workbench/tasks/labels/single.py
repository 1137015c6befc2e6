"""Lists that stand for one label each: a one-hot row, or a label in brackets."""

import numpy as np
import pyarrow as pa

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import WorkbenchError
from workbench.readers.cells import first_items, has_single_items, items_of, list_sizes
from workbench.readers.probabilities import read_scores
from workbench.readers.values import sample_rows

SUM_ROUNDING = 0.02


def as_single_labels(columns: Columns) -> Columns | None:
    """The columns with such lists as plain labels, if every example has one label and the model must pick one."""
    sides = {role: columns[role] for role in ("gold", "pred") if role in columns and columns[role].is_list}
    singles = {role: _single(column) for role, column in sides.items()}
    if not sides or None in singles.values():
        return None
    if "probs" in columns and not _sum_to_one(columns):
        return None
    # Words in brackets are the usual way to write sets, of which these may be the smallest.
    are_words = "gold" in sides and items_of(sides["gold"]).is_text and not sides["gold"].classes
    if are_words or ("probs" not in columns and "pred" not in columns):
        return None
    for role, column in singles.items():
        columns = columns.with_role(role, column or columns[role])
    return columns


def _single(column: Column) -> Column | None:
    if has_single_items(column):
        return first_items(column)
    sizes, flags = list_sizes(column), items_of(column).numbers_if_any()
    if flags is None or (sizes != sizes[0]).any() or not np.isin(flags, (0, 1)).all():
        return None
    rows = flags.reshape(len(sizes), -1)
    return column.holding(pa.array(rows.argmax(axis=1))) if (rows.sum(axis=1) == 1).all() else None


def _sum_to_one(columns: Columns) -> bool:
    rows = sample_rows(len(columns))
    try:
        totals = read_scores([each.take(rows) for each in columns.roles["probs"]]).values.sum(axis=1)
    except WorkbenchError:
        return False
    return not (np.abs(totals - 1) > SUM_ROUNDING).any()
