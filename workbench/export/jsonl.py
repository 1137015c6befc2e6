"""JSON Lines."""

from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from workbench.privacy.controls import as_json


def write(file: TextIO, names: Sequence[str], records: Iterable[dict[str, Any]]) -> None:
    file.writelines(as_json(record) + "\n" for record in records)
