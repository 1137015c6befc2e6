"""One detector for each kind of sensitive value."""

import re
from collections.abc import Callable, Iterator

from workbench.privacy.detectors import accounts, network, phones
from workbench.privacy.spans import Span, merge

Detector = Callable[[str], Iterator[tuple[int, int]]]

# Of two kinds that claim the same stretch, the earlier names it.
DETECTORS: dict[str, Detector] = {
    "EMAIL": network.emails,
    "IP": network.ip_addresses,
    "IBAN": accounts.ibans,
    "CARD": accounts.cards,
    "PHONE": phones.phones,
}
COVERED = "e-mail addresses, phone numbers, cards, IBANs and IP addresses"

_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_CLUE = re.compile(r"[\d@＠:]")


def detect(text: str) -> list[Span]:
    if not _CLUE.search(text):
        return []
    # In JSON, the letter of an escaped line break would pass for the start of the value's word.
    text = _ESCAPED_SPACE.sub("  ", text)
    return merge(Span(*found, kind) for kind, detector in DETECTORS.items() for found in detector(text))
