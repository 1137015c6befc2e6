"""Ready marks from 0 to 1, such as an exact match or a judge's verdict."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.column import Column, encode
from workbench.core.run import Columns
from workbench.errors import Notices

_WORDS = {
    **dict.fromkeys(("true", "yes", "pass", "correct", "c"), "1"),
    **dict.fromkeys(("false", "no", "fail", "incorrect", "i"), "0"),
}


def with_numeric_grades(columns: Columns, declared: bool, notices: Notices) -> Columns:
    """A column that is only named `grade`, and holds school years or letters, becomes metadata."""
    if (column := columns.get("grade")) is None:
        return columns
    numbers = _in_figures(column).numbers_if_any()
    outside = None if numbers is None else (numbers < 0) | (numbers > 1)
    if outside is not None and not outside.any():
        return columns.with_role("grade", replace(column, values=pa.chunked_array([numbers])))
    if declared:
        row = 0 if outside is None else int(outside.argmax())
        raise column.fault(
            row, "Column {column} is not a grade, which runs from 0 to 1.", "Rescale it, or use --error-when."
        )
    notices.guess("{name} does not run from 0 to 1, so it is not taken for a grade.", name=column.name)
    return columns.demoted("grade")


def _in_figures(column: Column) -> Column:
    if not column.is_text:
        return column
    codes, distinct = encode(column.strings)
    figures = [_WORDS.get(word.strip().casefold(), word) for word in distinct.to_pylist()]
    return replace(column, values=pa.chunked_array([pa.array(figures, pa.string()).take(np.asarray(codes))]))
