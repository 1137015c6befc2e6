"""The built-in detectors, and the cheap tests that keep most texts from reaching them."""

import re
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
)
from workbench.redaction.detectors.cues import values
from workbench.redaction.spans import Span, merge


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
    *IDENTIFIERS,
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
COVERED = (
    "e-mail and IP addresses, phone numbers, cards, bank accounts, national IDs, credentials, @handles, "
    "street addresses, dates of birth, spoken digits and names after a cue"
)

_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[a-zß-ÿ]+")
_PLENTY = 16
_SHORT = 2000


def detect(text: str, detectors: Sequence[Detector] = DETECTORS) -> list[Span]:
    if len(text) < 3:
        return []
    if detectors is DETECTORS and len(text) <= _SHORT:
        return list(_remembered(text))
    return _detect(text, detectors)


@lru_cache(8192)
def _remembered(text: str) -> Sequence[Span]:
    """The same labels, metadata and rows are asked about at each repaint."""
    return _detect(text, DETECTORS)


def _detect(text: str, detectors: Sequence[Detector]) -> list[Span]:
    if "\\" in text:
        # In JSON, the letter of an escaped line break would pass for the start of the value's word.
        text = _ESCAPED_SPACE.sub("  ", text)
    digits = _DIGIT.subn("", text, _PLENTY)[1]
    words = set(_WORD.findall(text.lower()))
    found = [
        Span(start, end, kind)
        for kind, find, fewest, cues in detectors
        if digits >= fewest and not (cues and words.isdisjoint(cues))
        for start, end in find(text)
    ]
    return merge(found) if found else []
