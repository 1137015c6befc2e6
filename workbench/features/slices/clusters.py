"""Errors grouped by the words that they share."""

from functools import partial
from typing import TypedDict

import numpy as np

from workbench.arrays import Floats
from workbench.core.query.links import Link
from workbench.core.query.occurrences import LazyNumbers
from workbench.core.scope import Extension, Scope
from workbench.core.selection import Selection
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.task.scored import Fields
from workbench.core.text.phrases import shown_phrases
from workbench.core.workspace import Workspace
from workbench.features.slices.grouping import Grouping, group_texts
from workbench.progress import Once, Progress
from workbench.redaction import Redactor, SafeText


class Cluster(TypedDict):
    n: int
    keywords: list[SafeText]
    query: Link


class Clusters(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        self.grouping = Once(self._grouping)

    def _grouping(self, progress: Progress) -> Grouping:
        """The groups of the errors as the run was opened, so that their numbers hold under any filter."""
        task, errors = self._workspace.task, Selection(self._workspace).errors
        return group_texts(task.texts[task.need(INPUT_TEXT)], np.flatnonzero(errors), progress)

    def _numbers(self) -> Floats:
        numbers = np.full(len(self._workspace.run), np.nan)
        for number, group in enumerate(self.grouping().groups, 1):
            numbers[group.rows] = number
        return numbers

    def fields(self, scope: Scope) -> Fields:
        return (
            {"cluster": partial(LazyNumbers, self._numbers)} if self._workspace.task.get(INPUT_TEXT) else {}
        )


def clusters(selection: Selection, redactor: Redactor, progress: Progress) -> list[Cluster]:
    task, found = selection.task, list[Cluster]()
    for number, group in enumerate(selection.workspace.extension(Clusters).grouping(progress).groups, 1):
        if count := (len(group.rows) if selection.mask is None else int(selection.mask[group.rows].sum())):
            words = shown_phrases(
                task.texts, redactor, ((each.word, each.rows) for each in group.keywords), task.rewritten
            )
            link = Link(f"cluster={number}", redactor)
            found.append({"n": count, "keywords": list(filter(None, words)), "query": link})
    return found
