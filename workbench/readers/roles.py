"""Giving each column of a sheet its role."""

from collections.abc import Sequence

import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Listed, Message, Notices, WorkbenchError, nearest
from workbench.readers.sheet import Sheet

_SHARED_ROLES = ("reference", "probs", "logits", "gold_probs")
_ALTERNATIVES = [("score", "confidence", "probs", "logits"), ("gold", "reference"), ("pred", "hypothesis")]


def declared_roles(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The `--col` pairs, under each role's proper name."""
    proper = [(column_names.ALIASES.get(role, role), column) for role, column in pairs]
    for role, _ in proper:
        if role not in column_names.USUAL:
            raise WorkbenchError(
                "--col has no role {role}.", "{hint}", role=role, hint=nearest(role, column_names.USUAL)
            )
    return proper


def find_column(columns: Sequence[Column], wanted: str) -> Column | None:
    """By exact name, then by position from 1, then by name in any case."""
    matches = [column for column in columns if column.name == wanted]
    if wanted.strip().isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        matches.append(columns[int(wanted) - 1])
    matches += [column for column in columns if column_names.plain(column.name) == column_names.plain(wanted)]
    return matches[0] if matches else None


def assign_roles(sheet: Sheet, declared: Sequence[tuple[str, str]], notices: Notices) -> Columns:
    """Declared roles first, then the format's own, then those that names give away."""
    columns = sheet.columns
    roles: dict[str, tuple[Column, ...]] = {}
    for role, wanted in declared:
        if column := find_column(columns, wanted):
            roles[role] = (*roles.get(role, ()), column) if role in _SHARED_ROLES else (column,)
    settled = {
        alternative
        for alternatives in _ALTERNATIVES
        if set(alternatives) & set(roles)
        for alternative in alternatives
    } | set(roles)

    def free() -> list[Column]:
        taken = {column.name for role, each in roles.items() if role != "group" for column in each}
        return [column for column in columns if column.name not in taken]

    for role, name in sheet.roles:
        if role not in settled:
            roles[role] = (*roles.get(role, ()), *(column for column in free() if column.name == name))
    for role in column_names.USUAL:
        if role not in settled and not roles.get(role) and (found := _by_name(role, free(), sheet, notices)):
            roles[role] = found
    roles = {role: each for role, each in roles.items() if each}
    group = roles.get("group", ())
    return Columns(roles, tuple(column for column in free() if not any(column is each for each in group)))


def _by_name(role: str, columns: list[Column], sheet: Sheet, notices: Notices) -> tuple[Column, ...]:
    if role in column_names.PREFIXES:
        prefixed = tuple(c for c in columns if column_names.PREFIXES[role].fullmatch(c.name.strip()))
        if prefixed:
            return prefixed
    plain = [(column_names.plain(column.name), column) for column in columns]
    usual = [column for name in column_names.USUAL[role] for each, column in plain if each == name]
    if role == "reference":
        return (
            *usual[:1],
            *(column for name, column in plain if column_names.NUMBERED_REFERENCE.fullmatch(name)),
        )
    if len(usual) > 1 and not sheet.roles:
        notices.warn(
            "Both {first} and {second} could be the {role} column; {first} was taken. "
            "For the other, pass --col {role}={second}.",
            first=usual[0].name,
            second=usual[1].name,
            role=role,
        )
    possible = [
        column for name in column_names.POSSIBLE.get(role, ()) for each, column in plain if each == name
    ]
    if role == "id":
        possible = [c for c in possible if not usual and pc.count_distinct(c.strings).as_py() == len(c)]
    return tuple((usual or ([] if sheet.roles else possible))[:1])


def describe(columns: Columns) -> Message:
    """Which column has which role, in one sentence."""

    def part(role: str, each: Sequence[Column]) -> Message:
        if len(each) > 2:
            return Message(
                "{role} = {count:,} columns such as {first}", role=role, count=len(each), first=each[0].name
            )
        return Message(
            "{role}" if [c.name for c in each] == [role] else "{role} = {names}",
            role=role,
            names=[c.name for c in each],
        )

    return Message("Columns: {parts}.", parts=Listed([part(*pair) for pair in columns.roles.items()]))
