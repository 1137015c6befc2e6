"""The gold labels that the model's probabilities speak against, as a field, a list and a finding."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypedDict, cast

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at, values_at
from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.numbers import counted
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.example import NO_LABEL
from workbench.core.query.links import Link
from workbench.core.query.occurrences import LazyNumbers
from workbench.core.scope import Extension, Scope
from workbench.core.selection import Selection
from workbench.core.task.analysis import Finding, Output
from workbench.core.task.capabilities import LABELS, PROBABILITIES
from workbench.core.task.scored import Fields, States
from workbench.core.workspace import Workspace
from workbench.errors import Message
from workbench.features.examples.records import examples
from workbench.features.suspects import search
from workbench.progress import Once, Progress
from workbench.redaction import Redactor, SafeText

_TOO_MANY = 0.2


class Suspect(TypedDict):
    id: SafeText
    gold: SafeText | list[SafeText]
    suggested: SafeText | list[SafeText]
    score: float
    text: SafeText | None
    corrected_gold: SafeText | None
    query: Link


class SuspectList(TypedDict):
    count: int
    suspects: list[Suspect]


class SuspectSearch(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._task = workspace.task
        self.found = Once(self._search)

    def _search(self, progress: Progress) -> search.Suspects | search.MultilabelSuspects:
        probs, gold = self._task.need(PROBABILITIES), self._task.need(LABELS).gold
        if gold.ndim == 1:
            return search.find_suspects(cast(Ints, gold), probs, progress)
        return search.find_multilabel_suspects(cast(Mask, gold), probs, progress)

    def fields(self, scope: Scope) -> Fields:
        def scores() -> Floats:
            return values_at(self.found().rows, self.found().scores, scope.size)

        return {} if self._task.get(PROBABILITIES) is None else {"suspicion": partial(LazyNumbers, scores)}

    def states(self, scope: Scope) -> States:
        return {"suspect": lambda: mask_at(self.found().rows, scope.size)} if self.fields(scope) else {}


def suspects(selection: Selection, redactor: Redactor, top: int | None, progress: Progress) -> SuspectList:
    """The likeliest first. A `top` beyond their estimated `count` goes on to the next likeliest."""
    found, task = selection.workspace.extension(SuspectSearch).found(progress), selection.task
    labels, kept = list(map(redactor.name, task.need(LABELS).labels)), _selected(selection, found.rows)
    count = len(kept)
    if top is not None and top > count and isinstance(found, search.Suspects):
        gold = cast(Ints, task.need(LABELS).gold)
        found = search.find_suspects(gold, task.need(PROBABILITIES), progress, at_least=len(gold))
        kept = _selected(selection, found.rows)
    shown = examples(selection, found.rows[kept[:top]], redactor, every_score=False)
    listed: list[Suspect] = [
        {
            "id": each.id,
            "gold": each.label_sets.get("gold", each.labels["gold"]),
            "suggested": [labels[i] for i in np.flatnonzero(suggested)]
            if suggested.ndim
            else labels[suggested],
            "score": float(found.scores[at]),
            "text": each.texts.get("text"),
            "corrected_gold": each.judged.get("corrected_gold") or None,
            "query": Link(query.term("id", each.id), redactor),
        }
        for at, suggested, each in zip(kept[:top], found.suggested[kept[:top]], shown, strict=True)
    ]
    return {"count": count, "suspects": listed}


def _selected(selection: Selection, rows: Ints) -> Ints:
    return np.arange(len(rows)) if selection.mask is None else np.flatnonzero(selection.mask[rows])


def suspect_findings(selection: Selection, progress: Progress) -> Iterator[Finding]:
    if selection.task.get(PROBABILITIES) is None:
        return
    count = suspects(selection, selection.workspace.redactor, 0, progress)["count"]
    text = "{count:,} gold label(s) (looks|look) wrong, going by the model's probabilities."
    weight = 0.3 + 0.3 * min(1, count / max(1, selection.error_count))
    if count >= _TOO_MANY * selection.n:
        text, weight = "The model doubts {count:,} gold label(s). With so many, doubt the model first.", 0.2
    if count:
        yield Finding("suspects", weight, Message(text, count=count), "is:suspect", "-suspicion")


def _written(labels: str | Sequence[str]) -> str:
    return labels if isinstance(labels, str) else ", ".join(labels) or NO_LABEL


def suspects_table(result: SuspectList) -> Table:
    rows = []
    for each in result["suspects"]:
        gold, suggested, text = _written(each["gold"]), _written(each["suggested"]), each["text"] or ""
        cells: list[Cell | str] = [
            Cell("✓" if each["corrected_gold"] else "", palette.GOOD),
            Cell(each["id"], palette.QUIET),
        ]
        cells += [Cell(gold, palette.BAD), Cell(suggested, palette.GOOD), text[:200]]
        rows.append(
            Row(cells, each["query"], f"{gold} → {suggested}: {text}".removesuffix(": "), key=each["id"])
        )
    listed = (
        "The likeliest come first"
        if len(rows) == result["count"]
        else f"These are the likeliest {len(rows):,}"
    )
    notes = [note(f"About {counted(result['count'], 'gold label')} may be wrong. {listed}.")] if rows else []
    return Table(
        ["", "id", "gold", "suggested", "text"], rows, notes, "No gold label looks wrong.", left=(1, 2, 3, 4)
    )


def suspects_output(selection: Selection, redactor: Redactor, top: int | None, progress: Progress) -> Output:
    found = suspects(selection, redactor, top, progress)
    return Output(found, lambda: [suspects_table(found)])
