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
from workbench.core.review_names import DROP, KEEP
from workbench.core.scope import Extension, Scope
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.analysis import Finding, Output
from workbench.core.task.capabilities import LABELS, PROBABILITIES
from workbench.core.task.diagnosis import LABEL_ERROR
from workbench.core.task.scored import Fields, States
from workbench.core.workspace import Workspace
from workbench.errors import Message
from workbench.features.causes.search import Causes
from workbench.features.examples.records import examples
from workbench.features.suspects import search
from workbench.progress import Once, Progress
from workbench.redaction import Redactor, SafeText

_TOO_MANY = 0.2
_DECIDED = {None: "", KEEP: "kept", DROP: "dropped"}


class Suspect(TypedDict):
    id: SafeText
    gold: SafeText | list[SafeText]
    suggested: SafeText | list[SafeText]
    score: float
    text: SafeText | None
    corrected_gold: SafeText | None
    label_check: str | None
    query: Link


class SuspectList(TypedDict):
    count: int
    by_training: bool
    suspects: list[Suspect]


class SuspectSearch(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace, self._task = workspace, workspace.task
        self.found = Once(self._search)

    @property
    def is_checked(self) -> bool:
        """Whether training neighbours have a say, so that the suspects are those of the cause `label-error`."""
        known, labelling = self._workspace.extension(Causes).known, self._task.get(LABELS)
        return bool(known and known.is_training and labelling and labelling.training_labels() is not None)

    def _search(self, progress: Progress) -> search.Suspects | search.MultilabelSuspects:
        probs, gold = self._task.need(PROBABILITIES), self._task.need(LABELS).gold
        if gold.ndim == 2:
            return search.find_multilabel_suspects(cast(Mask, gold), probs, progress)
        if not self.is_checked:
            return search.find_suspects(cast(Ints, gold), probs, progress)
        ranked = self.every_doubt(progress)
        return ranked.take(np.flatnonzero(self._agreed(progress)[ranked.rows]))

    def _agreed(self, progress: Progress) -> Mask:
        """By the rules alone, so that a suspect stays on the list once someone has ruled on it."""
        scope = Selection(self._workspace, State(self._task.settings)).scope
        diagnosis = self._workspace.extension(Causes).diagnosis(scope)(progress)
        return mask_at(diagnosis.rows[diagnosis.given(LABEL_ERROR)], scope.size)

    def every_doubt(self, progress: Progress) -> search.Suspects:
        """Every example whose gold label the model outvotes, with the suspects first."""
        gold = cast(Ints, self._task.need(LABELS).gold)
        found = search.find_suspects(gold, self._task.need(PROBABILITIES), progress, at_least=len(gold))
        if not self.is_checked:
            return found
        return found.take(np.argsort(~self._agreed(progress)[found.rows], kind="stable"))

    def fields(self, scope: Scope) -> Fields:
        def scores() -> Floats:
            return values_at(self.found().rows, self.found().scores, scope.size)

        return {} if self._task.get(PROBABILITIES) is None else {"suspicion": partial(LazyNumbers, scores)}

    def states(self, scope: Scope) -> States:
        return {"suspect": lambda: mask_at(self.found().rows, scope.size)} if self.fields(scope) else {}


def suspects(selection: Selection, redactor: Redactor, top: int | None, progress: Progress) -> SuspectList:
    """The likeliest first. A `top` beyond their estimated `count` goes on to the next likeliest."""
    searched, task = selection.workspace.extension(SuspectSearch), selection.task
    found, decisions = searched.found(progress), selection.workspace.annotations.texts["label_checks"]
    labels, kept = list(map(redactor.name, task.need(LABELS).labels)), _selected(selection, found.rows)
    count = len(kept)
    if top is not None and top > count and isinstance(found, search.Suspects):
        found = searched.every_doubt(progress)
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
            "label_check": decisions.get(each.row),
            "query": Link(query.term("id", each.id), redactor),
        }
        for at, suggested, each in zip(kept[:top], found.suggested[kept[:top]], shown, strict=True)
    ]
    return {"count": count, "by_training": searched.is_checked, "suspects": listed}


def _selected(selection: Selection, rows: Ints) -> Ints:
    return np.arange(len(rows)) if selection.mask is None else np.flatnonzero(selection.mask[rows])


def suspect_findings(selection: Selection, progress: Progress) -> Iterator[Finding]:
    if selection.task.get(PROBABILITIES) is None:
        return
    found = suspects(selection, selection.workspace.redactor, 0, progress)
    count, text = (
        found["count"],
        "The model doubts {count:,} gold label(s). Some of those will be its own errors.",
    )
    if found["by_training"]:
        text = "{count:,} gold label(s) (looks|look) wrong, going by the model and the training data."
    weight = 0.3 + 0.3 * min(1, count / max(1, selection.error_count))
    if count >= _TOO_MANY * selection.n and not selection.picked.by_outcome:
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
            Cell("corrected" if each["corrected_gold"] else _DECIDED[each["label_check"]], palette.TAG),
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
    count = counted(result["count"], "gold label")
    said = f"The model doubts about {count}, and may be wrong itself; --train would check."
    if result["by_training"]:
        said = f"The model and the training data agree against {count}."
    notes = [note(f"{said} {listed}.")] if rows else []
    return Table(
        ["", "id", "gold", "suggested", "text"],
        rows,
        notes,
        "No gold label is doubted strongly enough to be listed. Some may be wrong even so.",
        left=(0, 1, 2, 3, 4),
    )


def suspects_output(selection: Selection, redactor: Redactor, top: int | None, progress: Progress) -> Output:
    found = suspects(selection, redactor, top, progress)
    return Output(found, lambda: [suspects_table(found)])
