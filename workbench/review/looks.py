"""The record of looks at a test split."""

import hashlib
from typing import NamedTuple

from workbench.review.database import Database, author, now

OPENED, REPEATED = "opened", "repeated"
LOOK = "look"  # among the saved values, a hash of what someone has been shown


class Look(NamedTuple):
    time: str
    user: str
    kind: str
    detail: str
    why: str


class Looks(Database):
    def read(self) -> list[Look]:
        with self._reading() as connection:
            statement = "SELECT time, user, kind, detail, why FROM looks WHERE split = ? ORDER BY rowid"
            return [Look(*row) for row in connection.execute(statement, (self.split,))]

    def add(self, kind: str, detail: str, why: str) -> None:
        with self._writing() as connection:
            row = self.split, now(), author(), kind, detail, why
            connection.execute("INSERT INTO looks VALUES (?, ?, ?, ?, ?, ?)", row)

    def is_new(self, fingerprint: str) -> bool:
        """Whether this user has not been shown this before. From now on they have."""
        with self._writing() as connection:
            row = (
                LOOK,
                hashlib.sha256(f"{self.split}\0{author()}\0{fingerprint}".encode()).hexdigest(),
                now(),
            )
            return bool(connection.execute("INSERT OR IGNORE INTO saved VALUES (?, ?, ?)", row).rowcount)
