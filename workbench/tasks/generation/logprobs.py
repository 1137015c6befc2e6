"""Token log-probabilities, in natural log."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.run import Run
from workbench.readers.cells import decoded

_BASES = {"e": 1.0, "2": math.log(2), "10": math.log(10)}
_SENTINEL = -9999
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Logprobs:
    values: Floats  # of all sequences end to end; NaN for a token that has none
    lengths: Ints

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    def of(self, row: int) -> Floats:
        return self.values[self._starts[row] : self._starts[row] + self.lengths[row]]


def read_logprobs(run: Run) -> Logprobs:
    base = run.options.log_base or "e"
    column = decoded(run.columns["logprobs"], are_numbers=True)
    if not column.is_list:
        raise column.fault(0, "Column {column} must hold a list of log-probabilities, one for each token.")
    lengths = np.asarray(pc.list_value_length(column.values).fill_null(0).to_numpy(), np.int64)
    lines = None if column.lines is None else np.repeat(column.lines, lengths)
    flat = pc.list_flatten(column.values)
    if pa.types.is_struct(flat.type) and flat.type.get_field_index("logprob") >= 0:
        flat = pc.struct_field(flat, "logprob")
    values = replace(column, values=flat, lines=lines).numbers()
    if (positive := values > _ROUNDING).any():
        raise column.fault(
            int(np.searchsorted(np.cumsum(lengths), positive.argmax(), side="right")),
            "A log-probability in {column} is above 0.",
            "If these are losses, negate them. If they are probabilities, take their logarithm.",
        )
    if (unknown := values == _SENTINEL).any():
        run.notices.warn(
            "{count:,} log-probabilities are -9999, which means unknown, and are left out.",
            count=int(unknown.sum()),
        )
    return Logprobs(np.where(unknown, np.nan, values) * _BASES[base], lengths)
