"""The confusion matrix, held as its cells that are not zero."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.metrics.statistics import Additive, ByUnit, sparse_by_unit

_DENSE_CELLS = 2**20
_LINKED_SHARE, _LINKED_ERRORS, _LARGEST_FAMILY = 0.04, 3, 6


@dataclass(frozen=True)
class Confusion:
    """Rows are gold. Column `classes`, one past the labels, holds the examples that got no class."""

    classes: int
    gold: Ints
    pred: Ints
    counts: Ints  # of examples
    weights: Floats | None = None  # of the same, in a run with sample weights

    @property
    def amounts(self) -> Floats | Ints:
        """What the matrix shows."""
        return self.counts if self.weights is None else self.weights

    def amount_at(self, gold: Ints, pred: Ints) -> Floats | Ints:
        keys, wanted = self.gold * (self.classes + 1) + self.pred, gold * (self.classes + 1) + pred
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[found] == wanted, self.amounts[found], 0)

    @cached_property
    def margins(self) -> Floats:
        """The hits, gold count and predicted count of each class, end to end."""
        hit = self.gold == self.pred
        pairs = (self.gold[hit], self.amounts[hit]), (self.gold, self.amounts), (self.pred, self.amounts)
        return np.concatenate([np.bincount(at, counts, self.classes + 1) for at, counts in pairs]).astype(
            float
        )

    def row(self, gold: int) -> Floats | Ints:
        start, end = np.searchsorted(self.gold, [gold, gold + 1])
        counts: Any = np.zeros(self.classes + 1, self.amounts.dtype)
        counts[self.pred[start:end]] = self.amounts[start:end]
        return np.asarray(counts)

    def dense(self) -> Floats | Ints:
        counts: Any = np.zeros((self.classes, self.classes + 1), self.amounts.dtype)
        counts[self.gold, self.pred] = self.amounts
        return np.asarray(counts)

    def pairs(self, both_ways: bool = False) -> Ints:
        """Rows of (gold, predicted, count, count the other way), the most confused first."""
        wrong = self.gold != self.pred
        gold, pred, counts = self.gold[wrong], self.pred[wrong], self.counts[wrong]
        keys, mirrored = gold * (self.classes + 1) + pred, pred * (self.classes + 1) + gold
        found = np.minimum(np.searchsorted(keys, mirrored), len(keys) - 1)
        back = np.where(keys[found] == mirrored, counts[found], 0)
        table = np.stack([gold, pred, counts, back], axis=1)
        if both_ways:
            table = table[(counts > back) | ((counts == back) & (gold < pred))]
        return table[np.argsort(-(table[:, 2] + both_ways * table[:, 3]), kind="stable")]


@dataclass(frozen=True)
class Cells(Additive):
    """Each example's statistic is the cell that it falls in."""

    classes: int
    gold: Ints
    pred: Ints

    @cached_property
    def _keys(self) -> Ints:
        return self.gold.astype(np.int32) * np.int32(self.classes + 1) + self.pred

    def confusion(self, mask: Mask | None, weights: Floats | None = None) -> Confusion:
        keys = self._keys if mask is None else self._keys[mask]
        if self.classes**2 <= _DENSE_CELLS:
            counts = np.bincount(keys)
            cells = np.flatnonzero(counts)
            counts = counts[cells]
        else:
            cells, counts = np.unique(keys.astype(np.int64), return_counts=True)
        if weights is not None:
            chosen = weights if mask is None else weights[mask]
            weights = np.bincount(np.searchsorted(cells, keys), chosen, len(cells)).astype(float)
        return Confusion(self.classes, *np.divmod(cells, self.classes + 1), counts, weights)

    def weighted_total(self, weights: Floats) -> Floats:
        return self.confusion(None, weights).margins

    def total(self, mask: Mask | None) -> Floats:
        return self.confusion(mask).margins

    def kinds(self) -> Ints:
        return self._keys

    def by_unit(self, units: Ints) -> ByUnit:
        gold, pred, width = self.gold.astype(np.int64), self.pred.astype(np.int64), self.classes + 1
        hit = gold == pred
        positions = np.concatenate([gold[hit], width + gold, 2 * width + pred])
        return sparse_by_unit(np.concatenate([units[hit], units, units]), positions, 1, 3 * width)


def confused_together(confusion: Confusion) -> Ints:
    """An order of the classes in which those that trade errors are neighbours."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    everyone = np.arange(confusion.classes)
    traded = (confusion.gold != confusion.pred) & (confusion.pred < confusion.classes)
    involved, ends = np.unique([confusion.gold[traded], confusion.pred[traded]], return_inverse=True)
    if len(involved) < 2:
        return everyone
    gold, pred = ends.reshape(2, -1)
    support = np.bincount(confusion.gold, confusion.counts)
    shares = np.zeros((len(involved), len(involved)))
    shares[gold, pred] = confusion.counts[traded] / support[confusion.gold[traded]]
    distances = squareform(2 - shares - shares.T, checks=False)
    # The best order of the leaves takes cubic time.
    tree = hierarchy.linkage(distances, "average", optimal_ordering=len(involved) <= 300)
    return np.concatenate([involved[hierarchy.leaves_list(tree)], np.setdiff1d(everyone, involved)])


def families(confusion: Confusion) -> list[list[int]]:
    """Groups of classes that take each other's examples, with the most errors among them first."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    classes = confusion.classes
    pairs = confusion.pairs(both_ways=True)
    first, second, there, back = pairs[pairs[:, 1] < classes].T
    support = np.bincount(confusion.gold, confusion.counts, classes)
    shares = (there + back) / (support[first] + support[second])
    least = _LINKED_SHARE
    while True:
        linked = (there + back >= _LINKED_ERRORS) & (shares >= least)
        links = sparse.coo_array((shares[linked], (first[linked], second[linked])), shape=(classes, classes))
        family = connected_components(links, directed=False)[1]
        # A chain of weak links would join most of the classes, which says nothing.
        if np.bincount(family).max() <= max(2, min(_LARGEST_FAMILY, classes - 1)):
            break
        least *= 1.1
    inside = np.bincount(family[first], (there + back) * (family[first] == family[second]), classes)
    ranked = (each for each in np.argsort(-inside, kind="stable") if inside[each])
    return [np.flatnonzero(family == each).tolist() for each in ranked]
