"""What fixing a tag's errors would gain. Only some are ever tagged, so a random sample says how many there are."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Mask, defined, mask_at
from workbench.core.example import Part
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.core.task.capabilities import MENDING

FEWEST_REVIEWED = 8  # errors, under which a share says less than the count does

Parts = Mapping[int, Sequence[Part]]  # by example


class Estimate(NamedTuple):
    share: float  # of the selection's errors
    if_fixed: Values


class Gains:
    def __init__(self, selection: Selection, names: Sequence[str]) -> None:
        self._selection = selection
        self._metrics = [selection.definition(name) for name in names]

    def _totals(self, family: str, fixed: Mask, parts: Parts) -> Floats:
        """Of the examples in `parts`, only those parts are fixed."""
        selection, whole = self._selection, fixed & ~mask_at(list(parts), len(fixed))
        totals = (
            selection.task.if_fixed(selection, family, whole) if whole.any() else selection.totals(family)
        )
        if not (mending := selection.task.get(MENDING)) or not parts:
            return totals
        return totals + mending.totals(selection, family, parts) - selection.totals(family)

    def parts_with(self, tag: str, fixed: Mask) -> Parts:
        """The examples among these in which the tag is on parts, and so stands for just the errors there."""
        selection, found = self._selection, dict[int, list[Part]]()
        by_rule, has_places = (
            selection.scope.review.by_rule().get(tag),
            selection.task.get(MENDING) is not None,
        )
        for row, held in selection.workspace.tagged_parts.items():
            own = [each for each in held if each.tag == tag]
            places = [each.part for each in own if each.part]
            is_whole = (places and not has_places) or any(each.is_whole for each in own)
            if own and fixed[row] and not is_whole and (by_rule is None or not by_rule[row]):
                found[row] = places
        return found

    def if_fixed(self, fixed: Mask, parts: Parts) -> Values:
        return {
            each.name: defined(each.compute(self._totals(each.statistics, fixed, parts)))
            for each in self._metrics
        }

    @cached_property
    def _sampled(self) -> tuple[Mask, Mask] | None:
        """The errors that were reviewed at random, and those that they were drawn from."""
        selection, review = self._selection, self._selection.scope.review
        if (sample := selection.workspace.annotations.sample) is None:
            return None
        errors, done = selection.among(selection.errors), review.mask_of(sample.done)
        population = review.matching(sample.query) if sample.query.strip() else ~review.mask_of(())
        if population is None:
            return None
        # Reviewing an example may take it out of the query, as a new cause does from `cause=unexplained`.
        population = population | review.mask_of(
            sorted(selection.workspace.annotations.seen & {*sample.rows})
        )
        # Under another threshold, or for another model, the query picks examples that had no chance to be drawn.
        if population.sum() != sample.population or not population[sample.rows].all():
            return None
        return (done & errors, population & errors) if (done & errors).sum() >= FEWEST_REVIEWED else None

    def estimate(self, tagged: Mask, parts: Parts) -> Estimate | None:
        """None without a sample, or where more errors are tagged than it would have."""
        if self._sampled is None:
            return None
        (done, population), sizes = self._sampled, self._selection.units().values
        found, untagged = done & tagged, population & ~tagged
        more = found.sum() / done.sum() * population.sum() - (population & tagged).sum()
        if more <= 0 or not sizes[done].sum() or not sizes[untagged].sum():
            return None
        # The tagged errors are fixed, and so much of each other one as makes up the sample's share of the units.
        covered, mending = np.array(sizes, float), self._selection.task.get(MENDING)
        for row, each in parts.items():
            covered[row] = mending.covered(self._selection.scored, row, each) if mending else 0
        wanted = covered[found].sum() / sizes[done].sum() * sizes[population].sum()
        part = min(1, max(0, (wanted - covered[population & tagged].sum()) / sizes[untagged].sum()))
        values: Values = {}
        for metric in self._metrics:
            least, most = (
                self._totals(metric.statistics, each, parts) for each in (tagged, tagged | population)
            )
            values[metric.name] = defined(metric.compute(least + part * (most - least)))
        return Estimate(float((tagged.sum() + more) / self._selection.error_count), values)
