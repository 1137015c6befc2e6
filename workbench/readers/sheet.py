"""What a format's reader is given, and the table that it gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from workbench.arrays import Ints
from workbench.core import column_names
from workbench.core.column import Column, as_text
from workbench.errors import Notices
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.source import Source


@dataclass(frozen=True)
class Reading:
    options: Options
    notices: Notices = field(default_factory=Notices)
    progress: Progress = field(default_factory=Progress)
    role: str | None = None  # what a side file was given for
    wants_label_sets: bool = False  # though each line may have just one label
    wants_tags: bool = False  # of tokens, though the file may pass for a classifier's


@dataclass(frozen=True)
class Sheet:
    file: str
    table: pa.Table
    lines: Ints | None = None
    named: bool = True  # False when the columns are only numbered
    roles: Sequence[tuple[str, str]] = ()  # (role, column) pairs that the format settles; "" for no column
    task: str | None = None  # if the format settles that too
    may_cover_more: bool = False  # examples than the run does, as the references of a whole data set may
    is_unordered: bool = False  # its writer keeps no order, so it can be joined only by ID
    card: Mapping[str, str] = field(default_factory=dict)  # what the file says of its model and data set
    classes: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # by column, the names of its numbers
    index: Mapping[str, Literal["written", "restored"]] = field(
        default_factory=dict
    )  # a data frame's, by column
    format: str = ""  # as --format names it
    around: Mapping[str, tuple[Column, ...]] = field(default_factory=dict)  # by column, as `Column` has it
    parts: tuple[Path, ...] = ()  # the files of a folder that an export might be written over

    @property
    def columns(self) -> list[Column]:
        pairs = zip(self.table.column_names, self.table.columns, strict=True)
        return [
            Column(
                name,
                _plain(values),
                self.file,
                self.lines,
                self.classes.get(name, ()),
                (),
                self.index.get(name, ""),
                self.around.get(name, ()),
            )
            for name, values in pairs
        ]


# A side file, with the role that it was given for.
Side = tuple[str | None, Sheet]


@dataclass(frozen=True)
class Format:
    read: Callable[[Source, Reading], Sheet]
    recognise: Callable[[Source], bool] = lambda source: False
    binary: bool = False  # Otherwise the source arrives as UTF-8.


def _plain(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """The values in one of the few Arrow types that the rest of the program handles."""
    if (kind := _plain_type(values.type)) == values.type:
        return values
    return pa.chunked_array([_cast(chunk, kind) for chunk in values.chunks], kind)


def _plain_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return _plain_type(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType) and pa.types.is_nested(kind.storage_type):
        return _plain_type(kind.storage_type)
    if pa.types.is_null(kind) or pa.types.is_string_view(kind) or pa.types.is_decimal(kind):
        return pa.large_string()
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    if pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        items = _plain_type(kind.value_type)
        return kind if items == kind.value_type else pa.large_list(items)
    if pa.types.is_struct(kind):
        return pa.struct([each.with_type(_plain_type(each.type)) for each in kind])
    return pa.float64() if pa.types.is_float16(kind) else kind


def _cast(values: pa.Array, kind: pa.DataType) -> pa.Array:
    try:
        if isinstance(values, pa.DictionaryArray):
            return values.dictionary.cast(kind).take(values.indices)
        return values.cast(kind)
    except pa.ArrowException:
        # Arrow has no kernels for the views that Polars nests in lists and objects.
        return pa.array(values.to_pylist(), kind)


def table_of_records(records: Sequence[Mapping[str, Any]]) -> pa.Table:
    names = dict.fromkeys(name for record in records for name in record)
    return table_of_columns((name, [record.get(name) for record in records]) for name in names)


def table_of_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pa.Table:
    return table_of_columns((name, [row[i] for row in rows]) for i, name in enumerate(names))


def table_of_columns(columns: Iterable[tuple[str, Sequence[Any]]]) -> pa.Table:
    pairs = [(as_text(name) or "", as_written(name, values)) for name, values in columns]
    return pa.table([values for _, values in pairs], names=[name for name, _ in pairs])


def as_written(name: object, values: Sequence[Any]) -> pa.Array:
    """JSON values as one array. Objects stay text, since an array would give each the keys of all the others."""
    if not holds_scores(str(name)) and any(map(_holds_object, values)):
        return pa.array([as_text(value) for value in values], pa.large_string())
    return array_of(values)


def holds_scores(name: str) -> bool:
    """Whether a column's name says that its objects are only ever read as numbers."""
    return any(
        column_names.plain(name) in column_names.USUAL[role]
        for role in ("probs", "logits", "gold_probs", "logprobs")
    )


def _holds_object(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_holds_object, value[:3])))


def array_of(values: Sequence[Any]) -> pa.Array:
    """Python values as one array. Where no type holds them all exactly, they become text."""
    kinds = {type(value) for value in values if value is not None and value == value}
    if list in kinds and len(kinds) > 1:
        values = [value if value is None or isinstance(value, list) else [value] for value in values]
    # Arrow would quietly turn true into 1.0 among numbers.
    if not (bool in kinds and len(kinds) > 1):
        try:
            return pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
            pass
    if list in kinds:
        lists = [None if value is None else [as_text(item) for item in value] for value in values]
        return pa.array(lists, pa.list_(pa.large_string()))
    return pa.array([as_text(value) for value in values], pa.large_string())
