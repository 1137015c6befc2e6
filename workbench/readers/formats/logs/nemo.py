"""NeMo's speech manifests, in which `text` is the reference."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.readers.formats import jsonl
from workbench.readers.formats.logs.records import first_keys, is_array
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_PATH = "audio_filepath"
_SEGMENT = "audio_filepath@offset"
# With one of these, the file is a table of another kind that happens to name its audio.
_OTHER_TABLES = {
    name for role in ("gold", "pred", "reference", "hypothesis") for name in column_names.USUAL[role]
}


def recognise(source: Source) -> bool:
    keys = first_keys(source, _PATH, "text", "pred_text")
    if _PATH not in keys or is_array(source):
        return False
    transcripts = keys & {"text", "pred_text"}
    return len(transcripts) == 2 or (bool(transcripts) and not (keys - {"pred_text"}) & _OTHER_TABLES)


def read(source: Source, reading: Reading) -> Sheet:
    sheet = jsonl.read(source, reading)
    columns = {column.name: column for column in sheet.columns}
    if _PATH not in columns:
        raise source.fault("A NeMo manifest needs the field audio_filepath.")
    roles = {"id": _PATH, "reference": "text", "hypothesis": "pred_text"}
    if reading.role == "text" or (reading.role == "hypothesis" and "pred_text" not in columns):
        roles = {"id": _PATH, reading.role: "text"}
    roles = {role: name for role, name in roles.items() if name in columns}
    for role, name in roles.items():
        if role != "id":
            _check_transcripts(columns[name], role, reading)
    paths = columns[_PATH].strings
    if "offset" in columns and pc.count_distinct(paths).as_py() < len(paths):
        offsets = pc.if_else(columns["offset"].blank, "0", columns["offset"].strings)
        parts = (each.cast(pa.large_string()) for each in (paths, offsets, pa.scalar("@")))
        sheet = replace(sheet, table=sheet.table.append_column(_SEGMENT, pc.binary_join_element_wise(*parts)))
        roles["id"] = _SEGMENT
    return replace(sheet, roles=tuple(roles.items()), task="generation")


def _check_transcripts(column: Column, role: str, reading: Reading) -> None:
    if pa.types.is_nested(column.values.type):
        row = pc.index(pc.is_valid(column.values), True).as_py()
        raise column.fault(row, "The field {column} must be text on every line.")
    # A row with no reference is left out of the scores, which has its own warning.
    is_output = role == "hypothesis" and reading.role in (None, role)
    if is_output and column.values.null_count and column.lines is not None:
        reading.notices.warn(
            "{count:,} line(s) of {file} (has|have) no {name}, which is read as empty. The first is line {line}.",
            count=column.values.null_count,
            file=column.file,
            name=column.name,
            line=int(column.lines[pc.index(pc.is_null(column.values), True).as_py()]),
        )
