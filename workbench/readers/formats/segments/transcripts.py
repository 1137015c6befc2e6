"""Telling keyed transcripts from plain lines, which takes the files together."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow.compute as pc

from workbench.core.run import Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers.formats import lines
from workbench.readers.formats.segments import kaldi, trn
from workbench.readers.formats.segments.keyed import Dialect, Keyed, split, split_if_likely
from workbench.readers.formats.segments.pairing import paired
from workbench.readers.formats.segments.sides import columns_of, is_plain
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.source import Source

_DIALECTS = {dialect.name: dialect for dialect in (trn.DIALECT, kaldi.DIALECT)}
_SCORED = ("reference", "hypothesis")
_ROLES = (*_SCORED, "text", "logprobs")


def read(source: Source, reading: Reading) -> Sheet:
    """Plain lines for now: `reconcile` sees the same --format, and splits them."""
    if reading.role not in _ROLES:
        raise WorkbenchError(
            "--format {name} reads transcripts, and this file was not given as one.",
            "Name them with --ref and --hyp.",
            file=source.name,
            name=reading.options.format,
        )
    return lines.read(source, reading)


def reconcile(sides: Sequence[Side], reading: Reading, base: Columns | None) -> list[Side]:
    plain = [i for i, side in enumerate(sides) if side[0] in _ROLES and is_plain(side)]
    scored = [i for i in plain if sides[i][0] in _SCORED]
    forced = _DIALECTS.get(reading.options.format or "")
    for dialect in [forced] if forced else _DIALECTS.values():
        files = {
            i: keyed
            for i in plain
            if (keyed := (split if forced else split_if_likely)(sides[i][1].columns[0], dialect)) is not None
        }
        if not any(i in files for i in scored):
            continue
        table = base if base is not None and "id" in base else _reference_table(sides, reading)
        anchor = files.get(scored[0]) if table is None else _ids_of(table, dialect)
        # The first reference and the hypotheses decide. The other files are keyed if they share the IDs.
        deciding = {scored[0], *(i for i in scored if sides[i][0] == "hypothesis")}
        leads = [files[i] for i in sorted(deciding) if i in files]
        complete = (
            anchor is not None and len(leads) == len(deciding) and (table is not None or len(leads) > 1)
        )
        if anchor is None or not (forced or (complete and _follow_the_rule(leads, anchor, reading.notices))):
            if not complete:
                _doubt(leads, reading.notices)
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
        return paired(sides, files, anchor, table, reading)
    return list(sides)


def _reference_table(sides: Sequence[Side], reading: Reading) -> Columns | None:
    """The first file of references or hypotheses that is a table with IDs."""
    tables = (columns_of(side[1], reading) for side in sides if side[0] in _SCORED and not is_plain(side))
    return next((table for table in tables if "id" in table), None)


def _ids_of(table: Columns, dialect: Dialect) -> Keyed:
    ids = pc.utf8_trim_whitespace(table["id"].strings)
    return Keyed(dialect, replace(table["id"], values=ids), ids)


def _follow_the_rule(leads: Sequence[Keyed], anchor: Keyed, notices: Notices) -> bool:
    """Whether the files are keyed. Those that only just are not get a warning or a refusal."""
    if not any(each.has_words for each in leads):
        return False  # A code a line, such as a number plate, is the text itself.
    if not all(each.shares_half(anchor) for each in leads):
        _doubt(leads, notices)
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


def _doubt(files: Sequence[Keyed], notices: Notices) -> None:
    for each in files:
        if len(each) > 1 and not len(each.unlike_ids) and each.distinct * 2 > len(each) and each.has_words:
            notices.warn(
                "What looks like an ID {place} each line of {file}, but no other file was found to share half "
                "of them, so they were scored as words.",
                place=each.dialect.place,
                file=each.ids.file,
            )
            return
