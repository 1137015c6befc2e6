"""Leaks that need no similar text: shared groups, training that is dated later, and duplicates whose gold differs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column, encode, take, to_mask
from workbench.core.text.words import SplitTexts
from workbench.errors import WorkbenchError
from workbench.features.leakage.matching import folded
from workbench.progress import Progress

_NO_TIME = r"(?i)^(|na|n/a|nan|nat|none|null|-)$"
_REMEDY = "Write times as ISO dates (2024-03-09), ISO timestamps (2024-03-09T14:30:00Z) or numbers."


def shared_groups(groups: Column, train: Column) -> Ints:
    """The examples whose group training holds too. A row with a blank group is in none."""
    ours, theirs = (pc.utf8_trim_whitespace(each.strings).cast(pa.large_string()) for each in (groups, train))
    return np.flatnonzero(to_mask(pc.is_in(ours, theirs)) & ~groups.blank)


def late_training(times: Column, train: Column) -> Ints:
    """The examples that some training row is dated after. A time without a zone is UTC, and a date its midnight."""
    (ours, are_numbers), (theirs, train_are_numbers) = _moments(times), _moments(train)
    if np.isnan(ours).all() or np.isnan(theirs).all():
        return np.empty(0, np.int64)
    if are_numbers != train_are_numbers:
        numbers, dates = (times, train) if are_numbers else (train, times)
        cause = "Column {column} holds numbers, but {other} in {other_file} holds dates."
        names = {"column": numbers.name, "other": dates.name, "other_file": dates.file}
        raise WorkbenchError(cause, "Write both the same way.", file=numbers.file, line=None, **names)
    return np.flatnonzero(ours < np.nanmax(theirs))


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


def conflicts(texts: SplitTexts, gold: Ints | Mask, progress: Progress) -> Ints:
    """The duplicates whose gold differs. That is a code for each row, negative for none, or (examples, labels)."""
    if gold.ndim == 2:
        gold = np.unique(np.packbits(gold.astype(bool), axis=1), axis=0, return_inverse=True)[1].ravel()
    rows = np.flatnonzero((texts.lengths() > 0) & (gold >= 0))
    # Fingerprints leave few texts to be folded and compared.
    rows = rows[_is_split(texts.fingerprints(progress)[rows], gold[rows])]
    codes, distinct = encode(take(texts.texts, rows))
    forms = encode(folded(Column("", pa.chunked_array([distinct]), ""), progress))[0]
    return rows[_is_split(forms[codes].astype(np.uint64), gold[rows])]


def _is_split(keys: NDArray[np.uint64], gold: Ints | Mask) -> Mask:
    """Which rows share the low bits of their key with a row that has another gold."""
    bits = np.uint64(int(gold.max(initial=0)).bit_length())
    keys = keys << bits
    pairs = np.sort(keys | gold.astype(np.uint64))
    shared = pairs >> bits << bits
    split = shared[1:][(shared[1:] == shared[:-1]) & (pairs[1:] != pairs[:-1])]
    return to_mask(pc.is_in(pa.array(keys), pa.array(split)))
