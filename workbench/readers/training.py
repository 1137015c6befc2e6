"""The examples that a model was trained on."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column, encode
from workbench.core.column_names import standard_name
from workbench.core.run import ROW_NUMBER, Columns, Run
from workbench.core.task.task import Task
from workbench.errors import Listed, WorkbenchError
from workbench.options import CONLL_SUFFIXES, SUFFIXES, Options
from workbench.progress import Progress
from workbench.readers.formats import read_sheet
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading

_SHARED = ("id", "text", "gold", "reference", "group")
_TIME_NAMES = ("time", "timestamp", "date", "datetime", "created_at")


def read_training(path: Path, run: Run, kind: type[Task], progress: Progress) -> Columns:
    """The training file's columns, found under the run's names first. Of several splits, train is taken."""
    reading = Reading(
        Options(encoding=run.options.encoding), run.notices, progress, wants_tags=kind.takes_tags
    )
    is_plain = (
        not {each.lower() for each in path.suffixes} & {*SUFFIXES, *CONLL_SUFFIXES} and not path.is_dir()
    )
    sheet = read_sheet(path, replace(reading, role="text") if is_plain else reading, None)
    alike = [(role, run.columns[role].name) for role in _SHARED if role in run.columns]
    declared = [(role, name) for role, name in alike if not name.isdecimal()]
    columns = assign_roles(sheet, declared)
    if len(columns.all) == 1:
        columns = Columns({"text": tuple(columns.all)})
    gold = None if "gold" in columns else run.columns.get("gold")
    if gold is not None and (guessed := _gold_among(columns.metadata, gold)):
        run.notices.guess("In {file}, {name} was read as the gold label.", file=path, name=guessed.name)
        columns = columns.with_role("gold", guessed)
    columns = kind.as_training(columns, run)
    if not ({"text", "reference", "group"} & set(columns.roles) or time_column(columns)):
        raise WorkbenchError(
            "No column was recognised as the training texts. The columns are: {found}.",
            "Give it the name that the run's has.",
            file=path,
            found=Listed(sheet.table.column_names),
        )
    if "id" not in columns:
        numbers = pa.chunked_array([np.arange(1, len(columns) + 1)])
        columns = columns.with_role("id", Column(ROW_NUMBER, numbers, sheet.file))
    if "split" not in columns:
        return columns
    codes, splits = encode(columns["split"].strings)
    wanted = [i for i, name in enumerate(splits.to_pylist()) if standard_name(name) == "train"]
    return columns.take(np.flatnonzero(np.isin(codes, wanted))) if wanted else columns


def _gold_among(columns: tuple[Column, ...], gold: Column) -> Column | None:
    """The one column, if there is just one, that mostly holds the run's labels."""
    labels = pc.unique(gold.strings.cast(pa.large_string()))
    shares = [pc.mean(pc.is_in(each.strings.cast(pa.large_string()), labels)).as_py() for each in columns]
    fitting = [each for each, share in zip(columns, shares, strict=True) if share and share > 0.5]
    return fitting[0] if len(fitting) == 1 else None


def time_column(columns: Columns) -> Column | None:
    by_name = {column_names.plain(each.name): each for each in columns.metadata}
    return next((by_name[name] for name in _TIME_NAMES if name in by_name), None)
