"""People's names that no cue announces. Capitals, and lists of names and of ordinary words, tell them."""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from workbench.redaction.detectors import lexicon
from workbench.redaction.detectors.cues import WORD, deferred, vocabulary, words_of
from workbench.redaction.detectors.people import NO_NAME
from workbench.redaction.detectors.surroundings import CASELESS, FOREIGN_WORDS, language, starts_sentence

_PARTICLES = vocabulary(
    "van von der den de del della di da das do dos du la las los le bin binti ibn al el ter ten te het y af zu"
)
# A word that is not part of a path, a file's name or an identifier, and not the Don of Don't.
_START = r"(?<![\w/\\@#<])(?<!\w[.'’-])"
_END = r"(?![\w/@]|['’]t\b|\.[a-z]{2}|[-.]\d|[-'’][^\W\d_]{3})"
_CAPITALISED = (
    rf"(?:[A-Z]\.(?= ?[^\W\d_a-z])|(?:al-|el-|d['’])?(?=[^\W\d_a-zß-ÿа-џά-ώ])(?!{CASELESS}){WORD}{_END})"
)
_RUN = deferred(
    rf"(?=[^\W\d_b-cf-z]){_START}{_CAPITALISED}"
    rf"(?:(?: |(?<=\.))(?:(?:{'|'.join(sorted(_PARTICLES))}|['’]t) ){{0,2}}{_CAPITALISED}){{0,11}}"
)
_TITLED = deferred(r"[A-Z](?<![A-Za-z].)[a-z][A-Za-z]*")
INITIAL = r"[A-Z]\. ?[A-Z][a-z]"
_INITIALS = deferred(INITIAL)
SHORT = 3  # letters, at which a given name is as often an abbreviation and needs a well-known surname
_TOKEN = deferred(r"[^ .]+\.?")
_UNCASED_WORD = deferred(rf"{_START}{WORD}{_END}")
_NEXT_WORD = deferred(rf" (?:(?:{'|'.join(sorted(_PARTICLES))}) ){{0,2}}({WORD}){_END}", re.IGNORECASE)
# A query such as gold=cat pred=dog has none, and so is shown without reading the lists.
_TWO_WORDS = deferred(r"(?<=[^\s\d_=]) (?:['’]t |[^\s\d_=]{2}[^\s=:]*+(?!=|:\w)|y )")
_LETTERS, _SURNAME = deferred(r"[^\W\d_]+"), deferred(" ([A-Za-z]+)")
_ISLAND = deferred(rf"(?<!\w){CASELESS}{{1,20}}+(?:[ ・-]{CASELESS}{{1,20}}+){{0,4}}+(?!\w)")
_ANY_CASELESS = deferred(CASELESS)
_CAMEL_CASE = deferred(r"(?!Ma?c|D[aeiu][A-Z]|L[ae][A-Z]|Van|Fitz)[A-Z]+[a-z]+[A-Z]|[A-Z]{2}")

# Before a thing's name, and seldom before a person's.
_THING_FOLLOWS = deferred(
    r"(?i)\b(?:the|an?|my|your|our|its|their|this|in|into|at|on|near|via|using|new|north|south|east|west|lake|mount"
    r"|fort|port|cape|saint|st\.?|(?:bank|university|city|port|battle|treaty|gulf|isle) of) $"
    r"|[=~]\"?$"
)
# A column or a query's field whose values are not people, whatever they are called.
THING_FIELDS = (
    "model|engine|run|checkpoint|dataset|label|class|category|topic|gold|pred|language|lang|dialect|accent|domain"
    "|city|country|region|product|brand|vendor|provider|judge|device"
)
_FIELD_OF_THINGS = deferred(rf"(?i)(?<![a-z])(?:{THING_FIELDS})(?:[ _]?name)?(?:[\"']: |!?=)[\"']?$")
_THING_WORDS = vocabulary(
    """academy act airlines airport airways association avenue award awards bank bay bridge building card cathedral
    center centre channel church city club co college company corp corporation council county cup day district
    dynasty empire express festival foundation games group hospital hotel inc institute island islands kingdom lake
    league library ltd mountain mountains museum news ocean party pay peninsula prize province republic river road
    school sea society stadium state states station street theatre theorem
    times tower union united university valley war"""
)
_NOT_NAMES = (FOREIGN_WORDS - _PARTICLES) | vocabulary("many das der dott sig sra ing madame monsieur")
_DAYS = lexicon.CALENDAR - {"may"}
_PERSON_ACTS = deferred(
    r" (?:said|says|told|asked|called|wrote|thinks|wants|lives|and I)\b|['’]s (?:wife|husband)"
)
_GIVEN_FOLLOWS = deferred(rf", ({_CAPITALISED})")
_DEGREE = deferred(r"(?<=\.)(?:[A-Z][a-z]{0,2}\.){1,2}|,? (?:Ph\.?D|M\.?D|DDS|DVM|MBA|Jr|Sr|II|III|IV)\b")
_TRAVEL = deferred(r"\b(?:to|from|of) $")
_NO_SURNAME = NO_NAME | _THING_WORDS
_PLACE_ENDINGS = "京都市県县縣省区區国國州駅站語语"
_PLACE_WORDS = vocabulary("san santa são los las saint st fort mount lake port cape new")


class _Kind(Enum):
    GIVEN = auto()
    FAMILY = auto()
    UNKNOWN = auto()  # In no list, as most of the world's names are.
    PROPER = auto()  # Known to have a capital, and not known as a name.
    ALSO_GIVEN = auto()  # An ordinary word that is a name too, as Mark is,
    ALSO_FAMILY = auto()  # and as Brown is.
    INITIAL = auto()
    ACRONYM = auto()
    PARTICLE = auto()
    ORDINARY = auto()


_EVIDENT = frozenset({_Kind.GIVEN, _Kind.FAMILY, _Kind.UNKNOWN})


class _Word(NamedTuple):
    key: str
    start: int
    end: int
    kind: _Kind


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


@lru_cache(maxsize=16384)
def _kind(word: str) -> _Kind:
    key = _key(word)
    if word.endswith("."):
        return _Kind.INITIAL
    if word in _PARTICLES or word[0] in "'’":
        return _Kind.PARTICLE
    if key in NO_NAME or key in _NOT_NAMES or len(key) < 2 or (word.islower() and word.isalpha()):
        return _Kind.ORDINARY
    if word.isupper() or _CAMEL_CASE.match(word):
        return _Kind.ACRONYM
    parts = [part for part in re.split("[-'’]", word) if not part.islower()]
    if parts != [word]:
        kinds = [_kind(part) for part in parts]
        return min(kinds, key=lambda kind: kind.value, default=_Kind.ORDINARY)
    if key in lexicon.ordinary_words():
        if key in lexicon.english_given_names():
            return _Kind.ALSO_GIVEN
        is_name = key in lexicon.family_names() or key in lexicon.given_names() or key in _PARTICLES
        return _Kind.ALSO_FAMILY if is_name else _Kind.ORDINARY
    if key in lexicon.given_names():
        return _Kind.GIVEN
    if key in lexicon.family_names():
        return _Kind.FAMILY
    if key in lexicon.proper_words() or key in lexicon.things():
        return _Kind.PROPER
    is_plural = key[:-1] in lexicon.ordinary_words() or key[:-1] in lexicon.things()
    return _Kind.PROPER if is_plural and key.endswith("s") else _Kind.UNKNOWN


@cache
def unremarkable() -> frozenset[str]:
    """Ordinary words that start no name. An ASCII text with capitals on no others, and no initials, holds none."""
    return (lexicon.ordinary_words() - lexicon.given_names()) | NO_NAME


def _may_hold_capitalised(text: str) -> bool:
    if not text.isascii():
        return text != text.lower()
    for word in _TITLED.findall(text):
        if (key := word.lower()) not in NO_NAME and key not in unremarkable():
            return True
    return "." in text[:-2] and bool(_INITIALS.search(text))


def capitalised(text: str) -> Iterator[tuple[int, int]]:
    if not _may_hold_capitalised(text):
        return
    for run in _RUN.finditer(text):
        if " " not in run[0] and _kind(run[0]) in (_Kind.ORDINARY, _Kind.ALSO_FAMILY, _Kind.ACRONYM):
            continue
        if _FIELD_OF_THINGS.search(text, max(0, run.start() - 24), run.start()):
            continue
        words = [
            _Word(_key(each[0]), *each.span(), _kind(each[0])) for each in _TOKEN.finditer(text, *run.span())
        ]
        # An ordinary word between two names is a name too.
        for i in range(1, len(words) - 1):
            is_between = words[i - 1].kind is _Kind.GIVEN and words[i + 1].kind in _EVIDENT
            if is_between and words[i].kind is _Kind.ORDINARY and words[i].key not in NO_NAME:
                words[i] = words[i]._replace(kind=_Kind.ALSO_FAMILY)
        done = 0
        for is_ordinary, group in groupby(words, lambda word: word.kind is _Kind.ORDINARY):
            first, done = done, done + len(list(group))
            if not is_ordinary and (name := _name_among(text, words[first:done], words[done:])):
                degree = _DEGREE.match(text, name[-1].end)
                yield name[0].start, degree.end() if degree else name[-1].end


def _name_among(text: str, words: list[_Word], following: list[_Word]) -> list[_Word]:
    """The name in a run of words that may each be part of one. `following` are further capitalised words."""
    words = _trimmed(text, words)
    if not words or text[words[0].start : words[-1].end].lower() in lexicon.things():
        return []
    if len(words) <= 2 and words[0].key in _PLACE_WORDS:
        return []
    if len(words) == 2 and words[1].key in _THING_WORDS and words[0].kind is not _Kind.GIVEN:
        return []
    if len(words) == 1 and following and following[0].key in _THING_WORDS:
        return []
    tongue = language(text, words[0].start, words[-1].end)
    if tongue in ("german", "other"):
        return words if _is_foreign_name(text, words, tongue) else []
    # Any word may be a surname: Ada Lamp.
    is_open = len(following) == 1 and len(following[0].key) > 1 and following[0].start == words[-1].end + 1
    is_given = words[0].kind is _Kind.GIVEN or (
        words[0].kind is _Kind.UNKNOWN and not _follows_thing_cue(text, words[0])
    )
    if is_open and is_given and following[0].key not in _NO_SURNAME:
        return words + following
    if len(words) > 1:
        return words if _is_full_name(words) else []
    return words if _is_lone_name(text, words[0], bool(following)) else []


def _trimmed(text: str, words: list[_Word]) -> list[_Word]:
    """Without the words at either end that belong to the sentence."""
    words = list(words)
    is_verb = len(words) > 1 and words[0].kind is _Kind.ALSO_FAMILY and words[1].kind is _Kind.GIVEN
    if is_verb and not any(
        words[0].key in each for each in (_PLACE_WORDS, _PARTICLES, lexicon.given_names())
    ):
        words = words[1:] if starts_sentence(text, words[0].start) else words
    while words and (words[-1].kind is _Kind.PARTICLE or words[-1].key in _DAYS):
        words.pop()
    while words and words[0].kind is _Kind.PARTICLE:
        words.pop(0)
    # Some countries write the surname in capitals, but API and USA are nobody's.
    is_given = any(word.kind is _Kind.GIVEN for word in words)
    for at in (-1, 0):
        while words and words[at].kind is _Kind.ACRONYM and not (is_given and len(words[at].key) > 3):
            words.pop(at)
    return words


def _is_full_name(words: list[_Word]) -> bool:
    if all(word.key in lexicon.things() or word.kind is _Kind.PARTICLE for word in words):
        return False
    if words[0].key in lexicon.PRODUCTS and words[1].kind not in _EVIDENT:
        return False
    if any(word.kind in _EVIDENT for word in words):
        return True
    if words[0].kind is _Kind.PROPER and not any(word.key in lexicon.things() for word in words):
        return words[-1].kind is not _Kind.INITIAL
    is_given = words[0].kind in (_Kind.ALSO_GIVEN, _Kind.INITIAL) or words[0].key in lexicon.given_names()
    return is_given and words[-1].kind is not _Kind.INITIAL


def _follows_thing_cue(text: str, word: _Word) -> bool:
    return bool(_THING_FOLLOWS.search(text, max(0, word.start - 16), word.start))


def _is_lone_name(text: str, word: _Word, is_in_title: bool) -> bool:
    if len(word.key) < 3 or _follows_thing_cue(text, word):
        return False
    if word.key in lexicon.towns():
        is_goal = _TRAVEL.search(text, max(0, word.start - 6), word.start)
        return word.kind is _Kind.GIVEN and word.key in lexicon.english_given_names() and not is_goal
    if word.kind is _Kind.GIVEN:
        return True
    if word.kind is _Kind.UNKNOWN and _PERSON_ACTS.match(text, word.end):
        return True
    inverted = _GIVEN_FOLLOWS.match(text, word.end)
    if inverted and word.kind in (_Kind.UNKNOWN, _Kind.PROPER) and _kind(inverted[1]) is _Kind.GIVEN:
        return _key(inverted[1]) not in lexicon.things()
    # At the start of a sentence, an unknown word is more often rare or misspelt.
    if starts_sentence(text, word.start):
        return word.kind is _Kind.FAMILY
    return word.kind is _Kind.FAMILY or (word.kind in (_Kind.UNKNOWN, _Kind.ALSO_GIVEN) and not is_in_title)


def _is_foreign_name(text: str, words: list[_Word], tongue: str) -> bool:
    """In another language every word is unknown, so that says nothing."""
    is_first = starts_sentence(text, words[0].start)
    if len(words) == 1:
        names = lexicon.english_given_names() if tongue == "german" or is_first else lexicon.given_names()
        return words[0].kind is _Kind.GIVEN and len(words[0].key) > 3 and words[0].key in names
    if any(word.key in lexicon.given_names() and len(word.key) > 2 + is_first for word in words[:-1]):
        return True
    return tongue == "other" and len(words) > 1 + is_first and _is_full_name(words)


@cache
def uncased_starts() -> frozenset[str]:
    """The given names that start a name in text without capitals."""
    names = lexicon.given_names() - lexicon.ordinary_words() - lexicon.things() - NO_NAME
    return frozenset(name for name in names if len(name) > SHORT or name in lexicon.english_given_names())


def uncased(text: str) -> Iterator[tuple[int, int]]:
    """A given name and a surname in lower case or in capitals, as transcripts have them."""
    if not _TWO_WORDS.search(text) or (starts := uncased_starts()).isdisjoint(_letter_runs(text)):
        return
    end = 0
    for word in _UNCASED_WORD.finditer(text):
        first = word[0].partition("-")[0]
        if first.lower() not in starts or word.start() < end or first.istitle() or len(first) < SHORT:
            continue
        following = _SURNAME.match(text, word.start() + SHORT)
        if len(first) == SHORT and not (following and following[1].lower() in lexicon.english_family_names()):
            continue
        end, surnames = word.end(), list[str]()
        while len(surnames) < 3 and (more := _NEXT_WORD.match(text, end)) and _is_surname(more[1], surnames):
            if more[1].isupper() != first.isupper():
                break
            end = more.end()
            surnames.append(_key(more[1]))
        if not surnames or text[word.start() : end].lower() in lexicon.things():
            continue
        tongue = language(text, word.start(), end)
        is_listed = surnames[-1] in lexicon.family_names() or first.lower() in lexicon.english_given_names()
        if tongue == "english" or (is_listed and not tongue):
            yield word.start(), end


def _letter_runs(text: str) -> list[str]:
    return words_of(text) if text.isascii() else _LETTERS.findall(text.lower())


def _is_surname(word: str, earlier: list[str]) -> bool:
    key = _key(word)
    if len(key) < 3 or key in NO_NAME or key in lexicon.things():
        return False
    if key in lexicon.ordinary_words():
        return not earlier and key in lexicon.english_family_names()
    if key in lexicon.family_names() or key in lexicon.given_names():
        return True
    return not all(part.removesuffix("s") in lexicon.ordinary_words() for part in key.split("-"))


def in_other_scripts(text: str) -> Iterator[tuple[int, int]]:
    """A few words of a script without capitals, alone in an English sentence."""
    if text.isascii() or not _ANY_CASELESS.search(text):
        return
    for island in _ISLAND.finditer(text):
        start, end = island.span()
        if _ANY_CASELESS.search(text, max(0, start - 20), start) or _ANY_CASELESS.search(text, end, end + 20):
            continue
        words, tongue = island[0].split(), language(text, start, end)
        if len(words) > 1:
            is_listed = any(word in lexicon.given_names() or word in lexicon.family_names() for word in words)
            is_name = tongue == "english" or (
                is_listed and not tongue and len(words) < 4 and text == island[0]
            )
        else:
            # Chinese and Korean put no space after the surname.
            splits = [(island[0][:at], island[0][at:]) for at in (1, 2) if at < end - start <= 4]
            is_likely = tongue == "english" and island[0][-1] not in _PLACE_ENDINGS
            is_name = any(
                family in lexicon.family_names() and (is_likely or given in lexicon.given_names())
                for family, given in splits
            )
        if is_name:
            yield start, end
