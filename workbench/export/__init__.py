"""Writing annotated examples to a file, in the format that its extension names."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from workbench.arrays import Ints
from workbench.errors import Listed, WorkbenchError
from workbench.export import delimited, jsonl
from workbench.workspace import Selection
from workbench.workspace.examples import examples, field_names


@dataclass(frozen=True)
class Writer:
    write: Callable[[TextIO, Sequence[str], Iterable[dict[str, Any]]], None]
    escapes_controls: bool = False


WRITERS = {
    ".csv": Writer(delimited.write),
    ".tsv": Writer(partial(delimited.write, separator="\t")),
    ".jsonl": Writer(jsonl.write, escapes_controls=True),
}


class AlreadyExists(WorkbenchError):
    """The export would replace a file, and that was not asked for."""


def rows_to_export(selection: Selection, everything: bool = False) -> Ints:
    """The listed errors, in file order unless a sort was chosen."""
    rows = selection.listing.page() if selection.state.sort else selection.listed
    return rows if everything else rows[selection.errors[rows]]


def export(
    selection: Selection, path: Path, *, everything: bool = False, texts: bool = True, force: bool = False
) -> int:
    """Returns the number of examples written."""
    workspace = selection.workspace
    if (writer := WRITERS.get(path.suffix.lower())) is None:
        raise WorkbenchError(
            "The extension names no export format.",
            "Use one of: {known}.",
            file=path,
            known=Listed(list(WRITERS)),
        )
    rows = rows_to_export(selection, everything)
    door = workspace.door.for_data() if writer.escapes_controls else workspace.door
    mark = {"exploratory": True} if workspace.test_log.is_exploratory(selection.state.rule) else {}
    try:
        workspace.refuse_input(path)
        if path.resolve() == workspace.annotations.path.resolve():
            raise WorkbenchError("This is the review file.", "Choose another path.", file=path)
        if path.exists() and not force:
            raise AlreadyExists("This file exists already.", "Pass --force to replace it.", file=path)
        with _whole_or_nothing(path) as file:
            writer.write(
                file,
                [*field_names(selection, texts), *mark],
                (each.record(texts) | mark for each in examples(selection, rows, door)),
            )
    except OSError as error:
        raise WorkbenchError("It cannot be written: {why}.", file=path, why=error.strerror) from None
    return len(rows)


@contextmanager
def _whole_or_nothing(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
