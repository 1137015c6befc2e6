"""The pieces of pattern, and the checks, that several detectors share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from typing import cast

UPPER = "[" + "".join(c for c in map(chr, [*range(0x530), *range(0x1E00, 0x1F00)]) if c.isupper()) + "]"
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
# O'Neil, Smith-Jones and McKay, without the 's that may follow.
WORD = rf"{LETTER}{{1,30}}+(?:(?:-|['’](?={LETTER}{{3}})){LETTER}{{1,30}}+){{0,3}}"
CAPITALISED = rf"(?={UPPER}){WORD}"
# A word's start, where an underscore parts words as it does in DB_PASSWORD.
START = r"(?<![^\W_])"
# What stands between a cue and its value: `passport no. is: X`.
LINK = (
    r"(?i:(?:[\s\"'’:=#.,_()-]{0,4}+(?:number|num|nr|no|id|card|code|is|was|s|it|reads|would be"
    r"|on it|on file)(?![a-z])){0,4}"
    r"[\s\"':=#.,()<?-]{0,6}+)"
)


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


class _ByAlphabet:
    """The class of all capitals is slow to compile, and ASCII text has no use for it."""

    def __init__(self, source: str, flags: int) -> None:
        self._patterns = _Deferred(source, flags), _Deferred(source.replace(UPPER, "[A-Z]"), flags)

    def __getattr__(self, name: str) -> object:
        def method(text: str, *bounds: int) -> object:
            return getattr(self._patterns[text.isascii()], name)(text, *bounds)

        setattr(self, name, method)
        return method


def deferred(source: str, flags: int = 0) -> re.Pattern[str]:
    """A pattern that is compiled at its first use. Together they would hold up the first frame."""
    return cast("re.Pattern[str]", (_ByAlphabet if UPPER in source else _Deferred)(source, flags))


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that are part of no name or street, for text without capitals to go by.
FUNCTION_WORDS = vocabulary(
    """a about after again all already also always am an and any anyone are as at be because been before being but
    by can could did does down even ever every everyone for from had has have he her here him his how i if in into
    is it its just me more most much must my never no nor not now of off on one only onto or other our out over
    please really said same says she should since so some still such than thank thanks that the their them then
    there these they this those through to too uh um under up us very was we were what when where which while who
    whose why with would yes yet you your"""
)


_LOWER_WORD = re.compile(r"[a-zß-ÿ]+")
_LETTERS_ONLY = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))


def letters_only(ascii_text: bytes) -> bytes:
    """With a space for every other byte. Splitting that is several times faster than matching words."""
    return ascii_text.translate(_LETTERS_ONLY)


@lru_cache(1)
def words_of(text: str) -> list[str]:
    """In lower case. Several detectors ask about the same text in turn."""
    if text.isascii():
        return letters_only(text.encode()).decode().lower().split()
    return _LOWER_WORD.findall(text.lower())


def values(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """The last group of each match, or the whole match of a pattern with no groups."""
    for match in pattern.finditer(text):
        yield match.span(match.lastindex or 0)


def passes(scheme: str, number: str) -> bool:
    """Whether check digits are right, by python-stdnum, which is loaded only once a text holds some."""
    return bool(import_module(f"stdnum.{scheme}").is_valid(number))
