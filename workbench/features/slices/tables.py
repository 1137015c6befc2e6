"""Tables of slices, and the result of the `slices` command."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from workbench.core.display import palette
from workbench.core.display.numbers import difference, interval, metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, change_style, note, warning
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.metrics.metric import METRICS, Metric
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, Values
from workbench.errors import Message
from workbench.features.slices.by_field import SavedSlice, SliceScores, by_field, saved_slices, worst_first
from workbench.features.slices.clusters import Cluster, clusters
from workbench.features.slices.dates import Dates
from workbench.features.slices.trend import Trend, trend_lines, trend_of
from workbench.features.slices.weak import EXPLORATORY, WeakSlice, weak_slices
from workbench.progress import Progress
from workbench.redaction import Redactor, one_line

NOTHING = "Nothing stands out: no slice has more errors than chance would explain."
Definition = Callable[[str], Metric]


def _delta(each: SliceScores) -> Values:
    return each["compared"]["delta"] if "compared" in each else {}


def _is_compared(slices: Sequence[SliceScores], overall: Values) -> bool:
    return any(next(iter(overall)) in _delta(each) for each in slices)


def _size(count: int) -> Cell:
    return Cell(f"few {count:,}", palette.WARNING) if count < FEW_EXAMPLES else Cell(f"{count:,}")


def _changes(each: SliceScores, overall: Values, definition: Definition) -> list[Cell | str]:
    """Both runs' first metric, and the change in each."""
    found, first = each["compared"], next(iter(overall))

    def change(name: str) -> Cell:
        delta = None if name in each["left_out"] else found["delta"].get(name)
        is_shown = delta is not None and abs(delta) >= 1e-12
        return (
            Cell(difference(name, delta), change_style(definition(name), delta))
            if delta and is_shown
            else Cell("")
        )

    sides = (
        "n/a" if first in each["left_out"] else metric_value(first, side[first])
        for side in (found["a"], found["b"])
    )
    return [_size(found["n"]), *sides, *map(change, overall)]


def _scores(each: SliceScores, overall: Values, definition: Definition) -> list[Cell | str]:
    """The first metric is marked where its interval leaves the whole selection's value out."""
    if _is_compared([each], overall):
        return _changes(each, overall, definition)
    first, *others = overall
    value, ends, usual = each["metrics"][first], each["intervals"].get(first), overall[first]
    mark, style, metric = " ", palette.PLAIN, definition(first)
    if (
        ends
        and value is not None
        and usual is not None
        and not (ends[0] <= usual <= ends[1] or each["too_small"])
    ):
        is_worse = (value < usual) == metric.higher_is_better
        mark, style = ("▼", palette.WORST) if is_worse else ("▲", palette.GOOD)
        if metric.is_neutral:
            mark, style = "▼" if value < usual else "▲", palette.STRONG
    written = {
        name: "n/a" if name in each["left_out"] else metric_value(name, each["metrics"][name])
        for name in overall
    }
    if first in each["left_out"]:
        mark, style, ends = " ", palette.QUIET, None
    return [
        _size(each["n"]),
        Cell(written[first] + mark, style),
        Cell(interval(first, ends, 2), palette.QUIET),
        *(written[name] for name in others),
    ]


def _titles(slices: Sequence[SliceScores], overall: Values) -> list[str]:
    first, *others = (METRICS.title(name) for name in overall)
    if _is_compared(slices, overall):
        return ["n", f"a's {first}", "b's", "b − a", *(f"in {each}" for each in others)]
    return ["n", first + " ", "95% interval", *others]


def by_field_table(
    slices: Sequence[SliceScores], overall: Values, definition: Definition, trend: Trend | None = None
) -> Table:
    applies = (
        name for i, name in enumerate(overall) if not (i and all(name in each["left_out"] for each in slices))
    )
    overall = {name: overall[name] for name in applies}
    first = definition(name := next(iter(overall)))
    order, marks = "Worst first.", "▼ clearly worse than all, ▲ better; few"
    if _is_compared(slices, overall):
        order, marks = "Where b loses most is first.", "A change is not tested, and few"
        if trend is None:
            slices = sorted(slices, key=lambda each: worst_first(_delta(each).get(name), first))
    elif first.is_neutral:
        order, marks = "Highest first.", "▲ clearly higher than all, ▼ lower; few"
    notes = [note(f"{order if trend is None else ''} {marks} is too small to judge.".strip(), palette.QUIET)]
    rows = [
        Row([each["query"], *_scores(each, overall, definition)], each["query"], key=each["query"])
        for each in slices
    ]
    above = [] if trend is None else trend_lines(trend, slices, first)
    return Table(["slice", *_titles(slices, overall)], rows, [*above, *notes])


def found_table(
    slices: Sequence[WeakSlice],
    overall: Values,
    remarks: Sequence[str] = (),
    definition: Definition = METRICS.__getitem__,
) -> Table:
    first = dict(list(overall.items())[:1])
    rows = [
        Row(
            [each["title"], *_scores(each, first, definition), Cell(f"+{each['excess']:,.0f}", palette.BAD)],
            each["query"],
            f"These are {percent(each['size_share'])} of the {each['size_unit']}, and have "
            f"{percent(each['share'] or 0)} of the {each['unit']} (corrected p {each['p']:.1g}).",
            key=each["query"],
            title=each["title"],
        )
        for each in slices
    ]
    unit = slices[0]["unit"] if slices else ""
    return Table(
        ["weak slice", *_titles(slices, first), f"excess {unit}"], rows, list(map(warning, remarks)), NOTHING
    )


def saved_table(
    slices: Sequence[SavedSlice], overall: Values, definition: Definition = METRICS.__getitem__
) -> Table:
    absent: list[Cell | str] = ["n/a", *[""] * (len(overall) + 1)]
    rows = [
        Row(
            [
                each["name"],
                *(_scores(cast(SliceScores, each), overall, definition) if "n" in each else absent),
            ],
            each["query"] if "n" in each else None,
            each["query"],
            key=each["name"],
        )
        for each in slices
    ]
    return Table(
        ["saved slice", *_titles(cast(Sequence[SliceScores], slices), overall)],
        rows,
        empty="No slice is saved. Z saves the current query as one.",
    )


def clusters_table(clusters: Sequence[Cluster]) -> Table:
    rows = [
        Row([f"{each['n']:,}", ", ".join(each["keywords"])], each["query"], key=each["query"])
        for each in clusters
    ]
    return Table(
        ["errors", "that share these words"],
        rows,
        empty="Too few errors share words to group them.",
        left=(1,),
    )


def slices_output(
    selection: Selection,
    redactor: Redactor,
    by: str,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    with_clusters: bool = False,
) -> Output:
    names = selection.named_metrics(wanted) or selection.scored.headline
    overall, definition = selection.metrics(names), selection.definition
    names = names if wanted else list(dict.fromkeys([*names, *selection.scored.also_in_json]))
    values: dict[str, object] = {
        "n": selection.n,
        "metrics": selection.metrics(names),
        "by": redactor.text(by) or None,
    }
    values["filter"] = shown = selection.shown_filter(redactor)

    def filtered(table: Table) -> Table:
        return (
            replace(table, notes=[note(f"Filtered by: {one_line(shown)}"), *table.notes]) if shown else table
        )

    # A task may slice by what is smaller than an example, such as the length of a span.
    own = {each.name: each for each in selection.task.analyses if each.view == "slices"}
    request = Request(selection, redactor, progress)
    if analysis := own.get(selection.scope.resolve(by) or ""):
        result = analysis.compute(request)
        return Output(values | {"slices": result}, lambda: [filtered(analysis.table(result))])
    if by:
        parts = by_field(selection, by, redactor, names, resamples, progress)
        trend = trend_of(selection, by, redactor)
        doubt = selection.workspace.extension(Dates).doubt(selection.scope.resolve(by) or "")
        return Output(
            values | {"slices": parts, **(trend or {})},
            lambda: [filtered(by_field_table(parts, overall, definition, trend))],
            [Message("These slices are not in time order. {why}", why=doubt)] if doubt else [],
        )
    found, remarks = weak_slices(selection, selection.weighted_units(), redactor, names, progress)
    saved = saved_slices(selection, redactor, names, resamples, progress)
    values |= {"slices": found, "saved": saved, "exploratory": EXPLORATORY in remarks}
    tables = [
        filtered(found_table(found, overall, (), definition)),
        *([saved_table(saved, overall, definition)] if saved else []),
    ]
    for output in (each.output(request) for each in own.values()):
        values |= output.values
        tables += output.tables()
    if with_clusters:
        values["clusters"] = groups = clusters(selection, redactor, progress)
        tables.append(clusters_table(groups))
    return Output(values, lambda: tables, remarks, with_queries=True)
