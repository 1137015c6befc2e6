"""What a Transformers classification pipeline returns: a label and a score, or several, for each example."""

import math

from workbench.core.column import as_text
from workbench.readers.formats.logs import zero_shot
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import Record, as_number, first_keys, is_array, read_records
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_KEYS = {"label", "score"}


def recognise(source: Source) -> bool:
    # JSON Lines of such objects is left alone: there `label` is usually gold.
    return is_array(source) and first_keys(source, "label") == _KEYS


def read(source: Source, reading: Reading) -> Sheet:
    if zero_shot.recognise(source):  # which is a pipeline too, to someone who passes --format pipeline
        return zero_shot.read(source, reading)
    records = read_records(source, reading)
    rows = [_scores(record) for record in records]
    draft = Draft(source.name, records)
    best = [max(row, key=row.__getitem__) for row in rows]
    if all(len(row) == 1 for row in rows):
        # If the labels are said to be gold, this is an ordinary table and the score no confidence.
        declared_gold = reading.role is None and ("gold", "label") in reading.options.col
        is_table = reading.role == "gold" or declared_gold
        draft.add("label", best, None if is_table else "pred")
        draft.add("score", [max(row.values()) for row in rows], None if is_table else "confidence")
        return draft.sheet()
    draft.add_role("probs", [[{"label": label, "score": row[label]} for label in row] for row in rows])
    if reading.role == "pred":
        if any(sum(row.values()) > 1.01 for row in rows):
            raise source.fault(
                "An example's scores add up to more than 1, so its best label may not be its only one.",
                "Give the file as --probs.",
            )
        draft.add_role("pred", best)
    return draft.sheet()


def _scores(record: Record) -> dict[str, float]:
    entries = record.value if isinstance(record.value, list) else [record.value]
    # Called on one text, a pipeline may still answer with a batch.
    if len(entries) == 1 and isinstance(entries[0], list):
        entries = entries[0]
    scores = {}
    for entry in map(record.inner, entries):
        if set(entry.fields) != _KEYS:
            raise record.fault("Each entry must have a label and a score, and nothing else.")
        score = as_number(entry.need("score", float, int, str))
        if score is None or math.isinf(score):
            raise record.fault("A score is not a number.")
        scores[as_text(entry.need("label", str, int)) or ""] = score
    if not scores or len(scores) < len(entries):
        raise record.fault(
            "A list is empty or repeats a label.", "Each list must hold the scores of one example."
        )
    return scores
