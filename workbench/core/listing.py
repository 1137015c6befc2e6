"""Rows in order. Only as many are sorted as are looked at."""

import numpy as np

from workbench.arrays import Floats, Ints

_FIRST_SORTED = 512


class Listing:
    """`rows` are in file order. They are listed by rising `key`, with ties in file order and NaN last."""

    def __init__(self, rows: Ints, key: Floats) -> None:
        self._rows = rows
        self._key = np.where(np.isnan(key), np.inf, key)
        self._order: Ints = np.empty(0, np.int64)

    def __len__(self) -> int:
        return len(self._rows)

    def page(self, start: int = 0, stop: int | None = None) -> Ints:
        stop = len(self) if stop is None else min(stop, len(self))
        if stop > len(self._order):
            self._order = self._first(_FIRST_SORTED if stop <= _FIRST_SORTED < len(self) else None)
        return self._rows[self._order[start:stop]]

    def _first(self, count: int | None) -> Ints:
        if count is None:
            return np.argsort(self._key, kind="stable")
        # A sample gives a bound that few keys lie under. Partitioning them all is slow when many are equal.
        sample = np.sort(self._key[:: max(1, len(self) // (32 * count))])
        bound = sample[count - 1]
        below = np.flatnonzero(self._key < bound)
        chosen = np.concatenate([below, np.flatnonzero(self._key == bound)[:count]])
        return chosen[np.argsort(self._key[chosen], kind="stable")][:count]

    def position_of(self, row: int) -> int | None:
        at = int(np.searchsorted(self._rows, row))
        if at == len(self) or self._rows[at] != row:
            return None
        return int(
            np.count_nonzero(self._key < self._key[at]) + np.count_nonzero(self._key[:at] == self._key[at])
        )
