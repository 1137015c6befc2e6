"""Columns of dates, however they are spelt, and the fields such as `date.week` that part them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import MISSING_NUMBERS, Column, encode
from workbench.core.column_names import plain
from workbench.core.query.fields import ColumnValues, Field
from workbench.core.query.syntax import QueryError, Value
from workbench.core.scope import Extension, Scope
from workbench.core.workspace import Workspace
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),  # its Monday
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: day.isoformat()[:4],
}
_MOST_PERIODS = 36
_SPELLINGS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%d.%m.%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y"),
    *(f"%d{mark}{month}{mark}{year}" for mark in " -" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *("%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y"),
)
# Under another name these could be versions or counts.
_IF_NAMED = ("%d.%m.%y", "%Y%m%d")
_NAME = re.compile(r"(^|_)(date|day|time|timestamp|datetime|ts|created|updated)(_|$)")
_WEEKDAY_OR_TIME = r"^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? |[T ,]+\d\d?:\d\d.*$"
_COULD_BE = re.compile(r"\d{8}|\d{4}-\d\d|[^\W\d]{3,9},? \d{4}|\w{1,9}[-/. ]\w{1,9},?[-/. ]\d{1,4}")
_ISO_START = re.compile(r"\d{4}(-\d\d){0,2}")
_EPOCH = 10**9, 4 * 10**9  # seconds, from 2001 to 2096
_SAMPLE, _MOSTLY = 20, 0.95


class Days(NamedTuple):
    codes: Ints
    days: Sequence[date | None]  # by code
    is_iso: bool  # and so in order as text
    written_as: str  # the period, if each is just an ISO day or just an ISO month

    def periods(self, period: str) -> pa.Array:
        """Each row's period, or an empty text."""
        return pa.array(["" if day is None else PERIODS[period](day) for day in self.days]).take(self.codes)

    def usual_period(self, rows: Ints) -> str:
        """The shortest of which these rows have few enough to read. Empty for the times of one day."""
        days = {
            day for code in np.flatnonzero(np.bincount(self.codes[rows])).tolist() if (day := self.days[code])
        }
        if len(days) == 1 and self.is_iso and not self.written_as:
            return ""
        are_months = len(days) > 1 and all(day.day == 1 for day in days)
        names = ("month",) if are_months or self.written_as == "month" else ("day", "week", "month")
        return next((name for name in names if len(set(map(PERIODS[name], days))) <= _MOST_PERIODS), "year")


def _parsed(text: str, spelling: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(text.replace(",", ""), spelling).date()
    return None


def _day_parts(column: Column) -> pa.ChunkedArray:
    """A time of day is dropped with its zone, so that each date stays the one that was written."""
    texts = pc.replace_substring_regex(pc.utf8_trim_whitespace(column.strings), _WEEKDAY_OR_TIME, "")
    return pc.if_else(
        pc.is_in(pc.utf8_lower(texts), pa.array([*MISSING_NUMBERS, "nat"], texts.type)), "", texts
    )


def _from_epoch(column: Column) -> Column:
    """Seconds or milliseconds since 1970, as days in UTC."""
    if (numbers := column.numbers_if_any()) is not None:
        for unit in (1, 1000):
            if _EPOCH[0] <= np.nanmin(numbers) / unit and np.nanmax(numbers) / unit < _EPOCH[1]:
                days = pa.array(
                    np.nan_to_num(numbers / unit // 86400).astype(np.int32), mask=np.isnan(numbers)
                )
                return column.holding(days.cast(pa.date32()))
    return column


def _first_days(column: Column) -> list[str]:
    """A few values that could be dates. Most columns are ruled out by their first rows."""
    head = column.holding(column.values[:_SAMPLE])
    head = column.take(np.flatnonzero(~column.blank)[:_SAMPLE]) if head.blank.all() else head
    return [each for each in _day_parts(head).to_pylist() if _COULD_BE.fullmatch(each)][:3]


def days_in(column: Column) -> Days | None:
    """None unless it starts with dates. Mixed spellings, and days that could be months, are refused."""
    is_named = bool(_NAME.search(plain(column.name)))
    if column.is_list or (column.is_numeric and not is_named):
        return None
    dates = _from_epoch(column) if is_named else column
    if not (sample := _first_days(dates)):
        return None
    tried = (*_SPELLINGS, *(_IF_NAMED if is_named else ()))
    spellings = [each for each in tried if any(_parsed(text, each) for text in sample)]
    if not spellings:
        return None
    codes, distinct = encode(parts := _day_parts(dates))
    texts, sizes = distinct.to_pylist(), np.bincount(codes)
    readings = {tuple(_parsed(text, spelling) for text in texts) for spelling in spellings}
    read = {each: sizes[[day is not None for day in each]].sum() for each in readings}
    best = [each for each in readings if read[each] == max(read.values())]
    if read[best[0]] < (enough := _MOSTLY * sizes[[bool(each) for each in texts]].sum()):
        if sizes[[bool(_COULD_BE.fullmatch(each)) for each in texts]].sum() < enough:
            return None
        raise WorkbenchError("Not all of {name} are dates of one spelling.", name=column.name)
    if best[1:]:
        cause = "In {name}, the day could come before the month or after it."
        raise WorkbenchError(cause, "Write dates as 2024-03-09.", name=column.name)
    is_iso = dates is column and all(
        day.isoformat().startswith(text) for day, text in zip(best[0], texts, strict=True) if day
    )
    lengths = set(map(len, filter(None, texts))) if is_iso and column.strings.equals(parts) else set()
    written_as = "".join(name for name in ("day", "month") if lengths == {len(PERIODS[name](date.min))})
    return Days(codes, best[0], is_iso, written_as)


@dataclass(frozen=True)
class _Dated(ColumnValues):
    """A column that compares and sorts in time order, if it holds dates that are not in that order as text."""

    by_day: Callable[[], ColumnValues | None] = field(kw_only=True)

    def compare(self, operator: str, value: Value) -> Mask:
        is_iso = _ISO_START.fullmatch(value.text) and not (self.is_numeric and value.text.isdigit())
        is_order = operator not in ("=", "~") and (is_iso or not self.is_numeric)
        is_day = operator == "=" and is_iso and value.text.count("-") == 2
        if not (is_order or is_day) or (days := self.by_day()) is None:
            return super().compare(operator, value)
        if not is_iso:
            raise QueryError(
                value.position,
                "Write the date as 2024-03-09, to compare it with {name}.",
                name=self.column.name,
            )
        return days.compare(operator, value)

    def sort_key(self) -> Floats:
        with suppress(WorkbenchError):
            if not self.is_numeric and (days := self.by_day()):
                return days.sort_key()
        return super().sort_key()


class Dates(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        self._found = cache(self._days)
        self._field = cache(self._periods)
        self._dated = cache(
            lambda name: _Dated(workspace.fields.metadata[name], by_day=partial(self._by_day, name))
        )

    def _days(self, name: str) -> Days | Message | None:
        fields = self._workspace.fields
        try:
            found = days_in(fields.metadata[name]) if name in fields.metadata else None
        except WorkbenchError as error:
            return error.message
        if found and fields.is_hidden(name, self._workspace.redactor):
            return Message(
                "The periods of {name} would give away what redaction hides. Pass --raw.", name=name
            )
        return found

    def days(self, name: str) -> Days | None:
        return found if isinstance(found := self._found(name), Days) else None

    def doubt(self, name: str) -> Message | None:
        """Why a column that looks like dates is not taken for them."""
        return found if isinstance(found := self._found(name), Message) else None

    def columns(self) -> list[str]:
        """The columns of dates, with those that are named as such first."""
        found = [name for name in self._workspace.fields.metadata if self.days(name)]
        return sorted(found, key=lambda name: not _NAME.search(plain(name)))

    def timeline(self, scope: Scope, name: str, rows: Ints) -> tuple[str, str] | None:
        """The column and the period that a field's name means. A bare column gets the period that suits these rows."""
        if (column := scope.resolve(name)) is not None:
            period = days.usual_period(rows) if (days := self.days(column)) else ""
            return (column, period) if period else None
        stem, _, period = name.rpartition(".")
        column = scope.resolve(stem)
        return (
            (column, period.lower()) if column and period.lower() in PERIODS and self.days(column) else None
        )

    def field_of(self, column: str, period: str) -> tuple[str, ColumnValues]:
        """Its name is the column's own, where that holds just the same."""
        days = self.days(column)
        name = column if days and days.written_as == period else f"{column}.{period}"
        return name, self._field(column, period)

    def _periods(self, column: str, period: str) -> ColumnValues:
        days = self.days(column)
        assert days is not None
        return ColumnValues(Column(f"{column}.{period}", pa.chunked_array([days.periods(period)]), ""))

    def _by_day(self, name: str) -> ColumnValues | None:
        """None where the text itself is in time order, or holds no dates."""
        if self._workspace.fields.is_hidden(name, self._workspace.redactor):
            return None
        if doubt := self.doubt(name):
            raise WorkbenchError("{why}", why=doubt)
        return self._field(name, "day") if (days := self.days(name)) and not days.is_iso else None

    def refined(self, name: str, field: Field) -> Field:
        is_column = type(field) is ColumnValues and field.column is self._workspace.fields.metadata.get(name)
        return self._dated(name) if is_column else field

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        stem, _, period = name.rpartition(".")
        if period.lower() not in PERIODS or (column := scope.resolve(stem)) is None:
            return None
        if doubt := self.doubt(column):
            raise WorkbenchError("{why}", why=doubt)
        return self._field(column, period.lower()) if self.days(column) else None
