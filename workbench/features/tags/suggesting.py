"""More errors like those that have a tag, for the user to accept or reject."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict
from weakref import WeakKeyDictionary

import numpy as np

from workbench.arrays import Ints, mask_at
from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.core.task.capabilities import INPUT_TEXT, MissingCapability
from workbench.core.task.scored import Settings
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.features.embeddings.describing import likeness_of
from workbench.features.embeddings.likeness import Likeness
from workbench.features.embeddings.vectors import Embeddings
from workbench.features.examples.records import examples
from workbench.features.tags.editing import existing
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_NOTHING_TO_GO_BY = (
    "Errors are likened by their texts, which this run lacks. "
    "Name them with --col text=COLUMN, or pass --embeddings FILE."
)


class Suggestion(TypedDict):
    id: SafeText
    score: float  # higher for a likelier one; no probability
    text: SafeText | None
    query: Link


class _Described(NamedTuple):
    settings: Settings
    rows: Ints
    likeness: Likeness


# To accept or reject an error changes neither the settings nor the rows, so the next call finds this.
_LATEST: WeakKeyDictionary[Workspace, _Described] = WeakKeyDictionary()


def suggestions(
    selection: Selection, tag: str, redactor: Redactor, top: int | None, progress: Progress
) -> list[Suggestion]:
    """The selection's errors that lack the tag, likeliest first. Those that were rejected show what the tag is not."""
    workspace, size = selection.workspace, len(selection.errors)
    tag, role = existing(workspace, tag), selection.task.get(INPUT_TEXT)
    if role is None and not workspace.extension(Embeddings).is_on:
        raise MissingCapability(INPUT_TEXT, _NOTHING_TO_GO_BY)
    is_tagged = mask_at(list(selection.scope.review.tagged()[tag]), size)
    if not is_tagged.any():
        raise WorkbenchError("No example here has the tag {name}.", "Tag about three first.", name=tag)
    is_rejected = mask_at(workspace.annotations.rejected(tag), size) & ~is_tagged
    # A tag that was prompted would bias what the random queue says of how common it is.
    is_queued = mask_at(sample.rows if (sample := workspace.annotations.sample) else [], size)
    rows = np.flatnonzero(selection.errors | is_tagged | is_rejected)
    offered = np.flatnonzero(selection.among(selection.errors & ~(is_tagged | is_rejected | is_queued))[rows])
    if not len(offered):
        return []
    likeness = _likeness(selection, rows, progress)
    scores = likeness.scores(np.flatnonzero(is_tagged[rows]), np.flatnonzero(is_rejected[rows]))
    best = offered[np.argsort(-scores[offered], kind="stable")[:top]]
    return [
        {
            "id": each.id,
            "score": round(float(score), 3),
            "text": each.texts.get(role or ""),
            "query": Link(query.term("id", each.id), redactor),
        }
        for each, score in zip(
            examples(selection, rows[best], redactor, every_score=False), scores[best], strict=True
        )
    ]


def _likeness(selection: Selection, rows: Ints, progress: Progress) -> Likeness:
    settings, latest = selection.state.settings, _LATEST.get(selection.workspace)
    if latest is None or latest.settings != settings or not np.array_equal(latest.rows, rows):
        latest = _LATEST[selection.workspace] = _Described(
            settings, rows, likeness_of(selection, rows, progress)
        )
    return latest.likeness


def suggestions_table(found: Sequence[Suggestion]) -> Table:
    rows = []
    for each in found:
        text = each["text"] or ""
        cells: list[Cell | str] = [Cell(each["id"], palette.QUIET), f"{each['score']:z.1f}", text[:200]]
        rows.append(Row(cells, each["query"], text, key=each["id"]))
    said = "The most alike come first. Errors in the random review queue are never suggested."
    return Table(
        ["id", "score", "text"],
        rows,
        [note(said)] if rows else [],
        "No error is left to suggest.",
        left=(0, 2),
    )


def suggestions_output(
    selection: Selection, redactor: Redactor, tag: str, top: int | None, progress: Progress
) -> Output:
    found = suggestions(selection, tag, redactor, top, progress)
    name = redactor.text(existing(selection.workspace, tag))
    return Output({"tag": name, "suggestions": found}, lambda: [suggestions_table(found)])
