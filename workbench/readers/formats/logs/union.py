"""The sheets of several tasks as one, with every column that any of them has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from workbench.core.column_names import label_in
from workbench.errors import Notices
from workbench.readers.formats.logs.records import as_number
from workbench.readers.sheet import Sheet, array_of

_AS_TEXT = {"gold": "reference", "pred": "hypothesis"}


def union(
    file: str, sheets: Mapping[str, Sheet], graded_by: Mapping[str, str | None], notices: Notices
) -> Sheet:
    """`sheets` and `graded_by`, the metric that gave the grade, are by task."""
    are_choices = _are_one_classifier(list(sheets.values()))
    if not are_choices and any(sheet.task == "classification" for sheet in sheets.values()):
        notices.guess(
            "The tasks' answers are of different kinds, so they are read as graded answers. "
            "Open a multiple-choice log alone for its matrix and probabilities."
        )
        sheets = {task: _as_answers(sheet) for task, sheet in sheets.items()}
    parts = [_columns(task, sheet) for task, sheet in sheets.items()]
    roles = list(
        dict.fromkeys((role, _name(role, name, s)) for s in sheets.values() for role, name in s.roles)
    )
    if len(set(graded_by.values())) > 1:
        notices.warn(
            "The tasks are graded by different metrics ({names}), so the overall grade mixes them. "
            "The field graded_by has each example's.",
            names=list(dict.fromkeys(graded_by.values())),
        )
        for part, task in zip(parts, sheets, strict=True):
            part["graded_by"] = pa.repeat(graded_by[task], len(part["id"]))
    lacking = [task for task, part in zip(sheets, parts, strict=True) if "reference" not in part]
    if 0 < len(lacking) < len(parts):
        # Against no reference, each of their words would count as an error.
        notices.guess(
            "There are no references in {tasks}, so those of the others are log.target.", tasks=lacking
        )
        roles = [pair for pair in roles if pair[0] != "reference"] + [("gold", "")]
        parts = [{"log.target" if k == "reference" else k: v for k, v in part.items()} for part in parts]
    # A choice that a task lacks has probability 0.
    gaps = {name: 0.0 for role, name in roles if role == "probs"}
    columns = {
        name: _joined(
            [part[name] if name in part else pa.repeat(gaps.get(name), len(part["id"])) for part in parts]
        )
        for name in dict.fromkeys(name for part in parts for name in part)
    }
    first = next(iter(sheets.values()))
    return Sheet(
        file,
        pa.table(columns),
        roles=roles,
        task="classification" if are_choices else "generation",
        card={
            key: text
            for key, text in first.card.items()
            if all(s.card.get(key) == text for s in sheets.values())
        },
        format=first.format,
    )


def _are_one_classifier(sheets: Sequence[Sheet]) -> bool:
    """Whether all are multiple choice, with or without probabilities alike, and no two classes would merge."""
    if any(sheet.task != "classification" for sheet in sheets):
        return False
    labels = {label_in(name) for sheet in sheets for role, name in sheet.roles if role == "probs"}
    keys = {label.casefold() if as_number(label) is None else as_number(label) for label in labels}
    return len(keys) == len(labels) and len({"probs" in dict(sheet.roles) for sheet in sheets}) == 1


def _as_answers(sheet: Sheet) -> Sheet:
    table = sheet.table.drop_columns([name for role, name in sheet.roles if role == "probs"])
    roles = [(_AS_TEXT.get(role, role), name) for role, name in sheet.roles if role != "probs"]
    return replace(sheet, table=table, roles=roles)


def _name(role: str, name: str, sheet: Sheet) -> str:
    """The tasks' columns for one role become one, whatever each log calls it."""
    is_shared = role in ("probs", "group") or [each for each, _ in sheet.roles].count(role) > 1
    return name if is_shared else role


def _columns(task: str, sheet: Sheet) -> dict[str, pa.Array]:
    roles = {name: role for role, name in sheet.roles}
    columns = {"task": pa.repeat(task, sheet.table.num_rows)}
    for name in sheet.table.column_names:
        values = sheet.table[name].combine_chunks()
        if roles.get(name) in ("id", "group"):
            values = pa.array([f"{task}/{each}" for each in values.to_pylist()])
        key = _name(roles[name], name, sheet) if name in roles else name
        columns[f"log.{key}" if key in columns else key] = values
    return columns


def _joined(parts: Sequence[pa.Array]) -> pa.Array:
    kinds = {part.type for part in parts} - {pa.null()}
    if len(kinds) == 1:
        return pa.concat_arrays([part.cast(*kinds) for part in parts])
    return array_of([value for part in parts for value in part.to_pylist()])
