"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import NoneType
from typing import Any

from workbench.features.export.document import Document, as_cell

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def write(path: Path, document: Document, separator: str = ",") -> int:
    return _write(path, document.names, (batch.values() for batch in document.batches()), separator)


def write_rows(path: Path, names: Iterable[str], rows: Iterable[Iterable[Any]]) -> int:
    return _write(path, names, [zip(*rows, strict=True)], ",")


def _write(
    path: Path, names: Iterable[str], batches: Iterable[Iterable[Sequence[Any]]], separator: str
) -> int:
    """Returns how many cells start like a formula. An apostrophe keeps a spreadsheet from running those."""
    prefixed = 0

    def cell(value: Any) -> Any:
        nonlocal prefixed
        if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
            prefixed += 1
            return f"'{value}"
        return value

    def cells(values: Sequence[Any]) -> Sequence[Any]:
        kinds = set(map(type, values))
        values = [*map(as_cell, values)] if list in kinds else values
        if kinds <= {int, float, NoneType} or (kinds == {str} and not any(map(_FORMULA.match, set(values)))):
            return values
        return [each and cell(each) for each in values]

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(map(cell, names))
        for columns in batches:
            writer.writerows(zip(*map(cells, columns), strict=True))
    return prefixed
