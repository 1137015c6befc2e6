"""Examples that the training data holds too."""

import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Mask
from workbench.runs.column import Column, to_mask


def copies(texts: Column, train: Column) -> Mask:
    """The texts that equal a training text once case is folded and whitespace collapsed."""
    folded, known = _folded(texts), _folded(train)
    return to_mask(pc.is_in(folded, known)) & ~texts.blank


def _folded(column: Column) -> pa.Array:
    return pa.array(
        [" ".join(text.casefold().split()) for text in column.strings.to_pylist()], pa.large_string()
    )
