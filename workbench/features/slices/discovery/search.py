"""From candidates to findings: each is tested, and those that say nothing new are folded away."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats, Ints, Mask, ratio, renumbered
from workbench.features.slices.discovery.candidates import Candidate, shortlist
from workbench.features.slices.discovery.evidence import Sample
from workbench.features.slices.discovery.fields import FEWEST, Fields
from workbench.features.slices.discovery.topics import Topics
from workbench.features.slices.partition import Condition
from workbench.features.slices.topics.topic import Topic
from workbench.progress import Progress

_SAME = 0.7  # slices that share this much of their union are one finding
_ITS_OWN = 0.5  # a much worse slice owes this share of its excess to no earlier finding
_ORDINARY_ROWS = 10  # ranking adds these to each slice, since the rate of a tiny one is partly luck


@dataclass(frozen=True)
class Slice:
    conditions: tuple[Condition, ...]
    rows: Ints
    rate: float  # the values' sum over the weights' sum
    excess: float  # the values' sum, less what the overall rate would give
    share: float  # of the sum of all values; NaN when that is zero
    weight_share: float  # of all weights, or of all rows
    p: float  # corrected for the search
    topic: Topic | None  # which narrows the conditions, if there are any

    @property
    def count(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Discovery:
    slices: tuple[Slice, ...]  # the most pressing first; none when nothing stands out
    rate: float  # over all the rows searched
    count: int  # of rows searched
    conditions: int  # how many were tried, before pairing


class _Finding(NamedTuple):
    candidate: Candidate
    mask: Mask
    p: float
    topic: Topic | None


def discover(
    values: Floats | Ints | Mask,
    fields: Fields,
    progress: Progress,
    *,
    rows: Ints | None = None,
    weights: Floats | Ints | None = None,
    groups: Ints | None = None,
    level: float = 0.05,
    most: int = 20,
) -> Discovery:
    """Slices where `values` run high. Negate the values to find where they run low.

    Every array covers the whole run. Rows whose value or weight is not finite are left out.
    `groups` codes the rows that are not independent, and a row with a negative code is in none.
    `level` bounds the chance of finding anything where there is nothing.
    """
    rows = np.arange(len(values)) if rows is None else rows
    weights = np.ones(len(values)) if weights is None else weights
    rows = rows[np.isfinite(values[rows]) & np.isfinite(weights[rows])]
    sample = _sample(values[rows].astype(np.float64), weights[rows].astype(np.float64), groups, rows)
    if len(rows) < 2 * FEWEST or not np.isfinite(sample.rate):
        return Discovery((), sample.rate, len(rows), 0)
    conditions = fields.conditions(rows, progress)
    facets, candidates = conditions.facets, shortlist(conditions, sample, level, progress)
    found = list(
        _findings(_columns_first(candidates, sample, level, most, progress), sample, level, most, progress)
    )
    found = [each for each in found if not _is_explained(each, found, sample, level)]
    found.sort(key=lambda each: -_priority(each.mask, sample))
    slices = []
    for done, (candidate, mask, p, topic) in enumerate(found):
        progress.step("Writing queries", done / len(found))
        parts = sorted(candidate.parts, key=lambda part: 0 if topic else facets.index(part[0]))
        total, weight, excess = sample.sums(mask)
        slices.append(
            Slice(
                tuple(condition for facet, number in parts for condition in facet.conditions(number)),
                rows[mask],
                rate=float(total / weight),
                excess=excess,
                share=float(ratio(total, sample.values.sum())),
                weight_share=float(weight / sample.weights.sum()),
                p=p,
                topic=topic,
            )
        )
    return Discovery(tuple(slices), sample.rate, len(rows), sum(len(facet.costs) for facet in facets))


def _sample(values: Floats, weights: Floats, groups: Ints | None, rows: Ints) -> Sample:
    is_binary = bool((weights == 1).all() and ((values == 0) | (values == 1)).all())
    if groups is not None:
        apart = np.where(groups[rows] < 0, -1 - np.arange(len(rows)), groups[rows])
        distinct, codes = np.unique(apart, return_inverse=True)
        groups = codes if len(distinct) < len(rows) else None
    return Sample(values, weights, groups, is_binary)


def _priority(mask: Mask, sample: Sample) -> float:
    """The excess, times the square of how much worse the rate is, so that a small and bad slice leads."""
    _, weight, excess = sample.sums(mask)
    return float(excess * (excess / (weight + _ORDINARY_ROWS * sample.weights.mean())) ** 2)


def _columns_first(
    candidates: Sequence[Candidate], sample: Sample, level: float, most: int, progress: Progress
) -> Sequence[Candidate]:
    """What a column can name is never left to a topic, however well that fits: `language=de` says more."""
    plain = [each for each in candidates if not isinstance(each.parts[0][0], Topics)]
    if len(plain) == len(candidates):
        return candidates
    found = (each.candidate.parts for each in _findings(plain, sample, level, most, progress))
    named = {parts for parts in found if not any(facet.is_text for facet, _ in parts)}
    return sorted(candidates, key=lambda each: each.parts not in named)


def _findings(
    candidates: Sequence[Candidate], sample: Sample, level: float, most: int, progress: Progress
) -> Iterator[_Finding]:
    """A candidate is new if it stands out among the rows that no finding holds, or inside one finding.

    So is a single condition that is much worse than the broader findings that it overlaps would make it.
    """
    kept: list[Mask] = []
    overlaps = _Overlaps()
    # A finding's own field is held to the strict test, or each range would come in pieces.
    named: set[str] = set()
    free = np.ones(len(sample.values), bool)
    strata: Ints = np.zeros(len(free), np.int64)  # the rows of a stratum are in the same findings
    for done, candidate in enumerate(candidates):
        progress.step("Testing slices", done / len(candidates))
        sides = candidate.masks()
        mask, bar = reduce(np.logical_and, sides), level / candidate.cost
        size, shared = np.count_nonzero(mask), overlaps.shared(mask)
        if overlaps.is_repeat(size, shared):
            continue
        around = [other for both, other in zip(shared, kept, strict=True) if both >= _SAME * size]
        is_new = all(sample.p(mask, other) <= bar for other in around or [free])
        is_smaller = any(both and size < other for both, other in zip(shared, overlaps.sizes, strict=True))
        if not is_new and is_smaller and candidate.parts[0][0].field not in named:
            is_new = _is_much_worse(candidate, mask, strata, sample, level)
        if not is_new or (p := sample.p(mask)) > bar or not _needs_both(candidate, sides, sample, level):
            continue
        (facet, number), topic = candidate.parts[0], None
        if isinstance(facet, Topics):
            if not (described := facet.described(number, sample)):
                continue
            topic, mask = described
            if overlaps.is_repeat(np.count_nonzero(mask), overlaps.shared(mask)) or sample.p(mask) > level:
                continue
        yield _Finding(candidate, mask, float(p * candidate.cost), topic)
        kept.append(mask)
        overlaps.add(mask)
        named |= {facet.field for facet, _ in candidate.parts if len(sides) == 1 and not facet.is_text}
        if len(kept) == most:
            return
        free, strata = free & ~mask, renumbered(2 * strata + mask)


def _is_explained(finding: _Finding, found: Sequence[_Finding], sample: Sample, level: float) -> bool:
    """Whether a broad finding is ordinary apart from smaller and worse ones that were found after it."""
    size, rate = np.count_nonzero(finding.mask), sample.rate_of(finding.mask)
    later = found[[each is finding for each in found].index(True) + 1 :]
    if not any((each.mask & finding.mask).any() for each in later):
        return False
    worse = [
        each.mask for each in found if np.count_nonzero(each.mask) < size and sample.rate_of(each.mask) > rate
    ]
    if not worse:
        return False
    rest = ~reduce(np.logical_or, worse)
    facet, number = finding.candidate.parts[0]
    return bool(sample.p(finding.mask, rest) * facet.costs[number] > level)


class _Overlaps:
    """The findings so far, as bits, since every candidate is laid over each of them."""

    def __init__(self) -> None:
        self._bits: list[NDArray[np.uint8]] = []
        self.sizes: list[int] = []

    def add(self, mask: Mask) -> None:
        self._bits.append(np.packbits(mask))
        self.sizes.append(int(np.count_nonzero(mask)))

    def shared(self, mask: Mask) -> list[int]:
        bits = np.packbits(mask)
        return [int(np.bitwise_count(bits & other).sum(dtype=np.uint32)) for other in self._bits]

    def is_repeat(self, size: int | np.intp, shared: Sequence[int]) -> bool:
        return any(
            both >= _SAME * (size + other - both) for both, other in zip(shared, self.sizes, strict=True)
        )


def _is_much_worse(candidate: Candidate, mask: Mask, strata: Ints, sample: Sample, level: float) -> bool:
    """The test against all rows pays for the whole search, so this one pays only for the condition's facet."""
    if len(candidate.parts) > 1:
        return False
    ((facet, number),) = candidate.parts
    unexplained, p = sample.beyond(mask, strata)
    return bool(unexplained >= _ITS_OWN and p * facet.costs[number] <= level)


def _needs_both(candidate: Candidate, sides: Sequence[Mask], sample: Sample, level: float) -> bool:
    """Whether each condition of a pair picks out the worse rows of the other."""
    return len(sides) == 1 or all(
        sample.p(side, other) * facet.costs[number] <= level
        for (facet, number), side, other in zip(candidate.parts, sides, sides[::-1], strict=True)
    )
