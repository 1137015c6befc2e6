"""The record of looks at a test split."""

from typing import NamedTuple

from workbench.review.database import Database, author, now

OPENED = "opened"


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
