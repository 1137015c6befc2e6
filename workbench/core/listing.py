"""Rows in order. Only as many are sorted as are looked at."""

from collections.abc import Sequence

import numpy as np

from workbench.arrays import Floats, Ints

_WINDOW = 512  # rows that are sorted at a time
Part = tuple[Ints, Floats]  # some rows, and the key of each


class Listing:
    """The rows of all parts, by rising key, with ties in file order. No key is NaN."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._size = sum(len(rows) for rows, _ in parts)
        self._windows: list[tuple[int, Ints]] = []  # where each starts, and its rows

    @classmethod
    def of(cls, rows: Ints, key: Floats) -> "Listing":
        """A row whose key is NaN comes last."""
        return cls([(rows, np.where(np.isnan(key), np.inf, key))])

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
        low, high = self._bounds(start, stop)
        skipped, found = 0, list[Part]()
        for rows, key in self._parts:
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

    def _bounds(self, start: int, stop: int) -> tuple[float, float]:
        """Two keys that the page lies between. A sample suggests them, since partitioning all the keys is slow."""
        stride = max(1, len(self) // (32 * _WINDOW))
        sample = np.sort(np.concatenate([key[::stride] for _, key in self._parts]))
        margin = 1 + int(3 * np.sqrt(stop / stride))
        while True:
            below, above = start // stride - margin, stop // stride + margin
            low, high = sample[below] if below > 0 else -np.inf, sample[min(above, len(sample) - 1)]
            if above >= len(sample):
                high = np.inf
            is_low_enough = below <= 0 or sum(np.count_nonzero(key < low) for _, key in self._parts) <= start
            if is_low_enough and sum(np.count_nonzero(key <= high) for _, key in self._parts) >= stop:
                return low, high
            margin *= 4

    def position_of(self, row: int) -> int | None:
        for first, rows in self._windows:
            if len(places := np.flatnonzero(rows == row)):
                return first + int(places[0])
        for own in (own for rows, key in self._parts for own in key[rows == row]):
            return sum(
                int(np.count_nonzero(key < own) + np.count_nonzero(rows[key == own] < row))
                for rows, key in self._parts
            )
        return None
