"""Pairing the rows of two files: by ID where both have IDs, and otherwise by position."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import Column, encode, to_mask
from workbench.core.run import Columns
from workbench.errors import Notices, WorkbenchError


def checked_ids(column: Column) -> Column:
    """The IDs as trimmed text. Each row must have its own."""
    ids = replace(column, values=pc.utf8_trim_whitespace(column.strings))
    remedy = "Each example needs its own ID: mend the file, or name another column with --col id=COLUMN."
    if (row := pc.index(ids.values, "").as_py()) >= 0:
        raise column.fault(row, "The ID in column {column} is empty.", remedy)
    if _keep_rising(ids.values):
        return ids
    codes, distinct = encode(ids.values)
    if len(distinct) < len(ids):
        row = int(np.flatnonzero(codes != np.arange(len(codes)))[0])
        repeated = np.flatnonzero(np.bincount(codes) > 1)
        raise column.fault(
            row,
            "{count:,} ID(s) in column {column} (is|are) repeated: {ids}.",
            remedy,
            count=len(repeated),
            ids=distinct.take(repeated[:5]).to_pylist(),
        )
    return ids


def _keep_rising(ids: pa.ChunkedArray) -> bool:
    """IDs that count up are distinct, which is far quicker to see than by hashing them."""
    growth = np.diff(pc.binary_length(ids).to_numpy())
    return bool((growth >= 0).all() and ((growth > 0) | to_mask(pc.less(ids[:-1], ids[1:]))).all())


class Slack(NamedTuple):
    """Which side of a join may hold examples that the other lacks."""

    base: bool = False
    side: bool = False


def pair_rows(base: Columns, side: Columns, slack: Slack, notices: Notices) -> tuple[Columns, Columns]:
    """Both files' columns, with the same examples in the order of `base`."""
    side = _in_index_order(base, side)
    if "id" in base and "id" in side:
        ids = checked_ids(base["id"]), checked_ids(side["id"])
        rows = rows_of(*ids)
        _check_covered(ids[0], ids[1], rows, slack.base, notices)
        _check_covered(ids[1], ids[0], rows_of(*ids[::-1]), slack.side, notices)
        return base if (rows >= 0).all() else base.take(np.flatnonzero(rows >= 0)), side.take(rows[rows >= 0])
    if len(base) == len(side):
        if "text" in base and "text" in side:
            _check_order(base["text"], side["text"])
        return base, side
    files = {"side": side.all[0].file, "base": base.all[0].file}
    counts = {**files, "side_count": len(side), "base_count": len(base)}
    unequal = "{side} has {side_count} lines of data but {base} has {base_count}."
    if not all(slack):
        raise WorkbenchError(
            unequal, "They must pair line by line, or both have IDs.", file=None, line=None, **counts
        )
    notices.unfinished(f"{unequal} Only the lines that both have are scored.", **counts)
    shared = np.arange(min(len(base), len(side)))
    return base.take(shared), side.take(shared)


def _check_order(ours: Column, theirs: Column) -> None:
    """Texts may be written differently in two files. The same texts in another order cannot pair by line."""
    rows = rows_of(theirs, ours)
    moved = rows != rows_of(ours, ours)
    if moved.any() and (rows[moved] >= 0).all() and (rows_of(ours, theirs)[moved] >= 0).all():
        raise WorkbenchError(
            "It has the texts of {other} in another order, so the two cannot pair line by line.",
            "Give both files IDs, or sort them alike.",
            file=theirs.file,
            other=ours.file,
        )


def _in_index_order(base: Columns, side: Columns) -> Columns:
    """An `index` that counts from 0, as Transformers' scripts write it, gives positions and not IDs."""
    is_index = ["id" in each and each["id"].name.strip().lower() == "index" for each in (base, side)]
    positions = side["id"].numbers_if_any() if is_index == [False, True] else None
    if positions is None or not np.array_equal(np.sort(positions), np.arange(len(side))):
        return side
    rest = Columns({role: each for role, each in side.roles.items() if role != "id"}, side.metadata)
    return rest.take(np.argsort(positions))


def _check_covered(here: Column, there: Column, found: Ints, allowed: bool, notices: Notices) -> None:
    missing = np.flatnonzero(found < 0)
    if not len(missing):
        return
    ids = here.values.take(missing[:5]).to_pylist()
    values = {"count": len(missing), "here": here.file, "there": there.file, "ids": ids}
    uncovered = "{count:,} ID(s) in {here} (is|are) not in {there}: {ids}."
    if not allowed or len(missing) == len(here):
        raise WorkbenchError(
            uncovered, "Both files must hold the same examples.", file=None, line=None, **values
        )
    notices.warn(f"{uncovered} They are not scored.", **values)


def rows_of(wanted: Column, among: Column) -> Ints:
    """For each ID, its row in `among`, or -1."""
    ids = [pc.utf8_trim_whitespace(column.strings).cast(pa.large_string()) for column in (wanted, among)]
    return np.asarray(pc.index_in(ids[0], ids[1].combine_chunks()).fill_null(-1).to_numpy(), np.int64)
