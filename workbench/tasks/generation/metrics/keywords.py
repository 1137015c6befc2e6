"""Keyword recall: how many of the listed phrases in the references the outputs have too."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Card, Metric
from workbench.core.query.occurrences import Occurrences
from workbench.core.text.scripts import pieces
from workbench.tasks.generation.phrase_lists import Finder, Phrase


class KeywordCounts(NamedTuple):
    wanted: Occurrences  # in the references
    missed: Occurrences  # those of them that the outputs are short of

    @property
    def statistics(self) -> Ints:
        """(examples, 2): the occurrences that were found, and those that were wanted."""
        wanted, missed = (each.sort_key().astype(np.int64) for each in self)
        return np.column_stack([wanted - missed, wanted])


class Keywords:
    def __init__(self, phrases: Sequence[str], lowered: Callable[[str], str]) -> None:
        """`phrases` are normalised as the texts are. `lowered` sets case aside, in equivalent spellings too."""
        self._lowered = lowered
        names: dict[Phrase, str] = {}
        for each in phrases:
            if key := tuple(self._pieces(each)):
                names.setdefault(key, " ".join(each.split()))
        self._codes = {key: code for code, key in enumerate(names)}
        self._names, self._finder = pa.array(names.values(), pa.large_string()), Finder(names)

    def _pieces(self, text: str) -> list[str]:
        return pieces(unicodedata.normalize("NFC", self._lowered(text).casefold()).replace("’", "'"))

    def _held(self, text: str) -> Counter[int]:
        """Each keyword is counted by itself, so one may lie inside another, but none overlaps itself."""
        ends: dict[Phrase, int] = {}
        counts = Counter[int]()
        for at, phrase in self._finder.find(self._pieces(text)):
            if at >= ends.get(phrase, 0):
                ends[phrase] = at + len(phrase)
                counts[self._codes[phrase]] += 1
        return counts

    def counts(self, references: Sequence[str], outputs: Sequence[str]) -> KeywordCounts:
        found = []
        for row, (reference, output) in enumerate(zip(references, outputs, strict=True)):
            if wanted := self._held(reference):
                missed = wanted - (wanted if output == reference else self._held(output))
                found += [(row, code, count, missed[code]) for code, count in wanted.items()]
        rows, codes, *counts = np.array(found, np.int64).reshape(-1, 4).T
        held = (Occurrences(len(outputs), rows[n > 0], codes[n > 0], n[n > 0], self._names) for n in counts)
        return KeywordCounts(*held)


METRICS = (
    Metric(
        "keyword_recall",
        "keyword recall",
        "keywords",
        marks.mean,
        Card(
            "Writing each phrase of --keywords as often as the reference has it, in any case.",
            "A keyword counts wherever it stands in the output, and one too many costs nothing.",
        ),
        misses="keyword_recall<1",
    ),
)
