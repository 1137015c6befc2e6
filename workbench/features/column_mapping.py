"""What the screen needs to ask about a run that could not be opened, and to save the answers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.core import column_names
from workbench.core.run import ROW_NUMBER, Columns, Run
from workbench.errors import NeedsInput
from workbench.readers import manifest
from workbench.readers.tagged import Sample
from workbench.redaction import Redactor, SafeText, one_line, trusted

ROLES = tuple(column_names.USUAL)
_FIRST_ROWS = 5
_FEW_COLUMNS = 8


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    shown: SafeText
    role: str
    values: list[SafeText]


def first_rows(question: NeedsInput, redactor: Redactor) -> list[ColumnPreview]:
    if not isinstance(columns := question.columns, Columns):
        return []
    rows = np.arange(min(_FIRST_ROWS, len(columns)))
    listed = [(role, column) for role, each in columns.roles.items() for column in each] + [
        ("", c) for c in columns.metadata
    ]
    if len(listed) > _FEW_COLUMNS:
        # Those that the readings are about would otherwise be out of sight.
        named = {value.partition("=")[2] for each in question.answers for _, value in each.options}
        listed.sort(key=lambda pair: not pair[0] and pair[1].name not in named)
    previews = []
    for role, column in listed:
        if column.name == ROW_NUMBER or (column.index == "restored" and not role):
            continue
        # The policy may mask a role, and it is not yet known which column has it.
        names = [role, column.name, *column.sources] if role else [*ROLES, column.name, *column.sources]
        is_masked = any(map(redactor.masks, filter(None, names)))
        # Nor is it known where the entities of a hidden type are.
        if redactor.policy.rules.types and not redactor.raw:
            is_masked |= not Sample(column.take(rows)).holds_only_tags
        cells = (
            trusted("[MASKED]") if is_masked else redactor.placeholders().cell(column.name, each)
            for each in column.take(rows).strings.to_pylist()
        )
        previews.append(ColumnPreview(column.name, redactor.line(column.name), role, [*map(one_line, cells)]))
    return previews


def place_for_answers(run: Run) -> Path | None:
    return manifest.place_for(run.options, run.manifest)


def save_answers(run: Run, path: Path) -> None:
    manifest.save(run.options, path)
