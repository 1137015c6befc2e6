"""What Transformers' zero-shot pipeline returns: a text, and labels that are sorted by their scores in each row."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.core.column import as_text
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import Record, as_number, first_keys, first_objects, read_records
from workbench.readers.roles import assign_roles, declared_roles
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_KEYS = {"labels", "scores"}
_TEXT = "sequence"
_ROWS_TRIED = 20


def recognise(source: Source) -> bool:
    """In an ordinary table `labels` is gold, so the values must show what they are."""
    if not first_keys(source, _TEXT, *_KEYS) >= _KEYS:
        return False
    rows = first_objects(source, _ROWS_TRIED)
    ranked = [row for row in rows if _is_ranking(row)]
    if not ranked:
        return False
    # Gold labels vary in number and kind. A row with no ranking at all is left for `read` to refuse.
    sizes = {len(row["labels"]) for row in rows if isinstance(row.get("labels"), list)}
    kinds = {frozenset(row["labels"]) for row in ranked}
    is_alike = len(ranked) > 1 and len(kinds) == len(sizes) == 1 and sizes != {1}
    return is_alike or (_TEXT in rows[0] and len(ranked) * 2 >= len(rows))


def _is_ranking(row: Mapping[str, Any]) -> bool:
    labels, scores = row.get("labels"), row.get("scores")
    if not (isinstance(labels, list) and isinstance(scores, list) and len(labels) == len(scores) > 0):
        return False
    if not all(
        isinstance(a, str) and isinstance(b, int | float) for a, b in zip(labels, scores, strict=True)
    ):
        return False
    return len(set(labels)) == len(labels) and scores == sorted(scores, reverse=True)


def read(source: Source, reading: Reading) -> Sheet:
    # A line or an item may hold a batch.
    records = [
        batch.inner(each)
        for batch in read_records(source, reading)
        for each in (batch.value if isinstance(batch.value, list) else [batch.value])
    ]
    rows = [_scores(record) for record in records]
    draft = Draft(source.name, records)
    for name in dict.fromkeys(name for record in records for name in record.fields if name not in _KEYS):
        draft.add(name, [record.fields.get(name) for record in records])
    # Once a format settles some roles, the others are no longer looked for under every name.
    declared = [pair for pair in declared_roles(reading.options.col) if not pair[1].isdecimal()]
    named = assign_roles(draft.sheet(), declared).roles
    roles = {role: [column.name for column in each] for role, each in named.items() if role != "probs"}
    roles |= {"text": [_TEXT]} if _TEXT in draft.columns else {}
    draft.add("scores", [[{"label": label, "score": row[label]} for label in row] for row in rows], "probs")
    if reading.role == "pred" and "pred" not in roles:
        if any(abs(sum(row.values()) - 1) > 0.02 for row in rows):
            raise source.fault(
                "An example's scores do not add up to 1, as with multi_label=True, "
                "so its best label may not be its prediction.",
                "Give the file as --probs.",
            )
        draft.add_role("pred", [max(row, key=row.__getitem__) for row in rows])
    return replace(
        draft.sheet(), roles=[*((role, name) for role in roles for name in roles[role]), *draft.roles]
    )


def _scores(record: Record) -> dict[str, float]:
    labels, values = record.need("labels", list), record.need("scores", list)
    scores = [score for score in map(as_number, values) if score is not None and math.isfinite(score)]
    if len(scores) < len(values):
        raise record.fault("A score is not a number.")
    names = [as_text(label) or "" for label in labels]
    if not len(set(names)) == len(names) == len(scores) > 0:
        raise record.fault("The fields labels and scores must give each label once, with one score for each.")
    return dict(zip(names, scores, strict=True))
