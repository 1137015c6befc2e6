"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def write(
    file: TextIO, names: Sequence[str], records: Iterable[dict[str, Any]], separator: str = ","
) -> None:
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_cell, names))
    writer.writerows(map(_cell, record.values()) for record in records)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = "; ".join(value)
    # A spreadsheet would run text that starts like a formula. The apostrophe keeps it text.
    is_formula = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value
