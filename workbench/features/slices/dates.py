"""A run's columns of dates, and the fields such as `date.week` that part them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial

import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.query.fields import ColumnValues, Field
from workbench.core.query.syntax import QueryError, Value
from workbench.core.scope import Extension, Scope
from workbench.core.workspace import Workspace
from workbench.errors import Message, WorkbenchError
from workbench.features.slices.days import PERIODS, Days, days_in, names_dates
from workbench.progress import Progress

_ISO_START = re.compile(r"\d{4}(-\d\d){0,2}")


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
        return sorted(found, key=lambda name: not names_dates(name))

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
