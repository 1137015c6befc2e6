"""Transactions on the review file."""

import getpass
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.review import schema

_BUSY_SECONDS = 20


@dataclass(frozen=True)
class Database:
    """The file is created by the first change. Each change is one short transaction on a connection of its own."""

    path: Path
    split: str = ""

    def stamp(self) -> object:
        """Something that changes whenever the file is written, and that takes no lock to find."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """Reading changes nothing, so a file that is missing or of an older format is brought up to date in memory."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            if self.path.exists():
                with self._connected() as connection:
                    connection.execute("BEGIN")
                    version = schema.version_of(connection, self.path)
                    if version < schema.VERSION:
                        connection.backup(copy)
                        schema.migrate(copy, self.path)
                    yield connection if version == schema.VERSION else copy
            else:
                schema.migrate(copy, self.path)
                yield copy

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected(create=True) as connection:
            connection.execute("BEGIN IMMEDIATE")
            schema.migrate(connection, self.path)
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connected(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create and not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            # The default rollback journal stays: WAL does not work on the network file systems of clusters.
            connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)
            with closing(connection):
                connection.execute("PRAGMA synchronous = FULL")
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise WorkbenchError(
                "The review file cannot be {verb}: {why}.",
                "It was left as it was. To use another, pass --review FILE.",
                file=self.path,
                verb="written" if create else "read",
                why=getattr(error, "strerror", None) or str(error),
            ) from None


def author() -> str:
    try:
        return os.environ.get("WORKBENCH_AUTHOR", "").strip() or getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
