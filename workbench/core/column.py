"""A column that remembers where it came from, and its values as text or as numbers."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.errors import WorkbenchError

MISSING_NUMBERS = ["", "na", "n/a", "nan", "none", "null", "-", "#n/a"]
_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_PLAIN_FLOAT = r"^-?(0|[1-9]\d{0,14})(\.(0|\d{0,19}[1-9]))?(e-\d\d)?$"
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(,\d{3})+$"


class Cut(str):
    """A text that was cut from a longer one, with what stands on either side. A sensitive value may span the cut."""

    before: str
    after: str


@dataclass(frozen=True)
class Column:
    name: str
    values: pa.ChunkedArray
    file: str
    lines: Ints | None = None  # each value's line in the file, where the format has lines
    classes: tuple[str, ...] = ()  # that its numbers stand for or its scores are of, where known; "" for none
    sources: tuple[str, ...] = ()  # the columns that it was made from, whose redaction it shares
    index: Literal["", "written", "restored"] = ""  # a data frame's; a restored one was no column of the file
    around: tuple[
        "Column", ...
    ] = ()  # what stands before and after each value, if it was cut from a longer text

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints) -> "Column":
        """The values at `rows`. A row of -1 is missing."""
        values = (
            take(self.values, rows)
            if rows.min(initial=0) >= 0
            else self.values.take(pa.array(rows, mask=rows < 0))
        )
        lines, around = (
            None if self.lines is None else self.lines[rows],
            (each.take(rows) for each in self.around),
        )
        return replace(self, values=values, lines=lines, around=tuple(around))

    def to_redact(self) -> list[str]:
        """The values as text, each of which is a `Cut` if it was cut from a longer one."""
        texts: list[str] = self.strings.to_pylist()
        for i, (before, after) in enumerate(
            zip(*(each.strings.to_pylist() for each in self.around), strict=True)
        ):
            texts[i] = cut = Cut(texts[i])
            cut.before, cut.after = before, after
        return texts

    def fault(self, row: int, cause: str, remedy: str = "", /, **values: object) -> WorkbenchError:
        if self.lines is None:
            cause = f"In row {row + 1}: {cause}"
        line = None if self.lines is None else int(self.lines[row])
        return WorkbenchError(cause, remedy, file=self.file, line=line, column=self.name, **values)

    def holding(self, values: pa.Array | pa.ChunkedArray) -> "Column":
        return replace(
            self, values=values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
        )

    @property
    def is_list(self) -> bool:
        kind = self.values.type
        return bool(
            pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
        )

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.values.type) or pa.types.is_large_string(self.values.type))

    @property
    def is_numeric(self) -> bool:
        return bool(pa.types.is_integer(self.values.type) or pa.types.is_floating(self.values.type))

    @cached_property
    def strings(self) -> pa.ChunkedArray:
        """The values as text, with a missing one empty."""
        values = self.values
        if pa.types.is_floating(values.type):
            values = pc.if_else(pc.is_nan(values), None, values)
            whole = pc.all(pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**53)))
            # Arrow would write a large whole number, such as an ID, with an exponent.
            values = values.cast(pa.int64(), safe=False) if whole.as_py() else values
        if not self.is_text:
            try:
                values = values.cast(pa.large_string())
            except pa.ArrowException:
                values = pa.chunked_array([_as_texts(values)], pa.large_string())
        return values.fill_null("") if values.null_count else values

    @cached_property
    def typed(self) -> pa.ChunkedArray:
        """Text as numbers, if the numbers would be written just as it is. `007` and `3.10` stay text."""
        if not self.is_text:
            return self.values
        written = pc.if_else(pc.equal(self.values, ""), None, self.values)
        for kind, pattern in ((pa.int64(), r"^(0|-?[1-9]\d{0,17})$"), (pa.float64(), _PLAIN_FLOAT)):
            if all(
                pc.all(pc.match_substring_regex(part, pattern)).as_py() for part in (written[:64], written)
            ):
                return written.cast(kind)
        return self.values

    @cached_property
    def blank(self) -> Mask:
        if self.is_list or self.is_numeric:
            return to_mask(pc.is_null(self.values, nan_is_null=True))
        return to_mask(pc.equal(pc.utf8_trim_whitespace(self.strings), ""))

    def numbers(self) -> Floats:
        """The values as float64, NaN where missing. Anything else in the column is refused."""
        numbers, unreadable = self._parsed()
        if unreadable is not None:
            raise self.fault(unreadable, "Column {column} holds something that is not a number.")
        return numbers

    def numbers_into(self, out: Floats) -> None:
        """`numbers`, without the copies that a clean column does not need."""
        if pa.types.is_float64(self.values.type) and len(self) and not self.values.null_count:
            np.concatenate([chunk.to_numpy() for chunk in self.values.chunks], out=out)
        else:
            out[:] = self.numbers()

    def numbers_if_any(self) -> Floats | None:
        """The values as float64, unless the column holds anything but numbers and gaps."""
        if len(self) > 256 and Column(self.name, self.values[:256], self.file)._parsed()[1] is not None:
            return None
        numbers, unreadable = self._parsed()
        return None if unreadable is not None or np.isnan(numbers).all() else numbers

    def _parsed(self) -> tuple[Floats, int | None]:
        if self.is_numeric or pa.types.is_boolean(self.values.type):
            return _floats(self.values), None
        try:
            return _floats(self.strings), None
        except pa.ArrowInvalid:
            text = pc.utf8_lower(pc.utf8_trim_whitespace(self.strings))
        text = pc.if_else(pc.is_in(text, pa.array(MISSING_NUMBERS, text.type)), None, text)
        with_comma = text.filter(pc.match_substring(text, ","))
        # "1,234" may be a thousand or one and a bit. One value such as "0,5" settles it.
        if not pc.all(pc.match_substring_regex(with_comma, _THOUSANDS), min_count=0).as_py():
            text = pc.replace_substring(text, ",", ".")
        text = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), r"[\s\pZ]*%$", "e-2")
        unreadable = pc.index(pc.match_substring_regex(text, _NUMBER), False).as_py()
        return (_floats(text), None) if unreadable < 0 else (np.empty(0), unreadable)


def take(values: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    """Arrow's own `take` first joins all the chunks, which for a screenful of rows is nearly all of its work."""
    if not len(rows):
        return values[:0]
    if values.num_chunks < 2 or len(rows) >= len(values) // 16:
        return values.take(rows)
    if len(rows) < values.num_chunks // 8:  # Even to list the chunks would take longer.
        pieces = [values.slice(row, 1).chunk(0) for row in rows.tolist()]
        return pa.chunked_array(pieces).take(np.arange(len(rows)))
    ends = np.cumsum([len(chunk) for chunk in values.chunks])
    owners = np.searchsorted(ends, rows, "right")
    order = np.argsort(owners, kind="stable")
    used, starts = np.unique(owners[order], return_index=True)
    parts = [
        values.chunk(owner).take(places - ends[owner] + len(values.chunk(owner)))
        for owner, places in zip(used.tolist(), np.split(rows[order], starts[1:]), strict=True)
    ]
    return pa.chunked_array(parts).take(np.argsort(order))


def _floats(values: pa.ChunkedArray) -> Floats:
    wide = np.asarray(values.cast(pa.float64(), safe=False).to_numpy(), np.float64)
    if not pa.types.is_float32(values.type):
        return wide
    # A float32 0.7 is 0.699999988, which would fall under a threshold of 0.7.
    rounded = np.round(wide, 6)
    return np.where(rounded.astype(np.float32) == wide, rounded, wide)


def _as_texts(values: pa.ChunkedArray) -> list[str | None]:
    try:
        return [as_text(each) for each in values.to_pylist()]
    except (ValueError, OverflowError):
        # Python's own types cannot hold a time in nanoseconds, or one past the year 9999.
        return [" ".join(values[i : i + 1].combine_chunks().to_string().split()) for i in range(len(values))]


def to_mask(flags: pa.Array | pa.ChunkedArray) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), bool)


def encode(strings: pa.Array | pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """A code for each value, and the distinct values in order of first appearance."""
    encoded = pc.dictionary_encode(strings)
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    if not chunks:
        return np.empty(0, np.int32), pa.array([], strings.type)
    return np.concatenate([chunk.indices.to_numpy() for chunk in chunks]), chunks[-1].dictionary


def as_text(value: Any) -> str | None:
    """A JSON-like value as text. A lone surrogate, which no encoding can hold, becomes U+FFFD."""
    if value is None or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, bytes):
        return f"<{len(value):,} bytes>"
    if isinstance(value, bool | list | dict):
        value = _as_json(value)
    text = str(value)
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


_as_json = json.JSONEncoder(ensure_ascii=False, default=as_text).encode


def same_text(*sides: Column | None) -> Mask:
    """Where two columns agree, but for spaces at the ends. A column that is absent is blank."""
    first, second = sides
    if first is not None and second is not None and first.strings.equals(second.strings):
        return np.ones(len(first), bool)
    trimmed = (pa.scalar("") if each is None else pc.utf8_trim_whitespace(each.strings) for each in sides)
    return to_mask(pc.equal(*(each.cast(pa.large_string()) for each in trimmed)))
