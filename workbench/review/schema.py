"""The review file's format. A change is a new step at the end of MIGRATIONS, never an edit to a released one."""

import sqlite3
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.review.location import shown_path

APPLICATION_ID = 0x57424E43  # "WBNC"


def _one_for_each_example(table: str, column: str) -> str:
    return f"""CREATE TABLE IF NOT EXISTS {table} (
                split TEXT NOT NULL,
                example TEXT NOT NULL,
                {column} TEXT NOT NULL,
                author TEXT NOT NULL,
                time TEXT NOT NULL,
                fingerprint TEXT NOT NULL,
                PRIMARY KEY (split, example)
            )"""


# `example` is the ID, its pseudonym if it is sensitive or was hidden, or a hash of the content where there are no IDs.
# `fingerprint` is a hash of the example as it stood when it was marked.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE tags (
            position INTEGER PRIMARY KEY,
            name TEXT NOT NULL UNIQUE
        )""",
        """CREATE TABLE taggings (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            tag TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example, tag, author)
        )""",
        """CREATE TABLE notes (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            note TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example)
        )""",
    ),
    (
        _one_for_each_example("corrections", "label"),
        _one_for_each_example("verdicts", "verdict"),
        """CREATE TABLE saved (
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (kind, name)
        )""",
        """CREATE TABLE looks (
            split TEXT NOT NULL,
            time TEXT NOT NULL,
            user TEXT NOT NULL,
            kind TEXT NOT NULL,
            detail TEXT NOT NULL,
            why TEXT NOT NULL
        )""",
    ),
    (
        _one_for_each_example("causes", "cause"),
        _one_for_each_example("label_checks", "decision"),
        _one_for_each_example("rejections", "tags"),
        # `digest` is a hash of the text that the offsets count the characters of.
        """CREATE TABLE parts (
            split TEXT NOT NULL,
            example TEXT NOT NULL,
            tag TEXT NOT NULL,
            author TEXT NOT NULL,
            field TEXT NOT NULL,
            start_offset INTEGER NOT NULL,
            end_offset INTEGER NOT NULL,
            digest TEXT NOT NULL,
            severity TEXT NOT NULL CHECK (severity IN ('minor', 'major', 'critical')),
            time TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            PRIMARY KEY (split, example, tag, author, field, start_offset, end_offset, digest)
        )""",
    ),
)
VERSION = len(MIGRATIONS)


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """The file's format, or 0 if it is empty. One that is not ours, or is from a later release, is refused."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or tables):
        raise WorkbenchError(
            "{review}: This is not a review file.", "Name another with --review.", review=shown_path(path)
        )
    if version > VERSION:
        raise WorkbenchError(
            "{review}: This review was saved by a newer workbench (format {found}; this one reads up to {known}).",
            "Upgrade to open it. It was left untouched.",
            review=shown_path(path),
            found=version,
            known=VERSION,
        )
    # Some files of format 3 have all of its tables but this one, and are brought up to date as format 2 is.
    has_parts = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'parts'").fetchone()
    return 2 if version == 3 and not has_parts else int(version)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Bring the file up to date, inside the caller's transaction."""
    if (version := version_of(connection, path)) < VERSION:
        for statement in (each for step in MIGRATIONS[version:] for each in step):
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {VERSION}")
