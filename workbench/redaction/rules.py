"""What a user adds to redaction: patterns, terms, allowed terms, whole columns and a model for names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

from workbench.redaction import patterns
from workbench.redaction.columns import plain
from workbench.redaction.detectors import guess
from workbench.redaction.entities import Entities
from workbench.redaction.normalised import normalised
from workbench.redaction.spans import Span, merge, overlapping

MASKED = "MASKED"
# Letters and digits of the scripts that put spaces between words. In the others a term is found anywhere.
_SPACED = r"[^\W_\u0e00-\u0eff\u2e80-\U0010ffff]"
# As the program's queries spell a comparison.
_COMPARED = r"\"? ?(?:[!<>]=|[=~<>]) ?(\"(?:[^\"\\]|\\.){0,500}+\"|[^\s()|]++)"

T = TypeVar("T")


class Pattern(NamedTuple):
    kind: str
    source: str  # RE2


@dataclass(frozen=True)
class Rules:
    patterns: tuple[Pattern, ...] = ()
    terms: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # of a masked column, which are hidden wherever one is shown by itself
    model: str = ""
    types: tuple[str, ...] = ()  # of a tagger's spans
    entities: tuple[Entities, ...] = ()  # of those types, once a run is open
    are_tokenised: bool = False  # the texts, which may then have spaces inside a value
    shows_names: bool = False
    public: frozenset[str] = frozenset()  # the names of runs, columns and labels, at which no guess is made

    def __or__(self, other: "Rules") -> "Rules":
        """The rules of both, with the other's model if it names one."""
        return Rules(
            _union(self.patterns, other.patterns),
            _union(self.terms, other.terms),
            _union(self.allow, other.allow),
            _union(self.columns, other.columns),
            _union(self.labels, other.labels),
            other.model or self.model,
            _union(self.types, other.types),
            _union(self.entities, other.entities),
            self.are_tokenised or other.are_tokenised,
            self.shows_names or other.shows_names,
            self.public | other.public,
        )

    @cached_property
    def changes_text(self) -> bool:
        return bool(self.patterns or self.terms or self.allow or self.columns or self.entities)

    def masks(self, column: str) -> bool:
        return bool(self.columns) and plain(column) in self._columns

    def applied(self, text: str, detected: Iterable[Span]) -> list[Span]:
        """The detected spans and those of the patterns, less what is allowed, and then those of the terms."""
        found = [
            Span(*each, kind) for kind, source in self.patterns for each in patterns.matches(source, text)
        ]
        return merge([*self.unless_allowed(text, [*found, *detected]), *self._listed(text)])

    def unless_allowed(self, text: str, spans: list[Span]) -> list[Span]:
        if not (spans and self.allow):
            return spans
        allowed = [Span(*match.span(), "") for match in self._allow.finditer(text)]
        kept = []
        for span in spans:
            around = overlapping(allowed, span[:2])
            if not any(each.start <= span.start and span.end <= each.end for each in around):
                kept.append(span)
        return kept

    def unless_public(self, text: str, guessed: list[Span]) -> list[Span]:
        """The guesses that are not just a label or the like, which is shown as it is everywhere else."""
        guessed = [span for span in guessed if text[span.start : span.end] not in self._public]
        return self.unless_allowed(text, guessed)

    def filters(self) -> list[str]:
        """RE2 patterns that match at least the texts which the patterns and terms match."""
        starts = sorted({re.split(r"(?<=.)[\s_-]", term)[0][:20] for term in _spellings(self.terms)})
        escaped = ["".join(rf"\x{{{ord(c):x}}}" for c in start) for start in starts]
        # RE2 refuses a pattern that is too large.
        lists = ["(?i)" + "|".join(escaped[i : i + 500]) for i in range(0, len(escaped), 500)]
        return [*(pattern.source for pattern in self.patterns), *lists, *(["."] if self.entities else [])]

    def _listed(self, text: str) -> Iterator[Span]:
        if self.terms:
            yield from (Span(*match.span(), "TERM") for match in self._terms.finditer(text))
        if self.columns:
            yield from (Span(*match.span(1), MASKED) for match in self._comparisons.finditer(text))
        for each in self.entities:
            yield from each.spans(text)
        if text in self._labels:
            yield Span(0, len(text), MASKED)

    @cached_property
    def _columns(self) -> frozenset[str]:
        return frozenset(map(plain, self.columns))

    @cached_property
    def _public(self) -> frozenset[str]:
        parts = {name[start:end] for name in self.public for start, end, _ in guess(name)}
        return self.public | parts

    @cached_property
    def _labels(self) -> frozenset[str]:
        return frozenset(self.labels)

    @cached_property
    def _terms(self) -> re.Pattern[str]:
        return re.compile(_any_of(self.terms), re.IGNORECASE)

    @cached_property
    def _allow(self) -> re.Pattern[str]:
        return re.compile(_any_of(self.allow), re.IGNORECASE)

    @cached_property
    def _comparisons(self) -> re.Pattern[str]:
        """A slice's name or a query, such as `patient=Jo`, holds a value of its column."""
        return re.compile(_any_of(self.columns) + _COMPARED, re.IGNORECASE)


def _union(first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(first + second))


def _spellings(terms: Iterable[str]) -> set[str]:
    written = {each.strip() for term in terms for each in (term, normalised(term))}
    return {unicodedata.normalize(form, term) for term in written for form in ("NFC", "NFD")} - {""}


def _any_of(terms: Iterable[str]) -> str:
    """Whole words, the longest first. Grouped by initial, a long list is not tried in full at each word."""
    ordered = sorted(_spellings(terms), key=lambda term: (term[0].lower(), -len(term), term))
    branches = []
    for _, group in groupby(ordered, key=lambda term: term[0].lower()):
        alike = list(group)
        rests = (r"[\s_-]{1,9}+".join(map(re.escape, re.split(r"[\s_-]+", term[1:]))) for term in alike)
        branches.append(f"{re.escape(alike[0][0])}(?:{'|'.join(rests)})")
    edge = f"(?:(?<!{_SPACED})|(?!{_SPACED}))"
    return f"{edge}(?:{'|'.join(branches)}){edge}"
