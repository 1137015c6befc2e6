"""Tags on parts of examples, and whether each still lies on the words that it was put on."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.column import Column
from workbench.core.example import Part
from workbench.review.records import PartEntry

# The weights of MQM, the scheme by which translation reviewers mark errors.
SEVERITIES = {"minor": 1, "major": 5, "critical": 25}


class TaggedPart(NamedTuple):
    tag: str
    severity: str
    author: str
    part: Part | None  # None once its text has changed, since its offsets then point at other words
    is_whole: bool = False  # it covers all of its text


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=10).hexdigest()


def text_at(column: Column, row: int) -> str:
    return str(column.take(np.array([row])).strings[0].as_py())


def placed(
    entries: Mapping[int, Sequence[PartEntry]], texts: Mapping[str, Column]
) -> dict[int, list[TaggedPart]]:
    """Each example's tagged parts, in the order of its texts."""
    rows = np.array(sorted(entries), np.int64)
    fields = {each.field for held in entries.values() for each in held} & set(texts)
    written = {name: texts[name].take(rows).strings.to_pylist() for name in fields}
    found: dict[int, list[TaggedPart]] = {}
    for i, row in enumerate(rows.tolist()):
        for each in sorted(entries[row], key=lambda each: (each.field, each.start, each.end, each.text)):
            text = written[each.field][i] if each.field in written else None
            tagged = TaggedPart(each.text, each.severity, each.author, None)
            if text is not None and digest(text) == each.digest:
                is_whole = not (text[: each.start] + text[each.end :]).strip()
                tagged = tagged._replace(part=Part(each.field, each.start, each.end), is_whole=is_whole)
            found.setdefault(row, []).append(tagged)
    return found
