"""A street with its house number."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from workbench.redaction.detectors import runs
from workbench.redaction.detectors import street_words as known
from workbench.redaction.detectors.cues import LETTER, deferred, vocabulary
from workbench.redaction.detectors.runs import PARTICLES, Word

_LAST = known.PLAIN_LAST | known.COMMON_LAST | known.RARE_LAST
_FIRST = known.PLAIN_FIRST | known.COMMON_FIRST
_ENDINGS = known.PLAIN_ENDINGS + known.COMMON_ENDINGS
_WORD = deferred(rf"(?<![\w'’-]){LETTER}++(?:-{LETTER}++){{0,4}}+(?![\w'’-])")
_HOUSE = deferred(r"(?<![\w$€£/])(?<!\d[.,:])\d{1,5}[A-Za-z]?(?:[-/]\d{1,4}[A-Za-z]?)?(?![\w%]|[.,:]\d)")
_NUMBER_SIGN = deferred(r"\.?,? (?:(?:nr|no|nº|n°)\.? ?)?(?=\d)|(?<=str)\.(?=\d)", re.IGNORECASE)
_ORDINAL = deferred(r"\d{1,3}(?:st|nd|rd|th)")
_COMPASS = deferred(r"\.? (?:[NS][EW]?|[EW]|North|South|East|West)\b")
_YEAR = deferred(r"(?:19|20)\d\d")
_FRENCH = vocabulary("avenue boulevard place route cours")
# Spring 2020, During 3 days and ThinkPad 13 end as Dutch and German streets do.
_ENGLISH_ENDING = deferred(r"(?<!-)ring$|pad$")
# What follows a number that counts something.
COUNTED = vocabulary(
    "seconds minute minutes min mins hour hours day days week weeks month months year years mile miles km "
    "kilometres kilometers metres meters feet foot blocks lanes people cars million billion percent gb tb am pm "
    "supreme wheel killed dead injured straight consecutive best top national different basis dollars euros pounds "
    "times bytes"
)


class Street(NamedTuple):
    start: int
    end: int
    is_evident: bool  # If not, it takes a cue, a flat or a postcode to make it an address.


def streets(text: str) -> Iterator[Street]:
    for match in _WORD.finditer(text):
        key = match[0].lower()
        if key in _LAST:
            yield from _number_first(text, Word(match[0], *match.span(), ""))
        if key in _FIRST and (key not in known.DOTTED or text.startswith(".", match.end())):
            yield from _word_first(text, Word(match[0], *match.span(), ""))
        if key.endswith(_ENDINGS):
            yield from _compound(text, Word(match[0], *match.span(), ""))


def is_house(text: str, word: Word) -> bool:
    return bool(_HOUSE.match(text, word.start)) and len(word.text) <= 10


def _number_first(text: str, kind: Word) -> Iterator[Street]:
    names: list[Word] = []
    for word in runs.before(text, kind.start, 5):
        if names and is_house(text, word) and word.gap.strip() in ("", ","):
            compass = _COMPASS.match(text, kind.end)
            end = compass.end() if compass else kind.end
            yield Street(word.start, end, _is_evident(text, word, names, kind))
            return
        if word.is_apart or word.key in COUNTED or not (word.text[0].isalpha() or _ORDINAL.match(word.key)):
            return
        names.append(word)


def _is_evident(text: str, house: Word, names: list[Word], kind: Word) -> bool:
    if any(word.text[0].islower() and word.key not in PARTICLES for word in (*names, kind)):
        return kind.key in known.PLAIN_LAST and len(names) <= 3 and names[0].key != "wall"
    if _YEAR.fullmatch(house.text) and (house.is_apart or names[0].key == "wall"):
        return False
    if kind.key not in known.RARE_LAST:
        return True
    # These are no streets: "5 Key Points", "the 2008 Central Bank report", "Android 12 Dev Center".
    is_count = kind.key.endswith("s") and house.text.isdecimal() and int(house.text) <= 20
    is_model = any(word.is_capitalised and word.gap == " " for word in runs.before(text, house.start, 1))
    return not (is_count or is_model or _YEAR.fullmatch(house.text))


def _word_first(text: str, kind: Word) -> Iterator[Street]:
    following = runs.after(text, kind.end, 6)
    names = list(takewhile(lambda word: not word.is_apart and word.text[0].isalpha(), following))
    proper = [word for word in names if word.key not in PARTICLES]
    if proper and proper[0].is_capitalised:
        names = list(takewhile(lambda word: word.is_capitalised or word.key in PARTICLES, names))
    while names and names[-1].key in PARTICLES | {"no", "nr", "nº"}:
        names.pop()
    if not names:
        return
    leading = [word for word in runs.before(text, kind.start, 2) if word.key not in ("bis", "ter")][:1]
    start = leading[0].start if leading and is_house(text, leading[0]) else kind.start
    end = _house_after(text, names[-1].end)
    is_named = names[-1].is_capitalised and len(kind.text) > 2
    # English has "via Paris 2 days later" and "2 via Paris".
    is_common = is_named and (kind.key in _FRENCH if start < kind.start else kind.is_capitalised)
    is_numbered = bool(end) or start < kind.start
    yield Street(start, end or names[-1].end, is_numbered and (kind.key in known.PLAIN_FIRST or is_common))


def _compound(text: str, word: Word) -> Iterator[Street]:
    if not (end := _house_after(text, word.end)):
        return
    is_bare = word.key in _ENDINGS
    preceding = runs.before(text, word.start, 2)
    names = list(takewhile(lambda each: each.is_capitalised and not each.is_apart, preceding))
    if is_bare and not names and not word.is_capitalised:
        names = [each for each in runs.before(text, word.start, 1) if not each.is_apart]
    if is_bare and not names:
        return
    # Two words of "Karl Heinz-Ott-Weg" are the street's, but "Visit Erlenweg" begins a sentence.
    start = names[-1].start if names and (is_bare or "-" in word.text) else word.start
    if word.key.endswith(known.PLAIN_ENDINGS):
        is_evident = not is_bare or word.is_capitalised or word.key in ("straße", "strasse", "straat", "utca")
    else:
        is_evident = word.is_capitalised and not is_bare and not _ENGLISH_ENDING.search(word.key)
    yield Street(start, end, is_evident)


def _house_after(text: str, position: int) -> int | None:
    sign = _NUMBER_SIGN.match(text, position)
    house = sign and _HOUSE.match(text, sign.end())
    is_postcode = house and len(house[0]) == 5 and house[0].isdigit()
    return house.end() if house and not is_postcode else None
