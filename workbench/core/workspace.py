"""A run, its task and its review, opened together."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from workbench.arrays import Ints
from workbench.core.annotations import Annotations
from workbench.core.column import encode
from workbench.core.column_names import plain, standard_name
from workbench.core.identity import Identity
from workbench.core.moved_review import Whereabouts
from workbench.core.penalties import by_tag
from workbench.core.run import Run, stamp_of
from workbench.core.run_fields import RunFields
from workbench.core.run_redactor import policy_of, with_public_names
from workbench.core.scope import Extension
from workbench.core.state import State
from workbench.core.tagged_parts import TaggedPart, placed
from workbench.core.task.capabilities import ENTITIES
from workbench.core.task.task import Task
from workbench.core.test_split_log import TestSplitLog
from workbench.errors import Message, Notices, WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText
from workbench.redaction.policy import Policy
from workbench.review.location import review_path, shown_path
from workbench.review.looks import Looks
from workbench.review.store import Store

E = TypeVar("E", bound=Extension)
Feature = Callable[["Workspace", Progress], Extension]
_GROUP_WORDS = frozenset(
    {"speaker", "author", "user", "customer", "patient", "subject", "site", "session", "call", "conversation"}
    | {
        "talk",
        "document",
        "article",
        "video",
        "task",
        "question",
        "prompt",
        "source",
        "language",
        "recording",
        "domain",
    }
)


def _split_in_review(run: Run) -> str:
    """The split's usual name, so that renaming val to dev loses nothing, unless the file has both."""
    if "split" not in run.columns or not run.split:
        return ""
    usual = standard_name(run.split)
    alike = [each for each in run.notices.choices.get("split", ()) if standard_name(each) == usual]
    return run.split if len(alike) > 1 else usual


def _on_disk(run: Run) -> Path | None:
    return run.path if run.path is not None and (run.path.is_file() or run.path.is_dir()) else None


class Workspace:
    def __init__(
        self,
        run: Run,
        kind: type[Task],
        features: Sequence[Feature],
        progress: Progress,
        beside: Task | None = None,
    ) -> None:
        options = run.options
        self.run = run
        self.features = features
        self.identity = Identity(run)
        review = self._review_path(), _split_in_review(run)
        place = Whereabouts(None if options.review else _on_disk(run), review[0])
        self._brought_along = place.bring_along()
        place.remember()
        store = Store(*review, after_write=place.remember)
        self.annotations = annotations = Annotations(store, self.identity)
        self._left_behind = place.left_behind(self.identity, annotations.is_empty)
        if options.corrected:
            annotations.require()
        self.corrections = self.annotations.corrections if options.corrected else {}
        self._kind = kind
        self.task = kind.opened(replace(run, corrections=self.corrections), beside)
        self._placed = lru_cache(1)(lambda revision: placed(self.annotations.parts, self.task.texts))
        self._runs_beside: list[Run] = []
        self._redact_under(policy_of(run, self.task), progress)
        self.task.prepare(progress)
        self.redact_with(self.task.runs_read, progress)
        self.start = State(
            replace(self.task.settings, error_when=options.error_when or ""),
            options.where or "",
            margin=options.margin[-1] if options.margin else None,
            metrics=options.shown_metrics,
            weights=options.weights,
        )
        scored = self.task.scored(self.start.settings)
        texts = {**self.task.texts, **self.task.searched}
        self.fields = RunFields(run, texts, self.identity, [*scored.fields, *scored.class_fields])
        self.test_log = TestSplitLog(self.task, Looks(*review, after_write=place.remember), annotations)
        self.extensions = [feature(self, progress) for feature in features]

    def redact_with(self, runs: Sequence[Run], progress: Progress, tasks: Sequence[Task] = ()) -> None:
        """Hide as well what these runs hide, since parts of them are shown beside this one."""
        self._runs_beside += runs
        theirs = [each.options.redact for each in self._runs_beside if each.options.redact]
        taggers = [each for each in tasks if each.get(ENTITIES)]
        if theirs or taggers:
            self._redact_under(policy_of(self.run, self.task, theirs, taggers), progress)
        else:
            self._redact_under(self.task.policy, progress)

    def _redact_under(self, policy: Policy, progress: Progress) -> None:
        policy = with_public_names(policy, [self.run, *self._runs_beside], self.task)
        self.redactor = Redactor(raw=bool(self.run.options.raw), policy=policy)
        self.task.policy = self.identity.policy = policy
        progress.turn_to(policy)

    def extension(self, kind: type[E]) -> E:
        return next(each for each in self.extensions if isinstance(each, kind))

    def sibling(self, run: Run, progress: Progress, beside: Task | None = None) -> "Workspace":
        """Another run of the same task, with the same features."""
        return Workspace(run, self._kind, self.features, progress, beside)

    def varied(self, progress: Progress, **changes: Any) -> "Workspace":
        """The same run under other options, such as `merge` or `corrected`. Its files are not read again."""
        run = self.run
        options, given = run.options.but(**changes), run.given.but(**changes)
        other = self.sibling(
            replace(run, options=options, given=given, notices=Notices(choices=run.notices.choices)), progress
        )
        other.run = replace(other.run, notices=run.notices)
        return other

    def _review_path(self) -> Path:
        run = self.run
        if run.options.review is not None:
            self.refuse_input(run.options.review)
            return run.options.review
        return review_path(run.path) if _on_disk(run) else review_path(None, self.identity.content_hash())

    def refuse_input(self, path: Path) -> None:
        """Nothing is ever written over a file that the run was read from."""
        in_parts = path.suffix == ".parquet" and any(
            each.is_dir() and path.resolve().is_relative_to(each.resolve()) for each in self.run.inputs
        )
        given = (each if isinstance(each, tuple) else (each,) for _, each in self.run.options.of_tasks)
        inputs = [*self.run.inputs, *(each for values in given for each in values if isinstance(each, Path))]
        if in_parts or (
            os.access(path, os.F_OK) and any(each.exists() and path.samefile(each) for each in inputs)
        ):
            raise WorkbenchError(
                "This is one of the run's own files, which are never written.",
                "Choose another path.",
                file=path,
            )

    def prepare(self, progress: Progress) -> None:
        for extension in self.extensions:
            extension.prepare(progress)

    def digest(self) -> str:
        return self.identity.digest()

    def stamp_now(self) -> tuple[object, ...]:
        return stamp_of(self.run.inputs)

    @property
    def tagged_parts(self) -> Mapping[int, Sequence[TaggedPart]]:
        return self._placed(self.annotations.revision)

    @property
    def penalties(self) -> Mapping[int, Mapping[str, float]]:
        """Those of the rated examples, by tag."""
        return by_tag(self.annotations, self.tagged_parts)

    @cached_property
    def groups(self) -> Ints | None:
        """Each example's group. One that has none is its own."""
        if (column := self.run.columns.get("group")) is None:
            return None
        codes, distinct = encode(column.strings)
        return np.where(column.blank, len(distinct) + np.arange(len(codes)), codes)

    @property
    def facts(self) -> list[str]:
        """The words that follow the run's name."""
        return [*self.task.facts, *([] if self.task.weights is None else ["weighted"])]

    @property
    def group_noun(self) -> str:
        """What the groups are, such as "speakers". Only a known word is taken from the column's name."""
        word = plain(self.run.columns["group"].name).removesuffix("id").rstrip("_s")
        return f"{word}s" if word in _GROUP_WORDS else "groups"

    @property
    def shown_review_path(self) -> SafeText:
        return shown_path(self.annotations.path).render(self.redactor)

    @property
    def review_warnings(self) -> list[Message]:
        """Those about the review as a whole."""
        annotations = self.annotations
        unread = annotations.failure and Message(
            "The tags and notes could not be loaded. {why}", why=annotations.failure
        )
        elsewhere = None if annotations.is_changed_here else self._left_behind
        return [each for each in (unread, self._brought_along, elsewhere) if each]

    @property
    def warnings(self) -> list[Message]:
        absent, stale = self.annotations.absent, len(self.annotations.stale)
        about_review = {
            "{count:,} example(s) with tags or notes (is|are) not in this run. "
            "(It stays|They stay) in the review file.": absent,
            "{count:,} example(s) (has|have) changed since (it was|they were) tagged: see is:stale. "
            "Tag again to confirm.": stale,
            "{count:,} example(s) (was|were) reviewed when the file had other splits. "
            "To bring that here, use tags --import {review}": self.annotations.stranded,
        }
        return [
            *self.review_warnings,
            *self.run.notices.warnings,
            *self.task.warnings,
            *(warning for extension in self.extensions for warning in extension.warnings),
            *filter(None, [self.test_log.failure]),
            *(
                Message(text, count=n, review=shown_path(self.annotations.path))
                for text, n in about_review.items()
                if n
            ),
        ]
