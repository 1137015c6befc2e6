"""Fields for what an example may hold several of, and for those that are slow to make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.query.fields import ColumnValues, Field, Labels, Numbers, Sets
from workbench.core.query.syntax import Value


@dataclass(frozen=True)
class Occurrences:
    """Example `rows[i]` holds `names[codes[i]]`, `counts[i]` times. It matches if anything that it holds does."""

    size: int
    rows: Ints
    codes: Ints
    counts: Ints
    names: pa.Array

    @cached_property
    def _values(self) -> ColumnValues:
        return ColumnValues(Column("", pa.chunked_array([self.names]), ""), is_prose=True, is_exact=True)

    def compare(self, operator: str, value: Value) -> Mask:
        mask = np.zeros(self.size, bool)
        mask[self.rows[self._values.compare(operator, value)[self.codes]]] = True
        return mask

    def totals(self, mask: Mask | None) -> Ints:
        """How often each name occurs in these examples."""
        weights = self.counts if mask is None else self.counts * mask[self.rows]
        return np.bincount(self.codes, weights, len(self.names)).astype(np.int64)

    def holders(self, codes: Ints) -> list[Ints]:
        """The examples that hold each of these names."""
        kept = np.flatnonzero(np.isin(self.codes, codes))
        held = self.codes[kept]
        return [self.rows[kept[held == code]] for code in codes]

    def sort_key(self) -> Floats:
        return np.bincount(self.rows, self.counts, self.size).astype(np.float64)

    def choices(self) -> Sequence[str]:
        return ()


@dataclass(frozen=True)
class Lazy:
    """Made only when it is compared or sorted by, since completing a query asks for a field on every keypress."""

    make: Callable[[], Field]

    def compare(self, operator: str, value: Value) -> Mask:
        return self.make().compare(operator, value)

    def sort_key(self) -> Floats:
        return self.make().sort_key()

    def choices(self) -> Sequence[str]:
        return ()


class LazyNumbers(Numbers):
    """A field of numbers that is made only when it is compared or sorted by."""

    def __init__(self, make: Callable[[], Floats | Ints]) -> None:
        self._make = make

    @cached_property
    def values(self) -> Floats | Ints:
        return self._make()


@dataclass(frozen=True)
class Within:
    """A field that only some examples have."""

    field: Field
    mask: Mask

    def compare(self, operator: str, value: Value) -> Mask:
        return self.field.compare(operator, value) & self.mask

    def sort_key(self) -> Floats:
        return np.where(self.mask, self.field.sort_key(), np.nan)

    def choices(self) -> Sequence[str]:
        return self.field.choices() if isinstance(self.field, Labels | Sets) else ()
