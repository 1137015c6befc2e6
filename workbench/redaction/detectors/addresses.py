"""Street addresses. A street, a postcode or a cue gives one away, and the rest is read from there."""

import re
from collections.abc import Iterator
from itertools import takewhile

from workbench.redaction.detectors import localities, runs
from workbench.redaction.detectors.cues import LETTER, deferred, values, vocabulary
from workbench.redaction.detectors.localities import LETTERED_POSTCODE, STATES, UNIT
from workbench.redaction.detectors.runs import PARTICLES, Word
from workbench.redaction.detectors.street_words import COMMON_FIRST, PLAIN_FIRST
from workbench.redaction.detectors.streets import COUNTED, is_house, streets

CUES = vocabulary(
    "address live lives lived living reside resides adresse anschrift adres dirección indirizzo endereço"
)
_CUE = deferred(
    r"\b(?:(?<!mail )(?<!ip )(?<!mac )(?<!web )(?<!memory )(?<!wallet )(?<!server )"
    r"(?:address|adresse|anschrift|adres|dirección|indirizzo|endereço)(?: (?:is|was|ist|est|es|è|é):?|:)"
    r"|(?:i|we|they|he|she|who) (?:\w{3,9} )?(?:live[sd]?|resides?) at:?)\s{1,3}",
    re.IGNORECASE,
)
_HINT = deferred(
    r"\b(?:address(?: is)?|(?:live[sd]?|living|located|me) (?:at|on)"
    r"|(?:ship(?:ped)?|deliver(?:ed)?|moved?|sen[dt]|it) to):?\s{1,3}$",
    re.IGNORECASE,
)
# Each pattern below that takes a lone number in lower-case text needs one of these, which the screening relies on.
WORDS = vocabulary(
    "box postfach postbus apartado caixa uss usns usnv uscgc no hno zip zipcode code postcode postalcode"
)
_BOX = deferred(
    r"\b(?:p\.? ?o\.? box|post office box|postfach|postbus|apartado|caixa postal|(?:psc|unit) \d{1,5},? box)"
    r" #?\d{1,6}\b|\b(?:uss|usns|usnv|uscgc) \w{2,30}(?=,?\s[af]po\b)",
    re.IGNORECASE,
)
_HOUSE_NUMBER = deferred(r"\b(?:h\.? ?no|house no|plot no)\.? ?\d{1,5}(?:[/-]\d{1,4})?\b", re.IGNORECASE)
_FLAT = deferred(rf"\b{UNIT}(?=[,\n])", re.IGNORECASE)
# A house number, a postcode and a town, in any language. "Epoch 3, 10000 steps" has a round number.
_NUMBER_AND_POSTCODE = deferred(
    r"(?<=[^\W\d]),? \d{1,4}[A-Za-z]?(?:/\d{1,4})?(?=(?:, |,?\r?\n)"
    r"(?:\d{5}(?:-\d{3})?|\d{4}-\d{3}|\d\d-\d{3}|\d{3} \d\d|(?!19|20)\d{4})(?<!000),? [^\W\d_a-z][a-zß-ž])"
)
_POSTCODE = deferred(
    rf"\b(?:{LETTERED_POSTCODE})\b(?<![GMT]B)|, ((?:{STATES}) \d{{5}}(?:-\d{{4}})?)\b"
    r"|(?i:\b(?:zip(?: ?code)?|post(?:al)? ?code)(?: is|:)? (\d{4,6}(?:-\d{3,4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}))\b"
)
_NO_STREET = vocabulary(
    "wrong incorrect invalid missing line page section chapter part table figure epoch step batch level version"
)
_WORDS = deferred(rf"{LETTER}{{2}}")


def addresses(text: str) -> Iterator[tuple[int, int]]:
    if not _WORDS.search(text):
        return
    for start, end, is_evident in streets(text):
        is_hinted = _HINT.search(text, max(0, start - 20), start) and re.search(r"\d", text[start:end])
        yield from _whole(text, start, end, is_evident or bool(is_hinted))
    for start, end in values(_BOX, text):
        yield from _whole(text, start, end, True)
    for start, end in values(_FLAT, text):
        if last := localities.with_postcode(text, end, not text[start:end].islower(), words_between=2):
            yield start, last
    for start, end in values(_HOUSE_NUMBER, text):
        yield from _whole(text, start, localities.town(text, end, not text[start:end].islower()), True)
    for start, end in values(_NUMBER_AND_POSTCODE, text):
        names = runs.before(text, start, 4)
        if names and names[0].is_capitalised and names[0].key not in _NO_STREET:
            names = list(takewhile(lambda word: not word.is_apart and _is_name(word), names[1:])) or names[:1]
            yield from _whole(text, names[-1].start, end, True)
    for start, end in values(_POSTCODE, text):
        # Whatever its street is called, an address runs from the house number to the postcode.
        houses = [word.start for word in runs.before(text, start, 10)[2:] if is_house(text, word)]
        yield localities.unit_before(text, houses[-1]) if houses else start, end


def after_cue(text: str) -> Iterator[tuple[int, int]]:
    """Addresses that follow a cue, where the street needs no known word."""
    for cue in _CUE.finditer(text):
        run = runs.after(text, cue.end(), 8)
        words = _first_line(run)
        has_house = any(is_house(text, word) for word in words)
        if len(words) < 2 or words[0].key in _NO_STREET or words[0].key.startswith("0x"):
            continue
        if has_house or words[0].key in PLAIN_FIRST | COMMON_FIRST:
            yield from _whole(text, words[0].start, words[-1].end, True)


def _is_name(word: Word) -> bool:
    return word.is_capitalised or word.key in PARTICLES


def _first_line(run: list[Word]) -> list[Word]:
    is_cased = any(word.is_capitalised for word in run[:3])
    words = list(takewhile(lambda word: word.key not in COUNTED, run))
    for i, word in enumerate(words[1:], 1):
        # A comma may part the house number from its street.
        is_by_number = word.text[0].isdigit() or (i <= 3 and words[i - 1].text[0].isdigit())
        is_prose = is_cased and i > 1 and word.text[0].islower() and word.key not in PARTICLES
        is_complete = i > 1 and any(each.text[0].isdigit() for each in words[:i])
        if is_prose or (word.is_apart and (is_complete or not is_by_number)):
            return words[:i]
    return words


def _whole(text: str, start: int, end: int, is_evident: bool) -> Iterator[tuple[int, int]]:
    """The street with what belongs to it, unless nothing shows that it is an address."""
    is_cased = not text[start:end].islower()
    first, last = localities.unit_before(text, start), localities.units_after(text, end)
    if coded := localities.with_postcode(text, last, is_cased):
        if is_evident or re.search(r"[,\n]", text[end:coded]):
            yield first, coded
    elif is_evident or (first, last) != (start, end):
        has_town = is_cased and text.startswith((", ", "., "), last)
        yield first, localities.town(text, last, is_cased) if has_town else last
