"""Correcting gold labels, as an overlay that the run's files never see."""

import json
from collections.abc import Sequence
from typing import TypedDict

from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.analysis import Values
from workbench.core.task.capabilities import CORRECTIONS, LABELS
from workbench.core.workspace import Workspace
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import review_key


class Corrections(TypedDict):
    count: int
    before: Values
    after: Values
    query: Link


def as_stored(workspace: Workspace, typed: str) -> str:
    """An empty text takes the correction back."""
    stored = workspace.task.need(CORRECTIONS)
    return stored(typed.strip()) if typed.strip() else ""


def shown_correction(workspace: Workspace, row: int, redactor: Redactor) -> str | list[str]:
    """The label, labels or number that a stored correction stands for."""
    stored, labelling = workspace.annotations.corrections[row], workspace.task.get(LABELS)
    if labelling is None:
        return stored
    names = {review_key(label): label for label in labelling.labels}
    if labelling.gold.ndim == 1:
        return redactor.name(names.get(stored, stored))
    return [redactor.name(names.get(each, each)) for each in json.loads(stored)]


def corrections(
    selection: Selection, redactor: Redactor, progress: Progress, also: Sequence[str] = ()
) -> Corrections | None:
    """The metrics against the file's gold labels, and against the corrected ones."""
    workspace = selection.workspace
    if not (count := len(workspace.annotations.corrections)):
        return None
    shown = (*selection.scored.headline, *selection.task.corrected_metrics, *also)
    names, sides = [name for name in selection.scored.metric_names if name in shown], []
    for is_corrected in (False, True):
        is_this = workspace.corrections == (workspace.annotations.corrections if is_corrected else {})
        other = selection
        if not is_this:
            other = Selection(
                workspace.varied(progress, corrected=is_corrected, against=()),
                State(selection.state.settings),
            )
            # The same examples, though a filter on gold would now pick others.
            other = other if selection.mask is None else other.within(selection.mask)
        sides.append(other.metrics(names))
    return {"count": count, "before": sides[0], "after": sides[1], "query": Link("is:corrected", redactor)}
