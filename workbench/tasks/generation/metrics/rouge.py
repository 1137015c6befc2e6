"""ROUGE, as rouge-score has it without stemming, on the words of any script.

It is written out here because that is much faster than rouge-score: see docs/performance.md.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from workbench.arrays import Floats, Ints, ratio
from workbench.core.metrics.metric import Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.edits import sequences
from workbench.tasks.generation.metrics.ngrams import clipped_matches

_SHORTER_BY = (0, 1, 0, 0)  # a text has one bigram fewer than it has words


class _Separators(dict[int, int]):
    """A table for `str.translate` that blanks all but letters, marks and digits, filled as it is used."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else ord(" ")
        return self[code]


_SEPARATORS = _Separators()


def spaced(text: str) -> str:
    """ROUGE's tokens, with spaces between them."""
    return text.lower().translate(_SEPARATORS)


def f_measure(common: Ints | int, produced: Ints | int, wanted: Ints | int) -> Floats:
    return np.nan_to_num(ratio(2 * common, produced + wanted))


def statistics(
    references: Sequence[Tokens], hypothesis: Tokens, with_lines: Mapping[int, Sequence[str]]
) -> Floats:
    """(examples, 5): the best F of ROUGE-1, 2, L and Lsum over the references, then 1.

    `with_lines` has the references and then the output of each example that holds a line break. For the
    others, Lsum is L. An absent reference is empty, and scores 0.
    """
    outputs, scores = sequences(hypothesis), []
    produced = np.maximum(hypothesis.lengths[:, None] - _SHORTER_BY, 0)
    for i, reference in enumerate(references):
        wanted = np.maximum(reference.lengths[:, None] - _SHORTER_BY, 0)
        longest = cpdist(sequences(reference), outputs, scorer=LCSseq.similarity).astype(np.int64)
        common = np.column_stack([clipped_matches(hypothesis, [reference], 2), longest, longest])
        for row, texts in with_lines.items():
            common[row, 3] = _common_by_line(texts[i], texts[-1])
        scores.append(f_measure(common, produced, wanted))
    return np.column_stack([np.max(scores, axis=0), np.ones(len(hypothesis))])


def _common_by_line(reference: str, hypothesis: str) -> int:
    """Each reference line counts the words that are in its common subsequence with any line of the output."""
    wanted, produced = ([spaced(line).split() for line in t.split("\n")] for t in (reference, hypothesis))
    found = Counter(line[i] for line in wanted for i in set(_common_places(line, produced)))
    return (found & Counter(word for line in produced for word in line)).total()


def _common_places(reference: Sequence[str], outputs: Iterable[Sequence[str]]) -> Iterator[int]:
    """Where in `reference` a longest common subsequence with each output lies.

    Which of several is taken changes Lsum, so ties break as in rouge-score. A column of the usual table is one
    integer here, whose bit i is clear if the subsequence grows at reference word i.
    """
    places: dict[str, int] = {}
    for i, word in enumerate(reference):
        places[word] = places.get(word, 0) | 1 << i
    full = (1 << len(reference)) - 1
    for output in outputs:
        column, table = full, []
        for word in output:
            equal = places.get(word, 0)
            grown = column & equal
            column = (column + grown | column - grown) & full
            table.append((equal, column))
        left = full
        for equal, column in reversed(table):
            # Walking back, the path leaves this column at the last word that is equal or that it cannot spare.
            if not (stop := ((equal | ~column) & left).bit_length()):
                break
            is_common = equal >> stop - 1 & 1
            left = (1 << stop - is_common) - 1
            if is_common:
                yield stop - 1


def _mean(position: int, totals: Floats) -> Floats:
    return ratio(totals[..., position], totals[..., -1])


_COPYING = "Lifting sentences from the source scores well, and a fair paraphrase does not."
_CARDS = {
    "1": ("Using the reference's words, in any order.", "A shuffled sentence scores in full."),
    "2": ("Using the reference's pairs of neighbouring words.", "A one-word text always scores 0."),
    "L": (
        "Keeping many of the reference's words in their order, with or without gaps.",
        "Of two clauses that change places, only one counts.",
    ),
    "Lsum": (
        "The same as ROUGE-L but line by line, so sentences may come in any order.",
        "Unless each sentence has its own line, it is only ROUGE-L again.",
    ),
}
METRICS = tuple(
    Metric(f"rouge{kind}", f"ROUGE-{kind}", "rouge", partial(_mean, i), Card(rewards, f"{_COPYING} {trap}"))
    for i, (kind, (rewards, trap)) in enumerate(_CARDS.items())
)
