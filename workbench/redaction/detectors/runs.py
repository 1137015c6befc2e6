"""The words beside a place in a text, as far as they can be parts of one address."""

import re
from typing import NamedTuple

from workbench.redaction.detectors.cues import FUNCTION_WORDS, deferred, vocabulary

# Small words inside the names of streets and towns.
PARTICLES = vocabulary(
    "de del della delle dei degli di da do dos das du des la las los le les el y e sur sous en aan op van den der "
    "het ter am an im in bei ob a al sul upon on"
)
_ABBREVIATIONS = vocabulary(
    "st mt jr dr rd ave av avda blvd bd ln ct str apt ste no nr nº ul al os pl ул hwy sq prof sta"
)
_TOKEN = r"[\w\u0300-\u036f]{1,40}+(?:['’/-][\w\u0300-\u036f]{1,40}+){0,5}+"
_GAP = r"\.?[ \t]{0,2}(?:[,/(#–-] ?)?(?:\r?\n[ \t]{0,8})?"
_NEXT = deferred(rf"({_GAP})({_TOKEN})")
# Matched against the reversed text.
_PREVIOUS = deferred(rf"((?:[ \t]{{0,8}}\n\r?)?(?: ?[,/(#–-])?[ \t]{{0,2}}\.?)({_TOKEN})")
_BEFORE_POSTCODE = deferred(r",? {1,2}(?:\d{5}\b|[A-Za-z]\d[A-Za-z] ?\d)")
_JOINING = vocabulary("am an")
_BEFORE_NAME = deferred(r" (?:der |den )?[A-ZÄÖÜ][a-zß-ÿ]")
_REACH = 160


class Word(NamedTuple):
    text: str
    start: int
    end: int
    gap: str  # What parts it from its neighbour on the side where the run began.

    @property
    def key(self) -> str:
        return self.text.lower()

    @property
    def is_capitalised(self) -> bool:
        return not self.text.islower() and not self.text[0].isdigit()

    @property
    def is_apart(self) -> bool:
        """Whether a comma, a line break or the like is in the gap."""
        return self.gap not in (" ", ". ", ".")


def after(text: str, position: int, most: int) -> list[Word]:
    run: list[Word] = []
    previous = "".join(re.findall(r"\w+$", text[max(0, position - 6) : position]))
    while len(run) < most and (match := _NEXT.match(text, position)):
        word = Word(match[2], *match.span(2), match[1])
        if _ends_sentence(previous, word.gap) or _is_grammar(word, text):
            break
        run.append(word)
        previous, position = word.text, word.end
    return run


def before(text: str, position: int, most: int) -> list[Word]:
    """The words before a position, the nearest first."""
    run: list[Word] = []
    backwards = text[max(0, position - _REACH) : position][::-1]
    reached = 0
    while len(run) < most and (match := _PREVIOUS.match(backwards, reached)):
        word = Word(match[2][::-1], position - match.end(2), position - match.start(2), match[1][::-1])
        if _ends_sentence(word.text, word.gap) or _is_grammar(word, text):
            break
        run.append(word)
        reached = match.end()
    return run


def _ends_sentence(word: str, gap: str) -> bool:
    return gap in (".", ". ") and len(word) > 1 and word.lower() not in _ABBREVIATIONS and word[-3:] != "str"


def _is_grammar(word: Word, text: str) -> bool:
    if word.key not in FUNCTION_WORDS:
        return False
    # The OR of Portland, OR 97201, the AM of Manaus / AM, and the am of Frankfurt am Main.
    is_set_off = "/" in word.gap or "(" in word.gap
    is_region = len(word.text) == 2 and (is_set_off or _BEFORE_POSTCODE.match(text, word.end))
    return not (is_region or (word.key in _JOINING and _BEFORE_NAME.match(text, word.end)))
