"""Per-example statistics, scored once. The totals of any selection are a weighted sum of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask, factorize, renumbered

Reweigh = Callable[[Floats], Floats]
ByUnit = Any  # (units, d), as a NumPy array or a sparse one, for which there are no types

_BATCH = 100
_SMALL = 2**20
_NUMBERS_AT_ONCE = 2**18


@dataclass(frozen=True)
class Statistics(ABC):
    """Every field that is an array has a row for each example."""

    is_by_group: ClassVar[bool] = False  # its metrics score whole groups, so no example is left out alone

    @abstractmethod
    def total(self, mask: Mask | None) -> Floats:
        """The totals (d,) of the selected examples, or of all."""

    @abstractmethod
    def reweigh(self, units: Ints) -> Reweigh:
        """A map from weights (samples, units) to totals (samples, d). Example i belongs to units[i]."""

    def weighted_total(self, weights: Floats) -> Floats:
        """The totals with a weight for each example, of which there is at least one."""
        return np.asarray(self.reweigh(np.arange(len(weights)))(weights[None])[0])

    def kinds(self) -> Ints | None:
        """A code that examples with equal statistics share, if there are few such kinds."""
        return None

    def most_units(self) -> int:
        """How many units can be left out in turn while the user waits."""
        return 500

    def without_each(self, units: Ints, counts: Floats) -> Iterator[Floats]:
        """Batches of the totals with one unit left out, of `counts` copies of each."""
        reweigh = self.reweigh(units)
        for start in range(0, len(counts), _BATCH):
            yield reweigh(counts - np.eye(min(_BATCH, len(counts) - start), len(counts), start))

    def on_common_scale(self) -> Self:
        """Statistics with the same metrics, whose examples can change places with another run's."""
        return self

    def _arrays(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: each for name, each in values.items() if isinstance(each, np.ndarray)}

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, **{name: each[rows] for name, each in self._arrays().items()})

    def followed_by(self, other: Self) -> Self:
        theirs = other._arrays()
        return replace(
            self, **{name: np.concatenate([x, theirs[name]]) for name, x in self._arrays().items()}
        )

    def differs_from(self, other: Self) -> Mask:
        theirs = other._arrays()
        unequal = ((x != theirs[name]).reshape(len(x), -1).any(axis=1) for name, x in self._arrays().items())
        return np.asarray(np.logical_or.reduce(list(unequal)))


class Additive(Statistics):
    """Statistics whose totals are plain sums, so that leaving a unit out is one subtraction."""

    @abstractmethod
    def by_unit(self, units: Ints) -> ByUnit: ...

    def reweigh(self, units: Ints) -> Reweigh:
        by_unit = self.by_unit(units)
        return lambda weights: np.asarray(weights @ by_unit)

    def most_units(self) -> int:
        width = len(self.take(slice(1)).total(None))
        return min(50_000, max(1000, 2**21 // width))

    def without_each(self, units: Ints, counts: Floats) -> Iterator[Floats]:
        by_unit = self.by_unit(units)
        whole = np.asarray(counts @ by_unit)
        size = max(1, _NUMBERS_AT_ONCE // len(whole))
        for start in range(0, len(counts), size):
            yield whole - dense(by_unit[start : start + size])


@dataclass(frozen=True)
class Sums(Additive):
    """Statistics held as an (examples, d) array."""

    values: Floats | Ints | Mask
    few_kinds: bool = False

    def total(self, mask: Mask | None) -> Floats:
        if self.values.dtype == bool:
            return np.array(
                [np.count_nonzero(each if mask is None else each & mask) for each in self.values.T], float
            )
        selected = self.values if mask is None else self.values[mask]
        return np.asarray(selected.sum(axis=0), np.float64)

    def weighted_total(self, weights: Floats) -> Floats:
        return np.asarray(weights @ self.values)

    def kinds(self) -> Ints | None:
        return joint_kinds(self.values.T) if self.few_kinds else None

    def by_unit(self, units: Ints) -> ByUnit:
        return np.stack([np.bincount(units, column) for column in self.values.T], axis=1)


def joint_kinds(columns: Iterable[Floats | Ints | Mask]) -> Ints:
    """A code for each distinct combination of these columns' values, with no number unused."""
    codes: Any = 0
    count = 1
    for column in columns:
        own = _codes(column)
        width = int(own.max(initial=0)) + 1
        codes, count = codes * width + own, count * width
        if count > _SMALL:
            codes, distinct = factorize(codes)
            count = len(distinct)
    return renumbered(codes)


def _codes(values: Floats | Ints | Mask) -> Ints:
    """Small whole numbers are their own codes, and so need no pandas."""
    if len(values) and 0 <= values.min() <= values.max() < _SMALL:
        whole = values.astype(np.int64, copy=False)
        if values.dtype.kind != "f" or (whole == values).all():
            return whole
    return factorize(values)[0]


def sparse_by_unit(units: Ints, positions: Ints, values: Any, width: int) -> ByUnit:
    """For wide statistics that are nearly all zero: each entry adds to one unit and position."""
    from scipy import sparse

    values = np.broadcast_to(np.asarray(values, np.float64), units.shape)
    shape = int(units.max()) + 1, width
    if shape[0] * width > len(units):
        return sparse.csr_array((values, (units, positions)), shape=shape)
    # With more entries than places, counting into the places is far quicker than sorting the entries.
    places = units * np.int64(width) + positions
    return sparse.csr_array(np.bincount(places, values, shape[0] * width).reshape(shape))


def dense(by_unit: ByUnit) -> Floats:
    return np.asarray(by_unit if isinstance(by_unit, np.ndarray) else by_unit.toarray())


def ranks(scores: Floats) -> Floats:
    """Down each column, with ties sharing their mean rank."""
    from scipy.stats import rankdata

    return np.asarray(rankdata(scores, axis=0))
