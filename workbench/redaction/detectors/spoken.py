"""Numbers that were read out digit by digit, as transcripts have them."""

import re
from collections.abc import Iterator

from workbench.redaction.detectors.cues import LINK, deferred, vocabulary, words_of

DIGIT_WORDS = vocabulary(
    "zero one two three four five six seven eight nine null eins zwei zwo drei vier fünf sechs sieben acht neun "
    "zéro deux trois quatre cinq sept huit neuf cero uno dos tres cuatro cinco seis siete ocho nueve"
)
_SINGLE = DIGIT_WORDS | vocabulary("oh o nought un")
_WORTH = {
    **dict.fromkeys([*_SINGLE, "double"], 1),
    **dict.fromkeys(
        vocabulary(
            "triple hundred ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen "
            "twenty thirty forty fifty sixty seventy eighty ninety"
        ),
        2,
    ),
}
_NUMBER_WORD = "|".join(sorted(_WORTH))
_PIECE = rf"(?:{_NUMBER_WORD}|\d{{1,4}})\b"
_PAUSE = "uh|um|er|erm|dash|hyphen|and|then|sorry|okay|yeah"
_RUN = deferred(rf"\b{_PIECE}(?:[ ,.…–-]{{1,5}}+(?:(?:{_PAUSE}),? ){{0,2}}{_PIECE}){{2,}}+", re.IGNORECASE)
# RE2, for the screening of texts that have no figures.
THREE_IN_A_ROW = rf"(?i:(?:(?:{_NUMBER_WORD})[ ,.-]+(?:(?:{_PAUSE}),? )*){{2}}(?:{_NUMBER_WORD}))"
_CUE = deferred(
    rf"\b(?:pin|cvv|cvc|passcode|code|ending(?: in| with)?|digits(?: are)?){LINK}$", re.IGNORECASE
)
_DECIMAL_POINT = deferred(r"\bpoint $", re.IGNORECASE)
_FIGURES = deferred(r"(?<![\w.,-])\d(?:[ -]\d\b){8,}+")
_DIGIT = deferred(r"\d")
_FEWEST = 7


def spoken_digits(text: str) -> Iterator[tuple[int, int]]:
    if sum(map(_WORTH.__contains__, words_of(text))) < 3 and not _DIGIT.search(text):
        return
    for run in _RUN.finditer(text):
        pieces = re.findall(r"\w+", run[0].lower())
        before = text[max(0, run.start() - 30) : run.start()]
        singles = sum(piece in _SINGLE for piece in pieces)
        digits = sum(len(piece) if piece.isdigit() else _WORTH.get(piece, 0) for piece in pieces)
        # Years and prices are said in tens and hundreds, and a chant repeats one word.
        is_long = digits >= _FEWEST and singles >= 4 and 2 * singles > len(pieces) and len(set(pieces)) > 1
        is_list = 3 * pieces.count("and") > len(pieces)
        is_number = is_long and not is_list and not _DECIMAL_POINT.search(before)
        if is_number or (singles and _CUE.search(before)):
            yield run.span()


def single_figures(text: str) -> Iterator[tuple[int, int]]:
    """`4 1 5 5 5 5 0 1 4 8`, unlike a count or a row of bits."""
    for run in _FIGURES.finditer(text):
        figures = list(run[0][::2])
        if len(figures) <= 19 and len(set(figures)) > 2 and sorted(figures) not in (figures, figures[::-1]):
            yield run.span()
