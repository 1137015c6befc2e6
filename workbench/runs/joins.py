"""Pairing the rows of two files: by ID where both have IDs, and otherwise by position."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.runs.column import Column, encode
from workbench.runs.run import Columns


def checked_ids(column: Column) -> Column:
    """The IDs as trimmed text. Each row must have its own."""
    ids = replace(column, values=pc.utf8_trim_whitespace(column.strings))
    remedy = "Each example needs its own ID: mend the file, or name another column with --col id=COLUMN."
    if (row := pc.index(ids.values, "").as_py()) >= 0:
        raise column.fault(row, "The ID in column {column} is empty.", remedy)
    codes, distinct = encode(ids.values)
    if len(distinct) < len(ids):
        row = int(np.flatnonzero(codes != np.arange(len(codes)))[0])
        repeated = np.flatnonzero(np.bincount(codes) > 1)
        raise column.fault(
            row,
            "{count:,} ID(s) in column {column} are repeated: {ids}.",
            remedy,
            count=len(repeated),
            ids=distinct.take(repeated[:5]).to_pylist(),
        )
    return ids


def aligned(base: Columns, side: Columns) -> Columns:
    """`side` with its rows in the order of `base`."""
    if "id" in base and "id" in side:
        return side.take(match_ids(checked_ids(base["id"]), checked_ids(side["id"])))
    if len(base) != len(side):
        raise WorkbenchError(
            "{side} has {side_count} lines of data but {base} has {base_count}.",
            "They must pair line by line, or both have IDs.",
            side=side.all[0].file,
            side_count=len(side),
            base=base.all[0].file,
            base_count=len(base),
        )
    return side


def match_ids(base: Column, side: Column) -> Ints:
    """For each ID of `base`, its row in `side`. An ID on one side only is refused."""
    rows = _rows_of(base, side)
    for here, there, found in ((base, side, rows), (side, base, _rows_of(side, base))):
        if len(missing := np.flatnonzero(found < 0)):
            raise WorkbenchError(
                "{count:,} ID(s) in {here} are not in {there}: {ids}.",
                "Both files must hold the same examples.",
                count=len(missing),
                here=here.file,
                there=there.file,
                ids=here.values.take(missing[:5]).to_pylist(),
            )
    return rows


def _rows_of(wanted: Column, among: Column) -> Ints:
    found = pc.index_in(
        wanted.values.cast(pa.large_string()), among.values.cast(pa.large_string()).combine_chunks()
    )
    return np.asarray(found.fill_null(-1).to_numpy(), np.int64)
