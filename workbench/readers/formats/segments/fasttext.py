"""fastText's labelled lines, `__label__billing some text`, and its predictions, `__label__billing 0.91`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.readers.formats import lines
from workbench.readers.roles import columns_of
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.source import Source

_PREFIX = "__label__"
# fastText splits at ASCII white space only, and takes a label anywhere in the line.
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S*)\s*", re.ASCII)
_WORD = re.compile(r"\S+", re.ASCII)
_LABELS = pa.list_(pa.large_string())
_SCORED = pa.list_(pa.struct([("label", pa.large_string()), ("score", pa.float64())]))
_MOST = 1.001  # It adds 0.00001 to every probability.


@dataclass(frozen=True)
class _Predictions(Sheet):
    """Keeps every line's labels and probabilities, since the gold labels decide what shape `pred` takes."""

    labels: Sequence[list[str]] = ()
    scores: Sequence[list[float]] = ()


def recognise(source: Source) -> bool:
    if _PREFIX.encode() not in source.head:
        return False
    filled = list(islice(filter(None, map(str.strip, source.head_lines)), 50))
    if not filled:
        return False
    if filled[0].startswith(_PREFIX):
        # In a table with no header, a separator is stuck to the first label of every row.
        return not all(re.search("[,;]", line.split()[0]) for line in filled)
    ends_in_label = all(line.split()[-1].startswith(_PREFIX) and "\t" not in line for line in filled)
    return ends_in_label and source.suffix != ".csv" and not filled[0].startswith(("{", "["))


def read(source: Source, reading: Reading) -> Sheet:
    options, role = reading.options, reading.role
    if role is None:
        role = "pred" if options.gold and not (options.pred or options.probs) else "gold"
    plain = lines.read(source, reading)
    if role in ("pred", "probs"):
        return _predictions(plain.columns[0], reading)
    if reading.role is None or (role in ("gold", "text") and _PREFIX.encode() in source.head):
        return _labelled(plain.columns[0], reading)
    return plain  # --format reaches every side file.


def _labelled(column: Column, reading: Reading) -> Sheet:
    labels, texts = [], []
    for row, line in enumerate(column.values.to_pylist()):
        parts = _LABEL.split(line)
        if "" in parts[1::2]:
            raise column.fault(row, "A label has no name.", "The file may be cut short.")
        labels.append(list(dict.fromkeys(parts[1::2])))
        texts.append("".join(parts[::2]).strip())
    columns = {"text": pa.array(texts, pa.large_string())} if any(texts) or reading.role == "text" else {}
    if reading.role != "text":
        several = reading.wants_label_sets or any(len(each) > 1 for each in labels)
        columns["gold"] = pa.array([each or None for each in labels], _LABELS) if several else _firsts(labels)
    return Sheet(column.file, pa.table(columns), column.lines, roles=[(name, name) for name in columns])


def _predictions(column: Column, reading: Reading) -> Sheet:
    rows = [_WORD.findall(line) for line in column.values.to_pylist()]
    first = next((words for words in rows if words), [])
    is_scored = len(first) > 1 and not first[1].startswith(_PREFIX)
    shape = "each label needs a probability from 0 to 1" if is_scored else "it must hold only labels"
    labels, scores = [], []
    for row, words in enumerate(rows):
        names, numbers = (words[::2], [_number(word) for word in words[1::2]]) if is_scored else (words, [])
        are_labels = all(name.startswith(_PREFIX) and name != _PREFIX for name in names)
        are_scores = len(numbers) == len(names) and all(0 <= each <= _MOST for each in numbers)
        if not are_labels or (is_scored and not are_scores):
            raise column.fault(
                row,
                "This is not a line of fastText predictions: {shape}.",
                "Give the whole output of fasttext predict or predict-prob.",
                shape=shape,
            )
        if len(set(names)) < len(names):
            raise column.fault(row, "A label is predicted twice.", "Two lines may have run together.")
        if is_scored and len(names) > 1:
            order = sorted(range(len(names)), key=numbers.__getitem__, reverse=True)
            names, numbers = [names[i] for i in order], [numbers[i] for i in order]
        labels.append([name.removeprefix(_PREFIX) for name in names])
        scores.append(numbers)
    sheet = _Predictions(column.file, pa.table({}), column.lines, labels=labels, scores=scores)
    return _shaped(sheet, several=reading.wants_label_sets)


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def _firsts(labels: Sequence[list[str]]) -> pa.Array:
    return pa.array([each[0] if each else None for each in labels], pa.large_string())


def _shaped(sheet: _Predictions, several: bool) -> _Predictions:
    columns = {"pred": pa.array(sheet.labels, _LABELS) if several else _firsts(sheet.labels)}
    if (most := max(map(len, sheet.scores))) > 1 or (most and several):
        pairs = zip(sheet.labels, sheet.scores, strict=True)
        columns["probs"] = pa.array([list(zip(*pair, strict=True)) or None for pair in pairs], _SCORED)
    elif most:
        best = np.array([each[0] if each else np.nan for each in sheet.scores])
        columns["confidence"] = pa.array(best, from_pandas=True)
    return replace(sheet, table=pa.table(columns), roles=[(name, name) for name in columns])


def reconcile(sides: Sequence[Side], reading: Reading, base: Columns | None) -> list[Side]:
    """Predictions take after the gold labels: in lists if those are, and with the prefix if those have it."""
    if not any(role in ("pred", "probs") for role, _ in sides):
        return list(sides)
    if not reading.options.pred:
        # `fasttext predict` writes no probabilities, so its output can only be the predictions.
        sides = [
            ("pred" if isinstance(each, _Predictions) and not any(each.scores) else role, each)
            for role, each in sides
        ]
    given = [columns_of(sheet, reading) for role, sheet in sides if role == "gold"]
    known = given[0] if given else base
    if known is None or (gold := known.get("gold")) is None:
        return list(sides)
    result = []
    for role, sheet in sides:
        if isinstance(sheet, _Predictions):
            if _is_prefixed(gold):
                sheet = replace(sheet, labels=[[_PREFIX + name for name in each] for each in sheet.labels])
            if gold.is_list or _is_prefixed(gold):
                sheet = _shaped(sheet, gold.is_list or reading.wants_label_sets)
        elif role == "pred" and not _is_prefixed(gold):
            sheet = _without_prefix(sheet)
        result.append((role, sheet))
    return result


def _is_prefixed(column: Column) -> bool:
    values = pc.list_flatten(column.values[:64]) if column.is_list else column.values[:64]
    return any(isinstance(value, str) and value.startswith(_PREFIX) for value in values.to_pylist())


def _without_prefix(sheet: Sheet) -> Sheet:
    """A table that was saved from fastText's Python module still has the prefix."""
    table = sheet.table
    for position, column in enumerate(sheet.columns):
        if column.is_text and _is_prefixed(column):
            bare = pc.replace_substring_regex(column.values, f"^{_PREFIX}", "")
            table = table.set_column(position, column.name, bare)
    return sheet if table is sheet.table else replace(sheet, table=table)
