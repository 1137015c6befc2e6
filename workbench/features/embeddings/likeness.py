"""How like a few chosen examples the others are. tests/benchmarks/suggestions.py set the weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.text.words import SparseMatrix
from workbench.readers.embeddings import Vectors

_ROUNDS, _BORROWED = 3, 3  # In each round, this many more of the best stand in for chosen examples.
_NEAREST = 10
_REJECTED = 0.75
_TRAITS = 2.0
_STRICTNESS = 5  # Two of three examples often share a trait by chance, so that counts for little.
_LONE_AGREEMENT = 0.1  # One example cannot say which of its traits matter.


@dataclass(frozen=True)
class Likeness:
    # Each has a row of length 1 or 0 for each example, and a weight.
    spaces: Sequence[tuple[Vectors | SparseMatrix, float]]
    traits: SparseMatrix  # (examples, traits) of 0 and 1, such as having a certain gold label

    def scores(self, chosen: Ints, rejected: Ints) -> Floats:
        """For each example, in standard deviations above the usual."""
        near = self._mean_cosines(chosen)
        if len(rejected):
            near -= _REJECTED * len(rejected) / (len(rejected) + 2) * self._mean_cosines(rejected)
        weights = self._trait_weights(chosen, rejected) * self._beyond_chance(_standardized(near), chosen)
        shared: Floats = _TRAITS * (self.traits @ weights)
        scores = _standardized(near) + shared
        for round_ in range(1, _ROUNDS + 1):
            scores[chosen] = scores[rejected] = -np.inf
            best = np.argsort(-scores, kind="stable")[: round_ * _BORROWED]
            if len(best := best[np.isfinite(scores[best])]) < 2:
                return _standardized(near) + shared
            # The more the user has chosen, the less these guesses count.
            scores = _standardized(near + min(1, _BORROWED / len(chosen)) * self._mean_cosines(best)) + shared
        return scores

    def _mean_cosines(self, rows: Ints) -> Floats:
        """Each example's, with those of these rows that are not itself."""
        sums, others = np.zeros(self.traits.shape[0]), np.full(self.traits.shape[0], len(rows))
        others[rows] -= 1
        for vectors, weight in self.spaces:
            picked = vectors[rows]
            sums += weight * (vectors @ picked.sum(axis=0))
            sums[rows] -= weight * (picked * picked).sum(axis=1)
        return np.asarray(sums / others.clip(min=1))

    def _trait_weights(self, chosen: Ints, rejected: Ints) -> Floats:
        """A trait counts as far as the chosen agree on it, it is rare elsewhere, and the rejected lack it."""
        held, refused = (self.traits[rows].sum(axis=0) for rows in (chosen, rejected))
        usual = (self.traits.sum(axis=0) + 1) / (self.traits.shape[0] + 1)
        agreement = (
            ((held - 1).clip(min=0) / (len(chosen) - 1)) ** _STRICTNESS
            if len(chosen) > 1
            else _LONE_AGREEMENT
        )
        rarity = np.log((held / len(chosen) / usual).clip(min=1))
        return np.asarray(agreement * rarity * held / (held + refused).clip(min=1))

    def _beyond_chance(self, near: Floats, chosen: Ints) -> Floats:
        """From 0 to 1. Where the chosen share a topic, a trait that the rest of the topic lacks is an accident."""
        is_topic = np.clip((near[chosen].mean() - 1) / 2, 0, 1)
        order = np.argsort(-near, kind="stable")
        nearest = order[~np.isin(order, chosen)][:_NEAREST]
        support = (2 * self.traits[nearest].sum(axis=0) / _NEAREST).clip(max=1)
        chance = 0.3 ** max(0, len(chosen) - 3)  # that so many agree by accident
        return np.asarray(1 - chance * is_topic * (1 - support))


def _standardized(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(float(values.std()), 1e-4))
