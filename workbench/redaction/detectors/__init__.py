"""The built-in detectors, and the cheap tests that keep most texts from reaching them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from workbench.redaction.detectors import (
    accounts,
    addresses,
    births,
    credentials,
    documents,
    handles,
    network,
    people,
    phones,
    spoken,
    uncued_addresses,
    uncued_names,
    uncued_numbers,
)
from workbench.redaction.detectors.cues import values, words_of
from workbench.redaction.spans import Span, around, merge


class Detector(NamedTuple):
    kind: str
    find: Callable[[str], Iterator[tuple[int, int]]]
    digits: int = 0  # It runs only on a text with this many digits,
    cues: Collection[str] = ()  # and with one of these words, if any are given.


# The review file's keys depend on what these find. A new spelling belongs in a detector outside this list.
IDENTIFIERS = (
    Detector("EMAIL", network.emails),
    Detector("IP", network.ip_addresses, 1),
    Detector("IBAN", accounts.ibans, 10),
    Detector("CARD", accounts.cards, 13),
    Detector("PHONE", phones.phones, 7),
    Detector("NATIONAL_ID", documents.national_ids, 4),
    Detector("SECRET", credentials.issued_tokens),
    Detector("SECRET", credentials.in_urls),
    Detector("HANDLE", handles.mentions),
)
# Of two kinds that claim the same stretch, the earlier names it. A cue says more than a shape.
DETECTORS = (
    Detector("NATIONAL_ID", documents.after_cue, 5, documents.CUES),
    *(each._replace(find=accounts.cards_in_text) if each.kind == "CARD" else each for each in IDENTIFIERS),
    Detector("EMAIL", network.spelled_emails, 0, {"at"}),
    Detector("PHONE", phones.national_phones, 8),
    Detector("PHONE", phones.extended_phones, 8, {"x", "ext", "extension"}),
    Detector("PHONE", phones.beside_cue, 7, phones.CUES),
    Detector("NATIONAL_ID", documents.bare_ids, 11),
    Detector("CARD", accounts.rarer_cards, 12),
    Detector("CARD", partial(values, accounts.CUED_CARD), 12, accounts.CARD_CUES),
    Detector("ACCOUNT", partial(values, accounts.CUED_ACCOUNT), 6, accounts.ACCOUNT_CUES),
    Detector("SECRET", credentials.after_cue, 0, credentials.CUES),
    Detector("SECRET", credentials.random_strings, 2),
    Detector("HANDLE", handles.profiles),
    Detector("HANDLE", handles.after_cue, 0, handles.CUES),
    Detector("ADDRESS", addresses.addresses, 1),
    Detector("ADDRESS", addresses.after_cue, 0, addresses.CUES),
    Detector("BIRTH_DATE", births.birth_dates, 0, births.CUES),
    Detector("DIGITS", spoken.spoken_digits, 0, spoken.DIGIT_WORDS),
    Detector("DIGITS", spoken.single_figures, 9),
    Detector("NAME", partial(people.names, people.INTRODUCED), 0, people.INTRODUCTION_CUES),
    Detector("NAME", partial(people.names, people.TITLED), 0, people.TITLES),
    Detector("NAME", partial(people.names, people.IN_LETTERS), 0, people.LETTER_CUES),
)
# These go by what a value is not, so they also take some places, products and codes. IDs and labels are spared them.
GUESSES = (
    Detector("ADDRESS", uncued_addresses.addresses, 1),
    Detector("ADDRESS", uncued_addresses.unspaced),
    Detector("ADDRESS", uncued_addresses.unnumbered, 0, uncued_addresses.OPENING_WORDS),
    Detector("NUMBER", uncued_numbers.numbers, 7),
    Detector("NUMBER", uncued_numbers.codes, 6),
    Detector("NAME", uncued_names.capitalised),
    Detector("NAME", uncued_names.uncased),
    Detector("NAME", uncued_names.in_other_scripts),
)
COVERED = (
    "e-mail and IP addresses, phone numbers, cards, bank accounts, national IDs, other long numbers, credentials, "
    "@handles, street addresses, dates of birth and spoken digits"
)

_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_DIGIT, _DIGITS = re.compile(r"\d"), re.compile(r"\d+")
CUES = frozenset(cue for each in DETECTORS + GUESSES for cue in each.cues)
# Of DETECTORS, those that need neither a digit nor a cue word all need one of these, or a long word.
_MARK = re.compile(r"[@＠%=/]")
_LONG_WORD = 18
_PLENTY = 16
_SHORT = 2000
# How far a value may reach from its cue word, or from one of its digits.
_REACH, _REACH_BY_KIND = 200, {"NAME": 130, "DIGITS": 60, "SECRET": 600}


def detect(text: str, detectors: Sequence[Detector] = DETECTORS, *, but: str = "") -> list[Span]:
    """`but` is a kind to leave out. That is done before spans are joined, so it takes no other value with it."""
    found: Sequence[Span]
    if len(text) < 3:
        return []
    if detectors is not DETECTORS:
        found = _found(_prepared(text), detectors)
    else:
        found = _remembered(text) if len(text) <= _SHORT else _found_in_parts(text, DETECTORS)
    return merge(span for span in found if span.kind != but) if found else []


def guess(text: str) -> list[Span]:
    """What may be a name, an address or a personal number, though nothing says so. The spans may overlap."""
    return list(_remembered_guesses(text)) if len(text) <= _SHORT else _found_in_parts(text, GUESSES)


class _Prepared(NamedTuple):
    text: str
    digits: int  # counted up to plenty
    cues: frozenset[str]


@lru_cache(8192)
def _remembered(text: str) -> Sequence[Span]:
    """The same labels, metadata and rows are asked about at each repaint."""
    text, digits, cues = searched = _prepared(text)
    is_marked = (
        _MARK.search(text) or "PRIVATE KEY" in text or max(map(len, text.split()), default=0) >= _LONG_WORD
    )
    return _found(searched, _called_for(digits, cues, bool(is_marked)))


@lru_cache(4096)
def _called_for(digits: int, cues: frozenset[str], is_marked: bool) -> Sequence[Detector]:
    return [
        each for each in DETECTORS if _applies(each, digits, cues) and (is_marked or each.digits or each.cues)
    ]


@lru_cache(8192)
def _remembered_guesses(text: str) -> Sequence[Span]:
    return _found(_prepared(text), GUESSES)


@lru_cache(1)
def _prepared(text: str) -> _Prepared:
    if "\\" in text:
        # In JSON, the letter of an escaped line break would pass for the start of the value's word.
        text = _ESCAPED_SPACE.sub("  ", text)
    return _Prepared(text, _DIGIT.subn("", text, _PLENTY)[1], CUES.intersection(words_of(text)))


def _applies(detector: Detector, digits: int, cues: frozenset[str]) -> bool:
    return digits >= detector.digits and not (detector.cues and cues.isdisjoint(detector.cues))


def _found(searched: _Prepared, detectors: Sequence[Detector]) -> list[Span]:
    text, digits, words = searched
    return [
        Span(start, end, kind)
        for kind, find, fewest, cues in detectors
        if digits >= fewest and (not cues or (words and not words.isdisjoint(cues)))
        for start, end in find(text)
    ]


def _found_in_parts(text: str, detectors: Sequence[Detector]) -> list[Span]:
    """A long text has every cue somewhere, so each detector reads only around its own cues or the digits."""
    text, digits, words = _prepared(text)
    figures = [each.span() for each in _DIGITS.finditer(text)] if digits else []
    found = []
    for detector in (each for each in detectors if _applies(each, digits, words)):
        kind, find, fewest, cues = detector
        places = _places(text, words.intersection(cues)) if cues else figures if fewest else [(0, len(text))]
        for first, last in around(text, places, _REACH_BY_KIND.get(kind, _REACH)):
            part = text[first:last]
            if not fewest or _DIGIT.subn("", part, fewest)[1] == fewest:
                found += [Span(first + start, first + end, kind) for start, end in find(part)]
    return found


def _places(text: str, cues: frozenset[str]) -> list[tuple[int, int]]:
    places = _cue_places(text)
    return sorted(place for cue in cues for place in places.get(cue, ()))


@lru_cache(1)
def _cue_places(text: str) -> dict[str, list[tuple[int, int]]]:
    # İ is the one letter whose lower case is longer, which would shift every place after it.
    lower, places, end = text.replace("İ", "i").lower(), defaultdict(list), 0
    for word in words_of(lower):
        end = lower.index(word, end) + len(word)
        if word in CUES:
            places[word].append((end - len(word), end))
    return places
