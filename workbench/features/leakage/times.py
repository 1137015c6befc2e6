"""Training rows that are dated after the rows they are evaluated on."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column, to_mask
from workbench.errors import WorkbenchError

_NO_TIME = r"(?i)^(|na|n/a|nan|nat|none|null|-)$"
_REMEDY = "Write times as ISO dates (2024-03-09), ISO timestamps (2024-03-09T14:30:00Z) or numbers."


@dataclass(frozen=True)
class LateTraining:
    rows: Ints  # the examples that some training row is dated after
    later_counts: Ints  # for each, how many are
    train_rows: Ints  # the training rows dated after the earliest example, latest first
    undated: int  # rows of either side without a time, which are left out


def late_training(times: Column, train: Column) -> LateTraining:
    """Equal times are no leak. A time without a zone counts as UTC, and a date as its midnight."""
    (own, are_numbers), (known, train_are_numbers) = _moments(times), _moments(train)
    undated = int(np.isnan(own).sum() + np.isnan(known).sum())
    if np.isnan(own).all() or np.isnan(known).all():
        nothing = np.empty(0, np.int64)
        return LateTraining(nothing, nothing, nothing, undated)
    if are_numbers != train_are_numbers:
        numbers, dates = (times, train) if are_numbers else (train, times)
        raise WorkbenchError(
            "Column {column} holds numbers, but {other} in {other_file} holds dates.",
            "Write both the same way.",
            file=numbers.file,
            column=numbers.name,
            other=dates.name,
            other_file=dates.file,
        )
    dated = np.sort(known[~np.isnan(known)])
    later = len(dated) - np.searchsorted(dated, own, "right")
    late = np.flatnonzero(known > np.nanmin(own))
    return LateTraining(
        np.flatnonzero(later), later[later > 0], late[np.argsort(-known[late], kind="stable")], undated
    )


def _moments(column: Column) -> tuple[Floats, bool]:
    """Numbers that order the rows, NaN where there is no time, and whether the column held numbers."""
    import pandas as pd

    if (numbers := column.numbers_if_any()) is not None:
        return numbers, True
    texts = pc.utf8_trim_whitespace(column.strings)
    # pandas would also read "now", and a number of four digits.
    dates = pc.if_else(pc.match_substring_regex(texts, r"^\d{4}-\d\d"), texts, None)
    parsed = pd.to_datetime(
        pd.Series(dates.to_pylist(), dtype=object), format="ISO8601", utc=True, errors="coerce"
    )
    seconds = (parsed - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds().to_numpy(np.float64)
    unreadable = np.isnan(seconds) & ~to_mask(pc.match_substring_regex(texts, _NO_TIME))
    if unreadable.any():
        row = int(unreadable.argmax())
        raise column.fault(
            row, "Column {column} holds {value}, which is not a time.", _REMEDY, value=texts[row].as_py()
        )
    return np.asarray(seconds, np.float64), False
