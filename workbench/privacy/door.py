"""The door: users' text is redacted and disarmed here before it goes anywhere."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.privacy.controls import Cleared, disarm, one_line
from workbench.privacy.detectors import detect
from workbench.privacy.spans import Span

# RE2, for finding the few IDs in a column that may need a pseudonym or hold a control code.
MAY_BE_SENSITIVE_NAME = (
    r"[@＠+\pC\p{Zl}\p{Zp}]|%40|:.*:|\pN\.\pN+\.\pN|\pN{15}|\pN{3}\PN{1,3}\pN{3,6}\PN{1,3}\pN{4}"
    r"|\pL\pL\pN\pN.{11,}\pN$|^\PL*[^\pL\pN]\PL*$"
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_THREE_THREE_FOUR = re.compile(r"(1\D)?\(?\d{3}\D{1,3}\d{3}\D{1,3}\d{4}")


@dataclass(frozen=True)
class Door:
    raw: bool = False
    keeps_controls: bool = False

    def revealing(self) -> "Door":
        return replace(self, raw=True)

    def for_data(self) -> "Door":
        """For JSON and data frames, where control codes are escaped by the format and text must stay exact."""
        return replace(self, keeps_controls=True)

    def spans(self, text: str) -> list[Span]:
        return [] if self.raw else detect(text)

    def placeholders(self) -> "Placeholders":
        return Placeholders(self)

    def text(self, text: str) -> Cleared:
        return self.placeholders().text(text)

    def line(self, text: str) -> Cleared:
        return one_line(self.text(text))

    def name(self, name: str) -> Cleared:
        """An ID or a label. A sensitive one gets a pseudonym, since placeholders would not tell two apart."""
        return self.harmless(name if self.raw else pseudonym(name))

    def harmless(self, text: str) -> Cleared:
        """Text that is known to lie outside every sensitive span."""
        return Cleared(text if self.keeps_controls else disarm(text))


def pseudonym(name: str) -> str:
    """The same stand-in on every machine, or the name itself when it is not sensitive."""
    spans = [span for span in detect(name) if _identifies_someone(name, span)]
    if not spans:
        return name
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()
    return f"{spans[0].kind.lower()}-{digest[:12].translate(_LETTERS_ONLY)}"


def _identifies_someone(name: str, span: Span) -> bool:
    """Row numbers, UUIDs and database keys often hold digits that pass for a phone or a card by chance."""
    value = name[span.start : span.end]
    if span.kind in ("EMAIL", "IP", "IBAN") or value.startswith("+"):
        return True
    if value.isdigit():
        return span.kind == "CARD" and len(value) in (15, 16)
    is_evident = (
        span.kind == "CARD" or _THREE_THREE_FOUR.fullmatch(value) or (value == name and len(name) > 10)
    )
    return bool(is_evident) and not _UUID.search(name)


# Without digits, a pseudonym can never be taken for a sensitive value itself.
_LETTERS_ONLY = str.maketrans("0123456789", "ghjkmnpqrs")


class Placeholders:
    """Numbers the values of one example, so that the same value gets the same placeholder in each field."""

    def __init__(self, door: Door) -> None:
        self.door = door
        self._given: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        self._originals: dict[str, str] = {}

    def of(self, text: str, span: Span) -> Cleared:
        value = text[span.start : span.end].casefold()
        key = span.kind, value if span.kind in ("EMAIL", "IP") else re.sub(r"\W", "", value)
        if key not in self._given:
            self._counts[span.kind] += 1
            self._given[key] = f"[{span.kind}_{self._counts[span.kind]}]"
            self._originals[self._given[key]] = text[span.start : span.end]
        return Cleared(self._given[key])

    def restore(self, edited: str) -> str:
        """Text that was edited in its redacted form, with the values put back."""
        return re.sub(r"\[[A-Z_]+_\d+\]", lambda match: self._originals.get(match[0], match[0]), edited)

    def text(self, text: str, spans: Sequence[Span] | None = None) -> Cleared:
        pieces: list[str] = []
        position = 0
        for span in self.door.spans(text) if spans is None else spans:
            pieces += text[position : span.start], self.of(text, span)
            position = span.end
        return self.door.harmless("".join(pieces) + text[position:])

    def cell(self, column: str, value: str) -> Cleared:
        """A metadata value. Its column's name is a cue: bare digits under `phone` are a phone number."""
        # pandas ends each number of a column with .0 once one of them is missing.
        lead = column.replace("_", " ") + ": "
        spans = [
            Span(max(0, span.start - len(lead)), span.end - len(lead), span.kind)
            for span in self.door.spans(lead + value.removesuffix(".0"))
            if span.end > len(lead)
        ]
        return self.text(value, spans)
