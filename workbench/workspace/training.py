"""The training examples beside a run, and what is worked out from them when first wanted."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from workbench.analysis import leakage
from workbench.analysis.neighbours import TrainingIndex
from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.progress import Once, Progress
from workbench.runs.column import Column, encode
from workbench.runs.probabilities import parsed_literals
from workbench.runs.run import Columns, Run
from workbench.runs.training import time_column
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.tasks.protocol import Task

NEAR = 90


class Training:
    def __init__(self, run: Run, columns: Columns, task: Task) -> None:
        self.columns = columns
        self.cutoff = run.options.similarity or NEAR
        self._run, self._task = run, task
        # A transcript has no text but its reference, and a speech corpus calls that its text.
        self.role = next((role for role in ("text", "reference") if role in task.texts), "")
        theirs = (columns.get(role) for role in (self.role, *["text"] * (self.role == "reference")))
        self.texts = next((each for each in theirs if each is not None), None)
        self.leaks = Once(lambda progress: leakage.find_leaks(*self._pair, progress, self.cutoff))
        self.index = Once(lambda progress: TrainingIndex(self._pair[1], progress))
        self.unseen = Once(lambda progress: self.index(progress).unseen_counts(self._pair[0], progress))
        self.votes = Once(
            lambda progress: self.index(progress).nearest(self._pair[0], progress).vote(self.codes)
        )

    @property
    def _pair(self) -> tuple[Column, Column]:
        assert self.texts is not None
        return self._task.texts[self.role], self.texts

    @property
    def has_texts(self) -> bool:
        return self.texts is not None

    @property
    def has_classes(self) -> bool:
        return "gold" in self.columns and isinstance(self._task, Classification)

    def prepare(self, progress: Progress) -> None:
        """What one example's details need."""
        if self.has_texts:
            self.index(progress)
            self.leaks(progress)

    def _coded(self, labels: Column) -> Ints:
        assert isinstance(self._task, Labelled)
        codes, distinct = encode(labels.strings)
        found = [self._task.classes.find(each) for each in distinct.to_pylist()]
        return np.array([-1 if each is None else each for each in found], np.int64)[codes]

    @cached_property
    def codes(self) -> Ints:
        """Each training example's class, or -1 for one that the run lacks."""
        return self._coded(self.columns["gold"])

    @cached_property
    def class_counts(self) -> Ints | None:
        if "gold" not in self.columns or not isinstance(self._task, Labelled):
            return None
        gold = self.columns["gold"] if self.has_classes else parsed_literals(self.columns["gold"])
        codes = (
            self._coded(replace(gold, values=pc.list_flatten(gold.values))) if gold.is_list else self.codes
        )
        return np.bincount(codes[codes >= 0], minlength=len(self._task.labels))

    def label_of(self, row: int) -> str | None:
        if "gold" not in self.columns:
            return None
        code = self.codes[row] if self.has_classes else -1
        written: str = self.columns["gold"].take(np.array([row])).strings[0].as_py()
        return self._task.labels[code] if code >= 0 and isinstance(self._task, Labelled) else written

    @cached_property
    def shared_groups(self) -> leakage.SharedGroups | None:
        has_groups = "group" in self._run.columns and "group" in self.columns
        return (
            leakage.shared_groups(self._run.columns["group"], self.columns["group"]) if has_groups else None
        )

    @cached_property
    def late(self) -> leakage.LateTraining | None:
        ours, theirs = time_column(self._run.columns), time_column(self.columns)
        try:
            return None if ours is None or theirs is None else leakage.late_training(ours, theirs)
        except WorkbenchError as error:
            self._run.notices.warn("Times were not compared. {why}", why=error.message)
            return None
