"""What the review file holds about examples."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from workbench.review.database import Database, author, now


class Entry(NamedTuple):
    """A tag or a note on one example."""

    example: str
    text: str
    author: str
    time: str
    fingerprint: str


Table = Literal["taggings", "notes"]
_TEXT_COLUMN: dict[Table, str] = {"taggings": "tag", "notes": "note"}


@dataclass(frozen=True)
class Change:
    """Entries that went and entries that came, so that the change can be taken back exactly."""

    removed: list[tuple[Table, Entry]] = field(default_factory=list)
    added: list[tuple[Table, Entry]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)

    @property
    def examples(self) -> set[str]:
        return {entry.example for _, entry in (*self.removed, *self.added)}

    def reversed(self) -> "Change":
        return Change(self.added, self.removed)


@dataclass(frozen=True)
class Saved:
    tags: list[str] = field(default_factory=list)  # in order of first use
    entries: list[tuple[Table, Entry]] = field(default_factory=list)


@dataclass(frozen=True)
class Store(Database):
    def read(self) -> Saved:
        with self._reading() as connection:
            tags = [name for (name,) in connection.execute("SELECT name FROM tags ORDER BY position")]
            return Saved(tags, [each for table in _TEXT_COLUMN for each in self._entries(connection, table)])

    def annotate(
        self, examples: Sequence[tuple[str, str]], add: Sequence[str], remove: Sequence[str], note: str | None
    ) -> Change:
        """Change the tags and notes of (example, fingerprint) pairs. An empty note clears the note."""
        stamp = author(), now()
        change = Change()
        # Read inside the transaction, as another process may have tagged since this one last looked.
        with self._writing() as connection:
            for example, fingerprint in examples:
                held = self._entries(connection, "taggings", example)
                change.removed.extend(
                    each for each in held if each[1].text in remove and each[1].text not in add
                )
                fresh = [tag for tag in add if all(entry.text != tag for _, entry in held)]
                change.added.extend(("taggings", Entry(example, tag, *stamp, fingerprint)) for tag in fresh)
                notes = [] if note is None else self._entries(connection, "notes", example)
                if note is not None and [entry.text for _, entry in notes] != [note]:
                    change.removed.extend(notes)
                    change.added.extend(
                        [("notes", Entry(example, note, *stamp, fingerprint))] if note else []
                    )
            self._write(connection, change)
            # To tag an example again is to have seen it as it now is.
            for table in _TEXT_COLUMN if add or note else ():
                connection.executemany(
                    f"UPDATE {table} SET fingerprint = ?3 WHERE split = ?1 AND example = ?2 AND fingerprint != ?3",
                    [(self.split, *example) for example in examples],
                )
        return change

    def apply(self, change: Change) -> None:
        with self._writing() as connection:
            self._write(connection, change)

    def _entries(
        self, connection: sqlite3.Connection, table: Table, *example: str
    ) -> list[tuple[Table, Entry]]:
        rows = connection.execute(
            f"SELECT example, {_TEXT_COLUMN[table]}, author, time, fingerprint FROM {table} "
            f"WHERE split = ? {'AND example = ?' if example else ''} ORDER BY rowid",
            (self.split, *example),
        )
        return [(table, Entry(*row)) for row in rows]

    def _write(self, connection: sqlite3.Connection, change: Change) -> None:
        for table, entry in change.removed:
            connection.execute(
                f"DELETE FROM {table} WHERE split = ? AND example = ? AND {_TEXT_COLUMN[table]} = ? AND author = ?",
                (self.split, entry.example, entry.text, entry.author),
            )
        for table, entry in change.added:
            # An undo must not overwrite a note that someone else has written since.
            connection.execute(
                f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?, ?, ?, ?)", (self.split, *entry)
            )
        for tag in dict.fromkeys(entry.text for table, entry in change.added if table == "taggings"):
            connection.execute("INSERT OR IGNORE INTO tags (name) VALUES (?)", (tag,))
