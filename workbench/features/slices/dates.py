"""Columns of dates, however they are spelt, and the fields such as `date.week` that part them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import MISSING_NUMBERS, Column, encode
from workbench.core.column_names import plain
from workbench.core.query.fields import ColumnValues, Field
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
_MOST_PERIODS, _FEW_DAYS = 36, 12
_SPELLINGS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%d.%m.%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%y", "%m/%d/%y"),
    *(f"%d{mark}{month}{mark}{year}" for mark in " -" for month in ("%b", "%B") for year in ("%Y", "%y")),
    *("%b %d %Y", "%B %d %Y", "%b %Y", "%B %Y"),
)
# Under another name these could be versions or counts.
_IF_NAMED = ("%d.%m.%y", "%Y%m%d")
_NAME = re.compile(r"(^|_)(date|day|time|timestamp|datetime|ts|created|updated)(_|$)")
_TIME_OF_DAY = r"[T ,]+\d\d?:\d\d.*$"
_COULD_BE = re.compile(r"\d{8}|\d{4}-\d\d|[^\W\d]{3,9},? \d{4}|\w{1,9}[-/. ]\w{1,9},?[-/. ]\d{1,4}")
_EPOCH = 10**9, 4 * 10**9  # seconds, from 2001 to 2096
_SAMPLE, _MOSTLY = 20, 0.95


class Days(NamedTuple):
    codes: Ints
    days: Sequence[date | None]  # by code
    is_iso: bool  # and so in order as text
    is_plain: bool  # each is written as an ISO day, and no more

    def periods(self, period: str) -> pa.Array:
        """Each row's period, or an empty text."""
        return pa.array(["" if day is None else PERIODS[period](day) for day in self.days]).take(self.codes)

    def usual_period(self, rows: Ints) -> str:
        """The shortest of which these rows span few enough to read. Empty for the times of one day."""
        days = {
            day for code in np.flatnonzero(np.bincount(self.codes[rows])).tolist() if (day := self.days[code])
        }
        if len(days) == 1 and self.is_iso and not self.is_plain:
            return ""
        span = (max(days) - min(days)).days if len(days) > _FEW_DAYS else 0
        lengths = {"day": 1, "week": 7, "month": 31}
        return next((name for name, length in lengths.items() if span < _MOST_PERIODS * length), "year")


def _parsed(text: str, spelling: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(text.replace(",", ""), spelling).date()
    return None


def _day_parts(column: Column) -> pa.ChunkedArray:
    """A time of day is dropped with its zone, so that each date stays the one that was written."""
    texts = pc.replace_substring_regex(pc.utf8_trim_whitespace(column.strings), _TIME_OF_DAY, "")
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
    """None unless nearly all of its values are dates of one spelling. Days that could be months are refused."""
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
    if read[best[0]] < _MOSTLY * sizes[[bool(each) for each in texts]].sum():
        return None
    if best[1:]:
        cause = "In {name}, the day could come before the month or after it."
        raise WorkbenchError(cause, "Write dates as 2024-03-09.", name=column.name)
    is_iso = dates is column and all(
        day.isoformat().startswith(text) for day, text in zip(best[0], texts, strict=True) if day
    )
    is_plain = (
        is_iso and all(len(text) in (0, len("2024-03-09")) for text in texts) and column.strings.equals(parts)
    )
    return Days(codes, best[0], is_iso, is_plain)


class Dates(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        self._found = cache(self._days)
        self._field = cache(self._periods)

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
        name = column if days and days.is_plain and period == "day" else f"{column}.{period}"
        return name, self._field(column, period)

    def _periods(self, column: str, period: str) -> ColumnValues:
        days = self.days(column)
        assert days is not None
        return ColumnValues(Column(f"{column}.{period}", pa.chunked_array([days.periods(period)]), ""))

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        stem, _, period = name.rpartition(".")
        if period.lower() not in PERIODS or (column := scope.resolve(stem)) is None:
            return None
        if doubt := self.doubt(column):
            raise WorkbenchError("{why}", why=doubt)
        return self._field(column, period.lower()) if self.days(column) else None
