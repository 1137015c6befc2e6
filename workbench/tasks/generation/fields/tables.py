"""The table of fields, and that of the commonest mistakes in them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints, defined, factorize, ratio
from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.numbers import metric_value
from workbench.core.display.tables import Cell, Compared, Row, Table, count_cell, note, pair_row, worst_of
from workbench.core.query.links import Link
from workbench.core.query.occurrences import Occurrences
from workbench.core.task.analysis import Analysis, Request
from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText
from workbench.tasks.generation.fields.comparison import Comparison
from workbench.tasks.generation.fields.diff import EXTRA, MISSING, WRONG, Change, name_of, written
from workbench.tasks.generation.fields.showing import shown_change

KINDS = (WRONG, MISSING, EXTRA)
_CHECKED = 5  # of the examples that hold a mistake, for whether any of them hides its values
_MOST_ROWS = 200


class FieldScores(TypedDict):
    support: int
    wrong: int
    missing: int
    extra: int
    precision: float | None
    recall: float | None
    f1: float | None
    query: Link


class Mistake(TypedDict):
    field: SafeText
    kind: str
    gold: SafeText
    output: SafeText
    count: int
    query: Link


def per_field(request: Request[Any]) -> dict[str, FieldScores]:
    """The field with the most errors first."""
    found: Comparison = request.scored.comparison
    mask, redactor = request.subset.mask, request.redactor
    (hits, gold, given), support = found.counts(mask, request.subset.weights), found.counts(mask, None)[1]
    kept = np.ones(len(found.rows), bool) if mask is None else mask[found.rows]
    wrong, missing, extra = (
        np.bincount(found.fields[kept & (found.kinds == kind)], minlength=len(found.names)) for kind in KINDS
    )
    errors = wrong + missing + extra
    return {
        redactor.name(found.names[i]): {
            "support": int(support[i]),
            "wrong": int(wrong[i]),
            "missing": int(missing[i]),
            "extra": int(extra[i]),
            "precision": defined(ratio(hits[i], given[i])),
            "recall": defined(ratio(hits[i], gold[i])),
            "f1": defined(ratio(2 * hits[i], gold[i] + given[i])),
            "query": request.link(query.term("failed_field", redactor.policy.pseudonym(found.names[i]))),
        }
        for i in np.argsort(-errors, kind="stable").tolist()
        if support[i] or errors[i]
    }


def fields_table(found: dict[str, FieldScores]) -> Table:
    counts = {name: (each["wrong"], each["missing"], each["extra"]) for name, each in found.items()}
    rows, largest = [], max(map(max, counts.values()), default=0)
    for name, each in list(found.items())[:_MOST_ROWS]:
        link = each["query"]
        by_kind = (
            count_cell(count, largest, link.raw.replace("failed", kind, 1))
            for kind, count in zip(KINDS, counts[name], strict=True)
        )
        scores = (
            "n/a" if value is None else metric_value("f1", value)
            for value in (each["precision"], each["recall"], each["f1"])
        )
        rows.append(Row([name, f"{each['support']:,}", *by_kind, *scores], link, key=name))
    rest = (
        [note(f"{len(found) - len(rows):,} more fields are in --json.", palette.QUIET)]
        if found.keys() - {each.key for each in rows}
        else []
    )
    header = ["field", "in gold", *KINDS, "precision", "recall", "F1"]
    return Table(header, rows, rest, "There are no fields.", by_cell=True)


class FieldGap(Compared):
    field: str


def field_gaps(request: Request[Any]) -> list[FieldGap]:
    """Each field's F1 in two runs, the largest difference first."""
    assert request.other is not None
    ours, theirs = per_field(request), per_field(replace(request, subset=request.other))
    found: list[FieldGap] = []
    for name, each in (theirs | ours).items():
        a, b = (side[name]["f1"] if name in side else None for side in (ours, theirs))
        terms = (start + each["query"].raw for start, side in (("", ours), ("b.", theirs)) if name in side)
        link = request.link(f"({' or '.join(terms)})")
        found.append({"field": name, "n": each["support"], "a": a, "b": b, "query": link})
    return sorted(found, key=lambda each: -abs((each["b"] or 0) - (each["a"] or 0)))[: request.top]


def gaps_table(found: list[FieldGap]) -> Table:
    return Table(
        ["field", "in gold", "a's F1", "b's", "b − a"],
        [pair_row(each["field"], each, "field_f1") for each in found],
    )


def gist(change: Change, found: Comparison) -> Change:
    """An object in a list, cut down to the key that differs or that says its sort, so that mistakes add up."""
    keys = change.keys or [found.labelling_keys.get(change.path, "")]
    return change.at(min(keys, key=lambda each: each != found.labelling_keys.get(change.path)))


def _name(change: Change) -> str:
    gold, output = (written(each.value) if each else "" for each in (change.gold, change.output))
    return f"{name_of(change.path)}: {gold}→{output}"


class Mistakes:
    """Those of the outputs that parse, since the others lose every field alike."""

    def __init__(self, found: Comparison) -> None:
        places = np.flatnonzero(found.is_valid[found.rows])
        self.changes = [gist(found.changes[i], found) for i in places.tolist()]
        self.codes, self.names = factorize(np.array([*map(_name, self.changes)], object))
        names = pa.array(self.names.tolist(), pa.large_string())
        self.field = Occurrences(
            found.size, found.rows[places], self.codes, np.ones(len(places), np.int64), names
        )


def mistakes(request: Request[Any]) -> list[Mistake]:
    """One whose values are hidden in an example is left out, since its query would give them away."""
    known: Mistakes = request.scored.mistakes
    totals, found = known.field.totals(request.subset.mask), list[Mistake]()
    for code in np.argsort(-totals, kind="stable")[
        : min(np.count_nonzero(totals), request.top or len(totals))
    ].tolist():
        request.progress.step("Listing the mistakes")
        places = np.flatnonzero(known.codes == code)
        change, name = known.changes[places[0]], known.names[code]
        in_full = shown_change(change, ExampleText({}, request.redactor.revealing()))
        if all(
            shown_change(change, text) == in_full
            for text in _texts(request, known.field.rows[places[:_CHECKED]])
        ):
            kind, field, gold, output = in_full
            link = request.link(query.term("mistake", name))
            found.append(
                Mistake(field=field, kind=kind, gold=gold, output=output, count=int(totals[code]), query=link)
            )
    return found


def _texts(request: Request[Any], rows: Ints) -> Sequence[ExampleText]:
    texts = {
        name: column.take(rows).strings.to_pylist() for name, column in request.scored.task.texts.items()
    }
    return [ExampleText({name: texts[name][i] for name in texts}, request.redactor) for i in range(len(rows))]


def mistakes_table(found: list[Mistake]) -> Table:
    def side(each: Mistake, text: str, absent: str) -> Cell:
        return Cell(f"({absent})", palette.QUIET) if each["kind"] == absent else Cell(text)

    rows = [
        Row(
            [
                each["field"],
                side(each, each["gold"], EXTRA),
                side(each, each["output"], MISSING),
                f"{each['count']:,}",
            ],
            each["query"],
            key=each["query"],
        )
        for each in found
    ]
    return Table(
        ["field", "gold", "output", "n"], rows, empty="There are no mistakes to show.", left=(0, 1, 2)
    )


PER_FIELD = Analysis(
    "fields",
    per_field,
    fields_table,
    "words",
    key="per_field",
    metric="field_f1",
    brief=lambda found: worst_of(fields_table(found), "fields"),
)
MISTAKES = Analysis("mistakes", mistakes, mistakes_table, "words", key="mistakes", top=100, quotes_texts=True)
FIELD_GAPS = Analysis("fields", field_gaps, gaps_table, "compare", compares=True, key="by_field", top=100)
