"""Long numbers with no cue. Too many countries' phones and IDs exist to list, so what is not evidently a date, an
amount, a sum or a reference is taken for one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from workbench.redaction.detectors.cues import LINK, START, deferred
from workbench.redaction.detectors.streets import COUNTED

_YEAR, _DAY = r"(?:1[5-9]|20)\d\d", r"(?:0?[1-9]|[12]\d|3[01])"
# Dates, times, decimals, amounts with commas and UUIDs. They are blanked first, since one may touch a number.
_OTHER_FIGURES = deferred(
    r"(?=[\da-f])(?<![^\W_T])(?<!\d[./-])(?:"
    rf"(?:{_YEAR}([./-])\d\d?\1\d\d?|{_DAY}([./-]){_DAY}\2(?:{_YEAR}|\d\d))(?![./-]?\d)"
    rf"|{_DAY} {_DAY} {_YEAR}(?! ?\d)"
    r"|\d\d?(?::\d\d){1,2}(?:[.,]\d++)?(?:[+-]\d\d:?\d\d)?(?!\d)"
    r"|[0-2]?\d\.[0-5]\d ?- ?[0-2]?\d\.[0-5]\d(?![.-]?\d)"
    r"|(?!0\d)\d++\.\d++(?:[eE][+-]?\d+)?(?![./-]\d)"
    r"|\d{1,3}(?:[,. ]\d{3}){0,5},\d{1,3}(?:\.\d+)?(?![\d-])"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_EDGE = r"(?<![\w$€£¥₹%#/@\\^])(?<![A-Za-z]{3}-)(?<![\w][.-](?=\d))"
_NUMBER = deferred(
    rf"(?=[(+\d]){_EDGE}(?P<number>\+?\(?\d++(?:(?:[ -]?\(|\)[ .-]?|[ ./-]| [/-] |/ )\d++)*+)"
    r"(?:(?:x|,? (?:x|ext\.? ?))\d{1,6})?(?![\w%°]|\.[a-z]{2})"
)
# Letters and digits together, and the British spelling with spaces.
_CODE = deferred(
    rf"{_EDGE}(?:[A-Z]{{2}} ?\d\d ?\d\d ?\d\d ?[A-Z]|(?=[A-Z]{{0,6}}[-&]?\d)[A-Z\d&]++(?:[./+-][A-Z\d]++){{0,4}}+)"
    r"(?![\w%]|\.[a-z]{2})",
    re.IGNORECASE,
)
_REFERENCES = (
    "order|invoice|inv|ord|ticket|case|tracking|parcel|shipment|ref|reference|transaction|txn|booking|reservation"
    "|confirmation|receipt|item|product|part|sku|serial|model|isbn|issn|doi|pmid|arxiv|version|build|commit|job"
    "|request|error|seed|step|row|line|page|pp|timestamp|total|sum|answer|result|population|equals?"
)
_REFERENCE = deferred(rf"{START}(?:{_REFERENCES})s?(?![a-z]){LINK}$", re.IGNORECASE)
_REFERENCE_CODE = deferred(
    rf"(?:{_REFERENCES})|[A-Z]{{3,}}-|[A-Z]?\d+\.\d+\.\d+-[A-Z]{{2}}|V\d+\.|0x|\d{{8}}T\d|\d+[Ex]\d+$",
    re.IGNORECASE,
)
_SUM_BEFORE = deferred(
    r"(?:[\d)] ?[*×÷^]|[\d)] \+| [=≈]|[\d)]=|[$€£¥₹]|\b(?:USD|EUR|GBP|Rs\.?)|####) ?\(?-?$|\\\w+\{$"
)
_OPERANDS = deferred(r"[1-9]\d*(?: ?[ /-] ?[1-9]\d*)*")
_MATHS = deferred(
    r"(?i)\b(?:compute|calculate|evaluate|simplify|subtract|divided?|divisible|multipl(?:y|ied)|mod(?:ulo)?|remainder"
    r"|integers?|primes?|median|sequence|square root|sum of|product of)\b|\d ?[+*×=] ?\d+ ?[+*×=]"
)
_COMPARED = deferred(r"[=<>~]$")
_SUM_AFTER = deferred(r"\)? ?(?:[=≈]|[*×÷^+] ?[\d(]|[$€£¥₹%])")
_UNIT = deferred(
    rf" (?:(?!PIN|SSN)[A-Z]{{3}}|zł|kr|yen|tokens|rows|words|parameters|ways|{'|'.join(sorted(COUNTED))})\b"
)
_COMPACT_DATE = deferred(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])(?:[ -]?[0-2]\d(?:[0-5]\d){1,2})?")
# Seconds or milliseconds since 1970, from 2014 to 2030.
_EPOCH = deferred(r"1[4-8]\d{8}(?:\d{3})?")
_THOUSANDS = deferred(r"[1-9]\d{0,2}(?:(?: \d{3})+|(?:\.\d{3})+)")
_ISBN = deferred(r"97[89]-?\d[\d-]{9,12}")
_FEWEST, _MOST = 7, 18  # digits


def numbers(text: str) -> Iterator[tuple[int, int]]:
    for match in _NUMBER.finditer(_blanked(text)):
        start, end = match.span("number")
        if end - start < _FEWEST or not _may_identify(written := _unbracketed(match["number"])):
            continue
        start = end - len(written)
        is_amount = written.isdecimal() or _THOUSANDS.fullmatch(written)
        if is_amount and (_UNIT.match(text, end) or _COMPARED.match(text[max(0, start - 1) : start])):
            continue
        is_operand = _OPERANDS.fullmatch(written) and _MATHS.search(text, max(0, start - 80), end + 80)
        if not (is_operand or _is_explained(text, start, end)):
            yield start, match.end()


def codes(text: str) -> Iterator[tuple[int, int]]:
    """IDs with letters in them. In lower case, such a word is more often a hash or an example's ID."""
    is_transcript = text.islower() and " " in text
    for match in _CODE.finditer(_blanked(text)):
        code = match[0]
        if not 8 <= len(code) <= 22 or not (code.isupper() or (is_transcript and code.islower())):
            continue
        digits = re.sub(r"\D", "", code)
        is_hash = len(re.findall(r"\d[a-f]", code)) > 1 and not re.search("[g-z]", code)
        if len(digits) < 6 or _is_round(digits) or is_hash or _REFERENCE_CODE.match(code):
            continue
        if not _is_explained(text, *match.span()) and not text.endswith(("id=", "ID="), 0, match.start()):
            yield match.span()


def _unbracketed(written: str) -> str:
    """Without a bracket that opens before the number and closes after it."""
    return written.removeprefix("(") if written.count("(") > written.count(")") else written


def _blanked(text: str) -> str:
    return _OTHER_FIGURES.sub(lambda match: "_" * len(match[0]), text)


def _is_explained(text: str, start: int, end: int) -> bool:
    """Whether its neighbours make it a reference, a price or part of a sum."""
    near = max(0, start - 32)
    return bool(
        _REFERENCE.search(text, near, start)
        or _SUM_BEFORE.search(text, near, start)
        or _SUM_AFTER.match(text, end)
    )


def _is_round(digits: str) -> bool:
    return digits.endswith("000") or "0000" in digits or len(set(digits)) < 3


def _may_identify(written: str) -> bool:
    groups = re.findall(r"\d+", written)
    digits = "".join(groups)
    if not _FEWEST <= len(digits) <= _MOST or _COMPACT_DATE.fullmatch(written) or _ISBN.fullmatch(written):
        return False
    if len(groups) == 1 or _THOUSANDS.fullmatch(written):
        if digits[0] == "0":
            return len(set(digits)) > 2
        is_power_of_two = 1 in (int(digits).bit_count(), (int(digits) + 1).bit_count())
        return len(digits) > _FEWEST and not (
            _is_round(digits) or is_power_of_two or _EPOCH.fullmatch(written)
        )
    if groups[-1] == "000":
        return False
    is_version = set(re.sub(r"\d", "", written)) == {"."} and (len(digits) < 8 or min(map(len, groups)) == 1)
    return not (is_version or _is_list(groups) or (len(groups) == 2 and _is_range(written, *groups)))


def _is_list(groups: list[str]) -> bool:
    """Years, scores or a series."""
    if any(len(group) > 1 and group[0] == "0" for group in groups):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(groups)}
    return (
        all(re.fullmatch(_YEAR, group) for group in groups)
        or all(group.endswith("0") for group in groups)
        or (len(groups) > 2 and len(steps) == 1)
        or sum(len(group) == 1 for group in groups) > 2
        or len(groups) > 6
    )


def _is_range(written: str, low: str, high: str) -> bool:
    """A range or a fraction."""
    if low[0] != "0" and (" / " in written or " - " in written) and min(len(low), len(high)) < 3:
        return True
    if low[0] == "0" or len(low) > 5 or len(high) > 5 or "(" in written[1:] or ")" in written:
        return False
    is_beside_year = len(low + high) < 8 and (re.fullmatch(_YEAR, low) or re.fullmatch(_YEAR, high))
    is_close = "-" in written and 0 < int(high) - int(low) < 100
    return bool(is_beside_year or is_close or "/" in written or " - " in written)
