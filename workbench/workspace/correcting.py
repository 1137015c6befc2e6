"""Correcting gold labels, as an overlay that the run's files never see."""

import json

from workbench.errors import WorkbenchError
from workbench.options import number
from workbench.privacy import Door
from workbench.privacy.pseudonyms import review_key
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.regression import Regression
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection, State
from workbench.workspace.workspace import Workspace

NO_LABEL = "(none)"


def as_stored(workspace: Workspace, typed: str) -> str:
    """A label; labels with commas between them; or a number. An empty text takes the correction back."""
    task, typed = workspace.task, typed.strip()
    if not isinstance(task, Classification | Multilabel | Regression):
        raise WorkbenchError(
            "A reference cannot be corrected, as the review file holds no example text.", "Tag it instead."
        )
    if not typed:
        return ""
    if isinstance(task, Classification):
        if task.merged:
            raise WorkbenchError("Labels cannot be corrected while classes are merged.")
        return review_key(task.labels[task.label_named(typed)])
    if isinstance(task, Multilabel):
        names = [] if typed == NO_LABEL else [typed] if task.find(typed) is not None else typed.split(",")
        return json.dumps(
            [review_key(task.labels[task.label_named(name)]) for name in names], ensure_ascii=False
        )
    try:
        return repr(number(typed))
    except ValueError:
        raise WorkbenchError("Gold is a number in this run, and {typed} is not.", typed=typed) from None


def corrections(selection: Selection, door: Door, progress: Progress) -> Result | None:
    """The metrics against the file's gold labels, and against the corrected ones."""
    workspace = selection.workspace
    if not (count := len(workspace.annotations.corrections)):
        return None
    names, sides = (
        [name for name in selection.metric_names if name in (*selection.headline, "log_loss", "ece")],
        {},
    )
    for side, is_corrected in (("before", False), ("after", True)):
        is_this = workspace.corrections == (workspace.annotations.corrections if is_corrected else {})
        other = selection
        if not is_this:
            other = workspace.varied(progress, corrected=is_corrected, against=()).select(
                State(selection.state.rule)
            )
            # The same examples, though a filter on gold would now pick others.
            other = other if selection.mask is None else other.within(selection.mask)
        sides[side] = {name: other.metric(name) for name in names}
    return {"count": count, **sides, "query": Link("is:corrected", door)}
