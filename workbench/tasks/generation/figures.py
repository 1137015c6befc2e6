"""The values of the numbers in a text, whether they are written in figures or in English words."""

import re
from functools import cache, lru_cache
from itertools import groupby

from workbench.core.text.normalizing import STEPS

_FIGURE = re.compile(r"\d{1,3}(?:[,.]\d{3})+(?!\d)|\d+")
_WORD = re.compile(r'["“]?([a-z]+(?:[-\'’][a-z]+)*)[,.;:!?"”]*')
# These belong to a number only beside one. The normaliser drops the hesitations, and so joins what they part.
_LINKS = frozenset({"and", "a", "half", "hmm", "mm", "mhm", "mmm", "uh", "um"})
_OTHER, _LINK, _NUMERIC = range(3)
_KEPT = 2**16


def figures(text: str) -> list[int]:
    """The numbers in a text but for 1, as "one" is as often a pronoun."""
    values = (int(re.sub(r"\D", "", each)[:18]) for each in _FIGURE.findall(text))
    return sorted(value for value in values if value != 1)


def figures_once_spelt(text: str) -> list[int]:
    """`figures` after the English normaliser. That is slow, so it reads only the words that bear on a number."""
    stretches = (list(words) for bears, words in groupby(text.lower().split(), _may_bear) if bears)
    kept = (" ".join(words) for words in stretches if _NUMERIC in map(_role, words))
    return _normalised_figures(" x ".join(["", *kept, ""]))


@lru_cache(_KEPT)
def _normalised_figures(text: str) -> list[int]:
    return figures(STEPS["english"](text))


@cache
def _number_words() -> frozenset[str]:
    from whisper_normalizer.english import EnglishNumberNormalizer

    return frozenset(EnglishNumberNormalizer().words) - _LINKS


@lru_cache(_KEPT)
def _role(word: str) -> int:
    """Anything but a plain word is kept, since brackets and symbols change what the normaliser reads."""
    match = _WORD.fullmatch(word)
    if not match or not _number_words().isdisjoint(parts := re.split("[-'’]", match[1])):
        return _NUMERIC
    return _OTHER if _LINKS.isdisjoint(parts) else _LINK


def _may_bear(word: str) -> bool:
    return _role(word) != _OTHER
