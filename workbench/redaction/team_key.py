"""The secret that a team keys its pseudonyms with. No object holds it, so no repr or pickle can give it away."""

import hmac
import os

VARIABLE = "WORKBENCH_PSEUDONYM_KEY"
SHORTEST = 16
_ROUNDS = 8


def team_key() -> bytes | None:
    """A key that was copied from a file may have brought its line end along."""
    given = os.environ.get(VARIABLE)
    return None if given is None else os.fsencode(given.strip())


def permuted(key: bytes, block: bytes) -> bytes:
    """A Feistel network with HMAC-SHA256 for its rounds. Only the key gives the result, or leads back from it."""
    return _feistel(key, block, range(_ROUNDS))


def restored(key: bytes, block: bytes) -> bytes:
    return _feistel(key, block, range(_ROUNDS)[::-1])


def _feistel(key: bytes, block: bytes, rounds: range) -> bytes:
    half = len(block) // 2
    left, right = block[:half], block[half:]
    for number in rounds:
        left, right = right, xor(left, hmac.digest(key, b"pseudonym%d" % number + right, "sha256"))
    return right + left


def xor(data: bytes, mask: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(mask[: len(data)])).to_bytes(len(data))
