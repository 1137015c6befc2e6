"""From a tag for each token to spans, as conlleval and seqeval find them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.tasks.spans.spans import Spans

PREFIXES = "OBIES"
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)


@dataclass(frozen=True)
class Tags:
    """The tags of all the sentences, end to end."""

    offsets: Ints  # where each sentence starts, and then where the last ends
    prefixes: Ints
    types: Ints  # -1 outside a span
    scores: Floats | None = None

    @cached_property
    def is_first(self) -> Mask:
        is_first = np.zeros(len(self.prefixes) + 1, bool)
        is_first[self.offsets] = True
        return is_first[:-1]

    def rows_of(self, places: Ints) -> Ints:
        return np.searchsorted(self.offsets, places, "right") - 1

    def before(self, values: Ints, first: int) -> Ints:
        """Each token's neighbour's value, and `first` at the start of a sentence."""
        return np.where(self.is_first, first, np.roll(values, 1))


def spans_of(tags: Tags, scheme: str | None) -> tuple[Spans, int]:
    """The spans, and how many ill-formed ones were left out. With no scheme, a stray I- opens a span."""
    starts, ends = _chunks(tags)
    count = len(starts)
    if scheme in ("iob1", "iob2", "bioes", "bilou"):
        starts, ends = _well_formed(tags, starts, ends, scheme)
    rows, scores = tags.rows_of(starts), None
    if tags.scores is not None:
        # Rounded, or the mean of three scores of 0.7 would fall under a threshold of 0.7.
        sums = np.add.reduceat(np.append(tags.scores, 0), np.column_stack([starts, ends]).ravel())[::2]
        scores = np.round(sums / (ends - starts), 12)
    at = tags.offsets[rows]
    return Spans.in_order(
        rows, starts - at, ends - at, tags.types[starts].astype(np.int64), scores
    ), count - len(starts)


def _chunks(tags: Tags) -> tuple[Ints, Ints]:
    prefixes, is_inside = tags.prefixes, tags.prefixes != OUTSIDE
    goes_on = (
        _is_among(prefixes, (INSIDE, END))
        & _is_among(tags.before(prefixes, OUTSIDE), (BEGIN, INSIDE))
        & (tags.before(tags.types, -1) == tags.types)
    )
    return np.flatnonzero(is_inside & ~goes_on), np.flatnonzero(
        is_inside & ~np.append(goes_on[1:], False)
    ) + 1


def _is_among(prefixes: Ints, wanted: Sequence[int]) -> Mask:
    return np.isin(np.arange(len(PREFIXES)), wanted)[prefixes]


def _well_formed(tags: Tags, starts: Ints, ends: Ints, scheme: str) -> tuple[Ints, Ints]:
    first, last = tags.prefixes[starts], tags.prefixes[ends - 1]
    if scheme == "iob2":
        kept = first == BEGIN
    elif scheme == "iob1":
        # B- only parts two spans of one type. seqeval drops any other, and a lone one before another type's.
        starts = starts + ((first == BEGIN) & (tags.before(tags.types, -1)[starts] != tags.types[starts]))
        is_begin = np.append((tags.prefixes == BEGIN) & ~tags.is_first, False)
        is_cut = (last == BEGIN) & is_begin[ends] & (np.append(tags.types, -1)[ends] != tags.types[ends - 1])
        kept = (starts < ends) & ~is_cut
    else:
        kept = (first == SINGLE) | ((first == BEGIN) & (last == END))
    return starts[kept], ends[kept]


def stray_openings(tags: Tags, spans: Spans) -> Mask:
    """The spans that open with I- or E-."""
    return _is_among(tags.prefixes[tags.offsets[spans.rows] + spans.starts], (INSIDE, END))
