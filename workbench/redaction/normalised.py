"""A copy of a text without what disguises a value: invisible characters, look-alikes and escapes."""

import html
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache

from workbench.redaction.detectors.cues import deferred
from workbench.redaction.spans import Span, around, merge

# RE2. It matches at least every text that differs from its copy.
MAY_BE_DISGUISED = r"[^\t\n\r -~]|%[[:xdigit:]]{2}|\\u|&#?\w+;|[?&]\w+=.*\+"

# Drawn as nothing, though Unicode does not class them as format characters.
_BLANK = deferred(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
# Chinese and Japanese sentences are full of these, and no value holds one.
_KEPT = "，！？；…"
_RESPELT = ("<wide>", "<font>", "<small>", "<circle>", "<compat>")
_LONG_DASHES = "—―"
# A URL may have been encoded twice, and JSON in a string has its backslashes doubled.
_ESCAPE = r"(?:%(?:25){0,2}[0-9A-Fa-f]{2}){1,64}|\\{1,8}u[0-9A-Fa-f]{4}|&(?:#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|\w{2,14});"
_COMMON_LETTERS = "À-ÿΑ-ωА-яぁ-ゖァ-ヺ一-鿿가-힣"
_ODD = deferred(rf"{_ESCAPE}|[^\t\n\r -~{_COMMON_LETTERS}]|\+")
_BYTE = deferred(r"%(?:25){0,2}([0-9A-Fa-f]{2})")
_MARK = deferred(r"[%\\&+\x00-\x08\x0e-\x1f\x7f]")
_IN_FORM = deferred(r"%[0-9A-Fa-f]{2}|[?&]\w{1,40}=")
_FORM_REACH = 100
_REACH = 2000  # Further than this from any change, the copy is the text, and is not searched again.

_Change = tuple[int, int, str]  # a stretch of the text, and what stands for it in the copy


def normalised(text: str) -> str:
    return _copy(text)[0]


def undisguised(text: str, search: Callable[[str], list[Span]]) -> list[Span]:
    """What is found in the text or in its copy. Both are searched, since an invisible character may part two words."""
    found = search(text)
    copy, changes, starts = _copy(text)
    if not changes:
        return found

    def origin(at: int) -> tuple[int, int]:
        """The stretch of the text that a character of the copy came from."""
        if (i := bisect_right(starts, at) - 1) < 0:
            return at, at + 1
        start, end, written = changes[i]
        past = at - starts[i] - len(written)
        return (start, end) if past < 0 else (end + past, end + past + 1)

    places = ((at, at + len(change[2])) for at, change in zip(starts, changes, strict=True))
    more = [
        Span(origin(first + start)[0], origin(first + end - 1)[1], kind)
        for first, last in around(copy, places, _REACH)
        for start, end, kind in search(copy[first:last])
        if start < end
    ]
    return merge([*more, *found])


def _copy(text: str) -> tuple[str, list[_Change], list[int]]:
    """The copy, the changes that made it, and where each starts in it."""
    if not _MARK.search(text) and (text.isascii() or all(_plain(each) == each for each in set(text))):
        return text, [], []
    changes = list(_changes(text))
    pieces, starts, position, size = list[str](), list[int](), 0, 0
    for start, end, written in changes:
        starts.append(size + start - position)
        pieces += text[position:start], written
        position, size = end, starts[-1] + len(written)
    return "".join(pieces) + text[position:], changes, starts


def _changes(text: str) -> Iterator[_Change]:
    for match in _ODD.finditer(text):
        odd, (start, end) = match[0], match.span()
        if odd == "+":
            if _is_space_of_form(text, start):
                yield start, end, " "
        elif odd in _LONG_DASHES:
            # Between words, it is a pause and not a hyphen.
            if text[start - 1 : start].isdigit() and text[end : end + 1].isdigit():
                yield start, end, "-"
        elif odd[0] == "%":
            yield from _percent_decoded(text, start, end)
        elif (written := "".join(map(_plain, _unescaped(odd)))) != odd:
            yield start, end, written


def _unescaped(odd: str) -> str:
    return odd if len(odd) == 1 else html.unescape(odd) if odd[0] == "&" else chr(int(odd[-4:], 16))


def _percent_decoded(text: str, start: int, end: int) -> Iterator[_Change]:
    escapes, at = list(_BYTE.finditer(text, start, end)), 0
    for character in bytes(int(each[1], 16) for each in escapes).decode("utf-8", "surrogateescape"):
        size = len(character.encode("utf-8", "surrogateescape"))
        # A byte that is not UTF-8 is read as Latin-1, which older forms send.
        letter = chr(ord(character) - 0xDC00) if "\udc80" <= character <= "\udcff" else character
        yield escapes[at].start(), escapes[at + size - 1].end(), _plain(letter)
        at += size


def _is_space_of_form(text: str, at: int) -> bool:
    before = text[max(0, at - _FORM_REACH) : at].rpartition(" ")[2]
    after = text[at : at + _FORM_REACH].partition(" ")[0]
    return bool(before and before[-1] != "=" and _IN_FORM.search(before + after))


@lru_cache(maxsize=16384)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or (category == "Cc" and not character.isspace()) or _BLANK.match(character):
        return ""
    if category == "Zs" or character == "\u2800":
        return " "
    if category == "Pd" or character in "−⁃":
        return "-"
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if unicodedata.decomposition(character).startswith(_RESPELT) and character not in _KEPT:
        plain = unicodedata.normalize("NFKC", character)
        return plain if plain.isascii() else character
    return character
