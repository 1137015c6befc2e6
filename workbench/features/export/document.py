"""What any export is written from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from workbench.arrays import Ints
from workbench.core.envelope import signature
from workbench.core.example import Example, Record
from workbench.core.selection import Selection
from workbench.core.test_split_log import EXPLORATORY
from workbench.features.causes.search import account_of
from workbench.features.compare.pairing import pairing_if_any
from workbench.features.examples.record_columns import RecordColumns, record_columns
from workbench.features.examples.records import examples, field_names
from workbench.features.export import unkeyed
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.redaction.controls import as_json


@dataclass(frozen=True)
class Document:
    selection: Selection
    rows: Ints
    redactor: Redactor
    with_texts: bool
    progress: Progress
    around: list[str] = field(default_factory=list)  # what a page shows besides the rows

    @cached_property
    def _mark(self) -> Record:
        return (
            {"exploratory": True}
            if self.selection.workspace.test_log.is_exploratory(self.selection.state.settings)
            else {}
        )

    @property
    def names(self) -> list[str]:
        return [*field_names(self.selection, self.redactor, self.with_texts), *self._mark]

    def examples(self, every_score: bool = True) -> Iterator[Example]:
        account = account_of(self.selection, self.progress)
        found = examples(self.selection, self.rows, self.redactor, every_score, account=account)
        for done, example in enumerate(found):
            self.progress.step("Exporting", done / len(self.rows))
            yield example

    def batches(self) -> Iterator[RecordColumns]:
        account, done = account_of(self.selection, self.progress), 0
        self.progress.step("Exporting", 0)
        for batch in record_columns(self.selection, self.rows, self.redactor, self.with_texts, account):
            done += (size := len(batch["id"]))
            yield batch | {name: [value] * size for name, value in self._mark.items()}
            self.progress.step("Exporting", done / len(self.rows))

    def records(self) -> Iterator[Record]:
        for batch in self.batches():
            yield from (dict(zip(batch, row, strict=True)) for row in zip(*batch.values(), strict=True))

    @property
    def about(self) -> dict[str, str]:
        """Where the rows came from, for the formats that have room to say."""
        notice = {"pseudonyms": unkeyed.NOTICE.render(self.redactor)} if self.has_unkeyed_pseudonyms else {}
        return self._origin | notice

    @property
    def has_unkeyed_pseudonyms(self) -> bool:
        return self._unkeyed_in_rows or unkeyed.in_texts(self.around, self.redactor)

    @cached_property
    def _unkeyed_in_rows(self) -> bool:
        selection, redactor = self.selection, self.redactor
        return unkeyed.in_rows(selection, self.rows, redactor) or unkeyed.in_texts(
            [selection.state.query, *map(redactor.name, selection.workspace.fields.metadata)], redactor
        )

    @cached_property
    def _origin(self) -> dict[str, str]:
        workspace, state, redactor = self.selection.workspace, self.selection.state, self.redactor
        pairing = pairing_if_any(self.selection)
        return {
            "run": redactor.line(workspace.run.name),
            "sha256": workspace.digest(),
            **({"b": redactor.line(pairing.compared.name)} if pairing else {}),
            "query": redactor.line(state.query),
            "threshold": redactor.line(workspace.task.decision(state.settings)),
            "signature": signature(self.selection),
            "redaction": "off" if redactor.raw else redactor.policy.coverage(),
            **({"exploratory": EXPLORATORY.render(redactor)} if self._mark else {}),
        }


def as_cell(value: Any) -> Any:
    """A value as the formats that have no lists write it."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return as_json(value)
    return "; ".join(value) if isinstance(value, list) else value
