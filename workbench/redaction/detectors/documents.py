"""National IDs, and the numbers of passports and licences."""

import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import LINK, START, deferred, passes, vocabulary

# Spellings that are evident with no cue, each with the python-stdnum module that checks it. Bare digits
# are not here: one in ten or eleven of all numbers would pass any one check digit.
_SHAPES = {
    r"(?!000)\d{3}(?:-\d\d-| \d\d |\.\d\d\.|–\d\d–)\d{4}": "",  # United States
    r"[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]": "",  # United Kingdom
    r"\d{3}\.\d{3}\.\d{3}-\d\d": "",  # Brazil
    r"\d{3}-\d{3}-\d{3}": "ca.sin",
    r"\d\d\.?\d{3}\.?\d{3}-?[A-Z]": "es.dni",
    r"[XYZ]-?\d{7}-?[A-Z]": "es.nie",
    r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]": "it.codicefiscale",
    r"[12] \d\d \d\d \d[\dAB] \d{3} \d{3} \d\d": "fr.nir",
    r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d": "be.nn",
    r"756\.\d{4}\.\d{4}\.\d\d": "ch.ssn",
    r"(?:19|20)?\d{6}-\d{4}": "se.personnummer",
    r"\d{6}[-A]\d{3}[\dA-Y]": "fi.hetu",
    r"[2-9]\d{3}[ -]\d{4}[ -]\d{4}": "in_.aadhaar",
    r"[A-Z]{5}\d{4}[A-Z]": "in_.pan",
    r"[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]": "iso7064.mod_11_2",  # China
    r"\d{6}-[1-8]\d{6}": "kr.rrn",
    r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d": "mx.curp",
}
_CHECKS = list(_SHAPES.values())
_ANY_SHAPE = deferred(
    r"(?<![0-9A-Za-z$€£])(?<!\d[.,-])(?=[A-Z]{0,6}[ -]?\d)(?:"
    + "|".join(f"({shape})" for shape in _SHAPES)
    + r")(?![0-9A-Za-z]|[.,-]\d)",
    re.IGNORECASE | re.ASCII,
)
# Bare digits with two check digits, which one number in a hundred passes by chance.
_BARE = deferred(r"(?<![\w$€£])(?<!\d[.,-])(?:\d{11}|[12]\d\d[01]\d{11})(?!\w|[.,-]\d)", re.ASCII)
_BARE_CHECKS = {11: "br.cpf", 15: "fr.nir"}
_YEARS = deferred(r"(?:(?:19|20)\d\d\D?)+")

_NAMES = vocabulary(
    "ssn itin nino nhs passport aadhaar aadhar dni nie nif cpf curp bsn pesel personnummer hetu nric ahv "
    "steuernummer personalausweis reisepass passeport pasaporte sozialversicherungsnummer"
)
CUES = _NAMES | vocabulary("social national tax license licence identity id sin ni fiscale sociale steuer")
_VALUE = (
    r"(?:[A-Z]{1,2} |[a-z]{2} (?=\d\d ?\d\d ?\d\d ?[a-z]\b))?(?=[A-Za-z-]{0,7}\d)[A-Za-z0-9]{1,20}+"
    r"(?:[./+-][A-Za-z0-9]{1,9}+| \d{1,9}+[A-Za-z]?){0,8}(?: [A-HJ-Zb-hj-z]\b(?!['’])| a\b(?! \w))?"
)
_CUED = deferred(
    rf"{START}(?:(?i:{'|'.join(sorted(_NAMES))}|social(?:[ _](?:security|insurance))?(?=[ _](?:n|is|#)|:)"
    r"|social[ _]security|national[ _](?:id|identity|insurance)|tax[ _](?:id|number|file)|steuer-?id|ni[ _]number"
    r"|(?:driver['’]?s?|driving)[ _]licen[cs]e|identity[ _](?:card|number)|id[ _](?:card|number)"
    rf"|codice fiscale|sécurité sociale)|SIN)(?![a-z]){LINK}"
    rf"({_VALUE})"
)
_CUE_FOLLOWS = deferred(
    rf"(?<![\w./-])({_VALUE}),? (?i:(?:is|that['’]s) (?:my|his|her|their) "
    rf"(?:{'|'.join(sorted(_NAMES))}|social|national i[dn]\w*|(?:tax|id|ni) (?:number|id)))\b"
)
_DATE = deferred(r"\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d{4}")


def national_ids(text: str) -> Iterator[tuple[int, int]]:
    for match in _ANY_SHAPE.finditer(text):
        check = _CHECKS[(match.lastindex or 0) - 1]
        if not check and match[0] != match[0].upper() and " " in match[0]:
            continue  # "at 10 20 30 a"
        if not check or (not _YEARS.fullmatch(match[0]) and passes(check, match[0].upper())):
            yield match.span()


def bare_ids(text: str) -> Iterator[tuple[int, int]]:
    for match in _BARE.finditer(text):
        if len(set(match[0])) > 2 and passes(_BARE_CHECKS[len(match[0])], match[0]):
            yield match.span()


def after_cue(text: str) -> Iterator[tuple[int, int]]:
    """IDs beside a cue. No check digit is asked for, since a mistyped number still gives the rest away."""
    for match in (*_CUED.finditer(text), *_CUE_FOLLOWS.finditer(text)):
        digits = sum(map(str.isdigit, match[1]))
        if digits >= 5 and len(match[1]) >= 6 and not _DATE.fullmatch(match[1]):
            yield match.span(1)
