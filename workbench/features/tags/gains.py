"""What fixing a tag's errors would gain. Only some are ever tagged, so a random sample says how many there are."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.arrays import Floats, Mask, defined
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values

FEWEST_REVIEWED = 8  # errors, under which a share says less than the count does


class Estimate(NamedTuple):
    share: float  # of the selection's errors
    if_fixed: Values


class Gains:
    def __init__(self, selection: Selection, names: Sequence[str]) -> None:
        self._selection = selection
        self._metrics = [selection.definition(name) for name in names]

    def _totals(self, family: str, fixed: Mask) -> Floats:
        selection = self._selection
        return selection.task.if_fixed(selection, family, fixed) if fixed.any() else selection.totals(family)

    def if_fixed(self, fixed: Mask) -> Values:
        return {
            each.name: defined(each.compute(self._totals(each.statistics, fixed))) for each in self._metrics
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

    def estimate(self, tagged: Mask) -> Estimate | None:
        """None without a sample, or where more errors are tagged than it would have."""
        if self._sampled is None:
            return None
        (done, population), sizes = self._sampled, self._selection.units().values
        found, untagged = done & tagged, population & ~tagged
        more = found.sum() / done.sum() * population.sum() - (population & tagged).sum()
        if more <= 0 or not sizes[done].sum() or not sizes[untagged].sum():
            return None
        # The tagged errors are fixed, and so much of each other one as makes up the sample's share of the units.
        wanted = sizes[found].sum() / sizes[done].sum() * sizes[population].sum()
        part = min(1, max(0, (wanted - sizes[population & tagged].sum()) / sizes[untagged].sum()))
        values: Values = {}
        for metric in self._metrics:
            least, most = (self._totals(metric.statistics, each) for each in (tagged, tagged | population))
            values[metric.name] = defined(metric.compute(least + part * (most - least)))
        return Estimate(float((tagged.sum() + more) / self._selection.error_count), values)
