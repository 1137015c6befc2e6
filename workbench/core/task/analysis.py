"""What a task or a feature works out, in the forms that the screen, the commands and the API share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from rich.text import Text

from workbench.core.display.tables import Table, printed
from workbench.core.query.links import Link
from workbench.core.task.subset import S, Subset
from workbench.errors import Message
from workbench.progress import Progress
from workbench.redaction import Redactor

R = TypeVar("R")
Values = dict[str, float | None]  # of metrics, by name


@dataclass(frozen=True)
class Output:
    """A command's result, or a part of one. The API and `--json` give `values`."""

    values: Mapping[str, object]
    tables: Callable[[], Iterable[Table]] = tuple
    warnings: Sequence[Message] = ()
    lines: Callable[[int], Iterable[Text]] | None = None  # at a width; printed in place of the tables
    heading: str = ""  # of the section of the HTML report that has its tables
    in_brief: Callable[[], Iterable[Table]] = tuple  # what a report of one page prints of it

    with_queries: bool = False  # each row is printed with its query
    has_failed: bool = False  # a requirement is not met, which the exit code must say

    def printed(self, width: int) -> Iterable[Text]:
        if self.lines is not None:
            return self.lines(width)
        parts = (printed(table, width, self.with_queries) for table in self.tables())
        return [line for part in parts for line in (Text(), *part)][1:]


@dataclass(frozen=True)
class Request(Generic[S]):
    subset: Subset[S]
    redactor: Redactor
    progress: Progress
    top: int | None = None  # the most rows that are wanted
    variant: int = 0  # which of an analysis's variants; the first is the whole
    width: int = 80  # of its table on screen
    other: Subset[S] | None = None  # in a comparison, the same examples in the other run

    @property
    def scored(self) -> S:
        return self.subset.scored

    def link(self, query: str) -> Link:
        return Link(query, self.redactor)


@dataclass(frozen=True)
class Analysis(Generic[R]):
    """A table of a task's own. The screen, the commands, the API and the HTML report all draw on it."""

    name: str
    compute: Callable[[Request[Any]], R]
    table: Callable[[R], Table]
    view: Literal["", "matrix", "words", "metrics", "slices", "compare"] = ""
    suits: Callable[[Any], bool] = bool  # from the `Scored`, whether the screen offers it
    compares: bool = False  # it joins the result of `compare`
    leads: bool = False  # in Compare it follows the metrics, since it says why they differ
    key: str = ""  # of its result in the command's JSON. Without one, the result is a TypedDict of keys
    hints: Sequence[str] = ()  # the actions that are named in its frame
    whole: bool = False  # on screen it gives up none of its rows to make room for examples
    top: int | None = None  # the most rows on screen
    variants: int = 1  # that a key steps through
    metric: str = ""  # whose card explains it
    quotes_texts: bool = False
    is_printed: bool = True  # and not only a part of the JSON
    brief: Callable[[R], Table] | None = None  # for a report of one page

    def output(self, request: Request[Any]) -> Output:
        result = self.compute(request)
        values = {self.key: result} if self.key else cast(Mapping[str, object], result)
        return Output(
            values,
            lambda: [self.table(result)] if self.is_printed else [],
            in_brief=lambda: [self.brief(result)] if self.brief else [],
        )


def joined(outputs: Sequence[Output]) -> Output:
    return Output(
        {key: value for each in outputs for key, value in each.values.items()},
        lambda: [table for each in outputs for table in each.tables()],
        [message for each in outputs for message in each.warnings],
    )


def said(values: Mapping[str, object], *lines: str) -> Output:
    """A result that is printed as plain lines."""
    return Output(values, lines=lambda width: map(Text, lines))


def as_is(table: Table) -> Table:
    """The `table` of an analysis that only the screen shows, and whose result is already a table."""
    return table


@dataclass(frozen=True)
class Finding:
    kind: str
    weight: float  # from 0 to 1: how much of the run's story it changes
    message: Message
    query: str
    sort: str = ""


class Check(NamedTuple):
    """A search for findings. The header runs the quick ones at once, and the background ones on small runs."""

    find: Callable[[Request[Any]], Iterable[Finding]]
    speed: Literal["quick", "background", "slow"] = "quick"
    metric: str = ""  # without which it says nothing, as under a filter that leaves that out
    can_be_urgent: bool = True  # If it cannot, the header has no use for it.


def by_weight(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: -each.weight)
