"""A sheet, put together column by column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.column import as_text
from workbench.readers.formats.logs.records import Record
from workbench.readers.sheet import Sheet, array_of

Picks = list[list[int]]  # for each question, the positions of some of its choices


@dataclass
class Draft:
    file: str
    records: Sequence[Record]
    task: str | None = None
    card: dict[str, str] = field(default_factory=dict)
    columns: dict[str, pa.Array] = field(default_factory=dict)
    roles: list[tuple[str, str]] = field(default_factory=list)

    def add(self, name: str, values: Sequence[Any] | pa.Array, role: str | None = None) -> None:
        name = as_text(name) or ""
        while name in self.columns:
            name += "_"
        self.columns[name] = values if isinstance(values, pa.Array) else array_of(values)
        if role is not None:
            self.roles.append((role, name))

    def add_role(self, role: str, values: Sequence[Any] | pa.Array) -> None:
        self.add(role, values, role)

    def add_if_any(self, name: str, values: Sequence[Any]) -> None:
        if any(value not in (None, "") for value in values):
            self.add(name, values)

    def add_references(self, references: Sequence[Sequence[str | None]]) -> None:
        """Add the references, as a column of lists if any example has several."""
        several = any(len(each) > 1 for each in references)
        values = [list(each) or None if several else next(iter(each), None) for each in references]
        self.add_role("reference", values)

    def add_scalars(self, prefix: str, objects: Sequence[Mapping[str, Any]]) -> None:
        """Free-form fields. The prefix keeps one named `label` or `split` from taking that role."""
        for name in dict.fromkeys(name for each in objects for name in each):
            values = [each.get(name) for each in objects]
            if not any(isinstance(value, list | dict) for value in values):
                self.add_if_any(f"{prefix}.{name}", values)

    def add_choice_texts(self, choices: Sequence[Sequence[str]], gold: Picks, pred: Picks) -> None:
        for name, picks in (("gold_choice", gold), ("pred_choice", pred)):
            rows = zip(choices, picks, strict=True)
            self.add(name, [" | ".join(texts[i] for i in picked) or None for texts, picked in rows])
        for i in range(max(map(len, choices))):
            self.add(f"choice_{letter(i)}", [texts[i] if i < len(texts) else None for texts in choices])

    def sheet(self) -> Sheet:
        numbers = [record.line for record in self.records]
        lines = None if None in numbers else np.array(numbers, np.int64)
        table = pa.table(self.columns)
        return Sheet(self.file, table, lines, roles=tuple(self.roles), task=self.task, card=self.card)


def letter(index: int) -> str:
    """The class of a choice: A to Z, then AA. What it stands for changes with the question."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
