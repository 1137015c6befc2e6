"""Words, phrases and metadata values that are shown apart from their examples."""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.text.masking import REMEMBERED, UNIT, ExampleText, is_long, locate, touching
from workbench.redaction import Redactor, SafeText, Span, one_line, trusted
from workbench.redaction.policy import Policy
from workbench.redaction.rules import MASKED
from workbench.redaction.spans import overlapping

LOOKS = 20
HIDDEN = trusted("[MASKED]")  # what a table shows for a phrase that it may not
_SHOWN, _HIDDEN, _TELLING = range(3)
_OFTEN, _COMMON = 10, 0.001  # times, and the share of all words
# Words that are nobody's name, whatever they stand in.
_SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a the i you we they it she me my your our is are was were am be of to in on at by for
    from with and or but that this not""",
    )
)
_NUMERAL = re.compile(
    r"[\d〇零幺一二三四五六七八九十]|\b(oh?|zero|one|two|three|four|five|six|seven|eight|nine|ten|double|hundred)\b"
)


def shown_phrases(
    texts: Mapping[str, Column],
    redactor: Redactor,
    phrases: Iterable[tuple[str, Ints | Sequence[int]]],
    rewrite: Callable[[str], str] = str,
) -> list[SafeText | None]:
    """Each phrase, or None if it touches a sensitive span in any of up to 20 of the rows that hold it.

    A lone `Smith` or `4111` matches no detector. A phrase may differ from the text in case, accents,
    punctuation, spacing and the run's normalisation. One that is common in the open shows all the same.
    """
    size = max(map(len, texts.values()), default=0)

    @cache
    def example(row: int) -> _Example:
        raw = {name: column.take(np.array([row])).to_redact()[0] for name, column in texts.items()}
        return (_remembered if is_long(raw) else _Example)(tuple(raw.items()), redactor, rewrite)

    @cache
    def is_hidden(phrase: str, rows: tuple[int, ...]) -> bool:
        if not any(example(row).hides(phrase) for row in rows):
            return False
        # The few rows that hold a rare edit say little of how common its words are.
        around = {*rows, *np.linspace(0, size - 1, min(LOOKS, size)).astype(int).tolist()}
        return any(map(redactor.masks, texts)) or not _is_harmless(phrase, [*map(example, around)])

    def shown(phrase: str, rows: Ints | Sequence[int]) -> SafeText | None:
        # Spread out, since neighbouring rows are often alike.
        looks = tuple(int(rows[i]) for i in np.linspace(0, len(rows) - 1, min(LOOKS, len(rows))).astype(int))
        if not redactor.raw and (_is_evident(phrase, redactor) or is_hidden(phrase, looks)):
            return None
        return one_line(redactor.harmless(phrase))

    return [shown(phrase, rows) for phrase, rows in phrases]


def shown_value(redactor: Redactor, column: str, value: str) -> SafeText | None:
    """A value of a metadata column, or None if any part of it is hidden."""
    return (
        None
        if not redactor.raw and redactor.policy.cell_spans(column, value)
        else one_line(redactor.harmless(value))
    )


def _is_evident(phrase: str, redactor: Redactor) -> bool:
    # Without the model or the guesses, which need a word's context.
    return bool(Policy(redactor.policy.rules, guesses=False).spans(phrase))


class _Uses(NamedTuple):
    """Where a phrase stands in some examples."""

    shown: int = 0
    hidden: int = 0
    telling: int = 0  # those of the hidden places at which it would give the value away
    words: int = 0  # in all


def _is_harmless(phrase: str, examples: Sequence["_Example"]) -> bool:
    """Whether a phrase that stood in a hidden span is so common outside that it says nothing of what is hidden."""
    if _NUMERAL.search(_folded(phrase)):
        return False
    uses = _Uses(*map(sum, zip(*(each.uses(phrase) for each in examples), strict=True)))
    if _SMALL_WORDS.issuperset(UNIT.findall(_folded(phrase))):
        return uses.shown >= max(1, uses.hidden)
    return not uses.telling and uses.shown >= max(_OFTEN, 4 * uses.hidden, _COMMON * uses.words)


class _Example:
    def __init__(
        self, texts: tuple[tuple[str, str], ...], redactor: Redactor, normalize: Callable[[str], str]
    ) -> None:
        self._text, self._normalize = ExampleText(dict(texts), redactor), normalize
        self._is_sensitive = any(self._text.spans.values())

    @cached_property
    def _readings(self) -> list["_Reading"]:
        return [
            _Reading(_units(written, raw, self._text.spans[name]))
            for name, raw in self._text.raw.items()
            for written in {raw, self._normalize(raw)}
        ]

    def hides(self, phrase: str) -> bool:
        if not self._is_sensitive or not (wanted := _letters(phrase)):
            return False
        for whole_words in (True, False):
            if verdicts := [
                each for reading in self._readings for each in reading.places(wanted, whole_words)
            ]:
                return any(verdicts)
        # It was rewritten in some other way, so it may have come from anywhere in the example.
        return True

    def uses(self, phrase: str) -> _Uses:
        places = Counter(
            each for reading in self._readings for each in reading.places(_letters(phrase), True)
        )
        hidden = places[_HIDDEN] + places[_TELLING]
        return _Uses(places[_SHOWN], hidden, places[_TELLING], sum(each.size for each in self._readings))


_remembered = lru_cache(REMEMBERED)(_Example)


class _Reading:
    """A text's letters and digits run together, with where its words start and how each is hidden."""

    def __init__(self, units: Iterable[tuple[str, int]]) -> None:
        words, self._hidden, self._edges = [], bytearray(), bytearray()
        self._starts = defaultdict[str, "array[int]"](partial(array, "i"))
        for word, secrecy in units:
            words.append(word)
            self._starts[word].append(len(self._hidden))
            self._hidden += bytes([secrecy]) * len(word)
            self._edges += b"\1".ljust(len(word), b"\0")[: len(word)]
        self._edges.append(True)
        self._letters, self.size = "".join(words), len(words)
        self._longest = max(map(len, words), default=0)

    def places(self, wanted: str, whole_words: bool) -> list[int]:
        """For each place where it occurs, how it is hidden there."""
        size, letters = len(wanted), self._letters
        if whole_words:
            firsts = (
                at
                for end in range(1, min(size, self._longest) + 1)
                for at in self._starts.get(wanted[:end], ())
            )
            starts = [at for at in firsts if letters.startswith(wanted, at) and self._edges[at + size]]
        else:
            starts = [each.start() for each in re.finditer(f"(?={re.escape(wanted)})", letters)]
        return [max(self._hidden[at : at + size]) for at in starts]


def _units(written: str, raw: str, spans: Sequence[Span]) -> Iterator[tuple[str, int]]:
    """The words of `written`, which is `raw` or a rewriting of it, and how each is hidden."""
    matches = list(UNIT.finditer(written))
    words = [match[0] for match in matches]
    origins = [match.span() for match in matches] if written == raw or not spans else locate(words, raw)
    secrecy = [_SHOWN] * len(words)
    for i in touching(spans, origins):
        # A word that only faces a value on the other side is masked for fear that it is that value, garbled.
        is_value = any(each.kind != MASKED for each in overlapping(spans, origins[i]))
        secrecy[i] = _TELLING if is_value or raw[origins[i][0]].isupper() else _HIDDEN
    return zip(map(_letters, words), secrecy, strict=True)


def _letters(text: str) -> str:
    return text.lower() if text.isascii() and text.isalnum() else "".join(UNIT.findall(_folded(text)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()
