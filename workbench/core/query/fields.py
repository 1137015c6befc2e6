"""The kinds of thing that a query can compare and a list can sort by."""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column, encode, to_mask
from workbench.core.query.syntax import QueryError, Value
from workbench.errors import nearest
from workbench.options import number
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import MASKED_PREFIX, masked_key, unkeyed

_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_ARROW_ORDERINGS = {"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}
_MOST_CHOICES = 5000


class Field(Protocol):
    def compare(self, operator: str, value: Value) -> Mask:
        """The rows that match. `!=` never arrives here: it is the opposite of `=`."""

    def sort_key(self) -> Floats:
        """A number for each row, NaN where the value is missing."""

    def choices(self) -> Sequence[str]:
        """Values worth offering as completions."""


def _as_number(value: Value) -> float | None:
    try:
        return number(value.text[:-1] + "e-2" if value.text.endswith("%") else value.text)
    except ValueError:
        return None


def _contains(texts: pa.Array | pa.ChunkedArray, value: Value) -> Mask:
    search = pc.match_substring_regex if value.is_pattern else pc.match_substring
    try:
        return to_mask(search(texts, value.text, ignore_case=True))
    except pa.ArrowInvalid:
        raise QueryError(value.position, "this is not a valid RE2 pattern.") from None


@dataclass(frozen=True)
class Numbers:
    values: Floats | Ints

    def compare(self, operator: str, value: Value) -> Mask:
        if operator == "~":
            raise QueryError(value.position, "~ searches text, and this field is a number. Use = < or >.")
        if (wanted := _as_number(value)) is None:
            raise QueryError(value.position, "this field takes a number, not {text}.", text=value.text)
        return np.asarray(_ORDERINGS[operator](self.values, wanted), bool)

    def sort_key(self) -> Floats:
        return np.asarray(self.values, np.float64)

    def choices(self) -> Sequence[str]:
        return ()


@dataclass(frozen=True)
class Labels:
    """A closed set of values, so that a misspelt one is an error and not an empty result."""

    codes: Ints
    names: Sequence[str]
    find: Callable[[str], int | None]

    policy: Policy

    def compare(self, operator: str, value: Value) -> Mask:
        if operator != "=":
            names = Column("", pa.chunked_array([self.names], pa.string()), "")
            return ColumnValues(names).compare(operator, value)[self.codes]
        code = self.find(value.text)
        if code is None and value.text not in self.choices():
            hint = nearest(value.text, self.choices())
            raise QueryError(value.position, "there is no label {text}. {hint}", text=value.text, hint=hint)
        return np.asarray(self.codes == (self.choices().index(value.text) if code is None else code))

    def sort_key(self) -> Floats:
        return self.codes.astype(np.float64)

    def choices(self) -> Sequence[str]:
        return [self.policy.pseudonym(name) for name in self.names]


@dataclass(frozen=True)
class Sets:
    """Any number of labels a row. `=` asks whether a row has one, and `=""` whether it has none."""

    has: Callable[[int], Mask]
    names: Sequence[str]
    find: Callable[[str], int | None]

    policy: Policy

    @property
    def _labels(self) -> Labels:
        return Labels(np.arange(len(self.names)), self.names, self.find, self.policy)

    def compare(self, operator: str, value: Value) -> Mask:
        if operator == "=" and not value.text:
            return np.isnan(self.sort_key())
        mask = np.zeros_like(self.has(0))
        for label in np.flatnonzero(self._labels.compare(operator, value)):
            mask |= self.has(int(label))
        return mask

    def sort_key(self) -> Floats:
        key = np.full(len(self.has(0)), np.nan)
        for label in reversed(range(len(self.names))):
            key[self.has(label)] = label
        return key

    def choices(self) -> Sequence[str]:
        return self._labels.choices()


@dataclass(frozen=True)
class ColumnValues:
    """A column of the run. It compares as numbers if that is all it holds, and otherwise as text."""

    column: Column
    is_prose: bool = False
    is_exact: bool = False  # `=` never falls back on another letter case

    @cached_property
    def _numbers(self) -> Floats | None:
        return None if self.is_prose else self.column.numbers_if_any()

    @property
    def is_numeric(self) -> bool:
        return self._numbers is not None

    @cached_property
    def _encoded(self) -> tuple[Ints, pa.Array]:
        return encode(self.column.strings)

    @cached_property
    def _search(self) -> Callable[[Value], Mask]:
        """Remembered, since a filter is evaluated again at every step of a threshold."""
        return lru_cache(8)(partial(_contains, self.column.strings))

    def compare(self, operator: str, value: Value) -> Mask:
        if operator == "~":
            return self._search(value)
        if self._numbers is not None and not value.text.startswith(MASKED_PREFIX):
            wanted = _as_number(value)
            # Past 2**53, neighbouring whole numbers are the same float.
            if operator != "=" or (wanted is not None and abs(wanted) < 2**53):
                return Numbers(self._numbers).compare(operator, value)
        codes, distinct = self._encoded
        distinct = pc.utf8_trim_whitespace(distinct)
        text = pa.scalar(value.text.strip(), distinct.type)
        if operator != "=":
            if _as_number(value) is not None and not self._starts_alike(distinct):
                raise QueryError(
                    value.position,
                    "{name} holds text, so it cannot be compared with a number.",
                    name=self.column.name,
                )
            ordered = pc.call_function(_ARROW_ORDERINGS[operator], [distinct, text])
            return to_mask(pc.and_(ordered, pc.not_equal(distinct, "")))[codes]
        equal = to_mask(pc.equal(distinct, text))
        if not equal.any() and value.text.startswith(MASKED_PREFIX):
            key = unkeyed(value.text)
            equal = np.array(
                [key in (unkeyed(each), masked_key(each)) for each in distinct.to_pylist()], bool
            )
        elif not equal.any() and not self.is_exact:
            equal = to_mask(pc.equal(pc.utf8_lower(distinct), pc.utf8_lower(text)))
        return equal[codes]

    @staticmethod
    def _starts_alike(distinct: pa.Array) -> bool:
        """Whether the values are ISO dates, which a bare year orders correctly."""
        return bool(pc.all(pc.match_substring_regex(distinct, r"^(\d{4}-\d\d|$)")).as_py())

    def sort_key(self) -> Floats:
        if self._numbers is not None:
            return self._numbers
        codes, distinct = self._encoded
        # Padding the digits puts item-9 before item-10.
        padded = pc.replace_substring_regex(pc.utf8_lower(distinct), r"\d+", "0" * 11 + r"\0")
        natural = pc.replace_substring_regex(padded, r"0*(\d{12,})", r"\1")
        ranks = pc.rank(natural, tiebreaker="dense").to_numpy().astype(np.float64)
        return np.where(self.column.blank, np.nan, ranks[codes])

    def choices(self) -> Sequence[str]:
        if self.is_prose:
            return ()
        codes, distinct = self._encoded
        commonest = np.argsort(-np.bincount(codes), kind="stable")[:_MOST_CHOICES]
        return [text for text in distinct.take(commonest).to_pylist() if 0 < len(text) < 80]


@dataclass(frozen=True)
class Ids:
    """IDs are equal only as written: `7` is not `007`."""

    values: ColumnValues
    find: Callable[[str], int | None]

    def compare(self, operator: str, value: Value) -> Mask:
        if operator != "=":
            return self.values.compare(operator, value)
        mask = np.zeros(len(self.values.column), bool)
        if (row := self.find(value.text)) is not None:
            mask[row] = True
        return mask

    def sort_key(self) -> Floats:
        return self.values.sort_key()

    def choices(self) -> Sequence[str]:
        return ()


@dataclass(frozen=True)
class Sparse:
    """Texts that few rows have, and a row may have several of: tags and notes."""

    size: int
    rows: Mapping[str, Collection[int]]
    is_prose: bool = False

    def compare(self, operator: str, value: Value) -> Mask:
        if operator not in ("=", "~"):
            raise QueryError(value.position, "this field takes = != or ~.")
        mask = np.zeros(self.size, bool)
        if operator == "=" and not value.text:
            return np.isnan(self.sort_key())
        names = Column("", pa.chunked_array([list(self.rows)], pa.string()), "")
        for rows, matches in zip(
            self.rows.values(), ColumnValues(names, True).compare(operator, value), strict=True
        ):
            mask[list(rows) if matches else []] = True
        return mask

    def sort_key(self) -> Floats:
        key = np.full(self.size, np.nan)
        for rank, name in reversed(list(enumerate(sorted(self.rows, key=str.casefold)))):
            key[list(self.rows[name])] = rank
        return key

    def choices(self) -> Sequence[str]:
        return () if self.is_prose else list(self.rows)
