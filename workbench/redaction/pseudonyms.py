"""Stand-ins for IDs and labels, where placeholders would not tell two apart.

An unkeyed pseudonym ends in a hash of the value. A keyed one is that hash, permuted under the team's key. So either
form gives the other without the value, and everything is looked up and stored by the unkeyed form.
"""

import hashlib
import re

from workbench.redaction.detectors import IDENTIFIERS, detect
from workbench.redaction.spans import Span
from workbench.redaction.team_key import permuted, restored, team_key

# RE2, for finding the few IDs in a column that a built-in detector may match or that hold a control code.
MAY_BE_SENSITIVE_NAME = (
    r"[@＠+=\s\pC\p{Zl}\p{Zp}]|%40|:.*:|\pN\.\pN+\.\pN|\pN{15}|\pN{3}\PN{1,3}\pN{3,6}\PN{1,3}\pN{4}"
    r"|\pL\pL\pN\pN.{11,}\pN$|^\PL*[^\pL\pN]\PL*$"
    r"|^[A-Za-z]{0,6}-?\d[\d.-]{3,}[A-Za-z]|^[A-Za-z]{6}\d\d[A-Za-z]|[A-Za-z0-9]{16}|\.com/|t\.me/|\bu/"
    r"|sk-|k_(live|test)_|pat[_-]|xox.-|AIza|ya29\.|pypi-|SG\.|eyJ"
)
MASKED_PREFIX = "masked-"

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_THREE_THREE_FOUR = re.compile(r"(1\D)?\(?\d{3}\D{1,3}\d{3}\D{1,3}\d{4}")
# Counters such as 000123-0004, 123-456-789 and 10000042a, which would pass a check digit now and then.
_COUNTER = re.compile(
    r"\d{6,8}-\d{4,7}|\d{3}-\d{3}-\d{3}|\d{4}-\d{4}-\d{4}|\d+|[\d.-]+[a-z]|[a-z]+-?\d+-?[a-z]"
)
# Without digits, a pseudonym can never be taken for a sensitive value itself.
_LETTERS_ONLY = str.maketrans("0123456789", "ghjkmnpqrs")
_HEXADECIMAL = str.maketrans("ghjkmnpqrs", "0123456789")
_KIND, _LETTER = "(?:masked|email|ip|phone|card|iban|id|secret|handle)-", "[a-hjkmnp-s]"
MAY_BE_PSEUDONYM = f"{_KIND}{_LETTER}{{12}}"  # RE2
UNKEYED, KEYED = (re.compile(rf"(?<![a-z])({_KIND})({_LETTER}{{{n}}})(?![a-z])") for n in (12, 16))
_CHECK = bytes(2)  # which tells a pseudonym of this key from one of another


def review_key(name: str) -> str:
    """The name, or its unkeyed pseudonym if it is sensitive. It is the same on every machine and under any settings."""
    spans = [span for span in detect(name, IDENTIFIERS) if _identifies_someone(name, span)]
    return f"{spans[0].kind.lower().removeprefix('national_')}-{_digest(name)}" if spans else name


def masked(name: str) -> str:
    """The stand-in for a name that is hidden under some settings and not under others."""
    return keyed(masked_key(name))


def masked_key(name: str) -> str:
    """The same unkeyed, for looking it up."""
    return MASKED_PREFIX + _digest(name)


def keyed(text: str) -> str:
    """The text with each unkeyed pseudonym in it keyed, if there is a key."""
    if "-" not in text or (key := team_key()) is None:
        return text
    return UNKEYED.sub(
        lambda found: found[1] + _as_letters(permuted(key, _as_bytes(found[2]) + _CHECK)), text
    )


def unkeyed(text: str) -> str:
    """The reverse, which must never be shown. Pseudonyms of another key stay as they are."""
    if "-" not in text or (key := team_key()) is None:
        return text

    def restore(found: re.Match[str]) -> str:
        block = restored(key, _as_bytes(found[2]))
        return found[1] + _as_letters(block.removesuffix(_CHECK)) if block.endswith(_CHECK) else found[0]

    return KEYED.sub(restore, text)


def stands_for(typed: str, name: str) -> bool:
    """Whether `typed` is the name or a stand-in for it, under whichever settings that was shown."""
    return typed == name or (
        "-" in typed and unkeyed(typed) in (unkeyed(name), masked_key(name), review_key(name))
    )


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:12].translate(_LETTERS_ONLY)


def _as_letters(data: bytes) -> str:
    return data.hex().translate(_LETTERS_ONLY)


def _as_bytes(letters: str) -> bytes:
    return bytes.fromhex(letters.translate(_HEXADECIMAL))


def _identifies_someone(name: str, span: Span) -> bool:
    """Row numbers, UUIDs and database keys often hold digits that pass for a phone or a card by chance."""
    value = name[span.start : span.end]
    if span.kind in ("EMAIL", "IP", "IBAN", "SECRET") or value.startswith("+"):
        return True
    if span.kind in ("HANDLE", "NATIONAL_ID"):
        return value == name and not _COUNTER.fullmatch(name)
    if value.isdigit():
        return span.kind == "CARD" and len(value) in (15, 16)
    is_phone = _THREE_THREE_FOUR.fullmatch(value) or (value == name and len(name) > 10)
    return bool(span.kind == "CARD" or is_phone) and not _UUID.search(name)
