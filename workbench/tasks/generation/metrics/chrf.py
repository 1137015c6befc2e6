"""chrF, with sacrebleu's defaults: character n-grams up to 6, without spaces, and a beta of 2.

It is written out here because that is much faster than sacrebleu: see docs/performance.md.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats, Ints, Mask, in_threads, ratio
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.ngrams import clipped_matches, matches_between_ends

ORDERS = 6
_BETA_SQUARED = 4
_EXAMPLE_BITS, _CHARACTER_BITS = 9, 9  # with a bit for the side, a key has 64
_BLOCK = 2**_EXAMPLE_BITS


def statistics(references: Sequence[Tokens], present: Mask, hypothesis: Tokens) -> Ints:
    """(examples, 18): the matched, produced and wanted n-grams of each order, for the best reference."""
    produced = np.maximum(hypothesis.lengths[:, None] - np.arange(ORDERS), 0)
    candidates = []
    for reference in references:
        wanted = np.maximum(reference.lengths[:, None] - np.arange(ORDERS), 0)
        matched = _matches(hypothesis, reference)
        # An order that the reference is too short for is not held against the output.
        candidates.append(np.hstack([matched, produced * (wanted > 0), wanted]))
    stacked = np.stack(candidates)
    best = np.where(present, chrf(stacked), -1).argmax(axis=0)
    return np.asarray(stacked[best, np.arange(len(hypothesis))])


def _matches(hypothesis: Tokens, reference: Tokens) -> Ints:
    def blocks(start: int, end: int) -> list[Ints]:
        edges = ((at, min(at + _BLOCK, end)) for at in range(start, end, _BLOCK))
        parts = ([hypothesis.part(*edge), reference.part(*edge)] for edge in edges)
        return [
            matches_between_ends(each, ORDERS, lambda sides, _: _matches_by_sorting(*sides)) for each in parts
        ]

    return np.concatenate([each for part in in_threads(blocks, len(hypothesis), _BLOCK) for each in part])


def _matches_by_sorting(hypothesis: Tokens, reference: Tokens) -> Ints:
    """`clipped_matches`, but quicker for a small alphabet: sorting the longest n-grams groups those of every order."""
    is_used = np.bincount(np.concatenate([hypothesis.codes, reference.codes])) > 0
    if not 0 < is_used.sum() < 2**_CHARACTER_BITS - 2:
        return clipped_matches(hypothesis, [reference], ORDERS)
    letters, size = (np.cumsum(is_used) + 1).astype(np.uint64), len(hypothesis)
    keys = np.concatenate([_keys(each, letters, side) for side, each in enumerate((hypothesis, reference))])
    keys.sort()
    wanted_before = np.append(np.int32(0), np.cumsum((keys & np.uint64(1)).astype(np.int32), dtype=np.int32))
    changes = np.concatenate([[~np.uint64(0)], keys[1:] ^ keys[:-1], [~np.uint64(0)]])
    firsts, matches = hypothesis.offsets + reference.offsets, np.zeros((size, ORDERS), np.int64)
    for order in range(ORDERS):
        edges = np.flatnonzero(changes >= np.uint64(2 << _CHARACTER_BITS * (ORDERS - 1 - order)))
        wanted = np.diff(wanted_before.take(edges))
        matched = np.append(np.minimum(wanted, np.diff(edges) - wanted), 0)
        matches[:, order] = np.add.reduceat(matched, np.searchsorted(edges, firsts))[:-1]
    matches[np.diff(firsts) == 0] = 0  # `reduceat` gives an empty stretch the value that follows it
    return matches


def _keys(texts: Tokens, letters: NDArray[np.uint64], side: int) -> NDArray[np.uint64]:
    """For each character: its example, the six characters from there on, and the side, which also pads a text's end."""
    examples = np.repeat(np.arange(len(texts)), texts.lengths)
    places = np.arange(len(examples)) + ORDERS * examples
    padded = np.full(len(examples) + ORDERS * len(texts), side, np.uint64)
    padded[places] = letters.take(texts.codes)
    pairs = padded[:-1] << np.uint64(_CHARACTER_BITS) | padded[1:]
    step = np.uint64(2 * _CHARACTER_BITS)
    grams = ((pairs[:-4] << step | pairs[2:-2]) << step | pairs[4:]).take(places)
    placed = examples.astype(np.uint64) << np.uint64(ORDERS * _CHARACTER_BITS) | grams
    return np.asarray(placed << np.uint64(1) | np.uint64(side))


def chrf(totals: Floats | Ints) -> Floats:
    matched, produced, wanted = np.split(totals, 3, axis=-1)
    counts = (produced > 0) & (wanted > 0)
    precision, recall = (
        ratio(np.where(counts, ratio(matched, each), 0).sum(axis=-1), counts.sum(axis=-1))
        for each in (produced, wanted)
    )
    return np.nan_to_num(ratio((1 + _BETA_SQUARED) * precision * recall, _BETA_SQUARED * precision + recall))


METRICS = (
    Metric(
        "chrf",
        "chrF",
        "chrf",
        chrf,
        Card(
            "Covering the reference's runs of one to six characters, so a nearly right word earns part of the credit.",
            "Like BLEU it is sensitive to order and blind to which words matter, and it is weak for single sentences "
            "and for dialogue. Recall counts twice as much as precision, so it favours long outputs.",
        ),
        shown_as="hundredths",
        bounds=Bounds(remark=", shown as 0 to 100"),
    ),
)
