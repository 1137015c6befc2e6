"""Markdown: where the rows came from, and one table."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench.features.export.document import Document, as_cell

_MARKUP = re.compile(r"[\\`*_\[\]|~$#!]")
# What would open a tag or an entity, or make a bare address into a link or a mention.
_AS_ENTITY = re.compile(r"[&<>@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def write(path: Path, document: Document) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f"# {escaped(document.about['run'])}\n\n")
        file.writelines(
            f"- {name}: {escaped(text)}\n" for name, text in document.about.items() if text and name != "run"
        )
        file.write("\n" + table_row(names := document.names) + "|" + " --- |" * len(names) + "\n")
        file.writelines(table_row(record.values()) for record in document.records())


def table_row(values: Iterable[Any]) -> str:
    cells = (
        "" if value is None else f"{value:.6g}" if isinstance(value, float) else escaped(str(as_cell(value)))
        for value in values
    )
    return f"| {' | '.join(cells)} |\n"


def escaped(text: str) -> str:
    text = _AS_ENTITY.sub(lambda match: f"&#{ord(match[0])};", _MARKUP.sub(r"\\\g<0>", text))
    return "<br>".join(text.splitlines())
