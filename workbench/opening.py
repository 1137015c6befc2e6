"""From options to an open run. This is where the readers, the tasks and the features meet."""

import hashlib
from typing import TYPE_CHECKING

from workbench.core.run import Run
from workbench.core.selection import Selection
from workbench.core.task.capabilities import LABELS
from workbench.core.task.task import Task
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError, redacting, unknown
from workbench.features.causes.search import Causes
from workbench.features.compare.pairing import ComparedRuns, compared_runs
from workbench.features.embeddings.vectors import Embeddings
from workbench.features.leakage.training import Leakage
from workbench.features.scores.agreement import RankGaps
from workbench.features.slices.clusters import Clusters
from workbench.features.slices.dates import Dates
from workbench.features.slices.topics.nearest import NearestExamples
from workbench.features.suspects.result import SuspectSearch
from workbench.features.tags.severities import Severities
from workbench.options import WRONG_TASK, Options, flag_name
from workbench.progress import Progress
from workbench.readers.loading import load_run
from workbench.readers.questions import showing
from workbench.tasks import TASKS

if TYPE_CHECKING:
    import pandas as pd

# The features that add to every open run, in the order in which queries offer their names.
FEATURES = (
    Embeddings,
    Clusters,
    Dates,
    SuspectSearch,
    Leakage,
    ComparedRuns,
    RankGaps,
    NearestExamples,
    Causes,
    Severities,
)
_PARTS = {
    "sheet": "Only a workbook has sheets.",
    "log_filter": "Only an lm-evaluation-harness log has filters.",
    "grade": "It is for evaluation logs. For a column of a table, pass --col grade={value}.",
}


def open_run(
    options: Options,
    progress: Progress,
    data: "pd.DataFrame | None" = None,
    purpose: str = "",
    asked: str | None = None,
) -> Selection:
    """With a `purpose`, this counts as a look, should the run be a test split.

    `asked` is what a command or a script wants of it, which counts once. A person at the screen counts each time.
    """
    with redacting(lambda: progress.policy):
        run = load_run(options, TASKS, progress, data)
        kind = TASKS.load()[run.task]
        _refuse_other_tasks_options(run, kind)
        _refuse_absent_parts(run)
        progress.step("Scoring")
        with showing(run.columns):
            selection = Selection(Workspace(run, kind, FEATURES, progress))
        _refuse_unknown_names(selection)
        selection.workspace.extension(Embeddings).check(progress)
        if purpose:
            fingerprint = ""
            if run.is_test or compared_runs(selection).on_test:
                _ = selection.n  # A mistake in the query shows nothing, and is no look.
                fingerprint = "" if asked is None else _fingerprint(selection, f"{purpose} {asked}")
            selection.workspace.test_log.opened(purpose, fingerprint)
            for extension in selection.workspace.extensions:
                extension.log_opening(purpose, fingerprint)
    return selection


def retract_look(selection: Selection) -> None:
    for workspace in _workspaces(selection):
        workspace.test_log.retract()


def _workspaces(selection: Selection) -> list[Workspace]:
    return [selection.workspace, *(each.workspace for each in compared_runs(selection).runs)]


def _fingerprint(selection: Selection, asked: str) -> str:
    """By the files' contents, so that a fresh checkout is the same look and a new model under an old name is not."""
    read = [
        (each.digest(), each.run.options.col, each.start.settings, len(each.corrections))
        for each in _workspaces(selection)
    ]
    rows = "" if selection.mask is None else hashlib.sha256(selection.mask.tobytes()).hexdigest()
    return repr((asked, rows, selection.task.signature(selection.state.settings), read))


def _refuse_unknown_names(selection: Selection) -> None:
    """A name that does not exist is refused, even where nothing would use it."""
    options, scored = selection.workspace.run.options, selection.scored
    for name, value in options.of_tasks:
        if TASKS.specs[name].metavar == "LABEL" and name not in TASKS[selection.workspace.run.task].specs:
            labelling = selection.workspace.task.get(LABELS)
            if labelling is None or labelling.find_label(value) is None:
                raise WorkbenchError(
                    "{flag} names {label}, which is not a label.", flag=flag_name(name), label=value
                )
    for name in (name for name, _ in options.margin if name and name not in scored.fields):
        raise unknown("There is no score {name} to take a margin on.", name, scored.fields)
    known = [*scored.metric_names, *selection.task.on_request([name for name, _ in options.weights])]
    for name in (name for name, _ in options.weights if name not in known):
        raise unknown("There is no metric {name} to give a weight.", name, known)


def _refuse_absent_parts(run: Run) -> None:
    """These options pick a part of a file. A run that is compared with this one may be the one to have it."""
    for name, remedy in _PARTS.items():
        if (
            (value := getattr(run.options, name))
            and name not in run.notices.choices
            and not run.options.against
        ):
            cause = "{flag} names {value}, which this run does not have."
            raise WorkbenchError(cause, remedy, file=run.path, flag=flag_name(name), value=value)


def _refuse_other_tasks_options(run: Run, kind: type[Task]) -> None:
    for name, value in run.options.of_tasks:
        if value and name not in TASKS[run.task].specs and (refusal := TASKS.specs[name].refusal):
            file = run.path if refusal == WRONG_TASK else None
            raise WorkbenchError(
                refusal, file=file, flag=flag_name(name), task=run.task, example=kind.error_when_example
            )
