"""The column that tells a file's examples apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, occurrence_numbers
from workbench.core.column import Column, encode, to_mask
from workbench.core.run import ROW_NUMBER, Columns
from workbench.errors import Answer, Message, NeedsInput, Notices
from workbench.readers.hints import FAIR, hints, names_key
from workbench.readers.paths import key_of
from workbench.readers.values import Values

UNNAMED = ("__index_level_0__", "column_1", "Unnamed: 0")
BY_POSITION = Answer(Message("no IDs, with each row in its place"), (("col", "id="),))
_STRAY = 0.01  # the share of rows in which a key of several columns may fail


def rows_of(wanted: Column, among: Column) -> Ints:
    """For each ID, its row in `among`, or -1."""
    ids = [pc.utf8_trim_whitespace(column.strings).cast(pa.large_string()) for column in (wanted, among)]
    return np.asarray(pc.index_in(ids[0], ids[1].combine_chunks()).fill_null(-1).to_numpy(), np.int64)


def checked_ids(column: Column, beside: Sequence[Column] = ()) -> Column:
    """The IDs as trimmed text. Each row must have its own, which one of the columns `beside` might give it."""
    ids = replace(column, values=pc.utf8_trim_whitespace(column.strings))
    if (row := pc.index(ids.values, "").as_py()) >= 0:
        fault = column.fault(row, "The ID in column {column} is empty.", "Each example needs its own.")
        raise NeedsInput.of(fault).answered_by(roles=["id"]).offering([BY_POSITION])
    if are_distinct(ids):
        return ids
    codes, distinct = encode(ids.values)
    repeated = np.flatnonzero(np.bincount(codes) > 1)
    fault = column.fault(
        int(np.flatnonzero(codes != np.arange(len(codes)))[0]),
        "{count:,} ID(s) in column {column} (is|are) repeated: {ids}.",
        "Each example needs its own: mend the file, or name a key with --col id=COLUMN or --col id=A+B.",
        count=len(repeated),
        ids=distinct.take(repeated[:5]).to_pylist(),
    )
    keys = (key_of([column, each]) for each in beside[:20] if may_be_key(each) and each.name != column.name)
    answers = [
        Answer(Message("the key {name}", name=key.name), (("col", f"id={key.name}"),))
        for key in keys
        if _repeats(key) <= _STRAY * len(key)
    ]
    raise NeedsInput.of(fault).answered_by(roles=["id"]).offering([*answers[:3], BY_POSITION])


def are_distinct(ids: Column) -> bool:
    """IDs that count up are distinct, which is far quicker to see than by hashing them."""
    texts = ids.strings
    growth = np.diff(pc.binary_length(texts).to_numpy())
    if (growth >= 0).all() and ((growth > 0) | to_mask(pc.less(texts[:-1], texts[1:]))).all():
        return True
    return pc.count_distinct(texts[:1000]).as_py() == len(texts[:1000]) and not _repeats(ids)


def _repeats(column: Column) -> int:
    return int(len(column) - pc.count_distinct(column.strings).as_py())


def may_be_key(column: Column) -> bool:
    values = Values(column)
    said = hints(column.name)
    is_answer = (said.gold >= FAIR or said.pred not in (0, FAIR)) and not names_key(column.name)
    return not (values.has_fractions or values.are_nested or is_answer)


def counts_up(column: Column) -> bool:
    numbers = column.numbers_if_any()
    return numbers is not None and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def with_stray_repeats_numbered(columns: Columns, notices: Notices) -> Columns:
    """A key of several columns may repeat by chance. Those few rows pair in their order."""
    key = columns.get("id")
    if key is None or len(key.sources) < 2 or not 0 < _repeats(key) <= _STRAY * len(key):
        return columns
    turns = occurrence_numbers(encode(key.strings)[0])
    texts = key.strings.to_pylist()
    notices.warn(
        "{file}: {count:,} row(s) (repeats|repeat) an earlier key, and (is|are) told apart by order alone: {ids}.",
        file=key.file,
        count=int(np.count_nonzero(turns)),
        ids=[texts[row] for row in np.flatnonzero(turns)[:5]],
    )
    numbered = [f"{text}+{turn + 1}" if turn else text for text, turn in zip(texts, turns, strict=True)]
    return columns.with_role("id", key.holding(pa.array(numbered, pa.large_string())))


def differ_only_in_spelling(ours: Column, theirs: Column, rows: Ints, notices: Notices) -> bool:
    """Whether two keys of several columns are in step but for a few rows. A spreadsheet rewrites a text or two."""
    odd = np.flatnonzero(rows != np.arange(len(rows)))
    is_few = len(ours) == len(theirs) and 0 < len(odd) <= _STRAY * len(ours)
    if len(ours.sources) < 2 or not is_few or (rows[odd] >= 0).any():
        return False
    notices.warn(
        "{count:,} key(s) (is|are) written otherwise in {file}, and (was|were) paired by position, "
        "as all the other rows are in step: {ids}.",
        count=len(odd),
        file=theirs.file,
        ids=ours.strings.take(odd[:3]).to_pylist(),
    )
    return True


def with_ids(columns: Columns, is_stated: bool, notices: Notices) -> Columns:
    """The columns with IDs that are the examples' own, where the file has any. Others go by their row numbers."""
    ids, unused = columns["id"], [each for each in columns.metadata if each.index == "restored"]
    if ids.name != ROW_NUMBER and not is_stated and _names_something_else(columns):
        notices.warn("{name} does not tell the examples apart, so it is not their ID.", name=ids.name)
        columns = columns.demoted("id").with_role("id", columns["row"])
        keys = (each for each in columns.metadata if names_key(each.name) and not each.index)
        if other := next((each for each in keys if not each.blank.any() and are_distinct(each)), None):
            columns = columns.assigned("id", other)
    if columns["id"].name == ROW_NUMBER and not is_stated:
        for index in (each for each in columns.metadata if each.index):
            is_unnamed = index.name in UNNAMED
            if not (is_unnamed and counts_up(index)) and not index.blank.any() and are_distinct(index):
                columns = columns.assigned("id", index)
                columns = columns.with_role("id", replace(index, name="index") if is_unnamed else index)
    roles = {role: each for role, each in columns.roles.items() if role != "row"}
    kept = (c for c in columns.metadata if c.name != ROW_NUMBER and not any(c is each for each in unused))
    columns = Columns({"id": roles["id"]} | roles, tuple(kept))
    is_numbered = columns["id"].name == ROW_NUMBER
    return (
        columns
        if is_numbered
        else columns.with_role("id", checked_ids(columns["id"], beside_answers(columns)))
    )


def beside_answers(columns: Columns) -> list[Column]:
    return [*columns.metadata, *columns.roles.get("text", ())]


def _names_something_else(columns: Columns) -> bool:
    """Whether the ID is blank, or a fold's or a speaker's. One that repeats with its gold is an example twice."""
    ids, truth = columns["id"], columns.get("gold") or columns.get("reference")
    if are_distinct(ids) and len(ids) > 1:
        return False
    count = len(ids) - _repeats(ids)
    if ids.blank.all() or (count == 1 and len(ids) > 2):
        return True
    return truth is not None and 2 * count <= len(ids) and _repeats(key_of([ids, truth])) < _repeats(ids)
