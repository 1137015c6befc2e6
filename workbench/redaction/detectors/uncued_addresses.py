"""Street addresses of any country: a house number among words that are not ordinary ones."""

import re
from collections.abc import Iterator, Set
from itertools import takewhile

from workbench.redaction.detectors import address_words as words
from workbench.redaction.detectors import lexicon
from workbench.redaction.detectors import street_words as known
from workbench.redaction.detectors.address_words import ENDINGS, PLAIN, REACH, is_marked, is_ordinary
from workbench.redaction.detectors.cues import deferred, values, vocabulary
from workbench.redaction.detectors.runs import PARTICLES, Word
from workbench.redaction.detectors.streets import COUNTED
from workbench.redaction.detectors.surroundings import CASELESS, language

_HOUSE = deferred(
    r"(?=\d)(?<![\w$€£/+*=^])(?<!\d[.,:-])\d{1,5}+[^\W\d_]?(?:[-/]\d{1,4}+[^\W\d_]?){0,2}+"
    r"(?![\w%°]|[.,:-]\d| ?[*+=])"
    # In Chinese, Japanese and Korean, the number may be part of a word.
    r"|(?<!\w)[一-鿿가-힣]{1,20}+\d{1,4}+[一-鿿가-힣\d]{0,12}+(?!\w)"
)
# A street whose name is a number, and then the house: Calle 12 # 34, Diagonal 9 Bis N° 139.
_NUMBERED_STREET = deferred(
    r"(?<![\w-])([^\W\d_]{2,12})\.? \d{1,3}(?: ?[^\W\d_]{1,5}\b){0,3}? (?:#|[Nn][°º]|No\.?) ?\d{1,5}[A-Za-z]?"
)
# A name, and a word for "street" or "house" cut short: Petőfi u. 12. References to pages look the same.
_ABBREVIATED = deferred(
    r"(?<![\w-])([^\W\d_a-z][^\W\d_]{3,30})"
    r"(?:,? (?!(?:pp?|vol|ch|fig|vv?|vs|ll?|ed|fr|n|no|ca?|al|sec|art|ver|etc|est|min|max|avg|ep|pt)\.)"
    r"[a-zß-žа-я]{1,3}\.){1,2} $"
)
OPENING_WORDS = vocabulary(
    "rue chemin impasse allée avenue boulevard calle avenida paseo rua travessa praça viale piazza vicolo ulica"
)
_OPENING = deferred(rf"(?<![\w-])(?:{'|'.join(sorted(OPENING_WORDS))})(?= )", re.IGNORECASE)
_HAN = r"[\u3041-\u30ff\u4e00-\u9fff々]"
_UNSPACED = deferred(
    rf"{_HAN}{{1,30}}?(?:(?:路|街|大道|巷)[\dA-Za-z一二三四五六七八九十段巷弄]{{1,12}}[号號座](?:之?\d+[楼樓室]?)*+"
    rf"|\d{{1,3}}丁目[\d番地号-]{{1,12}}(?: {_HAN}{{1,20}}\d{{1,4}})?)(?: \d{{6}}\b)?"
)
_UNSPACED_MARK = deferred("[号號座]|丁目")

_ANY_LETTER = deferred(rf"[^\W\d_]|{CASELESS}")
_IS_CASELESS = deferred(rf"\d*{CASELESS}")
_YEAR = deferred(r"(?:1[5-9]|20)\d\d(?:[-/]\d+)?")
# The word after a number, and whether more of a name follows it.
_FOLLOWING = deferred(r" ([A-Za-z]+)\b( [A-Z][a-z]+ [A-Z][a-z])?")
# In a maths problem, a name and a number are someone and what they have.
_PROBLEM = deferred(r"(?i)\bhow (?:many|much|old|long|far)\b|\d ?[=*+×] ?[\d$<]")
_GIVING = deferred(r"\b(?:gave|gives?|owes?|sold|sells|pays?|paid) \w+ $")
# How many words with no sign of an address one may hold, by the language around it.
_MOST_LOOSE, _MOST_LOOSE_IF_NAMED = {"english": 12, "": 0}, {"english": 12, "": 6}
_STREET_LAST, _STREET_FIRST = PLAIN | words.LAST, PLAIN | known.COMMON_FIRST


def addresses(text: str) -> Iterator[tuple[int, int]]:
    for street in _NUMBERED_STREET.finditer(text):
        if (key := street[1].lower()) in words.STREET_WORDS or (street[1].istitle() and not is_ordinary(key)):
            yield words.extent(text, street, [], words.trimmed(text, words.after(text, street)))
    reached = 0
    for house in _HOUSE.finditer(text):
        if house.start() >= reached and (found := _around(text, house)):
            reached = found[1]
            yield found


def unnumbered(text: str) -> Iterator[tuple[int, int]]:
    """A street that opens with its word, as in France and Spain, needs no number."""
    for street in _OPENING.finditer(text):
        after = list(takewhile(is_marked, words.after(text, street)))
        names = [word for word in words.nearest_names(after) if word.key not in PARTICLES]
        if names and names[0].is_capitalised and not is_ordinary(names[0].key) and not after[0].is_apart:
            yield words.extent(text, street, [], after)


def unspaced(text: str) -> Iterator[tuple[int, int]]:
    """Chinese and Japanese put no spaces between the parts."""
    if not text.isascii() and _UNSPACED_MARK.search(text):
        yield from values(_UNSPACED, text)


def _around(text: str, house: re.Match[str]) -> tuple[int, int] | None:
    """The address that this is the house number of, if there is one."""
    if not _ANY_LETTER.search(text, max(0, house.start() - 4), house.end() + 4):
        return None
    before, after = words.before(text, house.start()), words.after(text, house)
    if any(word.text != word.key for word in before + after):
        before, after = words.trimmed(text, before), words.trimmed(text, after)
    left, right = words.nearest_names(before), words.nearest_names(after)
    if left and left[0].key in lexicon.PRODUCTS:
        return None
    is_named = (
        _is_compound(left)
        or _has_street_word(text, left, _STREET_FIRST)
        or _has_street_word(text, right, _STREET_LAST)
    )
    if not (is_named or _is_shaped(text, house, before, after)):
        return None
    if _counts(text, house) and not (is_named and len(after) > 2):
        return None
    start, end = words.extent(text, house, before, after)
    loose = sum(not is_marked(word) for word in before + after)
    if not is_named and language(text, *house.span()) == "german":
        return None  # Its nouns have capitals, so a whole sentence can pass for an address.
    if loose <= (_MOST_LOOSE_IF_NAMED if is_named else _MOST_LOOSE).get(language(text, start, end), -1):
        return start, end
    # In another language no word is ordinary, so it takes a street word, and capitals show how far the address goes.
    before, after = (list(takewhile(is_marked, side)) for side in (before, after))
    left, right = words.nearest_names(before), words.nearest_names(after)
    if _is_compound(left) or _has_street_word(text, left, PLAIN) or _has_street_word(text, right, PLAIN):
        return words.extent(text, house, before[: len(left) + 1], after)
    return None


def _counts(text: str, house: re.Match[str]) -> bool:
    """Whether the number counts the word after it, or is the day of that month."""
    if not (following := _FOLLOWING.match(text, house.end())):
        return False
    is_date = following[1].lower() in lexicon.CALENDAR and not following[2]
    return is_date or following[1] in COUNTED or following[1] in lexicon.plural_nouns()


def _is_compound(names: list[Word]) -> bool:
    """Whether the nearest word ends in a word for a street, as Koivukuja does."""
    return any(
        word.key.endswith(ENDINGS) and word.key not in ENDINGS and _is_rare(word) for word in names[:1]
    )


def _has_street_word(text: str, names: list[Word], kinds: Set[str]) -> bool:
    """Whether these words, on one side of a number, are a street's name with its word for a street."""
    streets = [
        word for word in names if word.key in kinds and (len(word.key) > 2 or text.startswith(".", word.end))
    ]
    others = [
        word for word in names if word not in streets and word.key not in words.SMALL and len(word.key) > 1
    ]
    if any(word.key in PLAIN and not is_ordinary(word.key) for word in streets):
        return any(word.is_capitalised or not is_ordinary(word.key) for word in others)
    is_strange = any(not is_ordinary(word.key) and word.key not in lexicon.things() for word in others)
    return is_strange and any(
        word.is_capitalised or word.key in PLAIN or (word.key in words.LAST and word is names[-1])
        for word in streets
    )


def _is_rare(word: Word) -> bool:
    lists = lexicon.ordinary_words(), lexicon.given_names(), lexicon.proper_words(), lexicon.things()
    return not any(word.key in each for each in lists)


def _is_shaped(text: str, house: re.Match[str], before: list[Word], after: list[Word]) -> bool:
    """Whether the words beside the number pass for a street, though none of them means one."""
    left, right = words.nearest_names(before), words.nearest_names(after)
    if _YEAR.fullmatch(house[0]) and not any(word.key in known.UNITS for word in after):
        return False
    if any(map(_IS_CASELESS.match, [house[0], *(word.text for word in left[:1] + right[:1])])):
        is_english = language(text, *words.extent(text, house, before, after)) == "english"
        return is_english and bool(before or after)
    if not (left or right) or (left and left[0].key in lexicon.things()):
        return False
    has_postcode = any(words.POSTCODE.match(text, word.start) for word in after[1:])
    has_town = any(word.is_capitalised and not is_ordinary(word.key) for word in left + after)
    if has_postcode and has_town and any(word.is_apart for word in after):
        return True
    near = max(0, house.start() - 40), house.start()
    if _GIVING.search(text, *near) or _PROBLEM.search(
        text, max(0, house.start() - REACH), house.end() + REACH
    ):
        return False
    abbreviated = _ABBREVIATED.search(text, *near)
    if _is_street(text, left) or (abbreviated and not is_ordinary(abbreviated[1].lower())):
        return True
    # After a number, one word is more often what it counts.
    return _is_street(text, right) and (len(right) > 1 or right[0].gap == ", " or not right[0].text.isascii())


def _is_street(text: str, names: list[Word]) -> bool:
    """Whether these words are as strange as a street's name, and not those of a product, a date or a person."""
    if not names or "." in names[0].gap or (len(names) < 3 and names[0].key in lexicon.things()):
        return False
    strange = [
        word
        for word in names
        if len(word.key) > 2
        and word.key not in lexicon.things()
        and not is_ordinary(word.key)
        and _looks_named(text, word, names)
        and not re.search(r"\d", word.text)
    ]
    if len(names) == 1 or names[0].is_apart:
        return any(_is_rare(word) or word.key in lexicon.family_names() for word in strange)
    return bool(strange)


def _looks_named(text: str, word: Word, names: list[Word]) -> bool:
    """Whether it is written as a name would be, and not as an acronym or a word of the sentence."""
    if word.text.isupper():
        return len(word.text) > 5 or not word.text.isascii()
    if word.text[0].isupper():
        return word.text.istitle() or len(names) > 1 or word.is_apart
    return not word.text.isascii() and (names[-1].text.istitle() or text[:REACH].islower())
