"""Payment cards and bank accounts."""

import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import LINK, START, deferred, passes, vocabulary

_GROUPS = re.compile(r"(?<!\d)(?<!\d\.)\d{3,}+(?:(?:[ \u00a0\u202f.‑–-]|  | - )\d{1,}+)*")
_DIGITS = re.compile(r"\d+")
_DECIMAL = re.compile(r"\d{1,12}\.\d+")
_ISSUER = re.compile(r"2[2-7]|[3-6]")
_IDENTIFIER = re.compile(r"[A-Za-z_]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_IBAN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]{2}\d\d(?:[ \u00a0-]?[A-Za-z0-9]){11,30}")
# Maestro's twelve digits, and JCB's fifteen.
_RARER_CARD = deferred(
    r"(?<![\w$€£])(?<!\d[ .,-])(?:(?:5[06-8]|6[37])\d\d|0604|(?:1800|2131)(?:[ -]?\d){3})(?:[ -]?\d){8}"
    r"(?!\w|[ .,-]\d)"
)

CARD_CUES = vocabulary("card cc visa mastercard maestro amex")
CUED_CARD = re.compile(
    rf"{START}(?:{'|'.join(sorted(CARD_CUES))}){LINK}(\d(?:[ -]?\d){{11,18}})(?!\.?\d)", re.IGNORECASE
)
ACCOUNT_CUES = vocabulary("account acct routing sort kontonummer iban")
CUED_ACCOUNT = re.compile(
    rf"{START}(?:account(?=[ _](?:n[uor]|#|is))|bank account|acct|routing|sort code|kontonummer|iban){LINK}"
    r"(?!\d{4}-\d\d-\d\d\b)((?:[a-z]{2}\d\d ?[a-z]{0,4} ?)?\d(?:[ -]?\d){5,29})(?![.,]?\d)",
    re.IGNORECASE,
)


def cards(text: str) -> Iterator[tuple[int, int]]:
    for run in _GROUPS.finditer(text):
        if len(run[0]) < 13 or _DECIMAL.fullmatch(run[0]):
            continue
        # An order number or an expiry date may touch the card, so every stretch of groups is tried.
        groups = list(_DIGITS.finditer(text, *run.span()))
        for first in (i for i, group in enumerate(groups) if len(group[0]) >= 4):
            for last in range(first, min(first + 5, len(groups))):
                start, end = groups[first].start(), groups[last].end()
                if _is_card(text[start:end]):
                    yield start, end


def cards_in_text(text: str) -> Iterator[tuple[int, int]]:
    """Without the serial numbers inside identifiers, such as `ab12345678901237_02`. One in ten passes the check."""
    for start, end in cards(text):
        is_inside = _IDENTIFIER.match(text[start - 1 : start]) or text.startswith("_", end)
        if not (is_inside and text[start:end].isdigit()) or end - start in (15, 16):
            yield start, end


def _is_card(written: str) -> bool:
    groups = _DIGITS.findall(written)
    digits = "".join(str(int(digit)) for group in groups for digit in group[:20])
    sizes = [len(group) for group in groups]
    if sizes == [4, 4, 4, 4]:
        # A mistyped or misheard card fails its check digit and still gives the rest away.
        return not all(_YEAR.fullmatch(group) for group in groups)
    is_decimal = written.count(".") == 1
    if is_decimal or not 13 <= len(digits) <= 19 or min(sizes[:-1], default=4) < 4:
        return False
    return bool(_ISSUER.match(digits)) and passes("luhn", digits)


def ibans(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while match := _IBAN.search(text, position):
        position = match.start() + 4
        # The pattern runs on into the next words; the check digits tell where the number stops.
        for end in range(match.end(), match.start() + 14, -1):
            if not text[end - 1].isalnum() or text[end : end + 1].isalnum():
                continue
            compact = re.sub(r"\W", "", text[match.start() : end]).upper()
            plausible = len(compact) >= 15 and sum(map(str.isdigit, compact)) >= 10
            if plausible and passes("iso7064.mod_97_10", compact[4:] + compact[:4]):
                yield match.start(), end
                break


def rarer_cards(text: str) -> Iterator[tuple[int, int]]:
    for match in _RARER_CARD.finditer(text):
        groups = _DIGITS.findall(match[0])
        if len(groups[0]) >= 4 and passes("luhn", "".join(groups)):
            yield match.span()
