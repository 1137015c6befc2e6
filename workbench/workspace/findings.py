"""The results of the searches and of comparisons, as `--json` prints them and the API returns them."""

from collections.abc import Sequence

from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.workspace import comparison, contrasts, discovering, leaks, slices, suspects
from workbench.workspace.links import Result
from workbench.workspace.results import envelope, signature
from workbench.workspace.selection import Selection

_WORDS = 20


def sliced(
    selection: Selection,
    door: Door,
    by: str,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    clusters: bool = False,
) -> Result:
    names = selection.workspace.metric_names(wanted) if wanted else selection.headline
    body: Result = {
        "n": selection.n,
        "metrics": {name: selection.metric(name) for name in names},
        "by": door.text(by) or None,
    }
    if by:
        return envelope(
            selection, {**body, "slices": slices.by_field(selection, by, door, names, resamples, progress)}
        )
    found, remarks = discovering.search(selection, discovering.burden_of(selection), door, names, progress)
    body |= {
        "slices": found,
        "saved": slices.saved(selection, door, names, resamples, progress),
        **({"clusters": slices.clusters(selection, door, progress)} if clusters else {}),
        "exploratory": discovering.EXPLORATORY in remarks,
    }
    return envelope(selection, body, remarks)


def leaked(selection: Selection, door: Door, progress: Progress) -> Result:
    pairs = leaks.pairs(selection, door, progress)
    return envelope(
        selection, {**leaks.summary(selection, door, progress), "leaks": pairs}, leaks.warnings(selection)
    )


def suspected(selection: Selection, door: Door, top: int | None, progress: Progress) -> Result:
    return envelope(selection, suspects.suspects(selection, door, top, progress))


def compared(
    selection: Selection, door: Door, wanted: Sequence[str], resamples: int, progress: Progress
) -> Result:
    """With `wanted`, only those metrics, and nothing on where the runs differ."""
    comparison.pairing_of(selection)
    workspace, task = selection.workspace, selection.workspace.task
    comparisons, remarks = [], [comparison.ON_TEST] * workspace.compares_on_test
    for side in comparison.against_each(selection):
        found = comparison.compared(side, door, wanted, resamples, progress)
        if not wanted:
            found["slices"], said = contrasts.slices(side, door, progress)
            remarks += [each for each in said if each not in remarks]
            found["tags"] = contrasts.tags(side, door)
            if isinstance(task, Classification):
                found["cells"] = contrasts.cells(side, door)
            elif isinstance(task, Generation) and task.is_parallel:
                found |= {
                    **{each: contrasts.words(side, door, _WORDS, each) for each in ("missed", "extra")},
                    **contrasts.side_by_side(side, door),
                }
        comparisons.append(found)
    body = {
        "run": door.text(workspace.run.name),
        "comparisons": comparisons,
        "ranking": comparison.ranking(selection, door),
        "signature": signature(selection, resamples),
    }
    return envelope(selection, body, remarks)
