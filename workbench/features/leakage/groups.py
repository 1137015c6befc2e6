"""Groups, such as an author or a thread, that have rows on both sides of a split."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import Column, encode


@dataclass(frozen=True)
class SharedGroups:
    """One entry for each example whose group training holds too."""

    rows: Ints
    train_rows: Ints  # the group's first training row
    train_counts: Ints  # how many training rows the group has
    count: int  # of groups


def shared_groups(groups: Column, train: Column) -> SharedGroups:
    """A row with a blank group is in none."""
    chunks = [chunk.cast(pa.large_string()) for column in (train, groups) for chunk in column.strings.chunks]
    codes, _ = encode(pc.utf8_trim_whitespace(pa.chunked_array(chunks, pa.large_string())))
    # Codes go by first appearance, so training's are the lowest.
    _, first_rows, sizes = np.unique(codes[: len(train)], return_index=True, return_counts=True)
    own = codes[len(train) :]
    rows = np.flatnonzero((own < len(sizes)) & ~groups.blank)
    return SharedGroups(rows, first_rows[own[rows]], sizes[own[rows]], len(np.unique(own[rows])))
