"""The rows of the review file's tables, and a change to them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

SEEN = ""  # the tag that says only that its author has looked at the example


class Entry(NamedTuple):
    """A tag, note, correction or other judgement on one example."""

    split: str
    example: str
    text: str
    author: str
    time: str
    fingerprint: str


class PartEntry(NamedTuple):
    """A tag on some characters of one of an example's texts."""

    split: str
    example: str
    text: str  # the tag
    author: str
    field: str
    start: int
    end: int
    digest: str
    severity: str
    time: str
    fingerprint: str


PARTS = "parts"
Record = tuple[str, Any]  # a table, and one of its rows

TEXT_COLUMN = {
    "taggings": "tag",
    "notes": "note",
    "corrections": "label",
    "verdicts": "verdict",
    "causes": "cause",
    "label_checks": "decision",
    "rejections": "tags",
}
TAGGED = ("taggings", PARTS)  # the tables in which an example may have several entries
ENTRIES: dict[str, Any] = {**dict.fromkeys(TEXT_COLUMN, Entry), PARTS: PartEntry}
DESCRIPTION, RULE, SLICE, SAMPLE = "description", "rule", "slice", "sample"


@dataclass(frozen=True)
class Change:
    """Records that went and records that came, so that the change can be taken back exactly."""

    removed: list[Record] = field(default_factory=list)
    added: list[Record] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)

    @property
    def examples(self) -> set[str]:
        return {row.example for _, row in (*self.removed, *self.added) if isinstance(row, Entry | PartEntry)}

    def reversed(self) -> "Change":
        return Change(self.added, self.removed)
