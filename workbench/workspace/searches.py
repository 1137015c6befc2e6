"""The slow searches that need only the run. Each is done once, and adds its own names to the query language."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.analysis import leakage
from workbench.analysis.grouping import Grouping, group_texts
from workbench.analysis.suspects import MultilabelSuspects, Suspects, find_multilabel_suspects, find_suspects
from workbench.arrays import Floats, Ints, Mask
from workbench.progress import Once, Progress
from workbench.query.fields import Field, Labels
from workbench.query.occurrences import Lazy, LazyNumbers
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import Multilabel
from workbench.workspace.training import NEAR

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace

NONE = "(none)"


class Searches:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        task = workspace.task
        self.text_role = next((role for role in ("text", "reference") if role in task.texts), "")
        self.can_suspect = isinstance(task, Labelled) and task.probs is not None and task.are_probabilities
        self.can_conflict = isinstance(task, Labelled) and "text" in task.texts
        self.suspects = Once(self._suspects)
        self.conflicts = Once(lambda progress: leakage.conflicts(task.texts["text"], self._gold, progress))
        self.clusters = Once(self._clusters)
        self.has_other_splits = bool(self.text_role) and workspace.run.other_texts is not None
        self.in_other_splits = Once(self._in_other_splits)

    def _in_other_splits(self, progress: Progress) -> Ints:
        run, texts = self._workspace.run, self._workspace.task.texts[self.text_role]
        assert run.other_texts is not None
        return leakage.find_leaks(texts, run.other_texts, progress, run.options.similarity or NEAR).rows

    @property
    def _gold(self) -> Ints | Mask:
        task = self._workspace.task
        assert isinstance(task, Classification | Multilabel)
        return task.sets.gold if isinstance(task, Multilabel) else task.outputs.gold

    def _suspects(self, progress: Progress) -> Suspects | MultilabelSuspects:
        task = self._workspace.task
        assert isinstance(task, Classification | Multilabel) and task.probs is not None
        if isinstance(task, Multilabel):
            return find_multilabel_suspects(task.sets.gold, task.probs, progress)
        return find_suspects(task.outputs.gold, task.probs, progress)

    def _clusters(self, progress: Progress) -> Grouping:
        """Of the errors as the run was opened, so that a group's number means the same under any filter."""
        workspace = self._workspace
        return group_texts(
            workspace.task.texts[self.text_role], np.flatnonzero(workspace.select().errors), progress
        )

    def _spread(self, rows: Ints, values: Floats | Ints | float, rest: float = np.nan) -> Floats:
        spread = np.full(len(self._workspace.run), rest, np.float64)
        spread[rows] = values
        return spread

    def _mask(self, rows: Ints) -> Mask:
        return np.asarray(self._spread(rows, 1, 0) > 0)

    def _cluster_numbers(self) -> Floats:
        groups = [each.rows for each in self.clusters().groups]
        return self._spread(
            np.concatenate([[], *groups]).astype(np.int64),
            np.repeat(np.arange(len(groups)) + 1, list(map(len, groups))),
        )

    def _named(
        self,
        codes: Ints | Floats,
        names: tuple[str, ...],
        find: Callable[[str], int | None] = lambda name: None,
    ) -> Field:
        """A code of -1 is none of them."""
        return Labels(codes.astype(np.int64) % (len(names) + 1), (*names, NONE), find)

    def fields(self) -> dict[str, Callable[[], Field]]:
        task, training = self._workspace.task, self._workspace.training
        fields: dict[str, Callable[[], Field]] = {}
        if self.text_role:
            fields["cluster"] = lambda: LazyNumbers(self._cluster_numbers)
        if self.can_suspect:
            fields["suspicion"] = lambda: LazyNumbers(
                lambda: self._spread(self.suspects().rows, self.suspects().scores)
            )
        if training and training.has_texts:
            leaks = training.leaks
            fields |= {
                "leak": lambda: Lazy(
                    lambda: self._named(self._spread(leaks().rows, leaks().kinds, -1), tuple(leakage.KINDS))
                ),
                "leak_similarity": lambda: LazyNumbers(
                    lambda: self._spread(leaks().rows, leaks().similarities / 100)
                ),
                "unseen": lambda: LazyNumbers(training.unseen),
            }
            if training.has_classes and isinstance(task, Labelled):
                fields["neighbour"] = lambda: Lazy(
                    lambda: self._named(training.votes(), task.labels, task.classes.find)
                )
        return fields

    def states(self) -> dict[str, Callable[[], Mask]]:
        training = self._workspace.training
        states: dict[str, Callable[[], Mask]] = {}
        if self.can_suspect:
            states["suspect"] = lambda: self._mask(self.suspects().rows)
        if self.can_conflict:
            states["conflicting"] = lambda: self._mask(self.conflicts().rows)
        if self.has_other_splits:
            states["in-other-split"] = lambda: self._mask(self.in_other_splits())
        if training is None:
            return states
        if training.has_texts:
            states["leaked"] = lambda: self._mask(training.leaks().rows)
        for name, found in (("shared-group", training.shared_groups), ("before-training", training.late)):
            if found is not None:
                states[name] = partial(self._mask, found.rows)
        return states
