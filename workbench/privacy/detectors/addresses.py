"""Street addresses, with the flat, town and postcode that follow them."""

import re
from collections.abc import Iterator

from workbench.privacy.detectors.cues import (
    CAPITALISED,
    FUNCTION_WORDS,
    LETTER,
    UPPER,
    WORD,
    deferred,
    values,
    vocabulary,
)

_HOUSE = r"(?<![\w$€£.:/])(?<!\d,)\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_HOUSE_AFTER = r",? (?:(?i:nr|no|nº|n°)\.? ?)?\d{1,4}(?:[a-zA-Z]|[-/]\d{1,4})?(?![\w%]|[.,:]\d)"
_PLAIN_TYPES = "street|road|avenue|boulevard|lane|crescent|terrace|parkway|ave|blvd|rd"
# These are ordinary words too, so they need their capitals or a cue.
_OTHER_TYPES = (
    "st|drive|dr|court|ct|place|pl|way|close|square|sq|circle|cir|highway|hwy|pkwy|ln|trail|gardens|grove|row|walk"
    "|mews|plaza|alley|loop|pike|parade|quay|hill|broadway"
)
_STREET_WORD = rf"(?:\d{{1,3}}(?i:st|nd|rd|th)|(?i:[nsew]|st|mt|jr)\.|{WORD}(?:['’][sS])?)"
_ENGLISH = deferred(
    rf"{_HOUSE},? (?P<name>(?:{_STREET_WORD} ){{1,4}})"
    rf"(?P<type>(?i:(?P<plain>{_PLAIN_TYPES})|{_OTHER_TYPES}))(?![\w'’-])"
    r"(?:\.? (?:[NS][EW]?|[EW]|North|South|East|West)\b)?"
)
_NO_STREET = FUNCTION_WORDS | vocabulary(
    "seconds minute minutes min mins hour hours day days week weeks month months year years mile miles km "
    "kilometres kilometers metres meters feet foot blocks lanes people cars million billion percent gb tb am pm "
    "supreme wheel killed dead injured straight consecutive"
)
_CUE = deferred(
    r"\b(?:address(?: is)?|(?:live[sd]?|living|located|me) (?:at|on)"
    r"|(?:ship(?:ped)?|deliver(?:ed)?|moved?|sen[dt]|it) to)"
    r":?\s{1,3}$",
    re.IGNORECASE,
)
_YEAR = deferred(r"(?:19|20)\d\d\b")

_ENDINGS = (
    "stra(?:ß|ss)e|str\\.|weg|gasse|platz|allee|damm|ufer|straat|laan|gracht|plein"
    "|gatan|vägen|gade|vej|veien|katu"
)
_NAME = rf"(?:(?:de|del|della|dei|di|da|do|dos|das|du|des|la|las|los|le) |[dl]['’]){{0,2}}{CAPITALISED}"
_CONTINENTAL = deferred(
    rf"(?<![\w-])(?:(?:{LETTER}{{1,20}}+-){{0,3}}{LETTER}{{2,30}}?(?:{_ENDINGS})"
    rf"|(?:(?:{LETTER}{{1,20}}+-){{1,3}}|{CAPITALISED} )(?:Stra(?:ß|ss)e|Str\.|Weg|Gasse|Platz|Allee|utca)"
    r"|(?:Calle|Avenida|Avda\.|Av\.|Paseo|Plaza|Carrer|Rua|Travessa|Via|Viale|Piazza|Corso|[Uu]l\.|ulica|ул\.|улица)"
    rf"(?: {_NAME}){{1,4}}){_HOUSE_AFTER}"
    rf"|{_HOUSE}(?: bis| ter)?,? (?i:rue|avenue|boulevard|bd|place|chemin|impasse|allée|quai)(?: {_NAME}){{1,4}}"
    rf"|{_HOUSE},? rue (?:(?:de|du|des|la) |[dl]['’]){{0,2}}{WORD}"
)
_BOX = deferred(r"\b(?:p\.? ?o\.? box|post office box|postfach) #?\d{1,6}\b", re.IGNORECASE)
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]"
    "|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
_TOWN = rf"(?:St\.? )?{CAPITALISED}(?: {CAPITALISED}){{0,2}}"
_ALONE = deferred(
    rf"\b(?:{_POSTCODE})\b(?<![GMT]B)|, ((?:{_STATES}) \d{{5}}(?:-\d{{4}})?)\b"
    r"|(?i:\b(?:zip(?: ?code)?|post(?:al)? ?code)(?: is|:)? (\d{4,6}(?:-\d{3,4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}))\b"
)
_AFTER_CUE = deferred(rf"(?i:\b(?:address(?: is|:)|i live at):?\s{{1,3}})({_HOUSE}(?: {CAPITALISED}){{1,4}})")

_UNIT = r"(?i:(?:apt|apartment|suite|ste|unit|flat|floor|room)\.? ?#?|#)(?:\d{1,5}[A-Za-z]?|[A-Z]\d{0,4})\b"
_BREAK = r"(?:,?[ \t]{0,2}\r?\n[ \t]{0,8}|, ?| {1,3})"
_UNIT_BEFORE = deferred(rf"\b{_UNIT}{_BREAK}$")
_REST = deferred(
    rf"(?:\.?{_BREAK}{_UNIT})?(?:\.?"
    rf"(?:(?:{_BREAK}{_TOWN}){{0,3}}{_BREAK}(?:{_POSTCODE}|\d{{5}}(?:-\d{{4}})?|(?<={UPPER}{UPPER} )\d{{4}})"
    rf"\b(?! {UPPER}\w)"
    rf"|{_BREAK}(?:\d{{4,5}}(?: [A-Z]{{2}})?|\d{{3}} \d\d|\d\d-\d{{3}}) {_TOWN}"
    rf"|(?:{_BREAK}{_TOWN}){{1,3}}{_BREAK}(?:{_POSTCODE}|\d{{5}})\b"
    rf"|, (?!I\b){_TOWN}(?:, (?:{_STATES})\b)?"
    rf"|(?:,? {WORD}){{1,3}},? (?i:{_POSTCODE}|(?:{_STATES}) \d{{5}})\b))?"
)
_WORDS = deferred(rf"{LETTER}{{2}}")


def addresses(text: str) -> Iterator[tuple[int, int]]:
    if not _WORDS.search(text):
        return
    yield from values(_ALONE, text)
    streets = *_english(text), *values(_CONTINENTAL, text), *values(_BOX, text), *values(_AFTER_CUE, text)
    for start, end in streets:
        unit, rest = _UNIT_BEFORE.search(text, max(0, start - 30), start), _REST.match(text, end)
        yield unit.start() if unit else start, rest.end() if rest else end


def _english(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while match := _ENGLISH.search(text, position):
        words = match["name"].split()
        # "12 Elm Street on the road" must be tried again without its last words.
        stop = next((i for i, word in enumerate(words) if word.lower() in _NO_STREET), None)
        if stop is not None:
            limit = match.start("name") + len(" ".join(words[:stop]))
            shorter = _ENGLISH.match(text, match.start(), limit)
            if shorter and _is_street(shorter):
                yield shorter.span()
        elif _is_street(match):
            yield match.span()
        position = match.start("name")


def _is_street(match: re.Match[str]) -> bool:
    words = [*match["name"].split(), match["type"]]
    if _CUE.search(match.string, max(0, match.start() - 20), match.start()):
        return True
    if not any(word[0].islower() for word in words):
        return not (_YEAR.match(match[0]) and (words == ["Wall", "Street"] or "," in match[0]))
    is_evident = match["plain"] or match["type"].lower() in ("st", "ln", "ct")
    return bool(is_evident) and len(words) <= 4 and words[-2] != "wall"
