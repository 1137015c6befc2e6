"""The words on either side of a house number, as far as they are not words of the sentence around it.

Unlike `runs`, this knows which words are ordinary English. The pseudonyms of IDs and labels depend on `runs`.
"""

import re
from functools import lru_cache

from workbench.redaction.detectors import lexicon
from workbench.redaction.detectors import street_words as known
from workbench.redaction.detectors.cues import FUNCTION_WORDS, deferred
from workbench.redaction.detectors.runs import PARTICLES, Word
from workbench.redaction.detectors.streets import COUNTED
from workbench.redaction.detectors.surroundings import CASELESS, starts_sentence

PLAIN = known.PLAIN_FIRST | known.PLAIN_LAST | known.ABROAD
ENDINGS = known.PLAIN_ENDINGS + known.ENDINGS_ABROAD
LAST = known.COMMON_LAST | known.RARE_LAST
STREET_WORDS = PLAIN | LAST | known.COMMON_FIRST
SMALL = (PARTICLES | known.UNITS | known.PARTS) - {"a", "of", "on", "am", "an", "in"}
POSTCODE = deferred(r"(?:[^\W\d]+-)?(?:\d{5,7}|(?!19|20)\d{4}|\d{3} \d\d)(?<!000)\b(?![.,]\d)")
REACH = 160

_SHORTENED = SMALL | PLAIN | known.PARTS | known.DOTTED
_LETTER = rf"(?:[\w\u0300-\u036f°]|{CASELESS})"
_TOKEN = rf"{_LETTER}{{1,40}}+(?:['’/-]{_LETTER}{{1,40}}+){{0,5}}+"
_NEXT = deferred(rf"(\.?\)?[ \t]{{0,2}}(?:[,،/(#–-] ?){{0,2}}(?:\r?\n[ \t]{{0,8}})?)({_TOKEN})")
# Matched against the reversed text.
_PREVIOUS = deferred(rf"((?:[ \t]{{0,8}}\n\r?)?(?: ?[,،/#–-])?[ \t]{{0,2}}\)?\.?)({_TOKEN})")
# The rest of a town's name, as in Frankfurt an der Oder.
_BY_RIVER = deferred(r"(?:in|an der|am|on) [^\W\d_a-z]")
_ABBREVIATION = deferred(r"[^\W\d_]{1,4}\. [^\W\d_a-z]")
_MOST_BEFORE, _MOST_AFTER = 10, 14


def before(text: str, position: int) -> list[Word]:
    """The words before a position, the nearest first."""
    words: list[Word] = []
    backwards, reached = text[max(0, position - REACH) : position][::-1], 0
    while len(words) < _MOST_BEFORE and (match := _PREVIOUS.match(backwards, reached)):
        word = Word(match[2][::-1], position - match.end(2), position - match.start(2), match[1][::-1])
        if not _may_belong(word.text) or _ends_sentence(word.text, word.gap):
            break
        words.append(word)
        reached = match.end()
    return words


def after(text: str, anchor: re.Match[str]) -> list[Word]:
    words: list[Word] = []
    previous, position = anchor[0], anchor.end()
    while len(words) < _MOST_AFTER and (match := _NEXT.match(text, position)):
        word = Word(match[2], *match.span(2), match[1])
        is_after_town = len(words) > 1 and POSTCODE.match(text, words[-2].start)
        belongs = _may_belong(word.text) or (is_after_town and _BY_RIVER.match(text, word.start))
        if not belongs or _ends_sentence(previous, word.gap):
            break
        words.append(word)
        previous, position = word.text, word.end
    return words


def is_ordinary(key: str) -> bool:
    return all(part in lexicon.ordinary_words() or len(part) < 2 for part in re.split("[-/'’]", key))


def is_marked(word: Word) -> bool:
    """Whether it is a number, has a capital or is a word of addresses."""
    is_known = word.key in SMALL or word.key in STREET_WORDS or word.key.endswith(ENDINGS)
    return is_known or word.text[0].isdigit() or word.text != word.key


def trimmed(text: str, side: list[Word]) -> list[Word]:
    """Without the words at its far end that have no capital, for an address that has capitals."""
    words = list(side)
    while words and words[-1].text.islower() and not is_marked(words[-1]):
        if _ABBREVIATION.match(text, words[-1].start):
            break
        words.pop()
    return words


def nearest_names(side: list[Word]) -> list[Word]:
    """The words that stand together next to the number, which may be the street's name."""
    side = side[1:] if len(side) > 1 and side[0].key in known.PARTS else side
    names: list[Word] = []
    for word in side:
        if word.text[0].isdigit() or (word.is_apart and (names or "\n" in word.gap or "(" in word.gap)):
            break
        names.append(word)
    return names


def extent(text: str, anchor: re.Match[str], leading: list[Word], following: list[Word]) -> tuple[int, int]:
    leading, following = list(leading), list(following)
    while leading and _opens_sentence(text, leading[-1]):
        leading.pop()
    while following and following[-1].text in SMALL:
        following.pop()
    return leading[-1].start if leading else anchor.start(), following[-1].end if following else anchor.end()


@lru_cache(maxsize=4096)
def _may_belong(word: str) -> bool:
    key = word.lower()
    # With a capital, a function word is more likely Oficina, a region or part of a town's name.
    if key in SMALL or key in STREET_WORDS or (word.isupper() and key != "i") or word in ("Of", "An", "In"):
        return True
    if word in COUNTED or re.split("['’]", key)[0] in FUNCTION_WORDS:
        return False
    return not word.islower() or len(word) == 1 or not is_ordinary(key)


def _ends_sentence(word: str, gap: str) -> bool:
    if not gap.startswith(".") or gap.startswith(".)") or "," in gap or "\n" in gap:
        return False
    if word.isdigit() and gap == ".":
        return True
    key = word.lower()
    is_short = len(key) == 1 or (len(key) <= 4 and not key.isdigit() and not is_ordinary(key))
    return not (is_short or key in _SHORTENED or key.endswith("str"))


def _opens_sentence(text: str, word: Word) -> bool:
    if word.key in STREET_WORDS or word.key in known.UNITS or word.key in lexicon.given_names():
        return False
    is_set_off = len(word.key) > 1 and is_ordinary(word.key) and word.is_apart
    return word.text in PARTICLES or (is_set_off and starts_sentence(text, word.start))
