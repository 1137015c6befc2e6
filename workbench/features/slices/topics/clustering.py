"""Nested clusters of alike vectors, at every size. Nothing here knows which examples are errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.progress import Progress

Matrix = Any  # rows of length 1, dense or sparse

SMALLEST = 8
_LARGEST = 0.6  # as a share of the rows that are clustered
_NEIGHBOURS = 12
_APART = 1.39  # clusters this far apart have next to nothing in common; the most is √2
_COMMON = 25  # rows of a block that hold a feature
_BLOCK = 1000  # every pair within a block is compared


def centre_of(vectors: Matrix) -> Floats:
    return np.asarray(vectors.mean(axis=0)).ravel()


def nested_clusters(vectors: Matrix, rows: Ints, progress: Progress) -> Iterator[Ints]:
    progress.step("Finding topics")
    if len(rows) <= _BLOCK:
        clusters = _merged(vectors[rows]) if len(rows) >= 3 * SMALLEST else ()
        yield from (rows[each] for each in clusters)
        return
    side = _halved(vectors[rows])
    for half in (rows[side], rows[~side]):
        if SMALLEST <= len(half) <= _LARGEST * len(rows):
            yield half
        yield from nested_clusters(vectors, half, progress)


def _halved(vectors: Matrix) -> Any:
    """One side of a 2-means split, which starts across the main direction and so needs no luck."""
    size, centre = vectors.shape[0], centre_of(vectors)
    along = np.random.default_rng(0).standard_normal(size).astype(np.float32)
    for _ in range(10):
        direction = along @ vectors
        along = vectors @ direction - centre @ direction
        along /= np.linalg.norm(along) or 1
    side = along > 0
    for _ in range(10):
        if not 0 < side.sum() < size:
            break
        first, second = ((each / each.sum()).astype(np.float32) @ vectors for each in (side, ~side))
        side = vectors @ (first - second) > (first @ first - second @ second) / 2
    if min(side.sum(), (~side).sum()) < size // 20:
        side = np.argsort(np.argsort(along, kind="stable")) < size // 2
    return side


def _merged(vectors: Matrix) -> Iterator[Ints]:
    """The clusters of average linkage. Two rows are close if short walks from them reach the same rows."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    size = vectors.shape[0]
    reach = _reach(vectors)
    distances = np.sqrt((2 - 2 * squareform(reach @ reach.T, checks=False)).clip(0))
    members = [[row] for row in range(size)]
    for first, second, height, count in linkage(distances, "average").tolist():
        members.append(members[int(first)] + members[int(second)])
        if SMALLEST <= count <= _LARGEST * size and height < _APART:
            yield np.sort(members[-1])


def _cosines(vectors: Matrix) -> Any:
    if isinstance(vectors, np.ndarray):
        return vectors @ vectors.T
    # The few common features make most of the products, and BLAS is far quicker at those.
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    common = vectors[:, np.flatnonzero(holders > _COMMON)].toarray()
    rare = vectors[:, np.flatnonzero((holders > 0) & (holders <= _COMMON))]
    return common @ common.T + (rare @ rare.T).toarray()


def _reach(vectors: Matrix) -> Any:
    """For each row, a unit vector of where two steps between neighbours lead."""
    from scipy.sparse import csr_array

    size = vectors.shape[0]
    cosines = _cosines(vectors)
    # What all of these rows have in common, such as their label's words, tells none of them apart.
    means = cosines.mean(axis=0)
    cosines += means.mean() - means - means[:, None]
    cosines /= np.sqrt(cosines.diagonal().clip(1e-6))
    count = min(_NEIGHBOURS, size // 4)
    nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    steps = csr_array(
        (np.ones(size * count, np.float32), nearest.ravel(), np.arange(size + 1) * count), (size, size)
    )
    steps += steps.T
    walks = (steps @ steps).toarray()
    return np.sqrt(walks / walks.sum(axis=1, keepdims=True))
