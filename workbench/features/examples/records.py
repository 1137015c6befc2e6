"""Examples as they are shown and exported. Only the rows asked for are redacted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints
from workbench.core.column import Column, take
from workbench.core.example import NO_LABEL, Example, Record, Scalar, ShownPart
from workbench.core.selection import Selection
from workbench.core.tagged_parts import TaggedPart
from workbench.core.text.masking import OTHER_OUTPUT, ExampleText
from workbench.core.workspace import Workspace
from workbench.features.causes.account import Account
from workbench.features.causes.search import Causes
from workbench.features.compare.agreement import RUNS_WRONG
from workbench.features.compare.pairing import CHANGES, agreement_of, pairing_if_any
from workbench.redaction import Redactor, trusted
from workbench.redaction.keyed import people_in

_BATCH = 4096
_HEAD, _TAIL, _CELL = 12_000, 2000, 600


def examples(
    selection: Selection,
    rows: Ints,
    redactor: Redactor,
    every_score: bool = True,
    abridged: bool = False,
    account: Account | None = None,
    context: str = "",
) -> Iterator[Example]:
    """`abridged` spares a list the redaction of very long texts. It must show nothing from near the cut.

    With an `account`, each example has its causes. What is hidden in `context` is hidden in them too.
    """
    name = selection.workspace.extension(Causes).name
    for start in range(0, len(rows), _BATCH):
        for example in _batch(
            selection, rows[start : start + _BATCH], redactor, every_score, abridged, context
        ):
            if account is not None:
                example = replace(example, cause={name: trusted(account.kinds_at(example.row))})
            yield example


def _abridged(text: str) -> str:
    """The end stays, as a name that signs off is also hidden further up."""
    return text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]}\n{text[-_TAIL:]}"


def record_of(selection: Selection, example: Example, with_texts: bool = True) -> Record:
    return example.record(with_texts, selection.task.exported(selection.scored, example, with_texts))


def field_names(selection: Selection, redactor: Redactor, with_texts: bool = True) -> list[str]:
    """The keys of every record, for the header of an export that may have no rows."""
    first = next(examples(selection, np.zeros(1, np.int64), redactor))
    return [*record_of(selection, first, with_texts), selection.workspace.extension(Causes).name]


def _batch(
    selection: Selection, rows: Ints, redactor: Redactor, every_score: bool, abridged: bool, context: str
) -> Iterator[Example]:
    workspace, scored = selection.workspace, selection.scored
    ids = workspace.identity.shown(rows, redactor)
    texts = {name: column.to_redact() for name, column in texts_of(selection, rows).items()}
    labels = scored.labels_of(rows)
    scores = {name: score_values(each) for name, each in scored.scores_of(rows, every_score).items()}
    name_of, errors = cache(redactor.name), selection.errors_at(rows).tolist()
    pairing, others = pairing_if_any(selection), of_other_run(selection, rows, redactor, every_score)
    messages = workspace.run.columns.get("messages")
    said: list[str] = messages.take(rows).strings.to_pylist() if messages else [""] * len(rows)
    # On screen a conversation has a pane of its own, and is too long to redact for each row of a list.
    exported = [name for name, each in workspace.fields.metadata.items() if each is messages and every_score]
    metadata = {
        redactor.name(name): list(
            zip(column.take(rows).strings.to_pylist(), cell_values(column, rows), strict=True)
        )
        for name, column in workspace.fields.metadata.items()
        if column is not messages
    }
    annotations, by_rule = workspace.annotations, selection.scope.review.by_rule()
    parts, judged = workspace.tagged_parts, judgements(workspace)
    for i, row in enumerate(rows.tolist()):
        whole = {name: values[i] for name, values in texts.items()}
        text = ExampleText(
            {name: _abridged(each) for name, each in whole.items()} if abridged else whole,
            redactor,
            people_in(said[i]) + context,
        )
        cells = {name: values[i] for name, values in metadata.items()}
        cut = {name: cell[0][:_CELL] for name, cell in cells.items() if abridged and len(cell[0]) > _CELL}
        cells |= {name: (each, each) for name, each in cut.items()}
        held = {side: values[i] for side, values in labels.items()}
        sets = {side: list(map(name_of, each)) for side, each in held.items() if isinstance(each, tuple)}
        yield Example(
            row=row,
            id=ids[i],
            is_error=errors[i],
            labels={
                side: name_of(each) if isinstance(each, str) else trusted(", ".join(sets[side]) or NO_LABEL)
                for side, each in held.items()
            },
            label_sets=sets,
            scores={name: each[i] for name, each in scores.items()},
            metadata={name: cell_of(text, name, *cell) for name, cell in cells.items()},
            tags=tuple(
                redactor.text(tag)
                for tag, held in annotations.tagged.items()
                if row in held or (tag in by_rule and by_rule[tag][row])
            ),
            other={name: each[i] for name, each in others.items()},
            judged={name: redactor.name(each.get(row, "")) for name, each in judged.items()},
            note=text.beside(annotations.notes.get(row, "")),
            is_stale=row in annotations.stale if annotations.stale else None,
            text=text,
            conversation={redactor.name(name): text.beside(said[i], name) for name in exported},
            compared=pairing.other.scored if pairing and pairing.shared[row] else None,
            parts=[_shown(each, text, whole) for each in parts.get(row, ())] if parts else None,
            is_whole=text.raw == whole and not cut,
        )


def _shown(tagged: TaggedPart, text: ExampleText, whole: Mapping[str, str]) -> ShownPart:
    part, redactor = tagged.part, text.placeholders.redactor
    # The offsets do not hold in a text that is abridged.
    words = text.part(*part) if part and text.raw[part.field] == whole[part.field] else trusted("")
    return ShownPart(
        redactor.text(tagged.tag), trusted(tagged.severity), redactor.text(tagged.author), part, words
    )


def texts_of(selection: Selection, rows: Ints) -> dict[str, Column]:
    texts = {name: column.take(rows) for name, column in selection.task.texts.items()}
    pairing = pairing_if_any(selection)
    if pairing and (output := pairing.other.workspace.task.texts.get("hypothesis")):
        texts[OTHER_OUTPUT] = output.take(np.where(pairing.shared[rows], rows, -1))
    return texts


def judgements(workspace: Workspace) -> dict[str, Mapping[int, str]]:
    """Each kind that the review has any of."""
    annotations = workspace.annotations
    judged = {"verdict": annotations.verdicts, "corrected_gold": annotations.corrections}
    judged["label_check"] = annotations.texts["label_checks"]
    return {name: each for name, each in judged.items() if each}


def score_values(scores: Floats | Ints) -> list[Any]:
    """As `defined` gives them, but whole numbers stay so."""
    if scores.dtype.kind != "f":
        return list(scores.tolist())
    return list(np.where(np.isfinite(scores), (scores + 0.0).astype(object), np.array(None)).tolist())


def of_other_run(
    selection: Selection, rows: Ints, redactor: Redactor, every_score: bool
) -> dict[str, list[Any]]:
    if (pairing := pairing_if_any(selection)) is None:
        return {}
    scored, name_of = pairing.other.scored, cache(redactor.name)
    columns: dict[str, list[Any]] = {}
    if labels := scored.labels_of(rows).get("pred"):
        columns["b.pred"] = [
            name_of(each) if isinstance(each, str) else [*map(name_of, each)] for each in labels
        ]
    scores = scored.scores_of(rows, every_score)
    columns |= {f"b.{name}": score_values(values) for name, values in scores.items() if name != "gold"}
    was_wrong, is_wrong = selection.errors[rows], pairing.other.errors[rows]
    changes = np.where(was_wrong == is_wrong, np.where(was_wrong, 2, 3), is_wrong)
    columns["change"] = [CHANGES[each] for each in changes.tolist()]
    for place in np.flatnonzero(~pairing.shared[rows]).tolist():
        for values in columns.values():
            values[place] = None
    if (agreement := agreement_of(selection)).size > 2:
        columns[RUNS_WRONG] = [
            None if x is None else int(x) for x in score_values(agreement.runs_wrong[rows])
        ]
    return columns


def cell_values(column: Column, rows: Ints) -> list[Any]:
    """Each value as a number where the whole column is written as plain numbers, and otherwise as text."""
    typed = column.typed
    if pa.types.is_floating(typed.type):
        return score_values(take(typed, rows).cast(pa.float64()).to_numpy())
    if pa.types.is_integer(typed.type) or pa.types.is_boolean(typed.type):
        return list(take(typed, rows).to_pylist())
    return [each if each or column.is_text else None for each in column.take(rows).strings.to_pylist()]


def cell_of(text: ExampleText, name: str, written: str, value: Scalar) -> Scalar:
    safe = text.beside(written, name)
    return safe if safe != written or isinstance(value, str) else value
