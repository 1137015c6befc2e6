"""What stands around a street in an address: the flat, the town, the region and the postcode."""

import re
from itertools import takewhile

from workbench.redaction.detectors import runs
from workbench.redaction.detectors.cues import deferred
from workbench.redaction.detectors.runs import PARTICLES, Word
from workbench.redaction.detectors.street_words import UNITS

STATES = (
    "A[AEKLPRSZ]|C[AOT]|D[CE]|FL|G[AU]|HI|I[ADLN]|K[SY]|LA|M[ADEINOPST]|N[CDEHJMVY]"
    "|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AIT]|W[AIVY]"
)
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"

_NUMBERED = r"(?:\d{1,5}[a-z]?|[a-z]\d{1,4}|(?-i:[A-Z]))\b"
UNIT = rf"(?:(?:{'|'.join(sorted(UNITS))})\.? ?#?|#){_NUMBERED}"
_BREAK = r"(?: ?,?[ \t]{0,2}\r?\n[ \t]{0,8}| ?, ?| {1,3})"
_UNITS_AFTER = deferred(rf"(?:\.?{_BREAK}{UNIT}){{1,3}}", re.IGNORECASE)
_UNIT_BEFORE = deferred(
    rf"\b(?:{UNIT}(?:{_BREAK}|/)|(?:flat|apt\.?|apartment|studio|suite|unit) )$", re.IGNORECASE
)
# The town stands before a lettered code, and on either side of the others. A hyphen may join it: Pune-411001.
_POSTCODE = deferred(
    rf"(?:[^\W\d]{{2,30}}+-){{0,3}}(?:(?P<last>{LETTERED_POSTCODE}|[a-z]\d[a-z]\d[a-z]\d|[a-z]{{1,2}}\d\d?\d[a-z]{{2}}"
    r"|[a-z]\d[\dw] (?=[a-z]{0,3}\d)[a-z\d]{4})"
    r"|\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{5,6}|\d{8}|\d{3} \d{2,3}"
    r"|\d{4}(?:[a-z]{2}| (?-i:[A-Z]{2})| [a-z]{2}(?=[,\n]))|(?P<short>\d{4}))(?![\w%]|[.,:/-]\d)",
    re.IGNORECASE,
)
_REGION = deferred(r" ?\([A-Za-z]{2,3}\)| ?[/-] ?[A-Z]{2}\b| / [a-z]{2}\b|, [A-Z]{2}\b")


def unit_before(text: str, start: int) -> int:
    unit = _UNIT_BEFORE.search(text, max(0, start - 30), start)
    return unit.start() if unit else start


def units_after(text: str, end: int) -> int:
    units = _UNITS_AFTER.match(text, end)
    return units.end() if units else end


def with_postcode(text: str, end: int, is_cased: bool, words_between: int = 0) -> int | None:
    """Where the address ends, if a postcode follows its street."""
    run = runs.after(text, end + 1 if text.startswith(". ", end) else end, 11)
    for i, word in enumerate(run):
        code = _POSTCODE.match(text, word.start)
        is_set_off = any(each.is_apart for each in run[: i + 1])
        # Four digits may be a year or an amount.
        is_clear = code and (not code["short"] or word.is_apart or (is_set_off and len(run[i - 1].text) <= 3))
        if code and is_clear and i >= words_between:
            is_last = code["last"] or not (word.is_apart or i == 0) or word.text[0].isalpha()
            return code.end() if is_last else town(text, code.end(), is_cased)
        if is_cased and word.text.islower() and word.text[0].isalpha() and word.key not in PARTICLES:
            break
    return None


def town(text: str, end: int, is_cased: bool) -> int:
    """Where the name of a town ends, with its region, if one follows."""
    run = runs.after(text, end, 6)
    words = list(
        takewhile(lambda word: _is_of_town(word, is_cased) and (word is run[0] or not word.is_apart), run)
    )
    while is_cased and words and not words[-1].is_capitalised:
        words.pop()
    if not words:
        return end
    region = _REGION.match(text, words[-1].end)
    return region.end() if region else words[-1].end


def _is_of_town(word: Word, is_cased: bool) -> bool:
    return word.text[0].isalpha() and (word.is_capitalised or word.key in PARTICLES or not is_cased)
