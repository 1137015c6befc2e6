"""Transactions on the review file."""

import getpass
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from workbench.drafts import drafted
from workbench.errors import WorkbenchError
from workbench.review import schema
from workbench.review.location import shown_path

# How long a lock is waited for. A user's change is worth more of a wait than what a run can be shown without.
SECONDS_FOR_CHANGE, SECONDS_OTHERWISE = 20, 5


@dataclass(frozen=True)
class Database:
    """The file is created by the first change. Each change is one short transaction on a connection of its own."""

    path: Path
    split: str = ""
    _: KW_ONLY
    after_write: Callable[[], object] = field(default=lambda: None, compare=False)
    holds_changes: ClassVar[bool] = False

    def stamp(self) -> object:
        """Something that changes whenever the file is written, and that takes no lock to find."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def copy_to(self, path: Path) -> None:
        with self._connected() as connection:
            connection.execute("BEGIN")
            schema.version_of(connection, self.path)
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafted(path, mode=0o600) as draft:
                with closing(sqlite3.connect(draft)) as copy:
                    copy.execute("PRAGMA journal_mode = OFF")
                    connection.backup(copy)
                shutil.copymode(self.path, draft)
                if path.exists():  # Another process was quicker, and may have written to its copy.
                    raise FileExistsError

    def _is_absent(self) -> bool:
        """In a folder that cannot be searched, there may well be a review."""
        try:
            self.path.stat()
        except OSError as error:
            return not isinstance(error, PermissionError)
        return False

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """Reading changes nothing, so a file that is missing or of an older format is brought up to date in memory."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            if not self._is_absent():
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
        self.after_write()

    @contextmanager
    def _connected(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if create and not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            # The default rollback journal stays: WAL does not work on the network file systems of clusters.
            seconds = SECONDS_FOR_CHANGE if create and self.holds_changes else SECONDS_OTHERWISE
            connection = sqlite3.connect(self.path, timeout=seconds, isolation_level=None)
            with closing(connection):
                connection.execute("PRAGMA synchronous = FULL")
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise self._fault(getattr(error, "strerror", None) or str(error), create) from None

    def _fault(self, why: str, is_writing: bool = False) -> WorkbenchError:
        remedy = "It was left as it was. To use another, pass --review FILE."
        if not self._is_absent() and not os.access(self.path, os.R_OK):  # SQLite does not say why it failed.
            why, remedy = (
                "Permission denied",
                "Ask its owner to share it, or keep your own with --review FILE.",
            )
        return WorkbenchError(
            "{review}: The review file cannot be {verb}: {why}.",
            remedy,
            review=shown_path(self.path),
            verb="written" if is_writing else "read",
            why=why,
        )


def author() -> str:
    try:
        return os.environ.get("WORKBENCH_AUTHOR", "").strip() or getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
