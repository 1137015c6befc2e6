"""Rows in order. Only as many are sorted as are looked at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints

_WINDOW = 512  # rows that are sorted at a time
_BLOCK = 64  # keys


class Part(NamedTuple):
    """Some rows, and the key of each."""

    rows: Ints
    key: Floats
    lows: Floats | None = None  # the least key of each whole block, if they are known
    lead: int = 0  # the rows before the first block

    @classmethod
    def indexed(cls, rows: Ints, key: Floats) -> "Part":
        """A part whose stretches can find their first rows without reading the rest."""
        return cls(rows, key, key[: len(key) // _BLOCK * _BLOCK].reshape(-1, _BLOCK).min(axis=1))

    def stretch(self, start: int, stop: int) -> "Part":
        """Of a part that is indexed."""
        assert self.lows is not None
        first = -(-start // _BLOCK)
        lows, lead = self.lows[first : stop // _BLOCK], min(first * _BLOCK, stop) - start
        return Part(self.rows[start:stop], self.key[start:stop], lows, lead)

    def reaching(self, bound: float) -> "Part":
        """Without the blocks whose keys are all over a bound."""
        if self.lows is None:
            return self
        starts, end = (
            self.lead + _BLOCK * np.flatnonzero(self.lows <= bound),
            self.lead + _BLOCK * len(self.lows),
        )
        inside = (starts[:, None] + np.arange(_BLOCK)).ravel()
        places = np.concatenate([np.arange(self.lead), inside, np.arange(end, len(self.key))])
        return Part(self.rows[places], self.key[places])


class Listing:
    """The rows of all parts, by rising key, with ties in file order. No key is NaN."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._size = sum(len(part.rows) for part in parts)
        self._windows: list[tuple[int, Ints]] = []  # where each starts, and its rows

    @classmethod
    def of(cls, rows: Ints, key: Floats) -> "Listing":
        """A row whose key is NaN comes last."""
        return cls([Part(rows, np.where(np.isnan(key), np.inf, key))])

    def __len__(self) -> int:
        return self._size

    def page(self, start: int = 0, stop: int | None = None) -> Ints:
        stop = len(self) if stop is None else min(stop, len(self))
        if start >= stop:
            return np.empty(0, np.int64)
        if (rows := self.if_sorted(start, stop)) is not None:
            return rows
        first = 0 if stop <= _WINDOW else max(0, start - _WINDOW)
        rows = self._sorted(first, min(len(self), _WINDOW if stop <= _WINDOW else stop + _WINDOW))
        # The first rows stay, since a list's columns are measured by them.
        self._windows = [*self._windows[:1], *self._windows[1:][-2:], (first, rows)]
        return rows[start - first : stop - first]

    def if_sorted(self, start: int, stop: int) -> Ints | None:
        """The page, if it takes no more sorting."""
        for first, rows in self._windows:
            if first <= start and min(stop, len(self)) <= first + len(rows):
                return rows[start - first : stop - first]
        return None

    def _sorted(self, start: int, stop: int) -> Ints:
        if start == 0 and (shorter := self._holding_first(stop)) is not None:
            return shorter.page(0, stop)
        low, high = self._bounds(start, stop)
        skipped, found = 0, list[tuple[Ints, Floats]]()
        for rows, key, *_ in self._parts:
            inside = key < high
            if start:
                reached = key >= low
                skipped, inside = skipped + len(key) - int(np.count_nonzero(reached)), inside & reached
            # Millions may share a key, and only the first of those can be on the page.
            if len(tied := rows[key == high]) > stop:
                tied = np.partition(tied, stop)[:stop]
            places = np.flatnonzero(inside)
            found += (rows[places], key[places]), (tied, np.full(len(tied), high))
        rows, key = map(np.concatenate, zip(*found, strict=True))
        return np.asarray(rows[np.lexsort((rows, key))[start - skipped : stop - skipped]], np.int64)

    def _holding_first(self, count: int) -> "Listing | None":
        """A far shorter listing that starts with the same rows. They lie in the blocks with the least keys."""
        lows = np.concatenate([np.empty(0), *(part.lows for part in self._parts if part.lows is not None)])
        if len(lows) <= 4 * count:
            return None
        bound = np.partition(lows, count)[count]
        is_shorter = 4 * np.count_nonzero(lows <= bound) < len(lows)
        return Listing([part.reaching(bound) for part in self._parts]) if is_shorter else None

    def _bounds(self, start: int, stop: int) -> tuple[float, float]:
        """Two keys that the page lies between. A sample suggests them, since partitioning all the keys is slow."""
        stride = max(1, len(self) // (32 * _WINDOW))
        sample = np.sort(np.concatenate([key[::stride] for _, key, *_ in self._parts]))
        margin = 1 + int(3 * np.sqrt(stop / stride))
        while True:
            below, above = start // stride - margin, stop // stride + margin
            low, high = sample[below] if below > 0 else -np.inf, sample[min(above, len(sample) - 1)]
            if above >= len(sample):
                high = np.inf
            is_low_enough = (
                below <= 0 or sum(np.count_nonzero(key < low) for _, key, *_ in self._parts) <= start
            )
            if is_low_enough and sum(np.count_nonzero(key <= high) for _, key, *_ in self._parts) >= stop:
                return low, high
            margin *= 4

    def position_of(self, row: int) -> int | None:
        for first, rows in self._windows:
            if len(places := np.flatnonzero(rows == row)):
                return first + int(places[0])
        for own in (own for rows, key, *_ in self._parts for own in key[rows == row]):
            return sum(
                int(np.count_nonzero(key < own) + np.count_nonzero(rows[key == own] < row))
                for rows, key, *_ in self._parts
            )
        return None
