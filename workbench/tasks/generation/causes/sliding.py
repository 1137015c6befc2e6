"""Where the alignment matched a word in the middle of a dropped or added stretch, making the stretch whole."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Ints
from workbench.core.text.tokens import Tokens


def slid_together(gaps: Ints, reference: Tokens, output: Tokens) -> Ints:
    """`gaps` is as `Words.gaps` gives it, and so is the result."""
    (rows, a, b, c, d), (next_rows, e, f, g, h) = gaps[:, :-1], gaps[:, 1:]

    def same(side: Tokens, first: Ints, second: Ints) -> Ints:
        ours, theirs = (
            np.append(side.codes, -1).take(side.offsets[rows] + at, mode="clip") for at in (first, second)
        )
        return np.asarray(ours == theirs)

    kept = e - b
    may_slide = (c == d) & (f - e > h - g) & same(reference, a, b)
    may_slide |= (a == b) & (h - g > f - e) & same(output, c, d)
    may_slide |= (g == h) & (b - a > d - c) & same(reference, f - kept, b)
    may_slide |= (e == f) & (d - c > b - a) & same(output, h - kept, d)
    gaps, is_kept = gaps.copy(), np.ones(gaps.shape[1], bool)
    for row in np.unique(rows[may_slide & (rows == next_rows)]).tolist():
        start, end = np.searchsorted(rows, row), 1 + np.searchsorted(next_rows, row, "right")
        ref, hyp = (side.part(row, row + 1).codes.tolist() for side in (reference, output))
        found = _slid(ref, hyp, gaps[1:, start:end].T.tolist())
        gaps[1:, start : start + len(found)], is_kept[start + len(found) : end] = np.transpose(found), False
    return gaps[:, is_kept]


def _slid(ref: list[int], hyp: list[int], gaps: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    found = [gaps[0]]
    for gap in gaps[1:]:
        (a, b, c, d), (e, f, g, h) = found[-1], gap
        kept = e - b
        if (c == d and f - e > h - g and ref[a : a + kept] == ref[b:e]) or (
            a == b and h - g > f - e and hyp[c : c + kept] == hyp[d:g]
        ):
            found[-1] = a + kept, f, c + kept, h
        elif (g == h and b - a > d - c and ref[f - kept : f] == ref[b:e]) or (
            e == f and d - c > b - a and hyp[h - kept : h] == hyp[d:g]
        ):
            found[-1] = a, f - kept, c, h - kept
        else:
            found.append(gap)
    return found
