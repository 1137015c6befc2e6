"""The review file's tables within one transaction. Hashes are sealed on their way in, and opened on their way out."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbench.redaction.pseudonyms import UNKEYED
from workbench.review.records import ENTRIES, PARTS, SAMPLE, SEEN, TAGGED, TEXT_COLUMN, Change, Record
from workbench.review.seal import Examples, Seal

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
# How many of a table's first columns must match for a row to be removed, and for one to be there already.
_TO_REMOVE = {**dict.fromkeys(TEXT_COLUMN, 4), PARTS: 8, "tags": 2, "saved": 3}
_PRIMARY_KEY = {**dict.fromkeys(TEXT_COLUMN, 2), "taggings": 4, PARTS: 8}
_MAY_BE_SEALED = frozenset({"example", "label", "digest", "fingerprint", "value"})


class Tables:
    def __init__(
        self, connection: sqlite3.Connection, examples: Examples | None, is_writing: bool = False
    ) -> None:
        self._connection = connection
        self._examples = examples
        self._seal = Seal(connection, examples, is_writing)

    def select(self, table: str, **where: str) -> list[Record]:
        rows: Iterable[Any] = self._run(f"SELECT * FROM {table}", where, "ORDER BY rowid")
        if self._seal.secrets:
            rows = (
                tuple(
                    self._seal.opened(value) if column in _MAY_BE_SEALED else value
                    for column, value in zip(_COLUMNS[table], row, strict=True)
                )
                for row in rows
            )
        return [(table, ENTRIES[table](*row) if table in ENTRIES else row) for row in rows]

    def confirm(self, split: str, examples: Sequence[tuple[str, str]]) -> None:
        """To tag an example again is to have seen it as it now is. It takes (example, fingerprint) pairs."""
        sealed, spellings = self._seal.sealed, self._seal.spellings
        values = [(split, each, sealed(now)) for example, now in examples for each in spellings(example)]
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
        if self._seal.secrets:
            if (
                table in ENTRIES
                and self._run(f"SELECT 1 FROM {table}", _first(_PRIMARY_KEY[table], table, row)).fetchall()
            ):
                return False  # under another spelling, perhaps
            row = [
                self._seal.sealed(value) if self._is_telling(column, value, row) else value
                for column, value in zip(_COLUMNS[table], row, strict=True)
            ]
        statement = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})"
        return bool(self._connection.execute(statement, row).rowcount)

    def _is_telling(self, column: str, value: str, row: Sequence[Any]) -> bool:
        """Whether a guess could be tested against it. The rest stays open to a run that cannot unlock the seal."""
        if column == "example":
            return self._examples is None or not self._examples.is_harmless(value)
        if column == "value" and row[0] == SAMPLE and '"#' in value:
            return True
        return bool(UNKEYED.search(value)) if column in ("label", "value") else column in _MAY_BE_SEALED

    def _run(self, statement: str, where: Mapping[str, Any], ending: str = "") -> sqlite3.Cursor:
        choices = {
            column: self._seal.spellings(value) if column in _MAY_BE_SEALED else [value]
            for column, value in where.items()
        }
        matching = " AND ".join(
            f"{column} IN ({', '.join('?' * len(each))})" for column, each in choices.items()
        )
        values = [value for each in choices.values() for value in each]
        return self._connection.execute(f"{statement} WHERE {matching or 1} {ending}", values)


def _first(count: int, table: str, row: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(_COLUMNS[table][:count], row, strict=False))
