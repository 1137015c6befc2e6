"""JSON Lines."""

from pathlib import Path

from workbench.features.export.document import Document
from workbench.redaction.controls import as_json


def write(path: Path, document: Document) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(as_json(record) + "\n" for record in document.records())
