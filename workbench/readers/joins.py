"""Pairing the rows of two files: by a key where both have one, and otherwise by position."""

from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.column import Column
from workbench.core.run import ROW_NUMBER, Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers.keys import checked_ids, differ_only_in_spelling, rows_of
from workbench.readers.shared_keys import Key, check_in_step, shared_key


class Slack(NamedTuple):
    """Which side of a join may hold examples that the other lacks."""

    base: bool = False
    side: bool = False


def pair_rows(
    base: Columns, side: Columns, slack: Slack, notices: Notices, by_position: bool = False
) -> tuple[Columns, Columns]:
    """Both files' columns, with the same examples in the order of `base`."""
    side = _in_index_order(base, side)
    has_ids = "id" in base and "id" in side
    if not by_position and (key := (base["id"], side["id"]) if has_ids else shared_key(base, side, notices)):
        base, side = _by_key(base, side, key, slack, notices)
        check_in_step(base, side, by_id=True)
        return base, side
    if len(base) != len(side) and not all(slack):
        base, side = _without_blank_ends(base, side, notices)
    if len(base) == len(side):
        if not by_position:
            check_in_step(base, side, by_id=False)
        return base, side
    files = {"side": side.all[0].file, "base": base.all[0].file}
    counts = {**files, "side_count": len(side), "base_count": len(base)}
    unequal = "{side} has {side_count} lines of data but {base} has {base_count}."
    if not all(slack):
        blank = int(_blank_rows(max(base, side, key=len)).sum())
        remedy = "They must pair line by line, or both have IDs."
        remedy += " The longer has {blank:,} blank line(s), which (counts|count)." if blank else ""
        raise WorkbenchError(unequal, remedy, file=None, line=None, blank=blank, **counts)
    notices.unfinished(f"{unequal} Only the lines that both have are scored.", **counts)
    shared = np.arange(min(len(base), len(side)))
    return base.take(shared), side.take(shared)


def _by_key(
    base: Columns, side: Columns, key: Key, slack: Slack, notices: Notices
) -> tuple[Columns, Columns]:
    names = {each.name for each in side.all}
    ids = checked_ids(key[0], [each for each in base.all if each.name in names]), checked_ids(key[1])
    rows = rows_of(*ids)
    if differ_only_in_spelling(*ids, rows, notices):
        return base, side
    _check_covered(ids[0], ids[1], rows, slack.base, notices)
    _check_covered(ids[1], ids[0], rows_of(*ids[::-1]), slack.side, notices)
    return base if (rows >= 0).all() else base.take(np.flatnonzero(rows >= 0)), side.take(rows[rows >= 0])


def _blank_rows(columns: Columns) -> Mask:
    return np.asarray(np.all([each.blank for each in columns.all if each.name != ROW_NUMBER], axis=0))


def _without_blank_ends(base: Columns, side: Columns, notices: Notices) -> tuple[Columns, Columns]:
    """Where blank lines at the end are all that makes one file longer, they are not examples."""
    count = max(int(np.flatnonzero(~_blank_rows(each)).max(initial=-1)) + 1 for each in (base, side))
    if not 0 < count <= min(len(base), len(side)):
        return base, side
    longer = max(base, side, key=len)
    notices.guess(
        "{file}: skipped {count:,} blank line(s) at the end.",
        file=longer.all[0].file,
        count=len(longer) - count,
    )
    return base.take(np.arange(count)), side.take(np.arange(count))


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
