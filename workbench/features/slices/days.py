"""Reading a column of dates, however they are spelt."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import MISSING_NUMBERS, Column, encode
from workbench.core.column_names import plain
from workbench.errors import WorkbenchError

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
_EPOCH = 10**9, 4 * 10**9  # seconds, from 2001 to 2096
_DAY, _SPREADSHEET_1970 = 86_400, 25_569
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


def names_dates(name: str) -> bool:
    return bool(_NAME.search(plain(name)))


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
    """Seconds or milliseconds since 1970, as days in UTC, or the days that a spreadsheet counts."""
    if (numbers := column.numbers_if_any()) is not None:
        readings = [numbers / _DAY, numbers / (1000 * _DAY)]
        # Under a name such as `time`, numbers of that size are more likely durations.
        readings += [numbers - _SPREADSHEET_1970] if "date" in plain(column.name).split("_") else []
        for days in readings:
            if _EPOCH[0] <= np.nanmin(days) * _DAY and np.nanmax(days) * _DAY < _EPOCH[1]:
                whole = pa.array(np.nan_to_num(days).astype(np.int32), mask=np.isnan(numbers))
                return column.holding(whole.cast(pa.date32()))
    return column


def _first_days(column: Column) -> list[str]:
    """A few values that could be dates. Most columns are ruled out by their first rows."""
    head = column.holding(column.values[:_SAMPLE])
    head = column.take(np.flatnonzero(~column.blank)[:_SAMPLE]) if head.blank.all() else head
    return [each for each in _day_parts(head).to_pylist() if _COULD_BE.fullmatch(each)][:3]


def days_in(column: Column) -> Days | None:
    """None unless it starts with dates. Mixed spellings, and days that could be months, are refused."""
    is_named = names_dates(column.name)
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
