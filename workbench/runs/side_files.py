"""Adding side files to a run's table, or building a run from them alone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.errors import Listed, Notices, WorkbenchError
from workbench.options import Options
from workbench.runs.formats import read_sheet
from workbench.runs.formats.side_tables import KINDRED
from workbench.runs.joins import aligned
from workbench.runs.roles import assign_roles
from workbench.runs.run import Columns
from workbench.runs.sheet import Reading, Sheet

_OUTPUTS = ("pred", "probs", "logits", "score", "confidence")


def side_files(options: Options) -> list[tuple[str | None, Path]]:
    """Each side file with the role that it fills. The first sets the order of a run that has no table."""
    named: list[tuple[str | None, Path | None]] = [
        ("gold", options.gold),
        *(("reference", path) for path in options.ref),
        ("pred", options.pred),
        ("probs", options.probs),
        ("hypothesis", options.hyp),
        ("logprobs", options.logprobs),
        ("text", options.text),
        ("text", options.src),
        *((None, path) for path in options.with_),
    ]
    return [(role, path) for role, path in named if path is not None]


def read_side_files(reading: Reading) -> list[tuple[str | None, Sheet]]:
    options = reading.options
    # --format and --header speak of RUN, when there is one.
    forced = options.format if options.run is None or options.format == "lines" else None
    own = options if options.run is None else replace(options, header=None)
    return [
        (role, read_sheet(path, replace(reading, role=role, options=own), forced))
        for role, path in side_files(options)
    ]


def with_side_files(
    base: Columns | None,
    sides: Sequence[tuple[str | None, Sheet]],
    options: Options,
    declared: Sequence[tuple[str, str]],
) -> Columns:
    if base is not None:
        # Another model's predictions replace all of the table's: its scores would not go with them.
        replaced = [
            *(_OUTPUTS if options.pred or options.probs else ()),
            *(["reference"] if options.ref else []),
        ]
        base = Columns(
            {role: each for role, each in base.roles.items() if role not in replaced}, base.metadata
        )
        declared = [pair for pair in declared if not pair[1].isdecimal()]  # Positions are in RUN.
    for role, sheet in sides:
        side = assign_roles(sheet, declared, Notices()) if role is None else _for_role(sheet, role, declared)
        base = side if base is None or not base.all else _merged(base, aligned(base, side), role)
    assert base is not None
    return base


def _for_role(sheet: Sheet, role: str, declared: Sequence[tuple[str, str]]) -> Columns:
    """The side file's columns, with the one that fills `role` found."""
    found = assign_roles(sheet, declared, Notices())
    kin = next((each for each in KINDRED[role] if each in found), None)
    if kin is not None:
        return found if role == "probs" else found.renamed(kin, role)
    if len(found.metadata) == 1 or (role == "probs" and found.metadata):
        return Columns({**found.roles, role: found.metadata})
    if len(found.metadata) == 2 and "id" not in found:
        return Columns({"id": found.metadata[:1], role: found.metadata[1:]})
    raise WorkbenchError(
        "No column was recognised as {role}. The columns are: {found}.",
        "Name it with --col {role}=COLUMN.",
        file=sheet.file,
        role=role,
        found=Listed(sheet.table.column_names),
    )


def _merged(base: Columns, side: Columns, role: str | None) -> Columns:
    """The side file's own role replaces the table's. Its other columns only fill gaps."""
    roles = dict(base.roles)
    taken = {column.name for column in base.all}
    extra = list(side.metadata)
    for name, columns in side.roles.items():
        if name == role == "reference":
            roles[name] = roles.get(name, ()) + columns
        elif name == role or (role == "probs" and name in KINDRED["probs"]) or name not in roles:
            roles[name] = columns
        elif role is None and name != "id":
            extra += columns
    same = {(c.name, len(c)): c for c in base.all}
    fresh = [c for c in extra if c.name not in taken or not c.strings.equals(same[c.name, len(c)].strings)]
    renamed = [replace(c, name=f"{Path(c.file).stem}.{c.name}") if c.name in taken else c for c in fresh]
    return Columns(roles, base.metadata + tuple(renamed))
