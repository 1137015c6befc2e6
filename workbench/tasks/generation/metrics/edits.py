"""Counting edits, and the error rates that they give.

WER is written out here because that is much faster than jiwer: see docs/performance.md.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from rapidfuzz.distance import Editops, LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics import marks
from workbench.core.metrics.metric import UNBOUNDED, Bounds, Card, Metric
from workbench.core.text.alignment import SLOW_CELLS, aligned_by
from workbench.core.text.tokens import Tokens

HITS, SUBSTITUTIONS, DELETIONS, INSERTIONS = range(4)
_HIT, _MISS = "=", "x"
NARROW_BAND = (
    64  # rapidfuzz searches this near the diagonal first, which is what makes a long transcript quick
)


def sequences(tokens: Tokens) -> Sequence[str | list[int]]:
    """Each segment in the form that rapidfuzz reads fastest: a string whose code points are the tokens."""
    if tokens.codes.max(initial=0) >= sys.maxunicode:
        flat = (tokens.codes + 1).tolist()
        return [flat[start:end] for start, end in pairwise(tokens.offsets.tolist())]
    ended = np.insert((tokens.codes + 1).astype("<u4"), tokens.offsets[1:], 0)
    return str(ended.data, "utf-32-le", "surrogatepass").split("\0")[:-1]


def _marked(scripts: Iterable[Editops], sources: Ints, targets: Ints) -> Iterator[str]:
    """For each script between texts of these lengths, a mark for each token of the target: matched or not.

    Applying a script to two texts of marks is many times faster than reading its operations.
    """
    old, new = map(_HIT.__mul__, sources.tolist()), map(_MISS.__mul__, targets.tolist())
    return map(Editops.apply, scripts, old, new)


def _aligner(reference: Tokens, hypothesis: Tokens) -> Callable[[Any, Any], Editops]:
    """Only a run that has a very long pair pays for testing each one."""
    has_long = int(reference.lengths.max(initial=0)) * int(hypothesis.lengths.max(initial=0)) >= SLOW_CELLS
    return partial(aligned_by, Levenshtein.editops) if has_long else Levenshtein.editops


def matched(reference: Tokens, hypothesis: Tokens) -> tuple[Mask, Mask]:
    """Which tokens of each side the alignment matches."""
    scripts = list(map(_aligner(reference, hypothesis), sequences(reference), sequences(hypothesis)))
    lengths = reference.lengths, hypothesis.lengths
    sides = _marked(map(Editops.inverse, scripts), *lengths[::-1]), _marked(scripts, *lengths)
    ours, theirs = (np.frombuffer("".join(each).encode(), np.uint8) == ord(_HIT) for each in sides)
    return ours, theirs


def distances(reference: Tokens, hypothesis: Tokens) -> Ints:
    sides = sequences(reference), sequences(hypothesis)
    return np.asarray(cpdist(*sides, scorer=Levenshtein.distance, dtype=np.int64, workers=-1))


def count_edits(reference: Tokens, hypothesis: Tokens) -> Ints:
    """(examples, 4): hits, substitutions, deletions, insertions."""
    refs, hyps = sequences(reference), sequences(hypothesis)
    distance, common = (
        cpdist(refs, hyps, scorer=scorer, dtype=np.int64, workers=-1)
        for scorer in (Levenshtein.distance, LCSseq.similarity)
    )
    # The hits lie between these two bounds, and only where they differ is the alignment itself needed.
    hit = np.maximum(reference.lengths, hypothesis.lengths) - distance
    rows = np.flatnonzero(hit < common)
    scripts = map(
        _aligner(reference, hypothesis), *(map(side.__getitem__, rows.tolist()) for side in (refs, hyps))
    )
    marked = _marked(scripts, reference.lengths[rows], hypothesis.lengths[rows])
    hit[rows] = list(map(str.count, marked, repeat(_HIT)))
    # The other three follow from the distance and the two lengths.
    inserted, deleted = distance - (reference.lengths - hit), distance - (hypothesis.lengths - hit)
    return np.stack([hit, distance - inserted - deleted, deleted, inserted], axis=1)


def closest_reference(references: Sequence[Tokens], present: Mask, hypothesis: Tokens) -> tuple[Ints, Ints]:
    """Each example's counts against its reference with the fewest edits, and which one that is."""
    counts = np.stack([count_edits(reference, hypothesis) for reference in references])
    best = np.where(present, counts[..., SUBSTITUTIONS:].sum(axis=-1), np.inf).argmin(axis=0)
    return counts[best, np.arange(len(best))], best


def character_edits(
    references: Sequence[Sequence[str]], present: Mask, hypothesis: Sequence[str]
) -> tuple[Ints, Ints]:
    """(examples, 2): the edits against the reference that needs fewest, and its length. Then which one that is."""
    distance = partial(cpdist, scorer=Levenshtein.distance, score_hint=NARROW_BAND, workers=-1)
    distances = np.stack([distance(each, hypothesis) for each in references])
    lengths = np.array([list(map(len, each)) for each in references])
    best = np.where(present, distances, np.inf).argmin(axis=0), np.arange(len(hypothesis))
    return np.column_stack([distances[best].astype(np.int64), lengths[best]]), best[0]


def _match_error_rate(totals: Floats) -> Floats:
    return ratio(totals[..., SUBSTITUTIONS:].sum(axis=-1), totals.sum(axis=-1))


def _information_lost(totals: Floats) -> Floats:
    hits, paired = totals[..., HITS], totals[..., HITS] + totals[..., SUBSTITUTIONS]
    return 1 - ratio(hits, paired + totals[..., DELETIONS]) * ratio(hits, paired + totals[..., INSERTIONS])


def error_rate(totals: Floats | Ints) -> Floats:
    """(S + D + I) / reference length. It is not clamped, and passes 1 when there are many insertions."""
    return ratio(totals[..., SUBSTITUTIONS:].sum(axis=-1), totals[..., :INSERTIONS].sum(axis=-1))


def _count(name: str, position: int, meaning: str) -> Metric:
    card = Card(f"Few {meaning}.", "Equally short alignments can split the same edits differently.")
    return Metric(name, name, "words", lambda totals: totals[..., position], card, False, "count", UNBOUNDED)


_SURFACE = 'It sees only the surface: "not good" is as far from "good" as "great" is.'
_WER = Card(
    "Writing the reference's words, in its order. It is all edits over all reference words.", _SURFACE
)
_MER = Card("The same as WER, but over all columns of the alignment, so it cannot pass 1.", _SURFACE)
_WIL = Card("Matched words being a large share of both the reference and the output.", _SURFACE)
_CER = Card(
    "Writing the reference's characters, in its order. It suits languages that put no spaces between words.",
    f"{_SURFACE} One character can turn 15 into 50 and cost almost nothing.",
)
_PAST_ONE = Bounds(0, None, "; insertions can take it past 1")
_loss = partial(Metric, higher_is_better=False)
METRICS = (
    _loss("wer", "WER", "words", error_rate, _WER, bounds=_PAST_ONE, is_rate=True),
    _count("substitutions", SUBSTITUTIONS, "words written in place of another"),
    _count("deletions", DELETIONS, "reference words left out"),
    _count("insertions", INSERTIONS, "words added"),
    _loss("mer", "MER", "words", _match_error_rate, _MER),
    _loss("wil", "WIL", "words", _information_lost, _WIL),
    _loss("cer", "CER", "characters", marks.mean, _CER, bounds=UNBOUNDED, is_rate=True),
)
