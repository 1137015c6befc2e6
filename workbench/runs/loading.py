"""From options to a run."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from workbench.errors import Listed, Notices, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.runs import manifest
from workbench.runs.column import Column
from workbench.runs.encoding import as_utf8
from workbench.runs.formats import check_size, frame, read_sheet, segments
from workbench.runs.formats.lines import split_lines
from workbench.runs.joins import checked_ids
from workbench.runs.kinds import settle_task
from workbench.runs.roles import assign_roles, declared_roles, describe, find_column
from workbench.runs.run import Columns, Run
from workbench.runs.sheet import Reading, Sheet
from workbench.runs.side_files import read_side_files, side_files, with_side_files
from workbench.runs.source import STDIN, read_source
from workbench.runs.splits import select_split

if TYPE_CHECKING:
    import pandas as pd


def load_run(given: Options, progress: Progress, data: "pd.DataFrame | None" = None) -> Run:
    notices = Notices()
    options, manifest_path = manifest.resolve(given, notices)
    reading = Reading(options, notices, progress)
    columns = _read_columns(reading, data)
    path = options.hyp or options.pred or options.probs or options.run or options.gold
    file = columns.all[0].file

    progress.step("Checking the columns")
    has_ids = "id" in columns
    numbers = pa.chunked_array([pa.array(np.arange(1, 1 if has_ids else len(columns) + 1)).cast(pa.string())])
    columns = columns if has_ids else columns.with_role("id", Column("row number", numbers, file))
    columns, split = select_split(columns, options.split, notices)
    task, columns = settle_task(columns, options.task, file)
    notices.guesses.insert(0, describe(columns))
    labelled = _labelled(columns, notices)
    inputs = [options.run, manifest_path, options.labels, *(side for _, side in side_files(options))]
    return Run(
        name=_name(path, manifest_path),
        task=task,
        columns=labelled.with_role("id", checked_ids(labelled["id"])) if has_ids else labelled,
        options=options,
        notices=notices,
        has_ids=has_ids,
        split=split,
        path=None if path == STDIN else path,
        inputs=tuple(each for each in inputs if isinstance(each, Path)),
        labels=_declared_labels(reading),
        unlabelled=len(columns) - len(labelled),
    )


def _read_columns(reading: Reading, data: "pd.DataFrame | None") -> Columns:
    options = reading.options
    declared = declared_roles(options.col)
    sheet: Sheet | None = None
    if data is not None:
        check_size(sheet := frame.read(data))
    elif options.run is not None:
        only_for_sides = options.format == "lines" and side_files(options)
        sheet = read_sheet(options.run, reading, None if only_for_sides else options.format)
    elif not options.stands_without_run:
        raise WorkbenchError(
            "No run was named.", "Give a file of predictions, or --ref and --hyp, or --gold and --pred."
        )
    base = None if sheet is None else assign_roles(sheet, declared, reading.notices)
    sides = segments.reconcile(read_side_files(reading), reading)
    sheets = [each for each in (sheet, *(side for _, side in sides)) if each is not None]
    for role, name in declared:
        if not any(find_column(each.columns, name) for each in sheets):
            raise WorkbenchError(
                "There is no column {name} for --col {role}.",
                "The columns are: {found}.",
                file=sheets[0].file,
                name=name,
                role=role,
                found=Listed(sheets[0].table.column_names),
            )
    return with_side_files(base, sides, options, declared)


def _labelled(columns: Columns, notices: Notices) -> Columns:
    """The rows that have a gold label."""
    gold = columns.get("gold")
    if gold is None or not gold.blank.any():
        return columns
    if gold.blank.all():
        raise WorkbenchError(
            "Column {name} is empty, so there is nothing to score against.",
            "Name the gold labels with --col gold=COLUMN or --gold FILE.",
            file=gold.file,
            name=gold.name,
        )
    rows = np.flatnonzero(gold.blank)
    notices.warn(
        "{count:,} row(s) have no gold label and are left out of the scores: {ids}.",
        count=len(rows),
        ids=columns["id"].strings.take(rows[:5]).to_pylist(),
    )
    return columns.take(np.flatnonzero(~gold.blank))


def _declared_labels(reading: Reading) -> tuple[str, ...]:
    labels = reading.options.labels or ()
    if isinstance(labels, Path):
        source = as_utf8(read_source(labels, reading.progress), reading.notices)
        labels = tuple("\n".join(split_lines(source).to_pylist()).rstrip().split("\n"))
    labels = tuple(label.strip() for label in labels)
    if "" in labels or len(set(labels)) < len(labels):
        raise WorkbenchError(
            "The list of labels has a blank or repeated entry.",
            "Give each class once, one a line, in the order of its number.",
            file=reading.options.labels if isinstance(reading.options.labels, Path) else None,
        )
    return labels


def _name(path: Path | None, manifest_path: Path | None) -> str:
    if manifest_path is not None:
        return manifest_path.resolve().parent.name
    return frame.NAME if path is None else "standard input" if path == STDIN else path.name
