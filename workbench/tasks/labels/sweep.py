"""What every threshold on one class's score would give, from a single sort."""

from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.metrics.hard_labels import Margins


class Sweep:
    """Step 0 predicts the class for nothing. Step i predicts it wherever the score reaches `thresholds[i]`."""

    def __init__(
        self, scores: Floats, is_positive: Mask, weights: Floats | None = None, positives: float | None = None
    ) -> None:
        """`positives` counts those too that have no score, and that no threshold would find."""
        ranked = -np.sort(-scores)
        ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True)[: len(ranked)])
        self.thresholds: Floats = np.append(np.inf, ranked[ends])
        self.weights, self._sizes = weights, np.append(0, ends + 1)
        self._scores, self._is_positive, self._given_positives = scores, is_positive, positives

    @cached_property
    def order(self) -> Ints:
        """It takes many times as long as sorting the scores themselves."""
        return np.argsort(-self._scores)

    @cached_property
    def predicted(self) -> Floats:
        return self._sizes.astype(float) if self.weights is None else self.running(np.ones(len(self._scores)))

    @cached_property
    def hits(self) -> Floats:
        return self.running(self._is_positive)

    def sparsely_accumulated(self, values: Floats) -> Floats:
        """`accumulated`, for values that are mostly 0. Only the others are put in order."""
        rows = np.flatnonzero(values)
        rows = rows[np.argsort(-self._scores[rows])]
        reached = np.searchsorted(-self._scores[rows], -self.thresholds[1:], "right")
        return np.asarray(np.append(0.0, np.cumsum(values[rows]))[np.append(0, reached)])

    def running(self, values: Floats | Mask) -> Floats:
        """At each step, the sum of a value over the examples that are predicted."""
        return self.accumulated(values if self.weights is None else values * self.weights)

    def accumulated(self, values: Floats | Mask) -> Floats:
        """`running`, for values that are not to be weighted."""
        return np.asarray(np.append(0.0, np.cumsum(values[self.order]))[self._sizes])

    @cached_property
    def margins(self) -> Margins:
        positives = self.hits[-1] if self._given_positives is None else float(self._given_positives)
        return Margins(self.hits, np.full(len(self.hits), positives), self.predicted)

    @cached_property
    def false_positive_rate(self) -> Floats:
        false = self.predicted - self.hits
        return ratio(false, false[-1])

    def reachable(self, highest: float) -> Mask:
        """The steps that some threshold gives. None on a probability leaves out a score of 1."""
        return np.asarray((self.thresholds > -np.inf) & (np.append(self.thresholds[1:], -np.inf) < highest))

    @cached_property
    def _rising(self) -> Floats:
        """A search would copy the reversed view each time."""
        return self.thresholds[::-1].copy()

    def step_at(self, thresholds: Floats | float) -> Ints:
        return np.asarray(len(self._rising) - 1 - np.searchsorted(self._rising, thresholds))

    def threshold_for(self, step: int, highest: float = np.inf) -> float | None:
        """The shortest number, near the middle of the gap, that gives this step. None if it would pass `highest`."""
        high = min(float(self.thresholds[step]), highest)
        if step + 1 == len(self.thresholds):
            return high if np.isfinite(high) else None
        low = float(self.thresholds[step + 1])
        high = low + 1 if high == np.inf else high
        middles = (round((low + high) / 2, digits) for digits in range(1, 17) if np.isfinite(low))
        return next((each for each in middles if low < each < high), high if low < high else None)
