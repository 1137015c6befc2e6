"""The review file's tables within one transaction."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbench.review.records import ENTRIES, PARTS, SEEN, TAGGED, TEXT_COLUMN, Change, Record

_COLUMNS = {
    **{
        table: ("split", "example", column, "author", "time", "fingerprint")
        for table, column in TEXT_COLUMN.items()
    },
    PARTS: (
        "split",
        "example",
        "tag",
        "author",
        "field",
        "start_offset",
        "end_offset",
        "digest",
        "severity",
        "time",
        "fingerprint",
    ),
    "tags": ("position", "name"),
    "saved": ("kind", "name", "value"),
}
# How many of a table's first columns must match for a row to be removed.
_TO_REMOVE = {**dict.fromkeys(TEXT_COLUMN, 4), PARTS: 8, "tags": 2, "saved": 3}


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def select(self, table: str, **where: str) -> list[Record]:
        rows: Iterable[Any] = self._run(f"SELECT * FROM {table}", where, "ORDER BY rowid")
        return [(table, ENTRIES[table](*row) if table in ENTRIES else row) for row in rows]

    def confirm(self, split: str, examples: Sequence[tuple[str, str]]) -> None:
        """To tag an example again is to have seen it as it now is. It takes (example, fingerprint) pairs."""
        values = [(split, *each) for each in examples]
        for table in ENTRIES:
            self._connection.executemany(
                f"UPDATE {table} SET fingerprint = ?3 WHERE split = ?1 AND example = ?2 AND fingerprint != ?3",
                values,
            )

    def write(self, change: Change) -> Change:
        """Make a change, and return the part of it that was not so already."""
        written = Change()
        for table, row in change.removed:
            if self._run(f"DELETE FROM {table}", _first(_TO_REMOVE[table], table, row)).rowcount:
                written.removed.append((table, row))
        written.added.extend((table, row) for table, row in change.added if self._insert(table, row))
        tags = [row.text for table, row in written.added if table in TAGGED and row.text != SEEN]
        for tag in dict.fromkeys(tags):
            self._connection.execute("INSERT OR IGNORE INTO tags (name) VALUES (?)", (tag,))
        return written

    def _insert(self, table: str, row: Sequence[Any]) -> bool:
        """It replaces nothing, since an undo must not overwrite a note that someone else has written since."""
        statement = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})"
        return bool(self._connection.execute(statement, row).rowcount)

    def _run(self, statement: str, where: Mapping[str, Any], ending: str = "") -> sqlite3.Cursor:
        matching = " AND ".join(f"{column} = ?" for column in where)
        return self._connection.execute(f"{statement} WHERE {matching or 1} {ending}", [*where.values()])


def _first(count: int, table: str, row: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(_COLUMNS[table][:count], row, strict=False))
