"""A log's JSON: the keys that it is recognised by, and its values, which remember their place for refusals."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from workbench.errors import Message, WorkbenchError
from workbench.readers import limits
from workbench.readers.formats import json_text, jsonl
from workbench.readers.sheet import Reading
from workbench.readers.source import Source

_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", float: "a number"}
_SPACE = re.compile(r"[ \t\r\n]*")
_FILLED = re.compile(rb"\S")
_FIRST_OBJECT = re.compile(rb"\s*+(?:\[\s*+){0,3}(?=\{)")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*+(?=\{)")
_TOKEN = re.compile(rb'"([^"\\]*+(?:\\.[^"\\]*+)*+)(?:"(\s*+:)?)?|([{\[])|([}\]])', re.DOTALL)
_MOST_TOKENS = 200_000


@dataclass(frozen=True)
class Record:
    value: Any
    file: str
    line: int | None = None
    place: str = ""  # such as `sample 3`, where the line alone would not find it

    def fault(self, cause: str, remedy: str = "", /, **values: object) -> WorkbenchError:
        cause = f"In {self.place}: {cause}" if self.place else cause
        return WorkbenchError(cause, remedy, file=self.file, line=self.line, **values)

    def inner(self, value: Any) -> "Record":
        return replace(self, value=value)

    @property
    def fields(self) -> Mapping[str, Any]:
        if not isinstance(self.value, dict):
            raise self.fault("A JSON object was expected.")
        return self.value

    def get(self, name: str, *kinds: type) -> Any:
        """A field of one of these types, or None if it is absent or null."""
        value = self.fields.get(name)
        if value is not None and type(value) not in kinds:
            wanted = Message(" or ".join(_KINDS[kind] for kind in kinds))
            raise self.fault("The field {name} must be {wanted}.", name=name, wanted=wanted)
        return value

    def need(self, name: str, *kinds: type) -> Any:
        if (value := self.get(name, *kinds)) is None:
            raise self.fault("The field {name} is missing.", name=name)
        return value

    def child(self, name: str) -> "Record":
        """The object under `name`, which is empty if there is none."""
        return self.inner(self.get(name, dict) or {})

    def items(self, name: str, noun: str) -> list["Record"]:
        values = self.get(name, list) or []
        return [Record(value, self.file, place=f"{noun} {i}") for i, value in enumerate(values, 1)]


def as_number(value: object) -> float | None:
    """A number, a boolean or a number written as text. None for anything else, and for NaN."""
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return None if math.isnan(number) else number


def read_document(source: Source) -> Record:
    json_text.check_depth(source)
    return Record(json_text.parse(_text(source), source.name), source.name)


def read_records(source: Source, reading: Reading) -> list[Record]:
    """The lines of JSON Lines, the items of an array, or a lone object."""
    if _is_lines(source):
        source = jsonl.whole_lines(source, reading)
        found = _lines(source)
    else:
        found = _items(_text(source), source.name)
    json_text.check_depth(source)
    records: list[Record] = []
    for record in found:
        if len(records) % 2000 == 0:
            reading.progress.step("Parsing JSON", (record.line or 0) / len(source.line_ends))
        records.append(record)
    if not records:
        raise source.fault("It is empty: there are no rows of data.")
    return records


def _text(source: Source) -> str:
    return str(memoryview(source.buffer), "utf-8", "replace")


def _is_lines(source: Source) -> bool:
    """Whether the first line is a whole value, and more follows it."""
    view = memoryview(source.buffer)
    if (first := _FILLED.search(view)) is None:
        return True
    end = int(source.line_ends[source.line_at(first.start()) - 1])
    if _FILLED.search(view, end) is None:
        return False
    try:
        json.loads(bytes(view[:end]), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _lines(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.stream(), 1):
        if line.strip():
            yield Record(json_text.parse(line.lstrip("\ufeff"), source.name, number), source.name, number)


def _items(text: str, file: str) -> Iterator[Record]:
    """The items of an array, decoded one by one to learn the line of each."""

    def skip(position: int) -> int:
        space = _SPACE.match(text, position)
        return space.end() if space else position

    decoder = json.JSONDecoder(strict=False)
    at, counted, line, count = skip(0), 0, 1, 0
    while text.startswith("," if count else "[", at):
        start = skip(at + 1)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            break
        line, counted, count = line + text.count("\n", counted, start), start, count + 1
        yield Record(value, file, line, f"record {count}")
        at = skip(end)
        if text.startswith("]", at) and skip(at + 1) == len(text):
            return
    # A lone object, an empty array, or a fault that the whole parse will name.
    if (whole := json_text.parse(text, file)) != []:
        yield Record(whole, file, 1)


def first_keys(source: Source, *clues: str) -> set[str]:
    """The keys of the file's first object, found without parsing the file.

    Empty unless the head mentions one of the keys in `clues`, so that other files cost no scan.
    """
    start = _FIRST_OBJECT.match(source.head)
    if start is None or not any(f'"{clue}"'.encode() in source.head for clue in clues):
        return set()
    return keys_at(source, start.end())


def first_objects(source: Source, most: int) -> list[Any]:
    """The file's first few objects, whether they are on lines or in arrays. Any damage ends them."""
    text = str(memoryview(source.buffer)[: limits.FIELD_BYTES], "utf-8", "replace")
    decoder, at = json.JSONDecoder(strict=False), 0
    found: list[Any] = []
    with suppress(ValueError, RecursionError):
        while len(found) < most and (gap := _BETWEEN_OBJECTS.match(text, at)):
            value, at = decoder.raw_decode(text, gap.end())
            found.append(value)
    return found


def keys_at(source: Source, start: int) -> set[str]:
    """The keys of the object that opens at byte `start`. It may run past the head, or be cut short."""
    keys, depth = set(), 0
    for token in islice(_TOKEN.finditer(memoryview(source.buffer), start), _MOST_TOKENS):
        if token[2] and depth == 1:
            keys.add(token[1].decode("utf-8", "replace"))
        elif token[3] or token[4]:
            depth += 1 if token[3] else -1
        if depth <= 0:
            break
    return keys


def is_array(source: Source) -> bool:
    return source.head.lstrip().startswith(b"[")
