"""What errors cost."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints


@dataclass(frozen=True)
class Costs:
    """An error costs 1 unless a (gold, predicted, cost) entry says otherwise. None is any other class."""

    entries: tuple[tuple[int | None, int | None, float], ...] = ()

    def of(self, gold: Ints | int, pred: Ints | int) -> Floats:
        wrong = np.not_equal(gold, pred)
        costs = np.asarray(wrong, np.float64)
        # The more specific entry wins, and then the later one.
        for row, column, cost in sorted(self.entries, key=lambda entry: -entry[:2].count(None)):
            in_row = wrong if row is None else np.equal(gold, row)
            costs = np.where(in_row & (wrong if column is None else np.equal(pred, column)), cost, costs)
        return costs

    @property
    def dearest(self) -> float:
        return max([1.0, *(cost for *_, cost in self.entries)])

    def with_entry(self, gold: int | None, pred: int | None, cost: float) -> "Costs":
        return Costs((*(entry for entry in self.entries if entry[:2] != (gold, pred)), (gold, pred, cost)))
