"""The user's own vectors, paired with a run's examples by ID or by position."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.arrays import Ints
from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns, Run
from workbench.errors import Listed, Notices, WorkbenchError
from workbench.options import SUFFIXES, Options
from workbench.progress import Progress
from workbench.readers.assembly import Joined
from workbench.readers.cells import decoded
from workbench.readers.compression import unpacked
from workbench.readers.formats import npy, read_sheet
from workbench.readers.keys import checked_ids, rows_of
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import read_source
from workbench.readers.splits import select_split

Vectors = NDArray[np.float32]  # (examples, d), each row of length 1

_USUAL_NAMES = ("embedding", "embeddings", "vector", "vectors")
_FORMS = (
    "--embeddings takes a .npy file with a row for each example, or a table with IDs and a column of lists."
)
_BLOCK = 10_000


def placed(run: Run, joined: Joined, kept: Ints) -> Run:
    """The run, with where its examples stood before other splits and unlabelled rows were left out."""
    places: dict[int, Ints] = {}
    if joined.file_rows is not None:
        places = {
            len(run): np.arange(len(run)),
            len(joined.columns): kept,
            joined.file_size: joined.file_rows[kept],
        }
    return replace(run, places=places, placed_ids=run.columns["id"])


def read_embeddings(path: Path, run: Run, progress: Progress) -> Vectors:
    if path.is_dir() or {each.lower() for each in path.suffixes} & SUFFIXES:
        # With these names, the header is found below a title.
        options = Options(
            col=tuple(("vectors", name) for name in _USUAL_NAMES), encoding=run.options.encoding
        )
        values = _of_table(read_sheet(path, Reading(options, Notices(), progress)), run)
    else:
        source = unpacked(read_source(path, progress), progress)
        if not npy.recognise(source):
            raise source.fault("It is not a .npy file, and its name is not a table's.", _FORMS)
        values = npy.array_in(source)
        if values.ndim != 2 or values.dtype.kind not in "biuf":
            raise source.fault("It does not hold a row of numbers for each example.", _FORMS)
        values = values[_by_position(len(values), run, path)]
    return _of_unit_length(values, run, path)


def _by_position(count: int, run: Run, file: Path | str) -> Ints:
    assert run.placed_ids is not None
    if not run.places:
        raise WorkbenchError(
            "The run's files give its examples no one order, so these rows cannot pair with them by position.",
            "Give a table with IDs and a column of lists.",
            file=file,
        )
    if count not in run.places:
        raise WorkbenchError(
            "It has {count:,} row(s), but the run has {size:,} example(s).",
            "Give {counts} rows in the order of the run's file, or a table with IDs and a column of lists.",
            file=file,
            count=count,
            size=len(run),
            counts=" or ".join(f"{each:,}" for each in run.places),
        )
    is_as_read = run.columns["id"] is run.placed_ids
    return run.places[count] if is_as_read else run.places[count][_by_id(run.placed_ids, run)]


def _by_id(ids: Column, run: Run) -> Ints:
    rows = rows_of(run.columns["id"], ids)
    if len(missing := np.flatnonzero(rows < 0)):
        raise WorkbenchError(
            "It has no vector for {count:,} example(s): {ids}.",
            "Give each example one, under the ID that the run has.",
            file=ids.file,
            count=len(missing),
            ids=run.columns["id"].strings.take(missing[:5]).to_pylist(),
        )
    return rows


def _of_table(sheet: Sheet, run: Run) -> np.ndarray:
    lists = _vector_column(sheet)
    name = run.columns["id"].name
    found = assign_roles(sheet, [] if name.isdecimal() else [("id", name)])
    if "id" not in found:
        return _as_matrix(lists.take(_by_position(len(lists), run, sheet.file)))
    if not run.has_ids:
        raise WorkbenchError(
            "It has IDs, but the run has none to pair them with.",
            "Name the run's with --col id=COLUMN, or leave them out here to pair by position.",
            file=sheet.file,
        )
    columns = Columns({"id": (found["id"],), "vectors": (lists,)})
    # Each split may number its examples afresh.
    if run.split and "split" in found:
        rows = select_split(found, run.split, Notices()).rows
        columns = columns if rows is None else columns.take(rows)
    return _as_matrix(columns["vectors"].take(_by_id(checked_ids(columns["id"]), run)))


def _vector_column(sheet: Sheet) -> Column:
    def holds_numbers(kind: pa.DataType) -> bool:
        return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))

    def is_named(column: Column) -> bool:
        return column_names.plain(column.name) in _USUAL_NAMES

    # Only by name, because a column of texts may also begin with a bracket.
    columns = [decoded(each, are_numbers=True) if is_named(each) else each for each in sheet.columns]
    lists = [each for each in columns if each.is_list and holds_numbers(each.values.type.value_type)]
    named = list(filter(is_named, lists))
    if not lists and (unusable := next(filter(is_named, columns), None)) is not None:
        raise WorkbenchError(
            "Column {column} is empty, or holds something other than lists of numbers.",
            "Write each vector as in [0.1, 0.2], with no quotes, NA or ... among its numbers.",
            file=sheet.file,
            column=unusable.name,
        )
    if len(named or lists) != 1:
        raise WorkbenchError(
            "Several columns hold lists of numbers: {found}."
            if lists
            else "No column holds lists of numbers. The columns are: {found}.",
            "Name the right one embedding." if lists else _FORMS + " In a CSV, name it embedding.",
            file=sheet.file,
            found=Listed([each.name for each in lists or sheet.columns]),
        )
    return (named or lists)[0]


def _as_matrix(lists: Column) -> np.ndarray:
    widths = pc.list_value_length(lists.values).fill_null(0).to_numpy()
    if widths.min() != widths.max():
        raise WorkbenchError(
            "The lists in column {column} have from {least:,} to {most:,} numbers.",
            "Give each example a vector of the same length.",
            file=lists.file,
            column=lists.name,
            least=int(widths.min()),
            most=int(widths.max()),
        )
    return np.asarray(pc.list_flatten(lists.values).to_numpy()).reshape(len(lists), widths[0])


def _of_unit_length(values: np.ndarray, run: Run, path: Path) -> Vectors:
    if values.shape[1] < 2:
        raise WorkbenchError("A vector needs at least two numbers.", _FORMS, file=path)
    vectors = np.empty(values.shape, np.float32)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK].astype(np.float64)
        with np.errstate(all="ignore"):
            block /= np.abs(block).max(axis=1, keepdims=True)  # so that no square overflows
            vectors[start : start + _BLOCK] = block / np.linalg.norm(block, axis=1, keepdims=True)
    if len(unusable := np.flatnonzero(np.isnan(vectors.sum(axis=1)))):
        raise WorkbenchError(
            "{count:,} example(s) (has|have) a vector that is all zeros, or holds NaN or infinity: {ids}.",
            "Compute those again.",
            file=path,
            count=len(unusable),
            ids=run.columns["id"].strings.take(unusable[:5]).to_pylist(),
        )
    return vectors
