"""Near duplicates by rapidfuzz's ratio. An index proposes the pairs, which beats `cdist`: see docs/findings.md."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.features.leakage.grams import GramIndex, Grams, batches
from workbench.progress import Progress

Pairs = tuple[Ints, Ints, Floats]  # places among the texts, places among the known texts, similarities

_STAGE = "Finding near duplicates"
# Up to this product of the two sides' characters, scoring every pair takes about a second.
_ALL_PAIRS = 2e11
_CELLS = 4_000_000
# Characters at a time, which bounds the memory in use.
_INDEXED, _ASKED = 8_000_000, 30_000


def best_matches(texts: pa.Array, known: pa.Array, cutoff: float, progress: Progress) -> tuple[Ints, Floats]:
    """For each text, the most similar known text, the first on ties, and the similarity; or -1 and 0."""
    matches, scores = np.full(len(texts), -1), np.zeros(len(texts))
    work = float(_lengths(texts).sum()) * float(_lengths(known).sum())
    search = _best_of_all_pairs if work <= _ALL_PAIRS else indexed_pairs
    for asking, found, similarities in search(texts, known, cutoff, progress):
        order = np.lexsort((found, -similarities, asking))
        best = order[np.diff(asking[order], prepend=-1) > 0]
        rows, held = asking[best], scores[asking[best]]
        better = (similarities[best] > held) | ((similarities[best] == held) & (found[best] < matches[rows]))
        matches[rows[better]], scores[rows[better]] = found[best[better]], similarities[best[better]]
    return matches, scores


def _lengths(texts: pa.Array) -> Ints:
    return np.asarray(pc.utf8_length(texts).to_numpy(), np.int64)


def _best_of_all_pairs(
    texts: pa.Array, known: pa.Array, cutoff: float, progress: Progress
) -> Iterator[Pairs]:
    from rapidfuzz import fuzz, process

    if not len(known):
        return
    choices, step = known.to_pylist(), max(1, _CELLS // len(known))
    for start in range(0, len(texts), step):
        progress.step(_STAGE, start / len(texts))
        block = texts[start : start + step].to_pylist()
        scores = process.cdist(
            block, choices, scorer=fuzz.ratio, score_cutoff=cutoff, dtype=np.float64, workers=-1
        )
        best = scores.max(axis=1)
        rows = np.flatnonzero(best)
        yield start + rows, scores[rows].argmax(axis=1), best[rows]


def indexed_pairs(texts: pa.Array, known: pa.Array, cutoff: float, progress: Progress) -> Iterator[Pairs]:
    """Batches of pairs that reach the cut-off. Both sides go by length, since only like lengths can."""
    from rapidfuzz import fuzz, process

    order, known_order = (np.argsort(_lengths(side), kind="stable") for side in (texts, known))
    texts, known = texts.take(order), known.take(known_order)
    lengths, known_lengths = _lengths(texts), _lengths(known)
    asked, choices = (side.to_numpy(zero_copy_only=False) for side in (texts, known))
    # The shorter text of a pair is at least this share of the longer. The trifle keeps a pair that is on the line.
    least = cutoff / (200 - cutoff) - 1e-9
    # The more edits are allowed, the shorter the stretches that they leave whole.
    size = 5 if cutoff >= 88 else 4 if cutoff >= 80 else 3
    for low, high in batches(known_lengths, _INDEXED):
        progress.step(_STAGE, low / len(known))
        first = int(np.searchsorted(lengths, known_lengths[low] * least))
        last = int(np.searchsorted(lengths, known_lengths[high - 1] / least, "right"))
        if first == last:
            continue
        index = GramIndex(Grams(choices[low:high].tolist(), size))
        for start, end in batches(lengths[first:last], _ASKED):
            progress.step(_STAGE, (low + (high - low) * start / (last - first)) / len(known))
            rows, found = index.candidates(Grams(asked[first + start : first + end].tolist(), size), least)
            rows, found = rows + first + start, found + low
            if len(rows):
                scores = process.cpdist(
                    asked[rows].tolist(),
                    choices[found].tolist(),
                    scorer=fuzz.ratio,
                    score_cutoff=cutoff,
                    dtype=np.float64,
                )
                yield order[rows[scores > 0]], known_order[found[scores > 0]], scores[scores > 0]
