"""One JSON value: a list of records, or columns, in any of the shapes that pandas writes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.core import column_names
from workbench.errors import WorkbenchError
from workbench.readers.formats import json_text
from workbench.readers.hints import FAIR, hints
from workbench.readers.sheet import Reading, Sheet, table_of_columns, table_of_records, table_of_rows
from workbench.readers.source import Source
from workbench.readers.tagged import spans_in

_MOST_WRAPPING = 12  # keys


def recognise(source: Source) -> bool:
    start = source.head.lstrip()
    if start.startswith(b"["):
        # Transcripts start with [noise], and lists of labels come one a line.
        return start[1:].lstrip()[:1] in b'{["-0123456789]' and _is_one_value(source)
    return start.startswith(b"{") and start[1:].lstrip()[:1] in b'"}' and _is_one_value(source)


def _is_one_value(source: Source) -> bool:
    filled = [line.strip() for line in source.head_lines[:50] if line.strip()]
    if len(filled) > 1:
        return filled[0].endswith(("[", "{", ",")) or filled[1].startswith(("}", "]", ","))
    ends = source.line_ends
    return len(ends) < 2 or not source.buffer[int(ends[0]) :][:4096].to_pybytes().strip()


def read(source: Source, reading: Reading) -> Sheet:
    json_text.check_depth(source)
    value = json_text.parse(source.buffer.to_pybytes().decode(), source.name)
    if isinstance(value, dict):
        return _from_object(value, source.name, reading)
    if not isinstance(value, list):
        raise source.fault("This JSON is not a table.", "Save a list of records.")
    return _from_list(value, source.name, reading)


def _from_list(items: list[Any], file: str, reading: Reading) -> Sheet:
    if all(isinstance(item, dict) for item in items):
        items = _innermost(items) or items
        are_scores = reading.role == "probs" and items and not any(map(column_names.is_known, items[0]))
        return Sheet(file, table_of_records([{"probs": item} for item in items] if are_scores else items))
    if items and all(_is_spacys(item) for item in items):
        return Sheet(file, table_of_records([{"text": text, **spans} for text, spans in items]))
    if reading.role is not None:
        return Sheet(file, table_of_columns([(reading.role, items)]), roles=[(reading.role, reading.role)])
    if all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        names = [f"column_{i + 1}" for i in range(len(items[0]))]
        return Sheet(file, table_of_rows(names, items), named=False)
    odd = next(i for i, item in enumerate(items, 1) if not isinstance(item, dict))
    raise WorkbenchError(
        "Item {number} of the list is not a record.", "Save a list of objects.", file=file, number=odd
    )


def _is_spacys(item: Any) -> bool:
    """Its training examples are pairs of a text and its entities."""
    return isinstance(item, list) and [*map(type, item)] == [str, dict] and "entities" in item[1]


def _are_spans(part: Any) -> bool:
    """Of one example. Stretches of a recording have a start, an end and a label too, but also a prediction."""
    keys = part[0] if isinstance(part, list) and part and isinstance(part[0], dict) else ()
    return bool(keys and spans_in(part)) and not any(hints(key).pred >= FAIR for key in keys)


def _innermost(records: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """The examples, where they lie in groups within groups, as SQuAD's questions do in paragraphs."""
    first = records[0] if records else {}
    groups = [
        key for key, part in first.items() if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    if len(groups) != 1 or any(any(hints(key)) for key in first) or _are_spans(first[groups[0]]):
        return None
    inner = [
        {key: part for key, part in record.items() if key != groups[0]} | each
        for record in records
        if isinstance(record.get(groups[0]), list)
        for each in record[groups[0]]
        if isinstance(each, dict)
    ]
    own = first[groups[0]][0]
    return inner if "id" in own and any(any(hints(key)) for key in own) else _innermost(inner)


def _from_object(value: dict[str, Any], file: str, reading: Reading) -> Sheet:
    parts = list(value.values())
    if any(
        isinstance(part, list)
        and part
        and isinstance(part[0], dict)
        and {"role", "content"} <= part[0].keys()
        for part in parts
    ):
        return Sheet(file, table_of_records([value]))  # Its list is a conversation, and not the examples.
    if any(map(_are_spans, parts)) and any(isinstance(part, str) for part in parts):
        return Sheet(file, table_of_records([value]))
    if split := _names_and_rows(value):
        if not all(isinstance(row, list) and len(row) == len(split[0]) for row in split[1]):
            raise WorkbenchError("A row of data does not have one value for each column.", file=file)
        return Sheet(file, table_of_rows([str(name) for name in split[0]], split[1]))
    if len(inner := list(_inner_tables(value))) == 1:
        path, table = inner[0]
        reading.notices.guess("{file}: the examples were taken from {key}.", file=file, key=path)
        return (
            _from_object(table, file, reading)
            if isinstance(table, dict)
            else _from_list(table, file, reading)
        )
    columns = {key: part for key, part in value.items() if isinstance(part, list)}
    # Several models' predictions may be grouped in an object of columns.
    sizes = set(map(len, columns.values()))
    for key, group in value.items():
        if (
            isinstance(group, dict)
            and group
            and all(isinstance(each, list) and {len(each)} == sizes for each in group.values())
        ):
            columns |= {f"{key}.{name}": each for name, each in group.items()}
    tables = [key for key, part in columns.items() if part and isinstance(part[0], dict)]
    if len(tables) == 1 and sum(map(column_names.is_known, value)) < 2:
        reading.notices.guess("{file}: the examples were taken from {key}.", file=file, key=tables[0])
        return _from_list(value[tables[0]], file, reading)
    if parts and all(isinstance(part, dict) for part in parts):
        return Sheet(file, _nested_table(value))
    # Log-probabilities are a list for each example, so a flat list of them is one example's.
    is_record = any(
        column_names.plain(key) in column_names.USUAL["logprobs"]
        and isinstance(next(iter(part), None), float | int)
        for key, part in columns.items()
    )
    # One line of JSON Lines is one example, even if its values are lists.
    is_record |= Path(file).suffix.lower() in (".jsonl", ".ndjson") and (
        not {"tokens", "words"}.isdisjoint(columns)
        or (reading.role is None and (len(columns) < len(value) or len(set(map(len, columns.values()))) > 1))
    )
    if not is_record and (len(columns) > 1 or (columns and len(value) == 1)):
        return _from_columns(
            columns,
            file,
            reading,
            left_out=[key for key in value if not any(f"{name}.".startswith(f"{key}.") for name in columns)],
        )
    # Beside a file of gold, a map from IDs to values holds the predictions.
    role = reading.role or ("pred" if reading.options.gold or reading.options.ref else None)
    if role is not None and not any(map(column_names.is_known, value)):
        return Sheet(file, table_of_columns([("id", list(value)), (role, parts)]))
    return Sheet(file, table_of_records([value]))


def _names_and_rows(value: dict[str, Any]) -> tuple[list[Any], list[Any]] | None:
    lists = {column_names.plain(key): part for key, part in value.items() if isinstance(part, list)}
    names = next((lists[key] for key in ("columns", "column_names", "headers") if key in lists), None)
    rows = next((lists[key] for key in ("data", "values", "rows") if key in lists), None)
    return None if names is None or rows is None else (names, rows)


def _inner_tables(value: dict[str, Any], path: str = "") -> Iterator[tuple[str, Any]]:
    """The tables that a service's reply wraps in objects. An object with a role's name in it is no wrapping."""
    if len(value) > _MOST_WRAPPING or sum(map(column_names.is_known, value)) > 1:
        return
    for key, part in value.items():
        is_records = isinstance(part, list) and len(part) > 1 and isinstance(part[0], dict)
        if is_records or (isinstance(part, dict) and _names_and_rows(part)):
            yield path + key, part
        elif isinstance(part, dict):
            yield from _inner_tables(part, f"{path}{key}.")


def _from_columns(columns: dict[str, list[Any]], file: str, reading: Reading, left_out: list[str]) -> Sheet:
    if len({len(values) for values in columns.values()}) > 1:
        sizes = [f"{name} {len(values):,}" for name, values in columns.items()]
        raise WorkbenchError(
            "The columns differ in length: {sizes}.",
            "Each needs one value an example.",
            file=file,
            sizes=sizes,
        )
    if left_out:
        reading.notices.guess(
            "{file}: these keys are not columns, and were passed over: {keys}.", file=file, keys=left_out
        )
    return Sheet(file, table_of_columns(columns.items()))


def _nested_table(value: dict[str, dict[str, Any]]) -> pa.Table:
    """The table of columns that map an index to a value, or of IDs that map to records. Names tell which."""
    inner = list(dict.fromkeys(key for part in value.values() for key in part))
    if sum(map(column_names.is_known, inner[:200])) > sum(map(column_names.is_known, list(value)[:200])):
        has_ids = any(column_names.plain(key) in column_names.USUAL["id"] for key in inner)
        return table_of_records([part if has_ids else {"id": key, **part} for key, part in value.items()])
    return table_of_columns((name, [part.get(key) for key in inner]) for name, part in value.items())
