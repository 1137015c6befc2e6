"""Putting keyed transcripts in one order, as a speech scorer does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers.formats.segments import trn
from workbench.readers.formats.segments.keyed import Keyed
from workbench.readers.formats.segments.sides import is_plain
from workbench.readers.sheet import Reading, Sheet, Side

_FOR_THE_MISSING = {
    "hypothesis": "Their words all count as deletions.",
    "reference": "They are scored against the other references.",
}


def paired(
    sides: Sequence[Side], files: Mapping[int, Keyed], anchor: Keyed, table: Columns | None, reading: Reading
) -> list[Side]:
    """The sides, with each of `files` given the rows of `anchor`: the IDs of `table` or of the first reference."""
    for keyed in (anchor, *files.values()):
        if not len(keyed):
            raise WorkbenchError("It is empty: there are no utterances.", file=keyed.ids.file)
        keyed.check()
    first_reference = next((i for i, (role, _) in enumerate(sides) if role == "reference"), None)
    columns = {
        i: _in_order(keyed, anchor, sides[i][0] or "", i == first_reference, reading.notices)
        for i, keyed in files.items()
    }
    if any(not files[i].keys.equals(anchor.keys) for i in files if sides[i][0] == "hypothesis"):
        _refuse_unkeyed([side for i, side in enumerate(sides) if i not in files], anchor)
    extra: dict[int, dict[str, pa.Array]] = {}
    if anchor.dialect is trn.DIALECT:
        heard = None if table is None else table.get("hypothesis") or table.get("pred")
        for i in (i for i in files if sides[i][0] == "hypothesis"):
            heard = columns[i] = trn.without_markup(columns[i])
        for i in (i for i in files if sides[i][0] == "reference"):
            columns[i], written = trn.resolved(columns[i], heard, reading)
            extra[i] = {} if written is None else {"alternatives": written}
    result = list(sides)
    for i, column in columns.items():
        values = pa.table({"id": anchor.ids.values, column.name: column.values, **extra.get(i, {})})
        roles = [("id", "id"), (column.name, column.name)]
        result[i] = (column.name, Sheet(column.file, values, column.lines, roles=roles))
    return result


def _in_order(keyed: Keyed, anchor: Keyed, role: str, is_needed: bool, notices: Notices) -> Column:
    rows = anchor.rows_in(keyed)
    missing, surplus = np.flatnonzero(rows < 0), np.flatnonzero(keyed.rows_in(anchor) < 0)
    absent = "{count:,} ID(s) in {here} (is|are) not in {there}: {ids}."
    for here, there, alone, refused, scored in (
        (keyed, anchor, surplus, role in _FOR_THE_MISSING, "They are left out."),
        (anchor, keyed, missing, is_needed, _FOR_THE_MISSING.get(role, "They are left blank.")),
    ):
        values = {
            "count": len(alone),
            "here": here.ids.file,
            "there": there.ids.file,
            "ids": here.named(alone),
        }
        if len(alone) and refused:
            raise here.ids.fault(int(alone[0]), absent, "Every utterance needs a reference.", **values)
        if len(alone):
            notices.warn(f"{absent} {scored}", **values)
    column = replace(keyed.ids, name=role, values=keyed.texts).take(rows)
    return replace(column, values=column.strings)


def _refuse_unkeyed(others: Sequence[Side], anchor: Keyed) -> None:
    for side in others:
        if is_plain(side):
            raise WorkbenchError(
                "It has no IDs, and the hypotheses are not line for line with {anchor}, so its order is unknown.",
                "Give its lines the same IDs.",
                file=side[1].file,
                anchor=anchor.ids.file,
            )
