"""Keeping the hashes in a review file from someone who has the file but neither the run nor the team's key.

A hash of a phone number, or of a text that holds one, is found by trying every number. So under a key, hashes are
stored encrypted with a random secret. The file holds that secret in several locks. The team's key opens one, and the
run's own examples open another, since whoever has those has nothing left to guess.
"""

import hashlib
import hmac
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Protocol

from workbench.redaction.team_key import team_key, xor

LOCK = (
    "lock"  # among the saved values; its name is the secret's own name, a number of examples and the secret
)
SEALED = "\x01sealed:"
_TAG = 16  # bytes
_SHORTER_RUNS = 3  # that are tried, as each takes a pass over the examples


class Examples(Protocol):
    """The run that a review is opened for."""

    def __len__(self) -> int: ...

    def openers(self, count: int) -> Sequence[bytes]:
        """Hashes of the first `count` examples taken together, in whatever order they are."""

    def is_harmless(self, key: str) -> bool:
        """Whether what the review calls an example gives nothing hidden away."""


class Seal:
    """The secrets that could be unlocked, for one transaction. Without any, it leaves every text as it is."""

    def __init__(self, connection: sqlite3.Connection, examples: Examples | None, is_writing: bool) -> None:
        names = connection.execute("SELECT name FROM saved WHERE kind = ? ORDER BY rowid", (LOCK,))
        locks = [name.split(":") for (name,) in names if name.count(":") == 2]
        wanted, found = {name for name, _, _ in locks}, dict[str, bytes]()
        sizes = {int(size) for _, size, _ in locks if size.isdecimal()}
        for opener in _openers(examples, sizes) if locks else ():
            tried = ((name, _decrypted(opener, locked)) for name, _, locked in locks)
            found |= {name: secret for name, secret in tried if secret}
            if len(found) == len(wanted):
                break
        self.secrets = list(found.values())
        if is_writing and examples is not None:
            if not found and team_key():
                self.secrets.append(secrets.token_bytes(32))
            self._lock(connection, examples)

    def _lock(self, connection: sqlite3.Connection, examples: Examples) -> None:
        """The run or the key may be new since the last change."""
        key = team_key()
        for secret in self.secrets:
            name = hmac.digest(secret, b"name", "sha256")[:8].hex()
            for opener in (*([key] if key else ()), *examples.openers(len(examples))):
                lock = f"{name}:{len(examples)}:{_encrypted(opener, secret)}"
                connection.execute("INSERT OR IGNORE INTO saved VALUES (?, ?, '')", (LOCK, lock))

    def sealed(self, text: str) -> str:
        is_done = not (text and self.secrets) or text.startswith(SEALED)
        return text if is_done else SEALED + _encrypted(self.secrets[0], text.encode())

    def spellings(self, text: str) -> list[str]:
        """Each way in which the file may hold the text."""
        return [text, *(SEALED + _encrypted(each, text.encode()) for each in self.secrets)]

    def opened(self, stored: str) -> str:
        """It stays sealed if its secret is locked."""
        for secret in self.secrets if stored.startswith(SEALED) else ():
            if (text := _decrypted(secret, stored.removeprefix(SEALED))) is not None:
                return text.decode()
        return stored


def _openers(examples: Examples | None, sizes: set[int]) -> Iterator[bytes]:
    """The cheapest first. A run may have grown since it was locked."""
    if key := team_key():
        yield key
    if examples is not None:
        shorter = sorted((size for size in sizes if 0 < size < len(examples)), reverse=True)
        for size in (*({len(examples)} & sizes), *shorter[:_SHORTER_RUNS]):
            yield from examples.openers(size)


def _encrypted(key: bytes, data: bytes) -> str:
    """The SIV construction, in which equal texts give equal results, so that the file can still be searched."""
    tag = _tag(key, data)
    return (tag + _masked(key, tag, data)).hex()


def _decrypted(key: bytes, text: str) -> bytes | None:
    try:
        stored = bytes.fromhex(text)
    except ValueError:
        return None
    data = _masked(key, stored[:_TAG], stored[_TAG:])
    return data if _tag(key, data) == stored[:_TAG] else None


def _tag(key: bytes, data: bytes) -> bytes:
    return hmac.digest(key, b"tag" + data, "sha256")[:_TAG]


def _masked(key: bytes, tag: bytes, data: bytes) -> bytes:
    return xor(data, hashlib.shake_256(hmac.digest(key, b"mask" + tag, "sha256")).digest(len(data)))
