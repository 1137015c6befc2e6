"""Dates of birth. Only a cue tells one from any other date."""

import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import START, deferred, values, vocabulary

CUES = vocabulary(
    "born birth birthday birthdate dateofbirth bday dob b geboren geb geburtsdatum geburtstag né née naissance "
    "nacido nacida nací nacimiento nato nata nascita nascido nascida nascimento geboortedatum"
)
_CUE = (
    r"born|date[ _]?of[ _]?birth|birth[ _]?(?:date|day)|b-?day|dob|d\.o\.b|d/o/b|geboren|geb\.|geburts(?:datum|tag)"
    r"|née? le|date de naissance|nacid[oa]|nací|fecha de nacimiento"
    r"|nat[oa] il|data di nascita|nascid[oa]|data de nascimento|geboortedatum"
)
_MONTH = (
    r"(?:jan(?:uary?|vier)?|feb(?:ruary?|rero)?|mar(?:ch|s|zo)?|apr(?:il)?|ma[yi]o?|ju[nl](?:e|y|io?)?"
    r"|aug(?:ust)?|sep(?:t(?:ember|embre|iembre)?)?|o[ck]t(?:ober|obre|ubre)?|nov(?:ember|i?embre)?"
    r"|d[eé][cz](?:ember|embre)?|märz|février|avril|juin|juillet|août|enero|abril|agosto|diciembre)(?![^\W\d_])"
)
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
    r"|[a-z]{3,5}teenth|twentieth|thirtieth)"
)
_DAY = rf"(?:\d\d?(?!\d)(?:st|nd|rd|th|er)?|{_ORDINAL})"
_NUMBER_WORD = (
    r"(?:oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_YEAR = (
    rf"(?:\d{{4}}|['’]?\d\d)(?![\d:])|(?:nineteen|twenty|two thousand(?: and(?= {_NUMBER_WORD}))?)"
    rf"(?:[ -]{_NUMBER_WORD}){{0,2}}"
)
_GAP = r"(?:[ ,./-]{0,3}(?:(?:of|de|the) )?)"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? (?:the )?)?"
_DATE = (
    # Between a day and a year, any word is a month, whatever its language.
    r"\d\d?(?:\.|º|er)? (?:de )?[^\W\d_]{3,12}\.? (?:de )?(?:19|20)\d\d(?!\d)|"
    rf"\d{{1,4}}(?: ?[./-] ?| )\d\d?(?: ?[./-] ?| )\d{{1,4}}(?!\d)(?:T[\d:]{{5,8}}Z?)?|\d{{8}}(?!\d)|\d\d?/\d\d?(?!\d)"
    rf"|(?:{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY})(?:{_GAP}(?:{_YEAR}))?|\d{{4}}[ -]{_MONTH}[ -]{_DAY}"
)
_AFTER = deferred(
    rf"{START}(?:{_CUE})(?![a-z])(?:[^\d.!\n]|\.(?! \w\w)|\n(?=\d)){{0,32}}?\b({_WEEKDAY}(?:{_DATE}))",
    re.IGNORECASE,
)
_BEFORE = deferred(
    rf"\b({_WEEKDAY}(?:{_DATE}))(?:,? (?:is|that['’]s) (?:my|his|her|their|the) | \()(?:{_CUE})\b",
    re.IGNORECASE,
)


def birth_dates(text: str) -> Iterator[tuple[int, int]]:
    yield from values(_AFTER, text)
    yield from values(_BEFORE, text)
