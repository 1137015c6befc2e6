"""A run, its task and its review, opened together."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.analysis.flags import Flags
from workbench.analysis.mismatches import Words
from workbench.analysis.tuning import Tunable
from workbench.arrays import Ints
from workbench.errors import Message, Notices, WorkbenchError, nearest
from workbench.metrics.probability import top_k_in
from workbench.metrics.registry import METRICS
from workbench.options import Options
from workbench.progress import Progress
from workbench.review.location import review_path
from workbench.review.looks import Looks
from workbench.review.store import Store
from workbench.runs.column import encode
from workbench.runs.loading import load_run, showing
from workbench.runs.run import Run
from workbench.runs.source import stamp_of
from workbench.runs.splits import standard_name
from workbench.tasks import task_of
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.workspace.annotations import Annotations
from workbench.workspace.identity import Identity
from workbench.workspace.redaction import door_of
from workbench.workspace.rivals import Rival
from workbench.workspace.run_fields import RunFields
from workbench.workspace.searches import Searches
from workbench.workspace.selection import Selection, State
from workbench.workspace.test_log import TestLog
from workbench.workspace.training import Training
from workbench.workspace.validation import Validation

if TYPE_CHECKING:
    import pandas as pd


def _split_in_review(run: Run) -> str:
    """Its usual name, so that renaming val to dev loses nothing, unless the file has both."""
    if "split" not in run.columns or not run.split:
        return ""
    usual = standard_name(run.split)
    alike = [each for each in run.notices.choices.get("split", ()) if standard_name(each) == usual]
    return run.split if len(alike) > 1 else usual


class Workspace:
    def __init__(self, run: Run, progress: Progress | None = None) -> None:
        options, progress = run.options, progress or Progress()
        self.run = run
        self.identity = Identity(run)
        self.rows_by_key = lru_cache(2)(self.identity.rows_by_key)
        review = self._review_path(), _split_in_review(run)
        self.annotations = Annotations(Store(*review), self.identity)
        self.corrections = self.annotations.corrections if options.corrected else {}
        self.task = task_of(replace(run, corrections=self.corrections))
        self.door = door_of(run, self.task)
        # The starting rule's outcome is asked for beside the current one's, to show the difference.
        self.outcome = lru_cache(3)(self.task.apply)
        self.words, self.flags = lru_cache(4)(self._words), lru_cache(2)(self._flags)
        if options.objective and not options.tune_on:
            raise WorkbenchError("--objective needs a run to tune on.", "Pass --tune-on RUN.")
        self.validation = Validation(run, self.task, progress) if options.tune_on else None
        rule = self.task.rule
        if self.validation and isinstance(self.task, Tunable):
            rule = self.validation.applied_to(self.task)
        self.start = State(
            replace(rule, error_when=options.error_when or ""),
            options.where or "",
            margin=options.margin[-1] if options.margin else None,
            weights=options.weights,
        )
        self.fields = RunFields(run, self.task, self.identity, list(self.outcome(self.start.rule).fields))
        self.training = None if run.train is None else Training(run, run.train, self.task)
        self.searches = Searches(self)
        self.rivals = [Rival(self, path, progress) for path in options.against]
        if theirs := [rules for rival in self.rivals if (rules := rival.workspace.run.options.redact)]:
            self.door = door_of(run, self.task, theirs)
        self.identity.policy = self.door.policy
        self.test_log = TestLog(run, self.task, Looks(*review), rule)

    @classmethod
    def open(
        cls,
        options: Options,
        progress: Progress | None = None,
        data: "pd.DataFrame | None" = None,
        purpose: str = "",
    ) -> "Workspace":
        """With a `purpose`, this counts as a look, should the run be a test split."""
        progress = progress or Progress()
        run = load_run(options, progress, data)
        progress.step("Scoring")
        with showing(run.columns):
            workspace = cls(run, progress)
        if purpose and run.is_test:
            _ = workspace.select().n  # A mistake in the query shows nothing, and is no look.
            tuned_on = workspace.validation.name if workspace.validation else ""
            workspace.test_log.opened(purpose, workspace.start.rule, tuned_on)
            if workspace.rivals:
                workspace.test_log.record("compared", ", ".join(rival.name for rival in workspace.rivals))
        for other in (rival.workspace for rival in workspace.rivals if purpose):
            other.test_log.opened(f"{purpose}, against {run.name}", other.start.rule)
        return workspace

    @property
    def compares_on_test(self) -> bool:
        return any(self.test_log.applies or rival.workspace.test_log.applies for rival in self.rivals)

    def varied(self, progress: Progress, **changes: Any) -> "Workspace":
        """The same run under other options, such as `merge` or `corrected`. Its files are not read again."""
        run = self.run
        options, given = replace(run.options, **changes), replace(run.given, **changes)
        other = Workspace(
            replace(run, options=options, given=given, notices=Notices(choices=run.notices.choices)), progress
        )
        other.run = replace(other.run, notices=run.notices)
        return other

    def _words(self, steps: tuple[str, ...]) -> Words:
        assert isinstance(self.task, Generation)
        return Words(self.task.parallel(steps))

    def _flags(self, steps: tuple[str, ...]) -> Flags:
        assert isinstance(self.task, Generation)
        return Flags(self.task.parallel(steps), self.task.source(steps))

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
        options = self.run.options
        inputs = [*self.run.inputs, *filter(None, [options.tune_on])]
        if in_parts or (path.exists() and any(each.exists() and path.samefile(each) for each in inputs)):
            raise WorkbenchError(
                "This is one of the run's own files, which are never written.",
                "Choose another path.",
                file=path,
            )

    def prepare(self, progress: Progress) -> None:
        """Do the slow work that an example's details can do without."""
        if self.training:
            self.training.prepare(progress)

    def digest(self) -> str:
        """The SHA-256 of the file of predictions. Without one that is as it was read, a hash of its examples."""
        run = self.run
        if run.path is None or not run.path.is_file() or self.stamp_now() != run.stamp:
            return (
                hashlib.sha256(self.identity.content_hash().encode()).hexdigest()
                + " (of up to 1,000 examples)"
            )
        with run.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def stamp_now(self) -> tuple[object, ...]:
        return stamp_of(self.run.inputs)

    def select(self, state: State | None = None) -> Selection:
        return Selection(self, state or self.start)

    def metric_names(self, wanted: Sequence[str] | None = None) -> list[str]:
        known = self.task.metric_names
        extra = self.task.on_request(wanted or ()) if isinstance(self.task, Generation) else []
        ranks_classes = isinstance(self.task, Classification) and self.task.probs is not None
        for name in wanted or ():
            if name not in (*known, *extra) and not (ranks_classes and top_k_in(name)):
                unused = (
                    each
                    for each in self.run.notices.warnings
                    if "not used" in each.template and name in METRICS
                )
                hint = next(unused, None) or nearest(name, [*known, *extra])
                raise WorkbenchError("This run has no metric {name}.", "{hint}", name=name, hint=hint)
        return list(dict.fromkeys(wanted or known))

    @cached_property
    def groups(self) -> Ints | None:
        """The unit that each example is resampled with. An example in no group is its own."""
        if (column := self.run.columns.get("group")) is None:
            return None
        codes, distinct = encode(column.strings)
        return np.where(column.blank, len(distinct) + np.arange(len(codes)), codes)

    @property
    def warnings(self) -> list[Message]:
        absent, stale = self.annotations.absent, len(self.annotations.stale)
        about_review = {
            "{count:,} example(s) with tags or notes (is|are) not in this run. "
            "(It stays|They stay) in the review file.": absent,
            "{count:,} example(s) (has|have) changed since (it was|they were) tagged: see is:stale. "
            "Tag again to confirm.": stale,
            "{count:,} example(s) (was|were) reviewed when the file had other splits. "
            "To bring that here, use tags --import {file}": self.annotations.stranded,
        }
        return [
            *self.run.notices.warnings,
            *(self.validation.warnings if self.validation else ()),
            *(warning for rival in self.rivals for warning in rival.warnings),
            *filter(None, [self.test_log.failure]),
            *(Message(text, count=n, file=self.annotations.path) for text, n in about_review.items() if n),
        ]
