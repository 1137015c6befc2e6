"""Why one tagger beats another: the gap in F1, split by kind of error and by type."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from workbench.arrays import as_amount, defined, ratio
from workbench.core.display import palette
from workbench.core.display.numbers import amount, difference
from workbench.core.display.tables import Cell, Compared, Row, Table, note, pair_row
from workbench.core.metrics import hard_labels
from workbench.core.query.links import Link, any_of
from workbench.core.task.analysis import Request
from workbench.redaction import SafeText
from workbench.tasks.labels.labelled import margins_of
from workbench.tasks.spans.describing import WORDS
from workbench.tasks.spans.matching import KINDS, MISSED, OUTCOMES, SPURIOUS
from workbench.tasks.spans.tagger import SpanDecisions


class KindGap(TypedDict):
    kind: str
    a: float
    b: float
    f1_delta: float | None  # its part of b's micro F1 less a's
    query: Link


class TypeGap(Compared):
    type: SafeText


def kind_gaps(request: Request[SpanDecisions]) -> list[KindGap]:
    """1 − F1 is the share of all gold and predicted spans that are in an error, so the kinds' parts add up exactly."""
    assert request.other is not None
    counts = np.array(
        [list(each.scored.outcomes.counts(each.mask).values()) for each in (request.subset, request.other)]
    )
    spans = counts * np.where(np.isin(np.arange(len(KINDS)), (MISSED, SPURIOUS)), 1, 2)
    lost = ratio(spans, spans.sum(axis=1, keepdims=True))
    found: list[KindGap] = []
    for kind in np.flatnonzero(counts[:, 1:].any(axis=0)) + 1:
        a, b = map(as_amount, counts[:, kind])
        link = request.link(f"is:compared {'' if a >= b else 'b.'}span={KINDS[kind]}")
        found.append(
            {
                "kind": OUTCOMES[kind],
                "a": a,
                "b": b,
                "f1_delta": defined(lost[0, kind] - lost[1, kind]),
                "query": link,
            }
        )
    return sorted(found, key=lambda each: -abs(each["f1_delta"] or 0))


def kinds_table(found: Sequence[KindGap]) -> Table:
    rows = []
    for each in found:
        delta = each["f1_delta"] or 0
        style = palette.QUIET if not delta else palette.GOOD if delta > 0 else palette.BAD
        cells: list[Cell | str] = [WORDS[OUTCOMES.index(each["kind"])], amount(each["a"]), amount(each["b"])]
        rows.append(
            Row([*cells, Cell(difference("micro_f1", delta), style)], each["query"], key=each["kind"])
        )
    notes = []
    if abs(gap := sum(each["f1_delta"] or 0 for each in found)) > 1e-12:
        most = max(found, key=lambda each: gap * (each["f1_delta"] or 0))
        kind = WORDS[OUTCOMES.index(most["kind"])]
        said = f"Micro F1 is {difference('micro_f1', gap)} in b. The largest part is {kind}"
        notes = [note(f"{said}: {amount(most['a'])} in a, {amount(most['b'])} in b.", palette.STRONG)]
    return Table(["errors", "in a", "in b", "part of the F1 gap"], rows, notes, "Neither run has an error.")


def type_gaps(request: Request[SpanDecisions]) -> list[TypeGap]:
    assert request.other is not None
    task, ours, theirs = request.scored.task, margins_of(request.subset), margins_of(request.other)
    found: list[TypeGap] = []
    sizes = hard_labels.Margins.of(request.subset.counts("cells")).gold
    for label, place in enumerate(request.other.scored.task.places_of(task).tolist()):
        if ours.gold[label] and place >= 0:
            found.append(
                {
                    "type": request.redactor.name(task.labels[label]),
                    "n": int(sizes[label]),
                    "a": defined(hard_labels.f1(ours)[label]),
                    "b": defined(hard_labels.f1(theirs)[place]),
                    "query": request.link(
                        f"{any_of('gold', [task.labels[label]], request.redactor)} not is:same-answer"
                    ),
                }
            )
    return sorted(found, key=lambda each: -each["n"] * abs((each["b"] or 0) - (each["a"] or 0)))


def type_gaps_table(found: Sequence[TypeGap]) -> Table:
    return Table(
        ["type", "gold", "a's F1", "b's", "b − a"],
        [pair_row(each["type"], each, "micro_f1") for each in found],
    )
