"""Clipped n-gram matches, for a whole corpus at once and for one example token by token."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from workbench.arrays import Ints, Mask
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.metrics.edits import sequences

# Small enough for the hash tables to stay in the processor's cache.
_TOKENS_AT_ONCE = 2**15


def clipped_matches(hypothesis: Tokens, references: Sequence[Tokens], orders: int) -> Ints:
    """(examples, orders). An n-gram counts at most as often as it occurs in any one reference."""
    cuts = np.searchsorted(hypothesis.offsets, np.arange(0, hypothesis.offsets[-1], _TOKENS_AT_ONCE))
    edges = np.unique([0, *cuts, len(hypothesis)]).tolist()

    def block(edge: tuple[int, int]) -> Ints:
        return matches_between_ends(
            [side.part(*edge) for side in (hypothesis, *references)], orders, _matches
        )

    with ThreadPoolExecutor(2) as pool:
        return np.concatenate(list(pool.map(block, pairwise(edges))))


def matches_between_ends(
    sides: list[Tokens], orders: int, count: Callable[[list[Tokens], int], Ints]
) -> Ints:
    """What `count` gives, though it reads only what lies between the start and the end that a pair shares.

    All n-grams of those ends match, and they are most of a good transcript.
    """
    if len(sides) != 2:
        return count(sides, orders)
    texts, shorter = [sequences(each) for each in sides], np.minimum(sides[0].lengths, sides[1].lengths)
    start, end = (cpdist(*texts, scorer=each.similarity, dtype=np.int64) for each in (Prefix, Postfix))
    start, end = (np.maximum(each - orders + 1, 0) for each in (start, np.minimum(end, shorter - start)))
    middles = [each.stretches(each.offsets[:-1] + start, each.lengths - start - end) for each in sides]
    return np.asarray(count(middles, orders) + (start + end)[:, None])


def end_to_end(sides: Sequence[Tokens]) -> tuple[Ints, Ints, Ints]:
    """The tokens of all sides in one array: each one's code, its example, and where its text ends."""
    codes = np.concatenate([side.codes for side in sides]).astype(np.int64)
    lengths = np.concatenate([side.lengths for side in sides])
    example = np.repeat(np.tile(np.arange(len(sides[0])), len(sides)), lengths)
    return codes, example, np.repeat(np.cumsum(lengths), lengths)


def sorted_with_places(keys: Ints) -> tuple[Ints, Ints]:
    """Keys from 0 up in stable order, and where each was. NumPy sorts values several times faster than places."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & (1 << bits) - 1


def changes(values: Ints) -> Mask:
    """Where a value differs from the one before, as the first does."""
    found = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=found[1:])
    return found


def _matches(sides: list[Tokens], orders: int) -> Ints:
    size = len(sides[0])
    codes, segment, segment_end = end_to_end(sides)
    side = np.repeat(np.arange(len(sides), dtype=np.int16), [len(each.codes) for each in sides])
    width = int(codes.max(initial=0)) + 1

    matches = np.zeros((size, orders), np.int64)
    starts, prefix = np.arange(len(codes)), segment
    for order in range(orders):
        # An n-gram's key is that of its first n - 1 tokens, which already tells its segment, and its last token.
        keys, places = sorted_with_places(prefix * width + codes[order:].take(starts))
        is_new, starts = changes(keys), starts.take(places)
        firsts, grams = np.flatnonzero(is_new), np.cumsum(is_new) - 1
        produced, *allowed = (np.bincount(grams, side.take(starts) == i) for i in range(len(sides)))
        clipped = np.minimum(produced, np.maximum.reduce(allowed))
        matches[:, order] = np.bincount(segment.take(starts.take(firsts)), clipped, minlength=size)
        # Only an n-gram that matched can begin a longer match.
        alive = (clipped[grams] > 0) & (starts + order + 1 < segment_end[starts])
        starts, prefix = starts[alive], grams[alive]
    return matches


@dataclass(frozen=True)
class Gram:
    """One n-gram of a hypothesis."""

    reference: int | None  # the reference that holds it most often, if any holds it
    clipped: bool  # a reference holds it, but fewer times than it was produced

    @property
    def matched(self) -> bool:
        return self.reference is not None and not self.clipped


def trace_matches(
    hypothesis: Sequence[str], references: Sequence[Sequence[str]], orders: int
) -> list[list[Gram]]:
    """For each order, the n-gram that starts at each token. The matched ones add up to `clipped_matches`."""
    traced: list[list[Gram]] = []
    longer: list[Gram] = []
    for order in range(orders, 0, -1):
        held = [Counter(_grams(reference, order)) for reference in references]
        grams = _grams(hypothesis, order)
        used: Counter[tuple[str, ...]] = Counter()
        fates = {}
        # Of a repeated n-gram, the copies inside a longer match are the ones that count.
        inside = {i + shift for i, gram in enumerate(longer) if gram.matched for shift in (0, 1)}
        for i in sorted(range(len(grams)), key=inside.__contains__, reverse=True):
            counts = [each[grams[i]] for each in held]
            used[grams[i]] += 1
            most = max(counts)
            fates[i] = Gram(counts.index(most) if most else None, 0 < most < used[grams[i]])
        longer = [fates[i] for i in range(len(grams))]
        traced.insert(0, longer)
    return traced


def _grams(tokens: Sequence[str], order: int) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[i:] for i in range(order)), strict=False))
