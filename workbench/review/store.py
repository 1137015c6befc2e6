"""What the review file holds about examples, and about the tags themselves."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.review.database import Database, author, now
from workbench.review.looks import LOOK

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
Reword = Callable[[str], str]  # brings a note that names a tag up to date

TEXT_COLUMN = {
    "taggings": "tag",
    "notes": "note",
    "corrections": "label",
    "verdicts": "verdict",
    "causes": "cause",
    "label_checks": "decision",
    "rejections": "tags",
}
_COLUMNS = {
    **{table: ("split", "example", column, "author") for table, column in TEXT_COLUMN.items()},
    PARTS: ("split", "example", "tag", "author", "field", "start_offset", "end_offset", "digest"),
    "tags": ("position", "name"),
    "saved": ("kind", "name", "value"),
}
TAGGED = ("taggings", PARTS)  # the tables in which an example may have several entries
_ENTRIES: dict[str, Any] = {**dict.fromkeys(TEXT_COLUMN, Entry), PARTS: PartEntry}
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


@dataclass(frozen=True)
class Contents:
    tags: list[str] = field(default_factory=list)  # in order of first use
    entries: list[tuple[str, Entry | PartEntry]] = field(default_factory=list)
    saved: dict[tuple[str, str], str] = field(default_factory=dict)  # by kind and name
    stamp: object = None  # of the file, just before it was read


class Store(Database):
    """A change is planned inside its transaction, as another process may have written since the last read."""

    def read(self, every_split: bool = False) -> Contents:
        stamp = self.stamp()
        with self._reading() as connection:
            where = {} if every_split else {"split": self.split}
            return Contents(
                [name for _, (_, name) in _select(connection, "tags")],
                [each for table in _ENTRIES for each in _select(connection, table, **where)],
                {
                    (kind, name): value
                    for _, (kind, name, value) in _select(connection, "saved")
                    if kind != LOOK
                },
                stamp,
            )

    def apply(self, change: Change) -> Change:
        """Make a change, and return the part of it that was not so already."""
        with self._writing() as connection:
            return _write(connection, change)

    def annotate(
        self,
        examples: Sequence[tuple[str, str]],
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        values: Mapping[str, str] | None = None,
        reword: Reword | None = None,
    ) -> Change:
        """Change (example, fingerprint) pairs. `values` has a text for a table that holds one an example."""
        stamp = author(), now()
        change = Change()
        with self._writing() as connection:
            for example, fingerprint in examples:
                where = {"split": self.split, "example": example}
                for held in (
                    each for table in TAGGED if remove for each in _select(connection, table, **where)
                ):
                    if held[1].text in remove and held[1].text not in add:
                        change.removed.append(held)
                blank = Entry(self.split, example, "", *stamp, fingerprint)
                change.added.extend(("taggings", blank._replace(text=tag)) for tag in add)
                for table, text in (values or {}).items():
                    before = _select(connection, table, **where)
                    if [entry.text for _, entry in before] != [text]:
                        change.removed.extend(before)
                        if text:
                            change.added.append((table, blank._replace(text=text)))
            if reword and "notes" not in (values or {}):
                keys = {example for example, _ in examples}
                notes = _select(connection, "notes", split=self.split)
                _reword(change, [each for each in notes if each[1].example in keys], reword)
            if add or any((values or {}).values()):
                self._confirm(connection, examples)
            return _write(connection, change)

    def _confirm(self, connection: sqlite3.Connection, examples: Sequence[tuple[str, str]]) -> None:
        """To tag an example again is to have seen it as it now is."""
        for table in _ENTRIES:
            connection.executemany(
                f"UPDATE {table} SET fingerprint = ?3 WHERE split = ?1 AND example = ?2 AND fingerprint != ?3",
                [(self.split, *example) for example in examples],
            )

    def tag_part(self, blank: PartEntry, add: Sequence[str], remove: Sequence[str], seen: bool) -> Change:
        """`blank` has the example, the place and the severity. A tag leaves each part that this one overlaps."""
        blank, change = blank._replace(split=self.split, author=author(), time=now()), Change()
        with self._writing() as connection:
            wanted = {tag: blank._replace(text=tag) for tag in add}
            for table, held in _select(connection, PARTS, split=self.split, example=blank.example):
                is_here = (held.field, held.digest) == (blank.field, blank.digest)
                is_again = held.text in add and held.author == blank.author
                is_same = is_again and is_here and (held.start, held.end) == (blank.start, blank.end)
                is_covered = is_here and held.start < max(1, blank.end) and blank.start < max(1, held.end)
                if is_same and held.severity == blank.severity:
                    del wanted[held.text]
                # A part of a text that has since changed gives way to the same tag, put on again.
                elif (
                    is_same
                    or (is_again and held.field == blank.field and not is_here)
                    or (held.text in remove and is_covered)
                ):
                    change.removed.append((table, held))
            change.added.extend((PARTS, each) for each in wanted.values())
            if seen:
                change.added.append(
                    ("taggings", Entry(*blank[:2], SEEN, blank.author, blank.time, blank.fingerprint))
                )
            if add:
                self._confirm(connection, [(blank.example, blank.fingerprint)])
            return _write(connection, change)

    def save(self, kind: str, values: Mapping[str, str]) -> Change:
        """Save values by name. An empty one forgets the name. What is saved about a tag makes the tag exist."""
        change = Change()
        with self._writing() as connection:
            known = _select(connection, "tags")
            last = max((position for _, (position, _) in known), default=0)
            for i, (name, value) in enumerate(values.items(), 1):
                change.removed.extend(_select(connection, "saved", kind=kind, name=name))
                if value:
                    change.added.append(("saved", (kind, name, value)))
                if value and kind in (DESCRIPTION, RULE):
                    change.added.append(("tags", (last + i, name)))
            return _write(connection, change)

    def rename(self, old: str, new: str | None, reword: Reword) -> Change:
        """Rename a tag in every split. A name that exists merges the two, and None deletes the tag."""
        change = Change()
        with self._writing() as connection:
            saved = _select(connection, "saved", kind=DESCRIPTION, name=old)
            saved += _select(connection, "saved", kind=RULE, name=old)
            tags = _select(connection, "tags", name=old)
            entries = [each for table in TAGGED for each in _select(connection, table, tag=old)]
            change.removed.extend([*tags, *saved, *entries])
            for table, entry in _select(connection, "rejections"):
                if old in (names := entry.text.split(";")):
                    change.removed.append((table, entry))
                    if text := ";".join(filter(None, (new if each == old else each for each in names))):
                        change.added.append((table, entry._replace(text=text)))
            _reword(change, _select(connection, "notes"), reword)
            if new is None:
                return _write(connection, change)
            change.added.extend((table, (row[0], new)) for table, row in tags)
            change.added.extend((table, entry._replace(text=new)) for table, entry in entries)
            for _, (kind, _, value) in saved:
                held = _select(connection, "saved", kind=kind, name=new)
                both = [*(row[2] for _, row in held), value]
                is_two_rules = held and kind == RULE
                joined = " or ".join(f"({each})" for each in both) if is_two_rules else " ".join(both)
                change.removed.extend(held)
                change.added.append(("saved", (kind, new, joined)))
            return _write(connection, change)


def _reword(change: Change, notes: list[Record], reword: Reword) -> None:
    for table, entry in notes:
        if (text := reword(entry.text)) != entry.text:
            change.removed.append((table, entry))
            if text:
                change.added.append((table, entry._replace(text=text)))


def _matching(columns: Iterable[str]) -> str:
    return " AND ".join(f"{column} = ?" for column in columns) or "1"


def _select(connection: sqlite3.Connection, table: str, **where: str) -> list[Record]:
    statement = f"SELECT * FROM {table} WHERE {_matching(where)} ORDER BY rowid"
    rows = connection.execute(statement, tuple(where.values()))
    return [(table, _ENTRIES[table](*row) if table in _ENTRIES else row) for row in rows]


def _write(connection: sqlite3.Connection, change: Change) -> Change:
    written = Change()
    for table, row in change.removed:
        key = _COLUMNS[table]
        if connection.execute(f"DELETE FROM {table} WHERE {_matching(key)}", row[: len(key)]).rowcount:
            written.removed.append((table, row))
    for table, row in change.added:
        # An undo must not overwrite a note that someone else has written since.
        statement = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})"
        if connection.execute(statement, row).rowcount:
            written.added.append((table, row))
    tags = [row.text for table, row in written.added if table in TAGGED and row.text != SEEN]
    for tag in dict.fromkeys(tags):
        connection.execute("INSERT OR IGNORE INTO tags (name) VALUES (?)", (tag,))
    return written
