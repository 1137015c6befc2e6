"""What the TUI needs to ask about a run that could not be opened, and to save the answers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.errors import Unsettled
from workbench.privacy import Cleared, Door, one_line
from workbench.runs import manifest, names
from workbench.runs.run import ROW_NUMBER, Columns, Run

ROLES = tuple(names.USUAL)
_FIRST_ROWS = 5


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    shown: Cleared
    role: str
    values: list[Cleared]


def first_rows(question: Unsettled, door: Door) -> list[ColumnPreview]:
    if not isinstance(columns := question.columns, Columns):
        return []
    rows = np.arange(min(_FIRST_ROWS, len(columns)))
    listed = [(role, column) for role, each in columns.roles.items() for column in each] + [
        ("", c) for c in columns.metadata
    ]
    return [
        ColumnPreview(
            column.name,
            door.line(column.name),
            role,
            [
                one_line(door.placeholders().cell(column.name, value))
                for value in column.take(rows).strings.to_pylist()
            ],
        )
        for role, column in listed
        if column.name != ROW_NUMBER
    ]


def manifest_path(run: Run) -> Path | None:
    """Where the run's options could be saved, if anywhere."""
    return manifest.place_for(run.options, run.manifest)


def save_options(run: Run, path: Path) -> None:
    manifest.save(run.options, path)
