"""What the review file holds about examples, and about the tags themselves."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.review.database import Database, author, now

SEEN = ""  # the tag that says only that its author has looked at the example


class Entry(NamedTuple):
    """A tag, note, correction or verdict on one example."""

    split: str
    example: str
    text: str
    author: str
    time: str
    fingerprint: str


Record = tuple[str, Any]  # a table, and one of its rows

TEXT_COLUMN = {"taggings": "tag", "notes": "note", "corrections": "label", "verdicts": "verdict"}
_COLUMNS = {
    **{table: ("split", "example", column, "author") for table, column in TEXT_COLUMN.items()},
    "tags": ("position", "name"),
    "saved": ("kind", "name", "value"),
}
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
        return {row.example for _, row in (*self.removed, *self.added) if isinstance(row, Entry)}

    def reversed(self) -> "Change":
        return Change(self.added, self.removed)


@dataclass(frozen=True)
class Contents:
    tags: list[str] = field(default_factory=list)  # in order of first use
    entries: list[tuple[str, Entry]] = field(default_factory=list)
    saved: dict[tuple[str, str], str] = field(default_factory=dict)  # by kind and name


class Store(Database):
    def read(self, every_split: bool = False) -> Contents:
        with self._reading() as connection:
            where = {} if every_split else {"split": self.split}
            return Contents(
                [name for _, (_, name) in _select(connection, "tags")],
                [each for table in TEXT_COLUMN for each in _select(connection, table, **where)],
                {(kind, name): value for _, (kind, name, value) in _select(connection, "saved")},
            )

    def _change(self, plan: Callable[[sqlite3.Connection, Change], object]) -> Change:
        """Planned inside the transaction, as another process may have written since this one last looked."""
        change = Change()
        with self._writing() as connection:
            plan(connection, change)
            return _write(connection, change)

    def apply(self, change: Change) -> Change:
        """Returns the part of it that was not so already."""
        with self._writing() as connection:
            return _write(connection, change)

    def annotate(
        self,
        examples: Sequence[tuple[str, str]],
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        values: Mapping[str, str] | None = None,
    ) -> Change:
        """Change (example, fingerprint) pairs. `values` has a text for a table that holds one an example."""
        stamp = author(), now()

        def plan(connection: sqlite3.Connection, change: Change) -> None:
            for example, fingerprint in examples:
                where = {"split": self.split, "example": example}
                for held in _select(connection, "taggings", **where) if remove else ():
                    if held[1].text in remove and held[1].text not in add:
                        change.removed.append(held)
                change.added.extend(
                    ("taggings", Entry(self.split, example, tag, *stamp, fingerprint)) for tag in add
                )
                for table, text in (values or {}).items():
                    before = _select(connection, table, **where)
                    if [entry.text for _, entry in before] != [text]:
                        change.removed.extend(before)
                        change.added.extend(
                            [(table, Entry(self.split, example, text, *stamp, fingerprint))] if text else []
                        )
            # To tag an example again is to have seen it as it now is.
            for table in TEXT_COLUMN if add or any((values or {}).values()) else ():
                connection.executemany(
                    f"UPDATE {table} SET fingerprint = ?3 WHERE split = ?1 AND example = ?2 AND fingerprint != ?3",
                    [(self.split, *example) for example in examples],
                )

        return self._change(plan)

    def save(self, kind: str, values: Mapping[str, str]) -> Change:
        """An empty value forgets the name. What is saved about a tag makes the tag exist."""

        def plan(connection: sqlite3.Connection, change: Change) -> None:
            known = _select(connection, "tags")
            last = max((position for _, (position, _) in known), default=0)
            for i, (name, value) in enumerate(values.items(), 1):
                change.removed.extend(_select(connection, "saved", kind=kind, name=name))
                change.added.extend([("saved", (kind, name, value))] if value else [])
                change.added.extend(
                    [("tags", (last + i, name))] if value and kind in (DESCRIPTION, RULE) else []
                )

        return self._change(plan)

    def rename(self, old: str, new: str | None) -> Change:
        """In every split. A name that exists merges the two, and None deletes the tag."""

        def plan(connection: sqlite3.Connection, change: Change) -> None:
            saved = [
                each
                for kind in (DESCRIPTION, RULE)
                for each in _select(connection, "saved", kind=kind, name=old)
            ]
            tags, entries = _select(connection, "tags", name=old), _select(connection, "taggings", tag=old)
            change.removed.extend([*tags, *saved, *entries])
            if new is None:
                return
            change.added.extend((table, (row[0], new)) for table, row in tags)
            change.added.extend((table, entry._replace(text=new)) for table, entry in entries)
            for _, (kind, _, value) in saved:
                held = _select(connection, "saved", kind=kind, name=new)
                both = [*(row[2] for _, row in held), value]
                joined = (
                    " or ".join(f"({each})" for each in both) if held and kind == RULE else " ".join(both)
                )
                change.removed.extend(held)
                change.added.append(("saved", (kind, new, joined)))

        return self._change(plan)


def _select(connection: sqlite3.Connection, table: str, **where: str) -> list[Record]:
    condition = " AND ".join(f"{column} = ?" for column in where) or "1"
    rows = connection.execute(
        f"SELECT * FROM {table} WHERE {condition} ORDER BY rowid", tuple(where.values())
    )
    return [(table, Entry(*row) if table in TEXT_COLUMN else row) for row in rows]


def _write(connection: sqlite3.Connection, change: Change) -> Change:
    def done(records: Iterable[Record], statement: Callable[[str, Any], tuple[str, Any]]) -> list[Record]:
        return [record for record in records if connection.execute(*statement(*record)).rowcount]

    def delete(table: str, row: Any) -> tuple[str, Any]:
        columns = _COLUMNS[table]
        return f"DELETE FROM {table} WHERE {' AND '.join(f'{each} = ?' for each in columns)}", row[
            : len(columns)
        ]

    def insert(table: str, row: Any) -> tuple[str, Any]:
        # An undo must not overwrite a note that someone else has written since.
        return f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row

    written = Change(done(change.removed, delete), done(change.added, insert))
    for tag in dict.fromkeys(
        row.text for table, row in written.added if table == "taggings" and row.text != SEEN
    ):
        connection.execute("INSERT OR IGNORE INTO tags (name) VALUES (?)", (tag,))
    return written
