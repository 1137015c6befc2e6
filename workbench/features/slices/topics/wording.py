"""The words that are typical of a topic, and a rule of words that finds its examples."""

import re

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.text.words import SparseMatrix
from workbench.features.slices.grouping import content_weights

_TRIED = 40  # typical words that a rule may use
_MOST_TERMS = 6
_WORD_COST = 0.6  # each word of a rule must gain this much, or it only fits chance
_GRAMMAR = 0.3
# What an apostrophe leaves of English contractions, and words that scikit-learn's stop list leaves out.
_ALSO_GRAMMAR = re.compile(
    r"ll|ve|re|just|do(es)?|did|(do|does|did|is|are|was|were|have|has|had|[cw]ould|should)n"
)
# That list also holds words that can name a topic.
_NOT_GRAMMAR = re.compile(
    "amount|bill|call|describe|detail|empty|fill|find|fire|full|interest|move|name|system|top"
)


def word_weights(vocabulary: list[str]) -> Floats:
    """How much each word says of a topic."""
    weights = content_weights(vocabulary, _GRAMMAR)
    for pattern, weight in ((_ALSO_GRAMMAR, _GRAMMAR), (_NOT_GRAMMAR, 1.0)):
        weights[np.array([bool(pattern.fullmatch(word)) for word in vocabulary], bool)] = weight
    return weights


def is_grammar(weights: Floats) -> Mask:
    return weights <= _GRAMMAR


def typical_words(inside: Ints, size: int, holders: Ints, whole: int, weights: Floats) -> Ints:
    """The words that more of some rows hold than of the others, the most telling first.

    `inside` counts each word's holders among these `size` rows, and `holders` among the `whole`.
    """
    elsewhere = (holders - inside) / max(whole - size, 1)
    leads = (inside / size - elsewhere) * np.log(whole / holders) * weights * (inside > 1)
    return np.argsort(-leads, kind="stable")[: min(_TRIED, (leads > 0).sum())]


def rule_for(held: SparseMatrix, gains: Floats, weights: Floats) -> list[tuple[int, ...]]:
    """Words and pairs of words, any of which makes a row match, chosen greedily for the rows' gains."""
    has, left = held.toarray().astype(np.float32), gains.copy()
    costs = _WORD_COST / weights
    both = costs + costs[:, None] - np.diag(costs)
    both[np.ix_(is_grammar(weights), is_grammar(weights))] = np.inf  # `the` or `what if` is no topic
    terms: list[tuple[int, ...]] = []
    while len(terms) < _MOST_TERMS and has.shape[1]:
        merits = has.T @ (has * left[:, None]) - both
        first, second = divmod(int(merits.argmax()), len(merits))
        if merits[first, second] <= 0:
            break
        terms.append(tuple(sorted({first, second})))
        left[has[:, first] * has[:, second] > 0] = 0
    return terms
