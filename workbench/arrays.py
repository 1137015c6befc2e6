"""Names for the NumPy arrays that pass between layers, and small helpers for them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
S = TypeVar("S")
T = TypeVar("T")

ROWS_IN_CACHE = 2**14  # Many passes over so few rows are quicker than each pass over all.
_MOST_THREADS = 8


def ratio(numerator: Any, denominator: Any) -> Floats:
    """Elementwise division, with NaN (undefined) where the denominator is zero."""
    top, bottom = np.broadcast_arrays(np.asarray(numerator, float), np.asarray(denominator, float))
    quotient: Floats = np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0)
    return quotient


def defined(value: Any) -> float | None:
    """A number as JSON and the screen take it: None when it is undefined, and never -0.0."""
    return float(value) + 0.0 if np.isfinite(value) else None


def as_amount(value: Any) -> float:
    """A count or a sum of weights, as JSON takes it: an integer where it is whole."""
    return int(value) if value == int(value) else float(value)


def mask_at(rows: Ints | list[int], size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def values_at(rows: Ints | list[int], values: Any, size: int, rest: float = np.nan) -> Floats:
    """These rows' values, and `rest` for the others."""
    spread = np.full(size, rest, np.float64)
    spread[rows] = values
    return spread


def factorize(values: Floats | Ints | Mask) -> tuple[Ints, Any]:
    """A code for each value, and the distinct values in order of first appearance."""
    import pandas as pd  # Its hash tables are the quickest, but it takes a quarter of a second to load.

    return pd.factorize(values, use_na_sentinel=False)


def renumbered(codes: Ints) -> Ints:
    """Small codes in the same order, with no number unused."""
    return np.asarray((np.cumsum(np.bincount(codes) > 0) - 1)[codes])


def occurrence_numbers(codes: Ints) -> Ints:
    """For each code, how many times it has come before."""
    order = np.argsort(codes, kind="stable")
    numbers = np.empty(len(codes), np.int64)
    numbers[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return numbers


def in_threads(work: Callable[[int, int], T], size: int, least: int) -> list[T]:
    """`work(start, end)` on a stretch of `size` for each core. NumPy and Arrow release the GIL."""
    count = max(1, min(os.cpu_count() or 1, _MOST_THREADS, size // least))
    if count == 1:
        return [work(0, size)]
    edges = [size * i // count for i in range(count + 1)]
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, edges, edges[1:]))


def each_in_threads(work: Callable[[S], T], items: Iterable[S]) -> list[T]:
    """`work` on each item, with a thread for each core. What has not begun is dropped if one fails."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))
