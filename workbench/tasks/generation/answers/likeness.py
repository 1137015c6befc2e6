"""How an answer that does not match stands to gold: the same in another form, in other words, or partly."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from rapidfuzz.distance import Levenshtein

from workbench.core.text.normalizing import STEPS
from workbench.tasks.generation.numbers import numbers_in

SAME, CLOSE, PARTLY = range(3)
Likeness = tuple[int, str]  # one of those, and why

_SMALL_WORDS = frozenset(
    "a an the of in on at to by for from and s is was its his her their about around approximately".split()  # noqa: SIM905
)
_NEGATIONS = frozenset({"not", "no", "never", "non", "t", "or", "before", "after"})
_TOKEN = re.compile(r"(?<![\w-])-?\d+(?:[.:]\d+)*|\d+|[^\W\d_]+")
_SPELT = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven"
    r"|eigh|nine)t(?:y|ieth)|hundred|thousand|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th)\b"
)
_MONTH = re.compile(
    r"\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?\b"
)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{?(\d+?)\}?\{?(\d+)\}?")
_YEAR = re.compile(r"1[0-9]{3}|20[0-9]{2}")
_ROMAN = re.compile(r"(?=..)(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_LONG = 60  # words, past which an output is no longer an answer in a sentence


def likeness(gold: str, answer: str, question: str) -> Likeness | None:
    wanted, given = _words(gold), _words(answer)
    if len(given) > _LONG:
        return None
    if (value := _value(gold)) is not None and (other := _value(answer)) is not None:
        return (SAME, "the same number") if value == other else None
    if _is_formula(gold):
        return (SAME, "the same but for spacing") if _bare(gold) == _bare(answer) else None
    if not wanted or not given:
        return None
    if wanted == given or (not _figures(wanted) and "".join(wanted) == "".join(given)):
        return SAME, "the same but for spacing, accents, small words, plurals or how a number is written"
    if sorted(wanted) == sorted(given) and _figures(wanted) == _figures(given):
        return SAME, "the same words in another order"
    asked = set(_words(question))
    lacks, adds = set(wanted) - set(given), set(given) - set(wanted)
    shared = set(wanted) & set(given)
    if _figures([*lacks]) and _figures([*adds - asked]):
        return None
    if not _figures([*lacks, *adds]) and [*dict.fromkeys(_figures(wanted))] != [
        *dict.fromkeys(_figures(given))
    ]:
        return PARTLY, "it has the same numbers in another order"
    # One of several numbers may be gold by chance, and a question may offer both answers.
    if (value is not None and _figures(given)[-1:] != _figures(wanted) and not _YEAR.fullmatch(gold)) or (
        lacks & asked and adds & asked
    ):
        return None
    is_negated = bool(((lacks | adds) - asked) & _NEGATIONS)
    is_telling = bool(shared - asked) and not is_negated
    if is_telling and not lacks:
        return CLOSE, "it has all of gold's words, and more"
    if is_telling and not adds - asked and not (_figures([*lacks]) and not _figures(given)):
        return CLOSE, "it is a shorter form of gold"
    if _figures(wanted) == _figures(given) and not is_negated:
        if Levenshtein.normalized_similarity("".join(wanted), "".join(given), score_cutoff=0.85):
            return CLOSE, "it is spelt a little differently"
        if _is_nickname(wanted, given):
            return CLOSE, "it has the same last name, and a like first name"
        if _stands_for(wanted, given) or _stands_for(given, wanted):
            return CLOSE, "one is the other's initials"
    return (PARTLY, "it shares some words with gold") if shared - asked else None


def differ_in_value(gold: str, answer: str) -> bool:
    """Whether two answers that SQuAD's rules match have other numbers, as 1.5 and 15 do."""
    wanted, given = (_value(each) for each in (gold, answer))
    if wanted is not None and given is not None:
        return wanted != given
    ours, theirs = (
        [each.rstrip("%") for each in numbers_in(re.sub(r"([.,:]) ", r"\1", text))] for text in (gold, answer)
    )
    return len(ours) == len(theirs) == 1 and ours != theirs


def _words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    bare = re.sub(r"(?<=\d), ?(?=\d{3}\b)|(?<=\b[a-z])\. ?(?=[a-z]\b)", "", bare.replace("&", " and "))
    bare = re.sub(r"(?<=\d) ?([.:]) (?=\d)", r"\1", _MONTH.sub(r"\1", bare))
    if _SPELT.search(bare) and len(bare) < 200:
        bare = re.sub(r"\bone\b", "1", STEPS["english"](bare))
    words = _TOKEN.findall(re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", bare))
    return [each.removesuffix("s") if len(each) > 3 else each for each in words if each not in _SMALL_WORDS]


def _figures(words: Sequence[str]) -> list[str]:
    return [each for each in words if each[-1].isdigit() or _ROMAN.fullmatch(each)]


def _value(text: str) -> Fraction | None:
    bare = re.sub(r"[\s$€£]|\\[!,$]|,(?=\d{3}\b)|\.\Z", "", _LATEX_FRACTION.sub(r"\1/\2", text.strip()))
    if re.fullmatch(r"[-+]?[\d./]{1,40}", bare):
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(bare)
    return None


def _is_formula(text: str) -> bool:
    """Its symbols and their order are its meaning."""
    return bool(re.search(r"[\\^=<>]|\w ?[+*] ?\w|\A\W*[(\[][-\d]", text))


def _bare(formula: str) -> str:
    return re.sub(r"\s|\$|\\left|\\right|\\[!,;]|(?<=\\)[dt](?=frac)", "", formula)


def _is_nickname(wanted: Sequence[str], given: Sequence[str]) -> bool:
    if not (2 <= len(wanted) <= 4 and 2 <= len(given) <= 4) or wanted[-1] != given[-1]:
        return False
    short, long = sorted((wanted[0], given[0]), key=len)
    return short != long and len(short) <= 5 and long.startswith(short[:3])


def _stands_for(initials: Sequence[str], words: Sequence[str]) -> bool:
    return len(initials) == 1 < len(words) and initials[0] == "".join(each[0] for each in words)
