"""Words, phrases and metadata values that are shown apart from their examples."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.text.masking import ExampleText, locate
from workbench.redaction import Redactor, SafeText, Span, one_line
from workbench.redaction.policy import Policy
from workbench.redaction.spans import overlapping

LOOKS = 20
_UNIT = re.compile(r"[^\W_]+")


def shown_phrases(
    texts: Mapping[str, Column],
    redactor: Redactor,
    phrases: Iterable[tuple[str, Ints | Sequence[int]]],
    rewrite: Callable[[str], str] = str,
) -> list[SafeText | None]:
    """Each phrase, or None if it touches a sensitive span in any of up to 20 of the rows that hold it.

    A lone `Smith` or `4111` matches no detector. A phrase may differ from the text in case, accents,
    punctuation, spacing and the run's normalisation.
    """

    @cache
    def example(row: int) -> _Example:
        return _Example(
            ExampleText({name: column.strings[row].as_py() for name, column in texts.items()}, redactor),
            rewrite,
        )

    def shown(phrase: str, rows: Ints | Sequence[int]) -> SafeText | None:
        # Spread out, since neighbouring rows are often alike.
        looks = (int(rows[i]) for i in np.linspace(0, len(rows) - 1, min(LOOKS, len(rows))).astype(int))
        if not redactor.raw and (
            _is_evident(phrase, redactor) or any(example(row).hides(phrase) for row in looks)
        ):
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
    # Without the model, which is slow and only guesses at a word out of context.
    return bool(Policy(redactor.policy.rules).spans(phrase))


class _Example:
    def __init__(self, text: ExampleText, normalize: Callable[[str], str]) -> None:
        self._is_sensitive = any(text.spans.values())
        self._readings = [
            _Reading(_units(written, raw, text.spans[name]))
            for name, raw in text.raw.items()
            if self._is_sensitive
            for written in {raw, normalize(raw)}
        ]

    def hides(self, phrase: str) -> bool:
        if not self._is_sensitive or not (wanted := "".join(_UNIT.findall(_folded(phrase)))):
            return False
        for whole_words in (True, False):
            if verdicts := [
                each for reading in self._readings for each in reading.places(wanted, whole_words)
            ]:
                return any(verdicts)
        # It was rewritten in some other way, so it may have come from anywhere in the example.
        return True


class _Reading:
    """A text's letters and digits run together, with where its words start and which are hidden."""

    def __init__(self, units: Iterable[tuple[str, bool]]) -> None:
        words, self._edges, self._hidden = [], {0}, bytearray()
        for word, is_hidden in units:
            words.append(word)
            self._hidden += bytes([is_hidden]) * len(word)
            self._edges.add(len(self._hidden))
        self._letters = "".join(words)

    def places(self, wanted: str, whole_words: bool) -> Iterator[bool]:
        """For each place where it occurs, whether it is hidden there."""
        start = -1
        while (start := self._letters.find(wanted, start + 1)) >= 0:
            end = start + len(wanted)
            if not whole_words or (start in self._edges and end in self._edges):
                yield any(self._hidden[start:end])


def _units(written: str, raw: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The words of `written`, which is `raw` or a rewriting of it, and whether each comes from a span."""
    matches = list(_UNIT.finditer(written))
    words = [match[0] for match in matches]
    origins = [match.span() for match in matches] if written == raw else locate(words, raw)
    for word, origin in zip(words, origins, strict=True):
        yield "".join(_UNIT.findall(_folded(word))), bool(overlapping(spans, origin))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()
