"""The record of looks at a test split."""

import hashlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

from workbench.review.database import Database, author, now

OPENED, REPEATED = "opened", "repeated"
LOOK = "look"  # among the saved values, a hash of what someone has been shown


class Look(NamedTuple):
    time: str
    user: str
    kind: str
    detail: str
    why: str


class Written(NamedTuple):
    table: Literal["looks", "saved"]
    rowid: int | None


class Looks(Database):
    def read(self) -> list[Look]:
        with self._reading() as connection:
            statement = "SELECT time, user, kind, detail, why FROM looks WHERE split = ? ORDER BY rowid"
            return [Look(*row) for row in connection.execute(statement, (self.split,))]

    def add(self, kind: str, detail: str, why: str) -> Written:
        with self._writing() as connection:
            row = self.split, now(), author(), kind, detail, why
            return Written(
                "looks", connection.execute("INSERT INTO looks VALUES (?, ?, ?, ?, ?, ?)", row).lastrowid
            )

    def remember(self, fingerprint: str) -> Written | None:
        """Note that this user has been shown this. None if they had been already."""
        name = hashlib.sha256(f"{self.split}\0{author()}\0{fingerprint}".encode()).hexdigest()
        with self._writing() as connection:
            cursor = connection.execute("INSERT OR IGNORE INTO saved VALUES (?, ?, ?)", (LOOK, name, now()))
            return Written("saved", cursor.lastrowid) if cursor.rowcount else None

    def remove(self, rows: Sequence[Written]) -> None:
        with self._writing() as connection:
            for table, rowid in rows:
                connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (rowid,))
