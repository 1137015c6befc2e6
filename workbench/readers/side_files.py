"""Reading side files, and finding in each the column that it was given for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Listed, Notices, WorkbenchError
from workbench.options import Options
from workbench.readers.formats import read_sheet
from workbench.readers.formats.side_tables import KINDRED
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading, Sheet

# Named with --format, these speak of the side files even when there is a RUN.
SIDE_FORMATS = ("lines", "kaldi", "trn")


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
    forced = options.format if options.run is None or options.format in SIDE_FORMATS else None
    side_options = options if options.run is None else replace(options, header=None)
    return [
        (role, read_sheet(path, replace(reading, role=role, options=side_options), forced))
        for role, path in side_files(options)
    ]


def for_role(sheet: Sheet, role: str, declared: Sequence[tuple[str, str]]) -> Columns:
    """The side file's columns, with the one that fills `role` found."""
    if sheet.table.num_columns == 1:
        # A position given for a wider file does not take the one column of this one.
        declared = [(each, name) for each, name in declared if each == role or not name.isdecimal()]
    found = assign_roles(sheet, declared, Notices())
    kin = next((each for each in KINDRED[role] if each in found), None)
    if kin is not None:
        return found if role == "probs" else found.renamed(kin, role)
    if len(found.metadata) == 1 or (role == "probs" and found.metadata):
        return Columns({**found.roles, role: found.metadata})
    first_name = column_names.plain(sheet.table.column_names[0])
    is_keyed = not sheet.named or first_name.endswith(("id", "key", "name", "file", "path"))
    if len(found.metadata) == sheet.table.num_columns == 2 and is_keyed:
        first, second = found.metadata
        if role in ("gold", "pred") and not sheet.named and _is_prose(first) != _is_prose(second):
            text, labels = (first, second) if _is_prose(first) else (second, first)
            return Columns({"text": (text,), role: (labels,)})
        return Columns({"id": (first,), role: (second,)})
    raise WorkbenchError(
        "No column was recognised as {role}. The columns are: {found}.",
        "Name it with --col {role}=COLUMN.",
        file=sheet.file,
        role=role,
        found=Listed(sheet.table.column_names),
    )


def _is_prose(column: Column) -> bool:
    """Whether most values have several words and are distinct, as IDs and labels are not."""
    sample = column.strings[:200].to_pylist()
    return 2 * len({each for each in sample if len(each.split()) > 3}) > len(sample)
