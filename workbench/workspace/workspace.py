"""A run, its task and its review, opened together."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Ints
from workbench.errors import Message, WorkbenchError, nearest
from workbench.options import Options
from workbench.progress import Progress
from workbench.review.location import review_path
from workbench.review.store import Store
from workbench.runs.column import encode
from workbench.runs.loading import load_run, showing
from workbench.runs.run import Run
from workbench.runs.source import stamp_of
from workbench.runs.splits import standard_name
from workbench.tasks import task_of
from workbench.workspace.annotations import Annotations
from workbench.workspace.identity import Identity
from workbench.workspace.redaction import door_of
from workbench.workspace.scope import RunFields
from workbench.workspace.selection import Selection, State

if TYPE_CHECKING:
    import pandas as pd


class Workspace:
    def __init__(self, run: Run) -> None:
        options = run.options
        self.run = run
        self.task = task_of(run)
        self.door = door_of(run, self.task)
        # The starting rule's outcome is asked for beside the current one's, to show the difference.
        self.outcome = lru_cache(3)(self.task.apply)
        self.identity = Identity(run)
        self.error_when = options.error_when or ""
        self.start = State(self.task.rule, options.where or "")
        self.fields = RunFields(run, self.task, self.identity, list(self.outcome(self.start.rule).fields))
        split = standard_name(run.split or "") if "split" in run.columns else ""
        self.annotations = Annotations(Store(self._review_path(), split), self.identity)

    @classmethod
    def open(
        cls, options: Options, progress: Progress | None = None, data: "pd.DataFrame | None" = None
    ) -> "Workspace":
        progress = progress or Progress()
        run = load_run(options, progress, data)
        progress.step("Scoring")
        with showing(run.columns):
            return cls(run)

    def _review_path(self) -> Path:
        run = self.run
        if run.options.review is not None:
            self.refuse_input(run.options.review)
            return run.options.review
        is_file = run.path is not None and (run.path.is_file() or run.path.is_dir())
        return review_path(run.path) if is_file else review_path(None, self.identity.content_hash())

    def refuse_input(self, path: Path) -> None:
        """Nothing is ever written over a file that the run was read from."""
        in_parts = path.suffix == ".parquet" and any(
            each.is_dir() and path.resolve().is_relative_to(each.resolve()) for each in self.run.inputs
        )
        if in_parts or (
            path.exists() and any(each.exists() and path.samefile(each) for each in self.run.inputs)
        ):
            raise WorkbenchError(
                "This is one of the run's own files, which are never written.",
                "Choose another path.",
                file=path,
            )

    def stamp_now(self) -> tuple[object, ...]:
        return stamp_of(self.run.inputs)

    def select(self, state: State | None = None) -> Selection:
        return Selection(self, state or self.start)

    def metric_names(self, wanted: Sequence[str] | None = None) -> list[str]:
        known = self.task.metric_names
        for name in wanted or ():
            if name not in known:
                raise WorkbenchError(
                    "This run has no metric {name}.", "{hint}", name=name, hint=nearest(name, known)
                )
        return list(dict.fromkeys(wanted or known))

    @cached_property
    def groups(self) -> Ints | None:
        """The unit that each example is resampled with. An example in no group is its own."""
        if (column := self.run.columns.get("group")) is None:
            return None
        codes, distinct = encode(column.strings)
        return np.where(column.blank, len(distinct) + np.arange(len(codes)), codes)

    @cached_property
    def checks(self) -> list[Message]:
        """Warnings that take work to find."""
        count = int(self.fields.leaked.sum()) if self.fields.has_training_texts else 0
        leaks = "{count:,} example(s) are in the train split too, but for case and spacing: see is:leaked."
        return [Message(leaks, count=count)] if count else []

    @property
    def warnings(self) -> list[Message]:
        absent, stale = self.annotations.absent, len(self.annotations.stale)
        about_review = {
            "{count:,} example(s) with tags or notes are not in this run. They stay in the review file.": absent,
            "{count:,} example(s) have changed since they were tagged: see is:stale. Tag again to confirm.": stale,
        }
        return [
            *self.run.notices.warnings,
            *(Message(text, count=n) for text, n in about_review.items() if n),
        ]
