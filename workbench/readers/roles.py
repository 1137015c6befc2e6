"""Giving each column of a sheet its role."""

from collections.abc import Collection, Iterable, Sequence

import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Listed, Message, Notices, WorkbenchError, nearest
from workbench.readers.cells import decoded_sample
from workbench.readers.paths import find_column, is_position
from workbench.readers.sheet import Reading, Sheet

_SHARED_ROLES = ("reference", "probs", "logits", "gold_probs")
# Such a column may have another role too. Weights also stay metadata, by which a review may know the examples.
_KEPT = ("group", "weight")
_ALTERNATIVES = [("score", "confidence", "probs", "logits"), ("gold", "reference"), ("pred", "hypothesis")]


def declared_roles(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The `--col` pairs, under each role's proper name."""
    proper = [(column_names.ALIASES.get(role, role), column) for role, column in pairs]
    for role, _ in proper:
        if role not in column_names.USUAL:
            hint = nearest(role, column_names.USUAL)
            raise WorkbenchError("--col has no role {role}.", "{hint}", role=role, hint=hint)
    return proper


def assign_roles(sheet: Sheet, declared: Sequence[tuple[str, str]]) -> Columns:
    """The sheet's columns by role: declared roles first, then the format's, then those that names give away."""
    columns = sheet.columns
    roles: dict[str, tuple[Column, ...]] = {}
    for role, wanted in declared:
        if wanted and (column := find_column(columns, wanted)):
            roles[role] = (*roles.get(role, ()), column) if role in _SHARED_ROLES else (column,)
    settled = set(roles).union(*(each for each in _ALTERNATIVES if not roles.keys().isdisjoint(each)))
    settled |= {role for role, wanted in declared if not wanted}

    def free() -> list[Column]:
        taken = {column.name for role, each in roles.items() if role not in _KEPT for column in each}
        return [column for column in columns if column.name not in taken]

    for role, name in sheet.roles:
        if role not in settled:
            roles[role] = (*roles.get(role, ()), *(column for column in free() if column.name == name))
    for role in column_names.USUAL:
        if role not in settled and not roles.get(role) and (found := _by_name(role, free(), sheet)):
            roles[role] = found
    roles = {role: each for role, each in roles.items() if each}
    group = roles.get("group", ())
    return Columns(roles, tuple(column for column in free() if not any(column is each for each in group)))


def columns_of(sheet: Sheet, reading: Reading) -> Columns:
    """A look at a side file's roles, ahead of the join."""
    options = reading.options
    declared = [pair for pair in declared_roles(options.col) if not (options.run and is_position(pair[1]))]
    return assign_roles(sheet, declared)


def _by_name(role: str, columns: list[Column], sheet: Sheet) -> tuple[Column, ...]:
    if role in column_names.PREFIXES:
        prefixed = tuple(c for c in columns if column_names.PREFIXES[role].fullmatch(c.name.strip()))
        if prefixed:
            return prefixed
    plain = [(column_names.plain(column.name), column) for column in columns]

    def named(names: Iterable[str]) -> list[Column]:
        return [column for name in names for each, column in plain if each == name]

    usual = named(column_names.USUAL[role])
    if role == "reference":
        numbered = [column for name, column in plain if column_names.NUMBERED_REFERENCE.fullmatch(name)]
        return (*usual[:1], *numbered)
    possible = named(column_names.POSSIBLE.get(role, ()))
    if role == "id":
        possible = [
            c
            for c in possible
            if not usual and c.index != "restored" and pc.count_distinct(c.strings).as_py() == len(c)
        ]
    return tuple((usual or ([] if sheet.roles else possible))[:1])


def warn_of_namesakes(columns: Columns, stated: Collection[str], notices: Notices) -> None:
    """Of two usual names for one role, the first was taken."""
    for role, (taken, *_) in columns.roles.items():
        plain = column_names.plain(taken.name)
        usual = next((each for each in column_names.USUAL if plain in column_names.USUAL[each]), None)
        if usual is None or usual == "reference" or {role, usual} & {*stated}:
            continue
        others = (c for c in columns.metadata if column_names.plain(c.name) in column_names.USUAL[usual])
        if other := next(
            (
                c
                for c in others
                if c.file == taken.file and decoded_sample(c).are_nested == decoded_sample(taken).are_nested
            ),
            None,
        ):
            notices.warn(
                "Both {first} and {second} could be the {role} column; {first} was taken. "
                "For the other, pass --col {role}={second}.",
                first=taken.name,
                second=other.name,
                role=usual,
            )


def describe(columns: Columns) -> Message:
    """Which column has which role, in one sentence."""

    def part(role: str, each: Sequence[Column]) -> Message:
        names = [column.name for column in each]
        if len(names) > 2:
            return Message(
                "{role} = {count:,} columns such as {first}", role=role, count=len(names), first=names[0]
            )
        return Message("{role}" if names == [role] else "{role} = {names}", role=role, names=names)

    return Message("Columns: {parts}.", parts=Listed([part(*pair) for pair in columns.roles.items()]))
