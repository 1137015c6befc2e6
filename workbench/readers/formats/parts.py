"""A folder of parts: Parquet as Spark, Ray and Dask write it, or Arrow as a Hugging Face data set is saved."""

import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from workbench.core.column_names import natural_key
from workbench.errors import NotARun, WorkbenchError
from workbench.readers import limits
from workbench.readers.formats import arrow, parquet
from workbench.readers.formats.schema import UNNAMED_INDEX
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import read_source

_SPLITS = ("train", "validation", "valid", "val", "dev", "test")
_PART_NAME = re.compile(
    r"=|\d{4}|(part|chunk|shard|data|batch|rank)\W?_?\d|^\d+\.|train|val|dev|test", re.IGNORECASE
)
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def part_files(folder: Path) -> list[Path]:
    """The folder's parts, in the writer's order."""
    if any((folder / name).is_file() for name in ("state.json", "dataset_dict.json")):
        # Beside its own parts, a data set keeps those of each `map` that was run on it.
        shards = [
            path for path in folder.rglob("*.arrow") if not path.name.startswith(("cache-", "tmp", "indices"))
        ]
        if shards:
            return sorted(shards, key=lambda path: natural_key(str(path)))
    parts = [path for path in folder.rglob("*") if _is_part(path, folder)]
    return sorted(parts, key=lambda path: natural_key(str(path)))


def _is_part(path: Path, folder: Path) -> bool:
    if path.suffix.lower() not in (".parquet", ".parq", ".pq", "") or not path.is_file():
        return False
    # Markers, checksums and unfinished parts start with _ or a dot.
    if any(name.startswith(("_", ".")) for name in path.relative_to(folder).parts):
        return False
    if path.suffix:
        return True
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def read(folder: Path, paths: list[Path], reading: Reading) -> Sheet:
    tables, rows = [], 0
    for path in paths:
        read_part = arrow.read if path.suffix == ".arrow" else parquet.read
        sheet = read_part(read_source(path, reading.progress), reading)
        # Each part counts its rows afresh.
        table = sheet.table.drop_columns(
            [name for name, kind in sheet.index.items() if kind == "restored" and name == UNNAMED_INDEX]
        )
        limits.check_rows(rows := rows + table.num_rows, str(folder), exact=False)
        # A folder named `lang=de` stands for a column. Its value stays text, so `007` is not 7.
        for key, equals, value in (name.partition("=") for name in path.relative_to(folder).parts[:-1]):
            if equals and key not in table.column_names:
                text = pa.scalar(None if value == _NO_VALUE else unquote(value), pa.string())
                table = table.append_column(unquote(key), pa.repeat(text, table.num_rows))
        tables.append(table)
    filled = [table for table in tables if table.num_rows] or tables[:1]
    if any(set(table.column_names) != set(filled[0].column_names) for table in filled):
        raise NotARun(
            "Its Parquet files have different columns, so they are not parts of one run.",
            "Name one file.",
            file=folder,
        )
    if len(paths) > 1 and not all(_PART_NAME.search(str(path.relative_to(folder))) for path in paths):
        raise NotARun(
            "Its Parquet files are not named like parts of one run: {files}.",
            "Name one file.",
            file=folder,
            files=[path.name for path in paths],
        )
    if (folder / "_temporary").exists():
        reading.notices.unfinished(
            "{file} has unfinished parts, which were left out. Its job may still be running.", file=folder
        )
    try:
        whole = pa.concat_tables(filled, promote_options="permissive")
    except pa.ArrowException:
        raise WorkbenchError(
            "A column has different types in different parts.", "Write the parts again.", file=folder
        ) from None
    reading.notices.guess("{file} was read as one run of {count:,} part(s).", file=folder, count=len(paths))
    return replace(sheet, file=str(folder), table=_with_splits(whole, paths, tables))


def _with_splits(whole: pa.Table, paths: list[Path], tables: list[pa.Table]) -> pa.Table:
    """Files named `test-00000-of-00001` and `train-00000-of-00001` are splits, which must not be pooled."""
    found = []
    for path in paths:
        words = re.split(r"[^a-z]+", f"{path.parent.name} {path.stem}".lower())
        found.append(next((word for word in words if word in _SPLITS), ""))
    if len(set(found)) == 1 or "split" in map(str.lower, whole.column_names):
        return whole
    chunks = [pa.repeat(name, table.num_rows) for name, table in zip(found, tables, strict=True)]
    return whole.append_column("split", pa.chunked_array(chunks))
