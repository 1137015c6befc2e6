"""Vectors kept between runs, under hashes of their texts. Whatever goes wrong here only costs time."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from workbench.readers.embeddings import Vectors

_FORMAT = 1  # Raise it when the same model and text would give another vector.
_WAIT_SECONDS = 2


def cache_folder() -> Path:
    return user_cache_path("workbench") / "embeddings"


class VectorCache:
    """One SQLite file for each model, which several processes can share."""

    def __init__(self, model: bytes) -> None:
        self._model = model
        self._path = cache_folder() / f"{_FORMAT}-{model.hex()[:32]}.sqlite"
        self._is_usable = True

    def get(self, texts: Sequence[str]) -> dict[int, Vectors]:
        """By place, the vectors of those texts that have a sound one here."""
        found = {}
        with self._database() as database:
            for place, key in enumerate(map(self._key, texts) if database else ()):
                assert database
                row = database.execute("SELECT vector, checksum FROM vectors WHERE key = ?", [key]).fetchone()
                if row and isinstance(row[0], bytes) and zlib.crc32(key + row[0]) == row[1]:
                    found[place] = np.frombuffer(row[0], "<f4")
        return found

    def put(self, texts: Sequence[str], vectors: Vectors) -> None:
        pairs = zip(map(self._key, texts), (each.tobytes() for each in vectors.astype("<f4")), strict=True)
        with self._database() as database:
            if database:
                database.executemany(
                    "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                    ((key, vector, zlib.crc32(key + vector)) for key, vector in pairs),
                )

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._model + text.encode()).digest()[:16]

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection | None]:
        """A transaction, or None if there can be none."""
        database = None
        with self._forgiving():
            database = self._opened() if self._is_usable else None
        if database is None:
            yield None
        else:
            with self._forgiving(), closing(database), database:
                yield database

    def _opened(self) -> sqlite3.Connection:
        self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self._path.exists():
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
        database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
        try:
            database.execute("PRAGMA page_size = 16384")  # A usual page would hold just two vectors.
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector, checksum)")
            database.execute("BEGIN")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError):  # locked, full or read-only
            self._is_usable = False
        except sqlite3.Error:  # damaged, so it is begun again
            with suppress(OSError):
                self._path.unlink()
