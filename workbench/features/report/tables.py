"""The table of every metric, with its interval and baselines."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rich.text import Text

from workbench.arrays import defined
from workbench.core.display import palette
from workbench.core.display.numbers import interval, listed, metric_value
from workbench.core.display.tables import NO_METRIC, Cell, Row, Table, note, warning
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.core.task.task import Totals
from workbench.progress import Progress


@dataclass
class Scores:
    """Filled in as the values arrive. One that is missing is still to come."""

    names: Sequence[str]
    values: Values = field(default_factory=dict)
    intervals: Mapping[str, Sequence[float] | str] = field(
        default_factory=dict
    )  # or a remark in place of one
    baselines: Mapping[str, Values] = field(default_factory=dict)
    left_out: Sequence[str] = ()


def baselines(selection: Selection, names: Sequence[str], progress: Progress) -> dict[str, Values]:
    """For each way to score with no model at all, those of these metrics that it has."""
    metrics = [selection.definition(name) for name in names]
    found = selection.task.baselines(selection, {each.statistics for each in metrics}, progress)

    def values(totals: Totals) -> Values:
        known = (each for each in metrics if each.statistics in totals)
        return {m.name: defined(m.compute(totals[m.statistics])) if selection.n else None for m in known}

    return {kind: values(totals) for kind, totals in found.items()}


def _remarks(selection: Selection, scores: Scores) -> Iterator[Text]:
    if scores.left_out:
        titles = [selection.definition(name).title for name in scores.left_out]
        yield note(f"Left out, since the filter decides them: {listed(titles)}.")
    if selection.independent == 1 and selection.n > 1:
        yield warning(f"There are {selection.too_few}: 1, and an interval takes at least 2.")
    for kind, why in selection.task.ceilings.items():
        passed = [
            selection.definition(name).title
            for name, ceiling in scores.baselines.get(kind, {}).items()
            if ceiling is not None
            and (value := scores.values.get(name)) is not None
            and value != ceiling
            and (value > ceiling) == selection.definition(name).higher_is_better
            and selection.definition(name).shown_as != "count"
        ]
        if passed and not selection.picked.by_outcome:
            yield note(f"The model beats {kind} on {listed(passed)}, so that is no ceiling here: {why}.")
    yield from (note(each, palette.QUIET) for each in selection.task.notes_on(scores.names))


def shown_baselines(selection: Selection, found: Mapping[str, Values]) -> dict[str, Values]:
    """Examples that were picked by their answers are no fair ground for another way of answering."""
    is_fair = not (selection.left_out or selection.picked.by_outcome)
    return {kind: each for kind, each in found.items() if each and is_fair}


def metrics_table(selection: Selection, scores: Scores, fields: Container[str] = ()) -> Table:
    """A row opens its examples sorted by one of `fields`, where one shows what weighs on the metric."""
    beaten, rows = shown_baselines(selection, scores.baselines), []
    for name, metric in zip(scores.names, map(selection.definition, scores.names), strict=True):
        if metric.same_as in scores.names or name in scores.left_out:
            continue
        ends = scores.intervals.get(name)
        value = Cell("…", palette.QUIET)
        if name in scores.values:
            value = Cell(metric_value(name, scores.values[name], 4), palette.STRONG)
        spread = Cell(ends, palette.QUIET) if isinstance(ends, str) else Cell(interval(name, ends, 4))
        others = (metric_value(name, each[name], 4) if name in each else "" for each in beaten.values())
        cells = [
            Cell(metric.title),
            value,
            spread,
            *(Cell(each, palette.QUIET if each else palette.PLAIN) for each in others),
        ]
        sort = (name if metric.higher_is_better else f"-{name}") if name in fields else metric.worst_first
        sort = sort if sort.lstrip("-") in fields else ""
        about = f"{metric.card.rewards} {metric.card.misleads}"
        rows.append(Row(cells, metric.misses or ("" if sort else "is:error"), about, sort, name))
    notes = list(_remarks(selection, scores))
    return Table(
        ["metric", "value", "95% interval" if scores.intervals else "", *beaten], rows, notes, NO_METRIC
    )
