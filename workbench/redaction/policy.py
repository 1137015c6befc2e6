"""What is to be hidden: the built-in kinds, the user's rules, and the names that a model finds."""

import re
from dataclasses import dataclass, field, replace
from functools import partial

from workbench.redaction import columns
from workbench.redaction.controls import SafeText, disarm, trusted
from workbench.redaction.detectors import COVERED, DETECTORS, IDENTIFIERS, detect, guess
from workbench.redaction.guesses import with_guesses
from workbench.redaction.keyed import keyed_spans
from workbench.redaction.names import NameModel
from workbench.redaction.normalised import MAY_BE_DISGUISED, normalised, undisguised
from workbench.redaction.pseudonyms import MAY_BE_PSEUDONYM, MAY_BE_SENSITIVE_NAME, keyed, masked, review_key
from workbench.redaction.rules import MASKED, Rules
from workbench.redaction.spans import Span, merge
from workbench.redaction.team_key import team_key
from workbench.redaction.tokenised import across_spaces

# For IDs and labels that are phrases. Chance does not spell an address or a cue.
_OF_PHRASES = [
    each
    for each in DETECTORS
    if each not in IDENTIFIERS and (each.cues or each.kind in ("ADDRESS", "HANDLE"))
]
_PHRASE = re.compile(r"[\s/]")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Policy:
    rules: Rules = field(default_factory=Rules)
    model: NameModel | None = None
    stated: Rules | None = None  # as the user wrote them, if `rules` has been filled out for a run
    guesses: bool = True  # at values with no cue

    @property
    def is_built_in(self) -> bool:
        return self.model is None and not self.rules.changes_text

    def __or__(self, other: "Policy") -> "Policy":
        """The rules of both, their `allow` lists included."""
        return Policy(self.rules | other.rules, other.model or self.model)

    def for_first_frame(self) -> "Policy":
        """For the names of files, which are drawn before there is time to read the lists of words."""
        return replace(self, guesses=False)

    def spans(self, text: str) -> list[Span]:
        return undisguised(text, self._spans)

    @property
    def _shown_kind(self) -> str:
        return "NAME" if self.rules.shows_names else ""

    def _spans(self, text: str) -> list[Span]:
        found = self._adjusted(text, detect(text, but=self._shown_kind), guess(text) if self.guesses else [])
        if not self.rules.are_tokenised:
            return found
        rejoined = across_spaces(
            text, lambda closed: self.rules.applied(closed, detect(closed, but=self._shown_kind))
        )
        return merge([*found, *rejoined])

    def cell_spans(self, column: str, value: str) -> list[Span]:
        """The spans of a metadata value. Its column's name is a cue: bare digits under `phone` are a phone number."""
        if self.rules.masks(column):
            return [Span(0, len(value), MASKED)] if value else []
        if columns.is_measurement(value) and self.shows_measurements(column):
            return []
        return undisguised(value, partial(self._cell_spans, normalised(column)))

    def shows_measurements(self, column: str) -> bool:
        return self.is_built_in and not columns.has_cue(normalised(column))

    def _cell_spans(self, column: str, value: str) -> list[Span]:
        lead = columns.plain(column).replace("_", " ") + ": "
        # pandas ends each number of a column with .0 once one of them is missing.
        written = re.sub(r"^([-+]?\d+)\.0$", r"\1", value)
        if "speaker" in lead:
            written = written.replace("_", " ")  # NIST's formats allow no spaces in a speaker.
        cued = [
            Span(max(0, span.start - len(lead)), span.end - len(lead), span.kind)
            for span in detect(lead + written, but=self._shown_kind)
            if span.end > len(lead)
        ]
        if (kind := columns.kind_of(column, written)) and kind != self._shown_kind:
            cued = merge([*cued, Span(0, len(written), kind)])
        return self._adjusted(value, cued, guess(value) if columns.is_guessed_at(column, written) else [])

    def _adjusted(self, text: str, detected: list[Span], guessed: list[Span]) -> list[Span]:
        if paired := keyed_spans(text):
            detected = merge([*detected, *(span for span in paired if span.kind != self._shown_kind)])
        if not self.is_built_in:
            detected = self.rules.applied(text, [*detected, *(self.model.spans(text) if self.model else ())])
        if not guessed:
            return detected
        guessed = [span for span in guessed if span.kind != self._shown_kind]
        return with_guesses(text, detected, self.rules.unless_public(text, guessed))

    def pseudonym(self, name: str) -> str:
        """What an ID or a label is shown as."""
        if key := self._identifier_key(name):
            return keyed(key)
        plain = normalised(name)
        is_disguised = plain != name and (self._identifier_key(plain) or self._is_sensitive(plain))
        return masked(name) if is_disguised or self._is_sensitive(name) else keyed(name)

    def _identifier_key(self, name: str) -> str | None:
        key = review_key(name)
        return key if key != name and self.rules.unless_allowed(name, detect(name, IDENTIFIERS)) else None

    def _is_sensitive(self, name: str) -> bool:
        found = detect(name, _OF_PHRASES) if _PHRASE.search(name) else []
        if self.rules.changes_text:
            found = self.rules.applied(name, found)
        return bool(found) or self._is_persons(name)

    def name_filters(self) -> list[str]:
        """RE2 patterns, of which one matches each name that gets a pseudonym. They spare the rest the test."""
        capitals = [r"\p{Lu}"] if self.model else []
        to_key = [MAY_BE_PSEUDONYM] if team_key() else []
        return [MAY_BE_SENSITIVE_NAME, MAY_BE_DISGUISED, *capitals, *to_key, *self.rules.filters()]

    def _is_persons(self, name: str) -> bool:
        if self.model is None:
            return False
        # Only its capitalised words are read, so that a million numbered IDs ask the model once.
        words = " ".join(word for word in _WORD.findall(name) if word.isalpha() and word.istitle())
        return bool(self.rules.unless_allowed(words, self.model.spans(words)))

    def _about_names(self) -> str:
        if self.model:
            return f"People's names are also found by {disarm(self.model.name)}."
        if self.rules.shows_names:
            return "People's names are shown (--show-names)."
        return "Hides most people's names: --names finds more, and --show-names shows them."

    def coverage(self) -> SafeText:
        """For the screen. The user's terms are only counted, since they are what must not be seen."""
        rules = self.stated or self.rules
        counts = {"pattern": rules.patterns, "term": rules.terms, "column": rules.columns}
        added = [
            f"{len(each):,} {noun}{'s' if len(each) > 1 else ''}" for noun, each in counts.items() if each
        ]
        sentences = [
            f"Hides {COVERED}.",
            self._about_names(),
            f"[redact] adds {', '.join(added)}." if added else "",
            f"It allows {len(rules.allow):,} term{'s' if len(rules.allow) > 1 else ''}."
            if rules.allow
            else "",
            f"Entities of these types are hidden whole: {disarm(', '.join(self.rules.types))}."
            if self.rules.entities
            else "",
            "Pseudonyms are keyed." if team_key() else "",
        ]
        return trusted(" ".join(filter(None, sentences)))
