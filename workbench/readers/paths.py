"""Finding the column that `--col` names: by name, by position, by a path into its objects, or as a key of several."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import column_names
from workbench.core.column import Column
from workbench.readers.cells import decoded, parsed_or_none
from workbench.readers.sheet import as_written
from workbench.readers.values import Values

JOINER = "+"
_DEEPEST = 3


def find_column(columns: Sequence[Column], wanted: str) -> Column | None:
    return _whole(columns, wanted) or _inside(columns, wanted) or _joined(columns, wanted)


def is_position(wanted: str) -> bool:
    return all(part.strip().isdecimal() for part in wanted.split(JOINER))


def _whole(columns: Sequence[Column], wanted: str) -> Column | None:
    """The column found by exact name, then by position from 1, then by name in any case or without its group."""
    matches = [column for column in columns if column.name == wanted]
    if wanted.strip().isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        matches.append(columns[int(wanted) - 1])
    matches += [column for column in columns if column_names.plain(column.name) == column_names.plain(wanted)]
    matches += [column for column in columns if column.index and wanted == "index"]
    inner = [column for column in columns if column.name.endswith(f".{wanted}") and not wanted.isdecimal()]
    return next(iter(matches or (inner if len(inner) == 1 else [])), None)


def _inside(columns: Sequence[Column], wanted: str) -> Column | None:
    """`output.choices[0].text`, or `output.choices.0.text`. A row that lacks the path is missing."""
    for cut in reversed(list(re.finditer(r"[.\[]", wanted))):
        if (column := _whole(columns, wanted[: cut.start()])) is None:
            continue
        steps = re.findall(r"[^.\[\]]+", wanted[cut.start() :])
        values = [_at(each, steps) for each in _objects(column)]
        if steps and any(each is not None for each in values):
            inner = column.holding(as_written(steps[-1], values))
            return replace(inner, name=wanted, sources=(column.name,), classes=(), index="")
    return None


def _objects(column: Column) -> list[Any]:
    if column.is_text:
        return [parsed_or_none(each) for each in column.strings.to_pylist()]
    return list(decoded(column).values.to_pylist()) if pa.types.is_nested(column.values.type) else []


def _at(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif (
            isinstance(value, list)
            and re.fullmatch(r"-?[0-9]{1,9}", step)
            and -len(value) <= int(step) < len(value)
        ):
            value = value[int(step)]
        else:
            return None
    return value


def _joined(columns: Sequence[Column], wanted: str) -> Column | None:
    if JOINER not in wanted:
        return None
    parts = [_whole(columns, each.strip()) or _inside(columns, each.strip()) for each in wanted.split(JOINER)]
    return None if None in parts else key_of([each for each in parts if each is not None])


def key_of(parts: Sequence[Column]) -> Column:
    texts = [pc.utf8_trim_whitespace(each.strings).cast(pa.large_string()) for each in parts]
    values = pc.binary_join_element_wise(*texts, pa.scalar(JOINER, pa.large_string()))
    sources = tuple(name for each in parts for name in each.sources or (each.name,))
    return Column(
        JOINER.join(each.name for each in parts), values, parts[0].file, parts[0].lines, sources=sources
    )


def paths_in(column: Column) -> Iterator[str]:
    """The paths to the plain values in the column's first object."""

    def walk(value: Any, path: str, depth: int) -> Iterator[str]:
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
            yield from walk(value[0], f"{path}.0", depth)
        elif isinstance(value, dict) and depth < _DEEPEST:
            for key in (key for key in list(value)[:30] if re.fullmatch(r"[^.\[\]]+", str(key))):
                yield from walk(value[key], f"{path}.{key}", depth + 1)
        elif depth:
            yield path

    with suppress(ValueError, OverflowError):
        first = Values(column).column
        for value in _objects(first.take(np.array([first.blank.argmin()]))):
            yield from walk(value, column.name, 0)
