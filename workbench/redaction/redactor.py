"""The one way out for users' text, where it is redacted and its control codes are made harmless."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from workbench.redaction.controls import SafeText, disarm, one_line
from workbench.redaction.normalised import normalised
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import keyed
from workbench.redaction.spans import Span

PLACEHOLDER = re.compile(r"\[[A-Z_]+_\d+\]")
_NUMERIC = ("PHONE", "NATIONAL_ID", "ACCOUNT", "CARD")


@dataclass(frozen=True)
class Redactor:
    raw: bool = False
    keeps_controls: bool = False
    policy: Policy = field(default_factory=Policy)

    def revealing(self) -> "Redactor":
        return replace(self, raw=True)

    def for_data(self) -> "Redactor":
        """For JSON and data frames, where control codes are escaped by the format and text must stay exact."""
        return replace(self, keeps_controls=True)

    def spans(self, text: str) -> list[Span]:
        return [] if self.raw else self.policy.spans(text)

    def masks(self, column: str) -> bool:
        """Whether every value of this column is hidden."""
        return not self.raw and self.policy.rules.masks(column)

    def placeholders(self) -> "Placeholders":
        return Placeholders(self)

    def text(self, text: str) -> SafeText:
        return self.placeholders().text(text)

    def line(self, text: str) -> SafeText:
        return one_line(self.text(text))

    def name(self, name: str) -> SafeText:
        """An ID or a label. A sensitive one gets a pseudonym, since placeholders would not tell two apart."""
        return self.harmless(name if self.raw else self.policy.pseudonym(name))

    def harmless(self, text: str) -> SafeText:
        """Text that is known to lie outside every sensitive span."""
        text = text if self.raw else keyed(text)  # An old query or note may hold an unkeyed pseudonym.
        return SafeText(text if self.keeps_controls else disarm(text))


class Placeholders:
    """Numbers the values of one example, so that the same value gets the same placeholder in each field."""

    def __init__(self, redactor: Redactor) -> None:
        self.redactor = redactor
        self._given: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        self._originals: dict[str, str] = {}

    def of(self, text: str, span: Span) -> SafeText:
        value = normalised(text[span.start : span.end]).casefold()
        key = span.kind, value if span.kind in ("EMAIL", "IP", "SECRET") else re.sub(r"\W", "", value)
        if span.kind == "NUMBER":
            # The same digits may have had a cue in another field.
            key = next(((kind, key[1]) for kind in _NUMERIC if (kind, key[1]) in self._given), key)
        if key not in self._given:
            self._counts[span.kind] += 1
            self._given[key] = f"[{span.kind}_{self._counts[span.kind]}]"
            self._originals[self._given[key]] = text[span.start : span.end]
        return SafeText(self._given[key])

    def restore(self, edited: str) -> str:
        """Text that was edited in its redacted form, with the values put back."""
        return PLACEHOLDER.sub(lambda match: self._originals.get(match[0], match[0]), edited)

    def text(self, text: str, spans: Sequence[Span] | None = None) -> SafeText:
        pieces: list[str] = []
        position = 0
        for span in self.redactor.spans(text) if spans is None else spans:
            pieces += text[position : span.start], self.of(text, span)
            position = span.end
        return self.redactor.harmless("".join(pieces) + text[position:])

    def cell(self, column: str, value: str) -> SafeText:
        """A metadata value. Its column's name is a cue: bare digits under `phone` are a phone number."""
        return self.text(value, [] if self.redactor.raw else self.redactor.policy.cell_spans(column, value))
