"""The rows of a run, parted by one field. Each part has a query that selects just its rows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column, encode
from workbench.core.query.fields import Labels
from workbench.core.query.syntax import quoted, term

Source = Column | Labels | Floats | Ints

FEW = 12  # this many distinct numbers or dates, or fewer, count as categories
_EXACT = 2.0**53  # past this, neighbouring whole numbers are the same float
_LEEWAY = 0.45  # how far an edge may move to be round, as a share of a bin's rows


@dataclass(frozen=True)
class Condition:
    """The operator is one of a query's, or `missing` for a number that no comparison matches."""

    field: str
    operator: str
    value: str = ""
    pattern: str = ""  # with ~, what finds the value as a whole word

    @property
    def query(self) -> str:
        name = quoted(self.field)
        if self.operator == "missing":
            return f"not ({name}<0 or {name}>=0)"
        if self.pattern and self.pattern != self.value:
            return f"{name}~/{self.pattern}/"
        return term(self.field, self.value, self.operator)


def query_of(conditions: Iterable[Condition]) -> str:
    return " ".join(condition.query for condition in conditions)


@dataclass(frozen=True)
class Partition:
    """Parts are numbered in their natural order, and the rows without a value come last."""

    field: str
    codes: Ints  # each row's part
    values: pa.Array  # as text: each category, or else the edges between bins
    bounds: tuple[str, str] | None = None  # for bins, the operators of a lower and an upper edge
    missing: Condition | None = None

    @property
    def known(self) -> int:
        """How many parts have a value."""
        return len(self.values) + (self.bounds is not None)

    def __len__(self) -> int:
        return self.known + (self.missing is not None)

    def conditions(self, first: int, last: int | None = None) -> tuple[Condition, ...]:
        """The conditions of one part, or of the bins from `first` to `last`."""
        if self.missing and first == self.known:
            return (self.missing,)
        if self.bounds is None:
            return (Condition(self.field, "=", self.values[first].as_py()),)
        edges = first - 1, first if last is None else last
        return tuple(
            Condition(self.field, operator, self.values[edge].as_py())
            for operator, edge in zip(self.bounds, edges, strict=True)
            if 0 <= edge < len(self.values)
        )

    def query(self, code: int) -> str:
        return query_of(self.conditions(code))


def partition(field: str, source: Source, rows: Ints | None = None, bins: int = 6) -> Partition:
    """Every row's part. Bins are chosen to hold about equal shares of `rows`."""
    by_value = categories(field, source, FEW)
    return by_value or ranges(field, source, rows, bins) or _by_text(field, _as_column(source))


def categories(field: str, source: Source, most: int) -> Partition | None:
    """A part for each value, unless the values are numbers or dates and there are more than `most`."""
    if isinstance(source, Labels):
        return Partition(field, source.codes, pa.array(source.choices(), pa.string()))
    numbers = _numbers(source)
    if numbers is None:
        by_text = _by_text(field, _as_column(source))
        return None if by_text.known > most and _are_dates(by_text.values) else by_text
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if len(distinct) > most:
        return None
    if (np.abs(distinct) >= _EXACT).any():
        # A query compares these as text and the others as numbers, so those must have one spelling each.
        by_text = _by_text(field, _as_column(source))
        small = np.abs(numbers) < _EXACT
        is_plain = len(np.unique(by_text.codes[small])) == len(np.unique(numbers[small]))
        return by_text if isinstance(source, Column) and is_plain and by_text.known <= most else None
    values = pa.array(map(_written, distinct.tolist()), pa.string())
    return Partition(field, np.searchsorted(distinct, numbers), values, None, _gap(field, source, numbers))


def ranges(field: str, source: Source, rows: Ints | None, bins: int) -> Partition | None:
    """Bins with round edges, if the values are numbers or ISO dates."""
    if isinstance(source, Labels):
        return None
    numbers = _numbers(source)
    if numbers is None:
        return _periods(_by_text(field, _as_column(source)), rows, bins)
    # An edge beside an infinite value parts it from the rest, so one is made where there is no other.
    edges = _round_edges(numbers if rows is None else numbers[rows], bins) or _beside_infinity(numbers)
    codes = np.where(np.isnan(numbers), len(edges) + 1, np.searchsorted(edges, numbers))
    values = pa.array(map(_written, edges), pa.string())
    return Partition(field, codes, values, (">", "<="), _gap(field, source, numbers))


def _as_column(source: Source) -> Column:
    if isinstance(source, Column):
        return source
    return Column("", pa.chunked_array([source.codes if isinstance(source, Labels) else source]), "")


def _numbers(source: Column | Floats | Ints) -> Floats | None:
    if not isinstance(source, Column):
        return np.asarray(source, np.float64)
    return None if pa.types.is_boolean(source.values.type) else source.numbers_if_any()


def _written(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < _EXACT else repr(number)


def _gap(field: str, source: Source, numbers: Floats) -> Condition | None:
    missing = np.isnan(numbers)
    if not missing.any():
        return None
    is_blank = isinstance(source, Column) and np.array_equal(source.blank, missing)
    return Condition(field, "=" if is_blank else "missing")


def _by_text(field: str, column: Column) -> Partition:
    codes, distinct = encode(pc.utf8_trim_whitespace(column.strings))
    order = np.roll(
        pc.sort_indices(distinct).to_numpy().astype(np.int64), -(blank := int(column.blank.any()))
    )
    values = distinct.take(order[: len(order) - blank])
    return Partition(field, np.argsort(order)[codes], values, None, Condition(field, "=") if blank else None)


def _are_dates(values: pa.Array) -> bool:
    return bool(pc.all(pc.match_substring_regex(values, r"^\d{4}-\d\d")).as_py())


def _periods(dates: Partition, rows: Ints | None, bins: int) -> Partition | None:
    """Bins that start with a year, month, day, hour or minute: the coarsest that there are enough of."""
    if not _are_dates(dates.values):
        return None
    codes = dates.codes if rows is None else dates.codes[rows]
    codes = np.sort(codes[codes < dates.known])
    if not len(codes):
        return None
    marks = dates.values.take(codes[np.arange(bins) * len(codes) // bins]).to_pylist()
    choices = [sorted({mark[:size] for mark in marks})[1:] for size in (4, 7, 10, 13, 16)]
    edges = next(each for each in choices if len(each) >= 0.7 * len(choices[-1]))
    if not edges:
        return None
    parts = np.searchsorted(np.array(edges, object), dates.values.to_numpy(zero_copy_only=False), "right")
    codes = np.append(parts, len(edges) + 1)[dates.codes]
    return Partition(dates.field, codes, pa.array(edges), (">=", "<"), dates.missing)


def _beside_infinity(numbers: Floats) -> list[float]:
    finite = numbers[np.isfinite(numbers)]
    return [float(finite.max()) if len(finite) else 0.0]


def _round_edges(numbers: Floats, bins: int) -> list[float]:
    """Upper edges near the quantiles. No bin is empty."""
    distinct, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if len(distinct) < 2:
        return []
    shares = (np.arange(1, bins)[:, None] + [-_LEEWAY, 0, _LEEWAY]) / bins
    places = np.searchsorted(np.cumsum(counts), shares * counts.sum()).clip(max=len(distinct) - 2)
    edges = np.sort([_roundest(*distinct[[low, middle, high + 1]].tolist()) for low, middle, high in places])
    _, kept = np.unique(np.searchsorted(distinct, edges, "right"), return_index=True)
    return [float(edge) for edge in edges[kept]]


def _roundest(low: float, wanted: float, high: float) -> float:
    """The number with the fewest digits from `low` up to but not including `high`, nearest to `wanted`."""
    top = min(math.ceil(math.log10(max(abs(low), abs(high)))), 307)
    for power in range(top, max(top - 15, -307), -1):
        for step in (10, 5, 2):
            below = math.floor(wanted / (step * 10.0 ** (power - 1)))
            # Read from text, since 3 * 0.1 is not 0.3.
            near = [float(f"{count * step}e{power - 1}") for count in (below, below + 1)]
            if fitting := [number for number in near if low <= number < high]:
                return min(fitting, key=lambda number: abs(number - wanted))
    return wanted
