"""Metrics for parts of a selection: by a field, or by saved queries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict, cast

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Mask
from workbench.core import query
from workbench.core.metrics.intervals import FEW_EXAMPLES
from workbench.core.metrics.metric import Metric
from workbench.core.query.fields import ColumnValues, Labels, Numbers, Sets, Sparse
from workbench.core.query.links import Link
from workbench.core.query.occurrences import Lazy
from workbench.core.query.syntax import Value
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.core.text.phrases import shown_value
from workbench.errors import WorkbenchError, unknown
from workbench.features.slices.dates import Dates
from workbench.features.slices.partition import Condition, Source, categories, partition, query_of
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText
from workbench.redaction.pseudonyms import masked
from workbench.review.records import SLICE

MOST_PARTS = 5000

Part = tuple[str, Mask]  # a query, and what it matches


class Change(TypedDict):
    """On those of a slice's examples that both runs have."""

    n: int
    a: Values
    b: Values
    delta: Values


class SliceScores(TypedDict):
    query: Link
    n: int
    errors: int
    metrics: Values
    intervals: dict[str, list[float]]
    left_out: list[str]  # the metrics that its query makes meaningless
    too_small: bool
    compared: NotRequired[Change]


class SavedSlice(TypedDict):
    """A slice whose query means something in this run also has the keys of `SliceScores`."""

    name: SafeText
    query: Link


def slice_scores(
    selection: Selection,
    part: Part,
    redactor: Redactor,
    names: Sequence[str],
    resamples: int,
    progress: Progress,
) -> SliceScores:
    within = selection.part(*part)
    scores: SliceScores = {
        "query": Link(part[0], redactor),
        "n": within.n,
        "errors": within.error_count,
        "metrics": within.metrics(names),
        "intervals": within.intervals(names, resamples, progress),
        "left_out": [name for name in names if name in within.left_out],
        "too_small": within.n < FEW_EXAMPLES,
    }
    if sides := within.sides:
        scores["compared"] = _change(*sides, names)
    return scores


def _change(a: Selection, b: Selection, names: Sequence[str]) -> Change:
    shared = list(filter(b.has_metric, names))
    ours, theirs, delta = a.metrics(shared), b.metrics(shared), Values()
    for name in shared:
        before, after = ours[name], theirs[name]
        delta[name] = None if before is None or after is None else after - before
    return {"n": a.n, "a": ours, "b": theirs, "delta": delta}


def timeline_of(selection: Selection, name: str) -> tuple[str, str] | None:
    """The column of dates and the period that a field is about, if it is."""
    return selection.workspace.extension(Dates).timeline(selection.scope, name, selection.rows)


def shown_conditions(conditions: Sequence[Condition], redactor: Redactor) -> list[Condition]:
    """A value that redaction hides is asked for by its stand-in."""

    def is_hidden(each: Condition) -> bool:
        is_value = each.operator == "=" and each.value != "" and each.field not in ("gold", "pred")
        return is_value and shown_value(redactor, each.field, each.value) is None

    return [replace(c, value=masked(c.value)) if is_hidden(c) else c for c in conditions]


def parts_by(selection: Selection, name: str, redactor: Redactor) -> tuple[int, Iterator[Part]]:
    """How many there are, and each. An example may be in several parts of a field such as `tag`."""
    scope = selection.scope
    if (field := scope.field(name)) is None:
        raise unknown("There is no field {name} to slice by.", name, scope.field_names())
    name, field = scope.resolve(name) or name, field.make() if isinstance(field, Lazy) else field
    if timeline := timeline_of(selection, name):
        name, field = selection.workspace.extension(Dates).field_of(*timeline)
    if isinstance(field, Sets | Sparse) and not getattr(field, "is_prose", False):
        values = field.choices()
        return len(values), ((query.term(name, each), field.compare("=", Value(each, 0))) for each in values)
    source: Source | None = (
        field if isinstance(field, Labels) else field.values if isinstance(field, Numbers) else None
    )
    source = field.column if isinstance(field, ColumnValues) and not field.is_prose else source
    if source is None:
        raise WorkbenchError(
            "{name} has no values to slice by.", "Name a column, a label or a number.", name=name
        )
    parted = categories(name, source, len(selection.errors)) if timeline else None
    parted = parted or partition(name, source, selection.rows)
    if parted.bounds and selection.workspace.fields.is_hidden(name, redactor):
        raise WorkbenchError(
            "The bins of {name} would give away what redaction hides.", "Pass --raw.", name=name
        )
    codes = np.flatnonzero(np.bincount(parted.codes[selection.rows]))
    if len(codes) > MOST_PARTS:
        cause = "{name} has {count:,} values, past the limit of {most:,} slices."
        raise WorkbenchError(cause, name=name, count=len(codes), most=MOST_PARTS)

    def shown(conditions: Sequence[Condition]) -> Sequence[Condition]:
        return conditions if timeline else shown_conditions(conditions, redactor)

    return len(codes), (
        (query_of(shown(parted.conditions(code))), parted.codes == code) for code in codes.tolist()
    )


def by_field(
    selection: Selection,
    field: str,
    redactor: Redactor,
    names: Sequence[str],
    resamples: int,
    progress: Progress,
) -> list[SliceScores]:
    (count, parts), found = parts_by(selection, field, redactor), []
    for done, part in enumerate(parts):
        progress.step("Scoring the slices", done / count)
        found.append(slice_scores(selection, part, redactor, names, resamples, progress))
    found, first = [each for each in found if each["n"]], names[0]
    if timeline_of(selection, field) or selection.workspace.extension(Dates).days(
        selection.scope.resolve(field) or ""
    ):
        return found
    return sorted(found, key=lambda each: worst_first(each["metrics"][first], selection.definition(first)))


def worst_first(value: float | None, metric: Metric) -> float:
    """A key to sort by."""
    return np.inf if value is None else value if metric.higher_is_better else -value


def usual_field(selection: Selection, redactor: Redactor) -> str:
    """A column with a few values, if the run has one."""
    fields, weight = selection.workspace.fields, selection.workspace.run.columns.get("weight")
    few = (
        name
        for name, column in fields.metadata.items()
        if not (weight and column.name == weight.name)
        and 1 < pc.count_distinct(column.strings[:5000]).as_py() <= 20
    )
    return next(filter(selection.scope.resolve, (*few, "length", "gold", *selection.task.usual_scores)), "")


def saved_slices(
    selection: Selection, redactor: Redactor, names: Sequence[str], resamples: int, progress: Progress
) -> list[SavedSlice]:
    found = []
    for name, text in selection.workspace.annotations.saved(SLICE).items():
        mask = selection.scope.review.matching(text)
        numbers: Mapping[str, object] = (
            {}
            if mask is None
            else slice_scores(selection, (text, mask), redactor, names, resamples, progress)
        )
        found.append(
            cast(SavedSlice, {"name": redactor.text(name), "query": Link(text, redactor), **numbers})
        )
    return found
