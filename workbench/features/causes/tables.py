"""The table of causes, and the result of the `causes` command."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import bar, labelled, styled, wrapped
from workbench.core.display.numbers import amount, counted, difference, metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, note, printed
from workbench.core.metrics.metric import METRICS
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.features.causes.compared import ComparedCauses, compared_causes
from workbench.features.causes.result import UNDEFINED, CauseList, CountedCause, causes, log_search
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, one_line, trusted

_BAR = 8
_NAMED_ALREADY, _MOST_PARTS = 3, 20  # of the parts of a cause
_SURELY_IN_VIEW = 8  # rows, on a small screen


def total_of(found: CauseList, count: int | None = None) -> SafeText:
    return counted(found["total"] if count is None else count, found["unit"].removesuffix("s"))


def change_of(found: CauseList, cause: CountedCause) -> SafeText:
    """What mending it would do to the metric, with a sign."""
    for name, fixed in cause["if_fixed"].items():
        if (
            name not in found["left_out"]
            and fixed is not None
            and (now := found["metrics"][name]) is not None
        ):
            return difference(name, fixed - now)
    return trusted("")


def unexplained_share(found: CauseList) -> float:
    return sum(each["share"] for each in found["causes"] if each["kind"] == UNEXPLAINED)


def metric_title(found: CauseList) -> str:
    return next((METRICS[name].title for name in found["metrics"]), "")


def causes_table(found: CauseList, with_bars: bool = True) -> Table:
    rows, most = [], max((each["count"] for each in found["causes"]), default=1)
    for each in found["causes"]:
        is_open, link = each["kind"] == UNEXPLAINED, each["query"]
        cells: list[Cell | str] = [
            Cell(each["title"], palette.QUIET if is_open else palette.PLAIN),
            f"{each['count']:,}",
            percent(each["share"]),
            Cell(change_of(found, each), palette.QUIET if is_open else palette.GOOD),
        ]
        drawn = [Cell(bar(each["count"] / most, _BAR), palette.QUIET if is_open else palette.BAD)]
        # Where an example has several units, those with most of this kind come first.
        sort = f"-{link.raw.replace('=', '.')}" if each["examples"] < each["count"] else ""
        about = f"{each['reason']} {each['remedy']}"
        if len(each["parts"]) > _NAMED_ALREADY:
            about += " In all: " + ", ".join(f"{part['title']} ({part['count']:,})" for part in each["parts"])
        rows.append(
            Row(cells + drawn if with_bars else cells, link, about, sort, each["kind"], title=each["title"])
        )
    gain = "" if found["left_out"] else "if fixed" if with_bars else f"{metric_title(found)} if fixed"
    header = [
        f"where the {total_of(found)} come{'s' if found['total'] == 1 else ''} from",
        "n",
        "share",
        gain,
    ]
    if with_bars and len(rows) > _SURELY_IN_VIEW and (share := unexplained_share(found)):
        header[0] = f"causes of {total_of(found)}, {percent(share)} unexplained"
    empty = "There are no causes to look for." if UNDEFINED in found["notes"] else "There are no errors."
    return Table([*header, ""] if with_bars else header, rows, empty=empty, left=(0, 4))


def with_other_run(table: Table, other: ComparedCauses | None, examples: int) -> Table:
    """The other run's counts take the place of the bars, and the causes that only it has follow."""
    if other is None or not other["causes"]:
        return table
    is_partial = other["n"] < examples

    def counts(kind: str) -> list[Cell | str]:
        if (each := other["causes"].get(kind)) is None:
            return []
        style = palette.BAD if each["delta"] > 0 else palette.GOOD
        change = Cell(amount(each["delta"], signed=True), style) if each["delta"] else ""
        return [*([f"{each['a']:,}"] if is_partial else []), f"{each['b']:,}", change]

    rows = [replace(row, cells=[*row.cells[:4], *counts(row.key)]) for row in table.rows]
    for kind, each in other["causes"].items():
        if all(row.key != kind for row in table.rows):
            rows.append(
                Row(
                    [each["title"], "0", "", "", *counts(kind)],
                    each["b_query"],
                    "Only b has these.",
                    key=kind,
                )
            )
    shared = (
        f" Its counts and a's are of the {counted(other['n'], 'example')} that both have."
        if is_partial
        else ""
    )
    header = [*table.header[:4], *(["in a"] if is_partial else []), "in b", "b − a"]
    return replace(
        table,
        header=header,
        rows=rows,
        notes=[note(f"b is {other['name']}.{shared}", palette.QUIET)],
        left=(0,),
    )


def _lines(found: CauseList, table: Table, width: int) -> Iterator[Text]:
    for name, value in found["metrics"].items():
        if name not in found["left_out"]:
            yield from (Text(f"{METRICS[name].title} {metric_value(name, value)}", palette.STRONG), Text())
    yield from printed(table, width)
    for each in found["causes"]:
        yield from (Text(), styled(one_line(each["title"]), palette.STRONG))
        for label, text in (("why", each["reason"]), ("try", each["remedy"])):
            yield from labelled(f"  {label}", styled(one_line(text)), width)
        for part in each["parts"][:_MOST_PARTS]:
            yield from labelled(f"{part['count']:5,}", styled(one_line(part["title"])), width)
        if others := each["parts"][_MOST_PARTS:]:
            yield note(f"      and {len(others):,} more, which --json has", palette.QUIET)
        yield from labelled("  see", Text(f"--where {each['query']}", palette.QUIET), width)
    for remark in found["notes"]:
        yield from (Text(), *wrapped(note(remark, palette.QUIET), width))


def causes_output(selection: Selection, redactor: Redactor, progress: Progress) -> Output:
    found = causes(selection, redactor, progress)
    warnings = log_search(selection, found)
    other = compared_causes(selection, redactor, progress)
    values = {**found, **({"compared": other} if other else {}), "exploratory": bool(warnings)}
    table = with_other_run(causes_table(found), other, selection.n)
    return Output(values, warnings=warnings, lines=lambda width: _lines(found, table, width))
