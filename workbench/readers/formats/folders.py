"""A folder that has no `run.toml`: the parts of one table, transcripts, logs, or files to pick from."""

from pathlib import Path

from workbench.errors import Listed, NotARun, WorkbenchError
from workbench.options import TRANSCRIPT_SUFFIXES
from workbench.readers.formats import parts
from workbench.readers.formats.logs import folder as logs
from workbench.readers.formats.side_tables import PROSE_ROLES
from workbench.readers.formats.timed import folder as transcripts
from workbench.readers.sheet import Reading, Sheet

# These keep the files of old versions beside the current ones, and only their logs tell which is which.
_VERSIONED = {
    "_delta_log": ("a Delta table", "deltalake.DeltaTable(FOLDER).to_pandas().to_parquet('run.parquet')"),
    "metadata/*.metadata.json": ("an Iceberg table", "table.scan().to_pandas().to_parquet('run.parquet')"),
    ".hoodie": ("a Hudi table", "spark.read.format('hudi').load(FOLDER).write.parquet('run')"),
}


def read(folder: Path, reading: Reading, forced: str | None, read_file: logs.ReadFile) -> Sheet:
    paths, is_prose = parts.part_files(folder), reading.role in PROSE_ROLES
    if is_prose and len(texts := transcripts.transcript_files(folder, reading.options)) > len(paths):
        return transcripts.read(folder, texts, reading, forced)
    if paths:
        _refuse_versions(folder, paths)
        return parts.read(folder, paths, reading)
    if reading.role is None and (paths := logs.log_files(folder)):
        return logs.read(folder, paths, reading, read_file)
    names = sorted(
        path.name + "/" * path.is_dir() for path in folder.iterdir() if not path.name.startswith(".")
    )
    held = " It holds: {files}." if names else ""
    if is_prose:
        raise NotARun(
            "This folder has no transcripts and no parts of a table.",
            "A transcript's name ends in one of {suffixes}." + held,
            file=folder,
            suffixes=Listed(TRANSCRIPT_SUFFIXES),
            files=Listed(names, 12),
        )
    raise NotARun(
        "This folder has no run.toml and no parts of a table, and is not mostly evaluation logs.",
        "Name a table or log of predictions, or files with --ref and --hyp, or with --gold and --pred or --probs."
        + held,
        file=folder,
        files=Listed(names, 12),
    )


def _refuse_versions(folder: Path, paths: list[Path]) -> None:
    """The folder may be the table, one of its partitions, or a folder that holds it."""
    places = {parent for path in paths for parent in path.relative_to(folder).parents}
    above = folder.resolve()
    while "=" in above.name or above.name == "data":
        above = above.parent
    for place in (above, *(folder / each for each in places)):
        for mark, (kind, export) in _VERSIONED.items():
            if any(place.glob(mark)):
                if place != above and place != folder:
                    raise NotARun(
                        f"It holds {kind}, in {{place}}.", "Name one file.", file=folder, place=place
                    )
                raise WorkbenchError(
                    f"This is {kind}, whose files hold its old versions too.",
                    f"Save the current version as Parquet, and open that: {export}",
                    file=folder,
                )
