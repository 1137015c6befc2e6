"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench.features.export.document import Document, as_cell

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def write(path: Path, document: Document, separator: str = ",") -> None:
    write_rows(path, document.names, (record.values() for record in document.records()), separator)


def write_rows(path: Path, names: Iterable[str], rows: Iterable[Iterable[Any]], separator: str = ",") -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(map(_cell, names))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    value = as_cell(value)
    # A spreadsheet would run text that starts like a formula. The apostrophe keeps it text.
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value
