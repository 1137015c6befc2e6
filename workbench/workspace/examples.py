"""Examples as they are shown and exported. Only the rows asked for are redacted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints, defined
from workbench.privacy import Cleared, Door, own
from workbench.runs.column import Column, take
from workbench.workspace.masking import OTHER_OUTPUT, ExampleText
from workbench.workspace.pairing import CHANGES
from workbench.workspace.selection import Selection

_BATCH = 4096
_HEAD, _TAIL = 12_000, 2000

Scalar = Cleared | int | float | bool | None


@dataclass(frozen=True)
class Example:
    row: int
    id: Cleared
    is_error: bool
    labels: Mapping[str, Cleared]
    label_sets: Mapping[str, list[Cleared]]  # where an example has several
    scores: Mapping[str, int | float | None]
    metadata: Mapping[Cleared, Scalar]
    tags: tuple[Cleared, ...]
    note: Cleared
    other: Mapping[str, Any]  # what the run that it is compared with made of it
    judged: Mapping[str, Cleared]  # its verdict and corrected gold label, in a run that has any
    is_stale: bool | None  # None in a run where no annotated example has changed
    text: ExampleText = field(repr=False, compare=False)
    is_whole: bool = True

    @property
    def texts(self) -> Mapping[str, Cleared]:
        return self.text.cleared

    def record(self, with_texts: bool = True) -> dict[str, Any]:
        """The example as one row of an export."""
        metadata: dict[str, Scalar] = {str(name): value for name, value in self.metadata.items()}
        texts = self.texts if with_texts else {}
        return {
            "id": self.id,
            **texts,
            **self.labels,
            **self.label_sets,
            **self.scores,
            **self.other,
            **metadata,
            "tags": list(self.tags),
            "note": self.note,
            **self.judged,
            **({} if self.is_stale is None else {"stale": self.is_stale}),
        }


def examples(
    selection: Selection, rows: Ints, door: Door, every_score: bool = True, abridged: bool = False
) -> Iterator[Example]:
    """`abridged` spares a list the redaction of very long texts. It must show nothing from near the cut."""
    for start in range(0, len(rows), _BATCH):
        yield from _batch(selection, rows[start : start + _BATCH], door, every_score, abridged)


def _abridged(text: str) -> str:
    """The end stays, as a name that signs off is also hidden further up."""
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]}\n{text[-_TAIL:]}"


def field_names(selection: Selection, door: Door, with_texts: bool = True) -> list[str]:
    """The keys of every record, for the header of an export that may have no rows."""
    return list(next(examples(selection, np.zeros(1, np.int64), door)).record(with_texts))


def _batch(
    selection: Selection, rows: Ints, door: Door, every_score: bool, abridged: bool
) -> Iterator[Example]:
    workspace, outcome = selection.workspace, selection.outcome
    ids = workspace.identity.shown(rows, door)
    texts = {name: column.take(rows).strings.to_pylist() for name, column in workspace.task.texts.items()}
    labels, scores = (
        outcome.labels_of(rows),
        {name: each.tolist() for name, each in outcome.scores_of(rows, every_score).items()},
    )
    name_of = cache(door.name)
    others = _of_other_run(selection, rows, door, every_score)
    if (pairing := selection.scope.rival) and (
        output := pairing.other.workspace.task.texts.get("hypothesis")
    ):
        texts[OTHER_OUTPUT] = output.take(np.where(pairing.shared[rows], rows, -1)).strings.to_pylist()
    metadata = {door.name(name): _values(column, rows) for name, column in workspace.fields.metadata.items()}
    annotations, by_rule = workspace.annotations, selection.scope.review.by_rule()
    judged = {"verdict": annotations.verdicts, "corrected_gold": annotations.corrections}
    for i, row in enumerate(rows.tolist()):
        whole = {name: values[i] for name, values in texts.items()}
        text = ExampleText(
            {name: _abridged(each) for name, each in whole.items()} if abridged else whole, door
        )
        held = {side: values[i] for side, values in labels.items()}
        sets = {side: list(map(name_of, each)) for side, each in held.items() if isinstance(each, tuple)}
        yield Example(
            row=row,
            id=ids[i],
            is_error=bool(selection.errors[row]),
            labels={
                side: name_of(each) if isinstance(each, str) else own(", ".join(sets[side]) or "(none)")
                for side, each in held.items()
            },
            label_sets=sets,
            scores={
                name: each[i] if isinstance(each[i], int) else defined(each[i])
                for name, each in scores.items()
            },
            metadata={name: _cell(text, name, *values[i]) for name, values in metadata.items()},
            tags=tuple(
                door.text(tag)
                for tag, held in annotations.tagged.items()
                if row in held or (tag in by_rule and by_rule[tag][row])
            ),
            other=others[i],
            judged={name: door.name(each.get(row, "")) for name, each in judged.items() if each},
            note=text.beside(annotations.notes.get(row, "")),
            is_stale=row in annotations.stale if annotations.stale else None,
            text=text,
            is_whole=text.raw == whole,
        )


def _of_other_run(selection: Selection, rows: Ints, door: Door, every_score: bool) -> list[dict[str, Any]]:
    if (pairing := selection.scope.rival) is None:
        return [{}] * len(rows)
    outcome, shared = pairing.other.outcome, pairing.shared[rows]
    columns: dict[str, list[Any]] = {
        f"b.{name}": [each if isinstance(each, int) else defined(each) for each in values.tolist()]
        for name, values in outcome.scores_of(rows, every_score).items()
        if name != "gold"
    }
    if labels := outcome.labels_of(rows).get("pred"):
        columns = {
            "b.pred": [
                door.name(each) if isinstance(each, str) else list(map(door.name, each)) for each in labels
            ],
            **columns,
        }
    was_wrong, is_wrong = selection.errors[rows], pairing.other.errors[rows]
    columns["change"] = [
        own(CHANGES[(2 if a else 3) if a == b else int(b)]) for a, b in zip(was_wrong, is_wrong, strict=True)
    ]
    return [
        {name: values[i] if shared[i] else None for name, values in columns.items()} for i in range(len(rows))
    ]


def _values(column: Column, rows: Ints) -> list[tuple[str, Any]]:
    """Each value as text, and as a number where the whole column is written as plain numbers."""
    strings = column.take(rows).strings.to_pylist()
    typed = column.typed
    if pa.types.is_integer(typed.type) or pa.types.is_floating(typed.type) or pa.types.is_boolean(typed.type):
        return list(zip(strings, take(typed, rows).to_pylist(), strict=True))
    return [(each, each if each or column.is_text else None) for each in strings]


def _cell(text: ExampleText, name: str, written: str, value: Any) -> Scalar:
    cleared = text.beside(written, name)
    if cleared != written or not (value is None or isinstance(value, int | float)):
        return cleared
    return defined(value) if isinstance(value, float) else value
