"""A folder that has no `run.toml`: the parts of one table, a table with versions, or files to pick from."""

from pathlib import Path

from workbench.errors import Listed, NotARun, WorkbenchError
from workbench.readers.formats import parts
from workbench.readers.sheet import Reading, Sheet

# These keep the files of old versions beside the current ones, and only their logs tell which is which.
_VERSIONED = {
    "_delta_log": ("a Delta table", "deltalake.DeltaTable(FOLDER).to_pandas().to_parquet('run.parquet')"),
    "metadata/*.metadata.json": ("an Iceberg table", "table.scan().to_pandas().to_parquet('run.parquet')"),
    ".hoodie": ("a Hudi table", "spark.read.format('hudi').load(FOLDER).write.parquet('run')"),
}


def read(folder: Path, reading: Reading) -> Sheet:
    if paths := parts.part_files(folder):
        _refuse_versions(folder, paths)
        return parts.read(folder, paths, reading)
    names = sorted(
        path.name + "/" * path.is_dir() for path in folder.iterdir() if not path.name.startswith(".")
    )
    raise NotARun(
        "This folder has no run.toml and no parts of a table.",
        "Name a table or log of predictions, or files with --ref and --hyp, or with --gold and --pred or --probs."
        + (" It holds: {files}." if names else ""),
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
