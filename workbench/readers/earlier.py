"""The columns as the first release read them. Its review files know an example without an ID by these."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.core.task.task import Task
from workbench.readers.sheet import array_of


def as_named(
    columns: Columns, kinds: Sequence[type[Task]], kept: Ints, ids: Column
) -> Iterator[tuple[Columns, Column]]:
    """Each way in which a task may have taken the columns, with the `ids` that the `kept` rows have now."""
    roles = {
        role: each for role, each in columns.roles.items() if role != "row" and each[0].index != "restored"
    }
    written = Columns(
        {"id": columns.roles["row"]} | roles, tuple(c for c in columns.metadata if c.index != "restored")
    )
    places = np.full(len(columns), -1)
    places[kept] = np.arange(len(kept))
    seen = []
    for each in (_with_objects_alike(written), written):
        for kind in kinds:
            arranged = kind.arranged(each)
            shape = {role: [id(column) for column in held] for role, held in arranged.roles.items()}, id(each)
            if shape in seen or kind.missing_roles(arranged):
                continue
            seen.append(shape)
            truth = arranged.get("gold") or arranged.get("grade")
            if truth is None or not truth.blank.any():
                yield arranged, ids if len(kept) == len(columns) else ids.take(places)
            elif len(rows := np.flatnonzero(~truth.blank)):
                yield arranged.take(rows), ids.take(places[rows])


def _with_objects_alike(columns: Columns) -> Columns:
    """In a JSON file, each object was given the keys of all the others in its column."""

    def alike(column: Column) -> Column:
        if (
            column.is_text
            and ".json" in column.file.lower()
            and column.strings[int(column.blank.argmin())].as_py()[:3].lstrip("[").startswith("{")
        ):
            with suppress(ValueError):
                return column.holding(
                    array_of([json.loads(each or "null") for each in column.strings.to_pylist()])
                )
        return column

    roles = {role: tuple(map(alike, each)) for role, each in columns.roles.items()}
    changed = Columns(roles, tuple(map(alike, columns.metadata)))
    return columns if all(a is b for a, b in zip(columns.all, changed.all, strict=True)) else changed
