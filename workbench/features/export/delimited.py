"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench.features.export.document import Document, as_cell

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def write(path: Path, document: Document, separator: str = ",") -> int:
    return write_rows(path, document.names, (record.values() for record in document.records()), separator)


def write_rows(path: Path, names: Iterable[str], rows: Iterable[Iterable[Any]], separator: str = ",") -> int:
    """Returns how many cells start like a formula. An apostrophe keeps a spreadsheet from running those."""
    prefixed = 0

    def cell(value: Any) -> Any:
        nonlocal prefixed
        value = as_cell(value)
        if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
            prefixed += 1
            return f"'{value}"
        return value

    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(map(cell, names))
        writer.writerows(map(cell, row) for row in rows)
    return prefixed
