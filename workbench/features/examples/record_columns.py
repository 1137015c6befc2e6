"""The records of many examples at once, a column at a time.

Most examples have no annotation and nothing to hide, so their values are copied. The others are made one by one.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.column import Column, encode, to_mask
from workbench.core.selection import Selection
from workbench.core.text.masking import ExampleText
from workbench.features.causes.account import Account
from workbench.features.causes.search import Causes
from workbench.features.examples.records import (
    cell_of,
    cell_values,
    examples,
    field_names,
    judgements,
    of_other_run,
    record_of,
    score_values,
    texts_of,
)
from workbench.redaction import Redactor
from workbench.redaction.columns import MEASUREMENT
from workbench.redaction.screening import may_hold_values

RecordColumns = dict[str, list[Any]]

_BATCH = 8192  # no more than the detectors remember, so that no text is searched twice
_MOST_CHARACTERS = 2_000_000  # in a batch, so that long texts can be cancelled soon
_MAY_BE_CONTROL = r"[^\t\n -~]"


def record_columns(
    selection: Selection, rows: Ints, redactor: Redactor, with_texts: bool, account: Account
) -> Iterator[RecordColumns]:
    """Batches of what `record_of` gives for each example."""
    records = _Records(selection, redactor, with_texts, account)
    texts = selection.workspace.task.texts.values()
    length = sum(each.strings.nbytes for each in texts) // len(selection.workspace.run)
    size = int(np.clip(_MOST_CHARACTERS // (length + 1), 1, _BATCH))
    return (records.of(rows[start : start + size]) for start in range(0, len(rows), size))


class _Records:
    def __init__(self, selection: Selection, redactor: Redactor, with_texts: bool, account: Account) -> None:
        self._selection, self._redactor, self._with_texts = selection, redactor, with_texts
        self._workspace, self._account = selection.workspace, account
        self._name = cache(redactor.name)
        self._names = field_names(selection, redactor, with_texts)

    def of(self, rows: Ints) -> RecordColumns:
        texts = texts_of(self._selection, rows)
        copied, is_special = self._copied(rows, texts)
        # A task's own columns, and a conversation, have no copies.
        if "messages" in self._workspace.run.columns or not set(self._names) <= set(copied):
            copied, is_special[:] = {name: [None] * len(rows) for name in self._names}, True
        for name, column in texts.items():
            is_special |= self._has_hidden(name, column, ~is_special)
        places = np.flatnonzero(is_special)
        found = examples(self._selection, rows[places], self._redactor, account=self._account)
        for place, example in zip(places.tolist(), found, strict=True):
            for name, value in record_of(self._selection, example, self._with_texts).items():
                copied[name][place] = value
        return {name: copied[name] for name in self._names}

    def _copied(self, rows: Ints, texts: Mapping[str, Column]) -> tuple[RecordColumns, Mask]:
        """The values as they stand, and the rows for which they will not do."""
        selection, redactor, workspace = self._selection, self._redactor, self._workspace
        is_special = self._is_annotated[rows]
        columns: RecordColumns = {"id": list(workspace.identity.shown(rows, redactor))}
        columns |= {name: each.strings.to_pylist() for name, each in texts.items() if self._with_texts}
        columns |= {side: self._labels(each) for side, each in selection.scored.labels_of(rows).items()}
        columns |= {name: score_values(each) for name, each in selection.scored.scores_of(rows, True).items()}
        columns |= of_other_run(selection, rows, redactor, True)
        for name, column in workspace.fields.metadata.items():
            columns[redactor.name(name)], is_changed = self._cells(redactor.name(name), column, rows)
            is_special |= is_changed
        for name in ("tags", "tagged_parts") if workspace.tagged_parts else ("tags",):
            columns[name] = [[] for _ in range(len(rows))]
        blanks: dict[str, Any] = dict.fromkeys(["note", *judgements(workspace)], "")
        blanks |= {"stale": False} if workspace.annotations.stale else {}
        columns |= {name: [blank] * len(rows) for name, blank in blanks.items()}
        columns[workspace.extension(Causes).name] = self._account.kinds_of(rows)
        return columns, is_special

    @cached_property
    def _is_annotated(self) -> Mask:
        workspace, annotations = self._workspace, self._workspace.annotations
        holders = [*annotations.tagged.values(), *judgements(workspace).values()]
        holders += [annotations.notes, annotations.stale, workspace.tagged_parts]
        by_hand = mask_at([row for each in holders for row in each], len(workspace.run))
        return np.asarray(np.any([by_hand, *self._selection.scope.review.by_rule().values()], axis=0))

    def _labels(self, labels: Sequence[Any]) -> list[Any]:
        name = self._name
        return [name(each) if isinstance(each, str) else [*map(name, each)] for each in labels]

    def _cells(self, name: str, column: Column, rows: Ints) -> tuple[list[Any], Mask]:
        """Each distinct value is read once. The mask is of those that redaction changes."""
        codes, distinct = encode(column.take(rows).strings)
        holder = np.empty(len(distinct), np.int64)
        holder[codes] = rows
        redactor, alone = self._redactor, ExampleText({}, self._redactor)
        values, is_changed = cell_values(column, holder), np.zeros(len(distinct), bool)
        is_doubtful = np.ones(len(distinct), bool)
        if redactor.raw or redactor.policy.shows_measurements(name):
            is_doubtful = ~to_mask(pc.match_substring_regex(distinct, f"^(?:{MEASUREMENT})$"))
        for place, written in zip(
            np.flatnonzero(is_doubtful).tolist(), distinct.filter(is_doubtful).to_pylist(), strict=True
        ):
            values[place] = shown = cell_of(alone, name, written, values[place])
            is_changed[place] = isinstance(shown, str) and shown != written
        return list(map(values.__getitem__, codes.tolist())), is_changed[codes]

    def _has_hidden(self, name: str, column: Column, among: Mask) -> Mask:
        redactor, texts = self._redactor, column.strings
        if column.around or redactor.masks(name.removeprefix("b.")):
            return among
        doubtful = among
        if redactor.raw or (redactor.policy.is_built_in and not redactor.policy.rules.are_tokenised):
            may_change = to_mask(pc.match_substring_regex(texts, _MAY_BE_CONTROL))
            doubtful = among & (may_change if redactor.raw else may_change | may_hold_values(texts))
        found = np.zeros(len(among), bool)
        found[doubtful] = [
            bool(redactor.spans(text)) or redactor.harmless(text) != text
            for text in texts.filter(doubtful).to_pylist()
        ]
        return found
