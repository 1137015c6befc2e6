"""`run.toml`: a run's options and its card, kept beside its files."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import Notices, WorkbenchError, nearest
from workbench.options import Options
from workbench.progress import Progress
from workbench.runs.encoding import as_utf8
from workbench.runs.source import read_source

NAME = "run.toml"
VERSION = 1
CARD_KEYS = ("about", "model", "dataset", "population", "label_policy", "split_unit", "made")
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".json", ".parquet"}


def resolve(options: Options, notices: Notices) -> tuple[Options, Path | None]:
    """The options with those of the run's `run.toml` filled in, and that file's path."""
    run = options.run
    if run is None:
        return options, None
    path = run if run.suffix == ".toml" else run / NAME
    if run.suffix == ".toml" or path.is_file():
        merged = replace(options, run=None).over(read_manifest(path, notices))
        if merged.run is None and not merged.stands_without_run:
            merged = replace(merged, run=_only_table(path))
        return merged, path
    beside = run.parent / NAME
    if run.is_file() and beside.is_file() and run.name.encode() in beside.read_bytes().replace(b"\0", b""):
        saved = read_manifest(beside, notices)
        if saved.run is not None and saved.run.resolve() == run.resolve():
            notices.guess("Options were taken from {file}.", file=beside)
            return options.over(saved), beside
    if run.is_dir():
        raise WorkbenchError(
            "This folder has no run.toml.",
            "Name one of its files: {files}." if _tables_in(run) else "Name a file of predictions.",
            file=run,
            files=[table.name for table in _tables_in(run)],
        )
    return options, None


def _tables_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _TABLE_SUFFIXES & set(path.suffixes))


def _only_table(manifest: Path) -> Path:
    tables = _tables_in(manifest.parent)
    if len(tables) != 1:
        raise WorkbenchError("It names no file of predictions.", 'Add predictions = "FILE".', file=manifest)
    return tables[0]


def read_manifest(path: Path, notices: Notices) -> Options:
    text = as_utf8(read_source(path, Progress()), notices).stream().read()
    try:
        values = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise WorkbenchError(
            "This is not valid TOML: {why}.",
            "Put text in straight quotes, and write / in paths.",
            file=path,
            line=int(line[1]) if line else None,
            why=str(error).partition(" (at")[0],
        ) from None
    if values.pop("version", VERSION) != VERSION:
        raise WorkbenchError(
            "It was written for a later version of workbench.", "Upgrade to open it.", file=path
        )
    card, table = _card(values.pop("card", {}), path), values.pop("predictions", None)
    if table is not None and not isinstance(table, str):
        raise WorkbenchError("predictions takes the name of one file.", file=path)
    options = replace(Options.parse(values, path), run=None if table is None else Path(table), card=card)
    return options.relative_to(path.parent)


def _card(values: Any, path: Path) -> tuple[tuple[str, str], ...]:
    if not isinstance(values, dict):
        raise WorkbenchError("card must be a table.", "Start it with a line that says [card].", file=path)
    for key in values:
        if key.lower() not in CARD_KEYS:
            raise WorkbenchError(
                "The card has no key {key}.", "{hint}", file=path, key=key, hint=nearest(key, CARD_KEYS)
            )
    return tuple((key.lower(), str(value)) for key, value in values.items())
