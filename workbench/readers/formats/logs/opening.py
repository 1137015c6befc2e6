"""The keys of a file's first JSON object, found without parsing the file."""

import re
from itertools import islice

from workbench.readers.source import Source

_FIRST_OBJECT = re.compile(rb"\s*+(?:\[\s*+){0,3}(?=\{)")
_TOKEN = re.compile(rb'"([^"\\]*+(?:\\.[^"\\]*+)*+)(?:"(\s*+:)?)?|([{\[])|([}\]])', re.DOTALL)
_MOST_TOKENS = 200_000


def first_keys(source: Source, *clues: str) -> set[str]:
    """Empty unless the head mentions one of the keys in `clues`, so that other files cost no scan."""
    start = _FIRST_OBJECT.match(source.head)
    if start is None or not any(f'"{clue}"'.encode() in source.head for clue in clues):
        return set()
    return keys_at(source, start.end())


def keys_at(source: Source, start: int) -> set[str]:
    """The keys of the object that opens at byte `start`. It may run past the head, or be cut short."""
    keys, depth = set(), 0
    for token in islice(_TOKEN.finditer(memoryview(source.buffer), start), _MOST_TOKENS):
        if token[2] and depth == 1:
            keys.add(token[1].decode("utf-8", "replace"))
        depth += bool(token[3]) - bool(token[4])
        if depth <= 0:
            break
    return keys


def is_array(source: Source) -> bool:
    return source.head.lstrip().startswith(b"[")
