"""A column of gold answers, by its name and as SQuAD and TriviaQA shape it."""

from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.column import Column, as_text
from workbench.core.column_names import plain
from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.readers.cells import parsed_or_none
from workbench.readers.values import Values, word_count
from workbench.tasks.generation.answers.extraction import extract, gold_answer

_NAMES = ("answers", "gold_answers", "golden_answers", "reference_answers", "possible_answers", "gold_answer")
_SAMPLE, _PROSE = 100, 5
_KEYS = ("text", "aliases", "value")


def with_answers(columns: Columns, given: Given) -> Columns:
    if "reference" not in columns and "hypothesis" in columns and not given.stated & {"reference", "gold"}:
        named = [each for each in columns.metadata if plain(each.name) in _NAMES]
        columns = columns.assigned("reference", named[0]) if named else columns
    gold = columns.get("reference")
    if gold is None or "hypothesis" not in columns or plain(gold.name) not in ("answer", *_NAMES):
        return columns
    # Outputs that are objects too are set against gold as it is.
    are_objects = any(cell.startswith(("{", "[{")) for cell in Values(gold).cells)
    if not are_objects or any("{" in cell for cell in Values(columns["hypothesis"]).cells[:1]):
        return columns
    return columns.with_role("reference", _as_lists(gold), *columns.roles["reference"][1:])


def evidence(columns: Columns) -> Evidence | None:
    """Where gold is named as answers are, or most outputs mark one. Short answers would else pass for labels."""
    gold, outputs = columns["reference"], Values(columns["hypothesis"]).column
    if outputs.is_list:
        return None
    texts = outputs.strings[:_SAMPLE].to_pylist()
    is_named = plain(gold.name) in _NAMES[:-1] or (
        plain(gold.name) == "answer" and "text" in columns and np.mean([*map(word_count, texts)]) > _PROSE
    )
    are_marked = 2 * sum(extract(each).is_marked for each in texts) > len(texts)
    is_like_gold = any(extract(each).text != gold_answer(each) for each in gold.strings[:_SAMPLE].to_pylist())
    return Evidence(Fit.CERTAIN) if is_named or (are_marked and not is_like_gold) else None


def _as_lists(column: Column) -> Column:
    found = [_texts(parsed_or_none(cell)) if cell else [] for cell in column.strings.to_pylist()]
    if None in found:
        return column
    # No answer at all is what SQuAD 2.0 gives a question that cannot be answered.
    lists = [None if is_blank else each or [""] for each, is_blank in zip(found, column.blank, strict=True)]
    return column.holding(pa.array(lists, pa.list_(pa.large_string())))


def _texts(value: Any) -> list[str] | None:
    if isinstance(value, dict):
        parts = [_texts(value[key]) for key in _KEYS if key in value] or [None]
    elif isinstance(value, list):
        parts = [_texts(each) for each in value]
    else:
        return None if value is None else [as_text(value) or ""]
    return None if None in parts else [*dict.fromkeys(text for part in parts for text in part or ())]
