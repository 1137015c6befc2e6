"""The conditions, alone and in pairs, that look strong enough to be tested."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Mask, each_in_threads
from workbench.features.slices.discovery.evidence import COUNT, Sample
from workbench.features.slices.discovery.facets import Facet
from workbench.features.slices.discovery.fields import FEWEST, Conditions
from workbench.progress import Progress

_SINGLES_A_FACET = 40
_PAIRS_A_FACET = 3
_TOPICS = 100
_ANCHORS, _ANCHORS_A_FACET = 40, 10
_SLACK = 3.0  # in log p, since the screen only approximates the test


@dataclass(frozen=True)
class Candidate:
    parts: tuple[tuple[Facet, int], ...]
    cost: float  # the correction for the search
    merit: float  # how well it fits, less what it costs, as a log-likelihood

    def masks(self) -> list[Mask]:
        return [facet.mask(number) for facet, number in self.parts]


def shortlist(conditions: Conditions, sample: Sample, level: float, progress: Progress) -> list[Candidate]:
    """Best first.

    Half of the level goes to single conditions and half to pairs, in equal shares for each facet or pair of
    facets. A pair pays for every pair that there is, since the data chose which ones to look at.
    Topics, which are never paired, take half of the pairs' share.
    """
    facets, whole = conditions.facets, sample.terms.sum(axis=1)
    has_topics = conditions.topics_are_sampled or conditions.topics(progress) is not None
    single_cost, pair_cost = 2.0 * len(facets), len(facets) * (len(facets) + 1.0) * (2 if has_topics else 1)
    found: list[Candidate] = []
    anchors: list[Candidate] = []

    def judged(sums: Floats, costs: Floats) -> tuple[Floats, Mask]:
        fit, cautious = sample.screen(sums, whole)
        is_sizeable = (sums[COUNT] >= FEWEST) & (sums[COUNT] <= whole[COUNT] - FEWEST) & (fit > 0)
        merits = np.where(is_sizeable, fit**2 / 2 - np.log(costs), -np.inf)
        return merits, _may_pass(cautious, costs, level)

    for done, facet in enumerate(facets):
        progress.step("Trying conditions", done / len(facets))
        costs = facet.costs * single_cost
        merits, passes = judged(facet.sums(sample.terms, None), costs)
        for chosen, among, most in ((found, passes, _SINGLES_A_FACET), (anchors, True, _ANCHORS_A_FACET)):
            best = _best(facet, np.where(among, merits, -np.inf), most)
            chosen += [Candidate(((facet, i),), costs[i], merits[i]) for i in best]
    anchors = sorted(anchors, key=lambda anchor: -anchor.merit)[:_ANCHORS]

    def paired(anchor: Candidate) -> list[Candidate]:
        ((first, number),) = anchor.parts
        rows = np.flatnonzero(first.mask(number))
        terms = sample.terms.take(rows, axis=1)
        within, pairs = terms.sum(axis=1), []
        for facet in facets:
            progress.step("Trying pairs")
            if facet.field == first.field and not facet.is_text:
                continue
            sums, costs = facet.sums(terms, rows), facet.costs * first.costs[number] * pair_cost
            merits, passes = judged(sums, costs)
            passes &= _may_pass(sample.screen(sums, within)[0], facet.costs, level)
            best = _best(facet, np.where(passes, merits, -np.inf), _PAIRS_A_FACET)
            pairs += [Candidate(((first, number), (facet, i)), costs[i], merits[i]) for i in best]
        return pairs

    pairs = {frozenset(each.parts): each for some in each_in_threads(paired, anchors) for each in some}
    # A topic that stands out in a small sample makes its words stand out in all the rows. Without any, none is sought.
    has_word = any(facet is conditions.words for each in (*found, *pairs.values()) for facet, _ in each.parts)
    if (has_word or not conditions.topics_are_sampled) and (topics := conditions.topics(progress)):
        costs = topics.costs * 4
        merits, passes = judged(topics.sums(sample.terms, None), costs)
        best = _best(topics, np.where(passes, merits, -np.inf), _TOPICS)
        found += [Candidate(((topics, i),), costs[i], merits[i]) for i in best]
    return sorted([*found, *pairs.values()], key=lambda candidate: -candidate.merit)


def _may_pass(scores: Floats, costs: Floats, level: float) -> Mask:
    from scipy.special import log_ndtr

    return np.asarray(log_ndtr(-scores) + np.log(costs) < np.log(level) + _SLACK)


def _best(facet: Facet, merits: Floats, most: int) -> list[int]:
    """The best few, no two of which are variants of each other."""
    chosen: list[int] = []
    while len(chosen) < most and merits.max() > -np.inf:
        chosen.append(int(merits.argmax()))
        merits = np.where(facet.variants(chosen[-1]), -np.inf, merits)
    return chosen
