"""Telling keyed transcripts from plain lines, which takes the files together, and pairing them by ID."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers.formats import lines
from workbench.readers.formats.segments import kaldi, trn
from workbench.readers.formats.segments.keyed import Dialect, Keyed, split, split_if_likely
from workbench.readers.roles import columns_of
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.source import Source

_DIALECTS = {dialect.name: dialect for dialect in (trn.DIALECT, kaldi.DIALECT)}
_SCORED = ("reference", "hypothesis")
_ROLES = (*_SCORED, "text", "logprobs")
FOR_THE_MISSING = {
    "hypothesis": "Their words all count as deletions.",
    "reference": "They are scored against the other references.",
}


def read(source: Source, reading: Reading) -> Sheet:
    """Plain lines for now: `reconcile` sees the same --format, and splits them."""
    if reading.role not in _ROLES:
        raise source.fault(
            "--format {name} reads transcripts, and this file was not given as one.",
            "Name them with --ref and --hyp.",
            name=reading.options.format,
        )
    return lines.read(source, reading)


def reconcile(sides: Sequence[Side], reading: Reading, base: Columns | None) -> list[Side]:
    plain = [i for i, side in enumerate(sides) if side[0] in _ROLES and is_plain(side)]
    scored = [i for i in plain if sides[i][0] in _SCORED]
    forced = _DIALECTS.get(reading.options.format or "")
    for dialect in [forced] if forced else _DIALECTS.values():
        splitter = split if forced else split_if_likely
        tried = {i: splitter(sides[i][1].columns[0], dialect) for i in plain}
        files = {i: keyed for i, keyed in tried.items() if keyed is not None}
        if not any(i in files for i in scored):
            continue
        table = base if base is not None and "id" in base else _reference_table(sides, reading)
        anchor = files.get(scored[0]) if table is None else _ids_of(table, dialect)
        # The first reference and the hypotheses decide. The other files are keyed if they share the IDs.
        deciding = {scored[0], *(i for i in scored if sides[i][0] == "hypothesis")}
        leads = [files[i] for i in sorted(deciding) if i in files]
        has_partner = table is not None or len(leads) > 1
        complete = anchor is not None and len(leads) == len(deciding) and has_partner
        if anchor is None or not (forced or (complete and _are_keyed(leads, anchor, reading.notices))):
            if not complete:
                warn_of_unshared_ids(leads, reading.notices)
            continue
        files = {i: each for i, each in files.items() if (forced and i in scored) or each.shares_half(anchor)}
        if not forced:
            reading.notices.guess(
                "{files} were read as {title}: an ID {place} each line. "
                "If it is part of the text, pass --format lines.",
                files=[each.ids.file for each in files.values()],
                title=dialect.title,
                place=dialect.place,
            )
        return _paired(sides, files, anchor, table, reading)
    return list(sides)


def _reference_table(sides: Sequence[Side], reading: Reading) -> Columns | None:
    """The first file of references or hypotheses that is a table with IDs."""
    tables = (columns_of(side[1], reading) for side in sides if side[0] in _SCORED and not is_plain(side))
    return next((table for table in tables if "id" in table), None)


def _ids_of(table: Columns, dialect: Dialect) -> Keyed:
    ids = pc.utf8_trim_whitespace(table["id"].strings)
    return Keyed(dialect, replace(table["id"], values=ids), ids)


def _are_keyed(leads: Sequence[Keyed], anchor: Keyed, notices: Notices) -> bool:
    """Whether the files are keyed. Those that only just are not get a warning or a refusal."""
    if not any(each.has_words for each in leads):
        return False  # A code a line, such as a number plate, is the text itself.
    if not all(each.shares_half(anchor) for each in leads):
        warn_of_unshared_ids(leads, notices)
        return False
    for each in leads:
        unlike = each.unlike_ids
        if len(each) > 2 and unlike.tolist() == [len(each) - 1] and each.ids.blank[-1]:
            each.check()  # Cut short in its last line.
        # A tag that most lines share, such as a speaker's or a language's, is no ID.
        is_tag = each.distinct * 2 < len(each)
        if len(unlike) or is_tag:
            assert each.ids.lines is not None
            notices.warn(
                "{file} resembles {title}, but {why}, so its lines were scored whole and paired by position. "
                "To pair by ID, pass --format {name}.",
                file=each.ids.file,
                title=each.dialect.title,
                why=f"line {each.ids.lines[unlike[0]]} has no clear ID" if len(unlike) else "its IDs repeat",
                name=each.dialect.name,
            )
            return False
    return True


def warn_of_unshared_ids(files: Sequence[Keyed], notices: Notices) -> None:
    for each in files:
        if len(each) > 1 and not len(each.unlike_ids) and each.distinct * 2 > len(each) and each.has_words:
            notices.warn(
                "What looks like an ID {place} each line of {file}, but no other file was found to share half "
                "of them, so they were scored as words.",
                place=each.dialect.place,
                file=each.ids.file,
            )
            return


def is_plain(side: Side) -> bool:
    """Whether the file was read as plain lines."""
    role, sheet = side
    is_lone_column = sheet.table.column_names == [role] and list(sheet.roles) == [(role, role)]
    return is_lone_column and sheet.columns[0].is_text


def _paired(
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
    is_reordered = any(not files[i].keys.equals(anchor.keys) for i in files if sides[i][0] == "hypothesis")
    for i, side in enumerate(sides):
        if is_reordered and i not in files and is_plain(side):
            raise WorkbenchError(
                "It has no IDs, and the hypotheses are not line for line with {anchor}, so its order is unknown.",
                "Give its lines the same IDs.",
                file=side[1].file,
                anchor=anchor.ids.file,
            )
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
        result[i] = (
            column.name,
            Sheet(column.file, values, column.lines, roles=roles, format=anchor.dialect.name),
        )
    return result


def _in_order(keyed: Keyed, anchor: Keyed, role: str, is_needed: bool, notices: Notices) -> Column:
    rows = anchor.rows_in(keyed)
    missing, surplus = np.flatnonzero(rows < 0), np.flatnonzero(keyed.rows_in(anchor) < 0)
    absent = "{count:,} ID(s) in {here} (is|are) not in {there}: {ids}."
    for here, there, alone, refused, scored in (
        (keyed, anchor, surplus, role in FOR_THE_MISSING, "They are left out."),
        (anchor, keyed, missing, is_needed, FOR_THE_MISSING.get(role, "They are left blank.")),
    ):
        if not len(alone):
            continue
        values = {"here": here.ids.file, "there": there.ids.file, "ids": here.named(alone)}
        if refused:
            remedy = "Every utterance needs a reference."
            raise here.ids.fault(int(alone[0]), absent, remedy, count=len(alone), **values)
        notices.warn(f"{absent} {scored}", count=len(alone), **values)
    column = replace(keyed.ids, name=role, values=keyed.texts).take(rows)
    return replace(column, values=column.strings)
