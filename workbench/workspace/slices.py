"""Metrics for parts of a selection: by a field, by saved queries, and by groups of similar errors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from workbench import query
from workbench.analysis.slicing import Condition, Source, partition, query_of
from workbench.arrays import Mask
from workbench.errors import WorkbenchError, nearest
from workbench.privacy import Door
from workbench.privacy.pseudonyms import masked
from workbench.progress import Progress
from workbench.query.fields import Labels, Numbers, Sets, Sparse, Values
from workbench.query.occurrences import Lazy
from workbench.query.syntax import Value
from workbench.review.store import SLICE
from workbench.workspace.classes import FEW_EXAMPLES
from workbench.workspace.links import Link, Result
from workbench.workspace.phrases import shown_phrases, shown_value
from workbench.workspace.selection import Selection

MOST_PARTS = 5000

Part = tuple[str, Mask]  # a query, and what it matches


def scored(
    selection: Selection, part: Part, door: Door, names: Sequence[str], resamples: int, progress: Progress
) -> Result:
    within = selection.within(part[1] if selection.mask is None else part[1] & selection.mask)
    return {
        "query": Link(part[0], door),
        "n": within.n,
        "errors": within.error_count,
        "metrics": {name: within.metric(name) for name in names},
        "intervals": {
            name: list(each) for name, each in within.intervals(names, resamples, progress).items()
        },
        "too_small": within.n < FEW_EXAMPLES,
    }


def worst_first(selection: Selection, slices: list[Result], name: str) -> list[Result]:
    sign = 1 if selection.definition(name).higher_is_better else -1
    return sorted(
        slices, key=lambda each: np.inf if each["metrics"][name] is None else sign * each["metrics"][name]
    )


def shown_query(conditions: Sequence[Condition], door: Door) -> str:
    """A value that redaction hides is asked for by its stand-in."""
    return query_of(
        replace(each, value=masked(each.value))
        if each.operator == "="
        and each.value
        and shown_value(door, each.field, each.value) is None
        and each.field not in ("gold", "pred")
        else each
        for each in conditions
    )


def parts_by(selection: Selection, name: str, door: Door) -> tuple[int, Iterator[Part]]:
    """How many there are, and each. An example may be in several parts of a field such as `tag`."""
    scope = selection.scope
    if (field := scope.field(name)) is None:
        raise WorkbenchError(
            "There is no field {name} to slice by.",
            "{hint}",
            name=name,
            hint=nearest(name, scope.field_names()),
        )
    name, field = scope.resolve(name) or name, field.make() if isinstance(field, Lazy) else field
    if isinstance(field, Sets | Sparse) and not getattr(field, "is_prose", False):
        values = field.choices()
        return len(values), ((query.term(name, each), field.compare("=", Value(each, 0))) for each in values)
    source: Source | None = (
        field if isinstance(field, Labels) else field.values if isinstance(field, Numbers) else None
    )
    source = field.column if isinstance(field, Values) and not field.is_prose else source
    if source is None:
        raise WorkbenchError(
            "{name} has no values to slice by.", "Name a column, a label or a number.", name=name
        )
    parted = partition(name, source, selection.rows)
    if parted.bounds and selection.workspace.fields.is_hidden(name, door):
        raise WorkbenchError(
            "The bins of {name} would give away what redaction hides.", "Pass --raw.", name=name
        )
    codes = np.flatnonzero(np.bincount(parted.codes[selection.rows]))
    if len(codes) > MOST_PARTS:
        raise WorkbenchError(
            "{name} has {count:,} values, past the limit of {most:,} slices.",
            name=name,
            count=len(codes),
            most=MOST_PARTS,
        )
    return len(codes), (
        (shown_query(parted.conditions(code), door), parted.codes == code) for code in codes.tolist()
    )


def by_field(
    selection: Selection, field: str, door: Door, names: Sequence[str], resamples: int, progress: Progress
) -> list[Result]:
    (count, parts), found = parts_by(selection, field, door), []
    for done, part in enumerate(parts):
        progress.step("Scoring the slices", done / count)
        found.append(scored(selection, part, door, names, resamples, progress))
    return worst_first(selection, [each for each in found if each["n"]], names[0])


def usual_field(selection: Selection, door: Door) -> str:
    """A column with a few values, if the run has one."""
    fields = selection.workspace.fields
    few = (
        name
        for name, column in fields.metadata.items()
        if 1 < pc.count_distinct(column.strings[:5000]).as_py() <= 20
    )
    return next(
        (name for name in (*few, "length", "gold", "grade", "perplexity") if selection.scope.resolve(name)),
        "",
    )


def saved(
    selection: Selection, door: Door, names: Sequence[str], resamples: int, progress: Progress
) -> list[Result]:
    """A slice whose query means nothing in this run has no numbers."""
    found = []
    for name, text in selection.workspace.annotations.saved(SLICE).items():
        mask = selection.scope.review.matching(text)
        numbers = (
            {"query": Link(text, door)}
            if mask is None
            else scored(selection, (text, mask), door, names, resamples, progress)
        )
        found.append({"name": door.text(name), **numbers})
    return found


def clusters(selection: Selection, door: Door, progress: Progress) -> list[Result]:
    workspace = selection.workspace
    if not workspace.searches.text_role:
        raise WorkbenchError(
            "Errors are grouped by their texts, which this run lacks.", "Name them with --col text=COLUMN."
        )
    found = []
    for number, group in enumerate(workspace.searches.clusters(progress).groups, 1):
        if count := (len(group.rows) if selection.mask is None else int(selection.mask[group.rows].sum())):
            keywords = shown_phrases(workspace, door, ((each.word, each.rows) for each in group.keywords))
            found.append(
                {
                    "n": count,
                    "keywords": list(filter(None, keywords)),
                    "query": Link(f"cluster={number}", door),
                }
            )
    return found
