"""Examples counted in sets that a threshold decides alike, so that their metrics need no pass over the rows."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.listing import Part
from workbench.core.metrics.intervals import share_interval
from workbench.core.metrics.jackknife import Interval, LeftOut, left_out_in_turn
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics
from workbench.core.metrics.weights import weighted
from workbench.core.task.scored import Scored
from workbench.core.task.subset import Subset
from workbench.progress import Progress


class Tally(Subset[Scored]):
    """`scored` has one example for each set. Its intervals take the examples as independent and unweighted."""

    mask = None
    repeats: Ints

    def __init__(self, scored: Scored, repeats: Ints, weights: Floats | None) -> None:
        super().__init__(scored, len(repeats), None, weights)
        self.repeats = repeats
        self.n = int(repeats.sum())

    def statistics(self, family: str) -> Statistics:
        amounts = self.repeats.astype(float) if self.weights is None else self.weights
        return weighted(self.scored.statistics(family), amounts)

    def counts(self, family: str) -> Floats:
        return weighted(self.scored.statistics(family), self.repeats.astype(float)).total(None)

    def _of_share(self, marks: Floats) -> Interval | None:
        return share_interval(self.repeats[marks == 1].sum(), self.repeats[~np.isnan(marks)].sum())

    def _left_out(self, metrics: Sequence[Metric], progress: Progress) -> list[LeftOut]:
        statistics = self.scored.statistics(metrics[0].statistics)
        return [left_out_in_turn([statistics], self.rows, self.repeats.astype(float), metrics, progress)]


class Cut(Protocol):
    """Sorted scores, cut at one threshold. The sets are those of the tally."""

    tally: Tally
    groups: Ints  # of each set, where the scores were split by group

    def part(self, number: int) -> Part:
        """A set's rows, and keys that rise as a list of examples does when no sort is chosen."""


class SortedScores(Protocol):
    """A selection's scores, sorted once for all the values of one threshold."""

    cut_fields: ClassVar[Collection[str]]  # that are the same throughout a set
    fixed_fields: ClassVar[Collection[str]]  # of the task's, those that no threshold changes

    def moves(self, family: str) -> bool:
        """Whether the threshold changes these statistics. If it does, a tally has them."""

    def cut(self, settings: Any) -> Cut | None:
        """None if the settings differ by more than that threshold."""

    def split_by(self, groups: Ints) -> "SortedScores":
        """The same scores, in sets that each lie within one of these groups of the whole run."""
