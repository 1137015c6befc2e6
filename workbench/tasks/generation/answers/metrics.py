"""Exact match and F1 by the rules of SQuAD v1.1, and whether the output holds the answer at all."""

import re
import string
from collections import Counter
from collections.abc import Sequence

from workbench.arrays import Floats, ratio
from workbench.core.metrics.metric import Card, Metric

FAMILY = "answers"
MATCH, F1, CONTAINS, COUNT = range(4)

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def words_of(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION)).split()


def token_f1(gold: Sequence[str], answer: Sequence[str]) -> float:
    if set(gold).isdisjoint(answer):
        return 0.0
    return 2 * (Counter(gold) & Counter(answer)).total() / (len(gold) + len(answer))


def holds(words: Sequence[str], phrase: Sequence[str]) -> bool:
    """In whole words, so that 17 is not found in 2017."""
    return bool(phrase) and f" {' '.join(phrase)} " in f" {' '.join(words)} "


def marks(golds: Sequence[str], answer: str, output: str) -> tuple[float, float, float]:
    """Each takes the reference that suits it best."""
    wanted, given = [words_of(each) for each in golds], words_of(answer)
    whole = given if output == answer else words_of(output)
    is_match = given in wanted
    f1 = max(token_f1(each, given) for each in wanted)
    return is_match, f1, is_match or any(holds(whole, each) for each in wanted)


def _share(place: int, totals: Floats) -> Floats:
    return ratio(totals[..., place], totals[..., COUNT])


METRICS = (
    Metric(
        "answer_match",
        "answer match",
        FAMILY,
        lambda totals: _share(MATCH, totals),
        Card(
            "Giving one of the gold answers, but for case, punctuation and the words a, an and the.",
            "A right answer in other words is wrong, and since punctuation is deleted, 1.5 matches 15.",
        ),
        is_proportion=True,
    ),
    Metric(
        "answer_f1",
        "answer F1",
        FAMILY,
        lambda totals: _share(F1, totals),
        Card(
            "Sharing words with the closest gold answer.",
            "A wrong date in the right year, or a namesake, gets part of the mark.",
        ),
    ),
    Metric(
        "answer_contains",
        "contains gold",
        FAMILY,
        lambda totals: _share(CONTAINS, totals),
        Card(
            "Having a gold answer anywhere in the output, in whole words.",
            "An output that lists several guesses, or names the answer only to reject it, passes.",
        ),
        is_proportion=True,
    ),
)
