"""The entities of a hidden type. Their words are hidden wherever they come, since a tagger misses some."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from workbench.redaction.detectors.cues import FUNCTION_WORDS
from workbench.redaction.spans import Span

# A word, or one letter of a script that puts no spaces between words.
_WORD = re.compile(r"[^\W_\u0e00-\u0eff\u2e80-\U0010ffff]+|[^\W_]")
_EDGE = ""  # stands before a text's first word and after its last
_AROUND = 200  # characters, within which an entity's neighbours are looked for


class Mention(NamedTuple):
    text: str
    start: int
    end: int
    type: str


def _words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list(_WORD.finditer(text))
    return [_EDGE, *(each[0].casefold() for each in found), _EDGE], [(0, 0), *(each.span() for each in found)]


def _is_everyday(words: list[str]) -> bool:
    """Whether it would hide a good deal else, as `12`, `A` or `Will` would."""
    letters = "".join(words)
    return len(letters) < (5 if letters.isdigit() else 3) or all(word in FUNCTION_WORDS for word in words)


class Entities:
    """An everyday word is hidden only between the neighbours that it has as an entity."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._phrases: dict[
            tuple[str, ...], tuple[str, int]
        ] = {}  # the kind, and the neighbours on each side
        self._sizes: dict[str, set[int]] = {}  # by first word
        for mention in mentions:
            self._add(*mention)

    def _add(self, text: str, start: int, end: int, name: str) -> None:
        at = max(0, start - _AROUND)
        words, places = _words(text[at : end + _AROUND])
        inside = [i for i, (a, b) in enumerate(places) if i and at + a < end and start < at + b]
        if not inside:
            return
        first, last = inside[0], inside[-1] + 1
        margin = int(_is_everyday(words[first:last]))
        phrase = tuple(words[first - margin : last + margin])
        if margin and ((at and first < 3) or (end + _AROUND < len(text) and last > len(words) - 3)):
            margin, phrase = 0, tuple(words[first:last])  # Its neighbour may have been cut.
        kind = re.sub(r"[^A-Z]+", "_", name.upper()).strip("_")[:20] or "ENTITY"
        if phrase not in self._phrases or not margin:
            self._phrases[phrase] = kind, margin
        self._sizes.setdefault(phrase[0], set()).add(len(phrase))

    def spans(self, text: str) -> Iterator[Span]:
        words, places = _words(text)
        for i, word in enumerate(words):
            for size in self._sizes.get(word, ()):
                if i + size <= len(words) and (found := self._phrases.get(tuple(words[i : i + size]))):
                    kind, margin = found
                    yield Span(places[i + margin][0], places[i + size - margin - 1][1], kind)
