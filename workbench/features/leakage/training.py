"""The training examples beside a run, and the slow searches that set the two against each other."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import cast

import numpy as np

from workbench.arrays import Floats, Ints, mask_at, values_at
from workbench.core.column import Column
from workbench.core.query.fields import Field, Labels
from workbench.core.query.occurrences import Lazy, LazyNumbers
from workbench.core.run import Columns
from workbench.core.scope import Extension, Scope
from workbench.core.task.capabilities import INPUT_TEXT, LABELS
from workbench.core.task.scored import Fields, States
from workbench.core.task.task import Task
from workbench.core.text.neighbours import TrainingIndex
from workbench.core.workspace import Workspace
from workbench.errors import Message, WorkbenchError
from workbench.features.embeddings.encoder import SentenceEncoder
from workbench.features.embeddings.vectors import Embeddings
from workbench.features.leakage.matching import COPIES, KINDS, Leaks, find_leaks
from workbench.features.leakage.overlaps import conflicts, late_training, shared_groups
from workbench.features.leakage.paraphrases import Unread, past_the_limit, with_paraphrases
from workbench.progress import Once, Progress
from workbench.readers.training import time_column

NEAR = 90
NONE = "(none)"


class Training:
    """The training examples. Each search of them is done when it is first wanted."""

    def __init__(self, task: Task, columns: Columns, encoder: Callable[[], SentenceEncoder | None]) -> None:
        run = task.run
        self.columns = columns
        self._run, self._task = run, task
        # A transcript has no text but its reference, and a speech corpus calls that its text.
        self.role = task.get(INPUT_TEXT) or ""
        self.texts = columns.get(self.role) or (columns.get("text") if self.role else None)
        self._encoder = encoder
        self.unread: Unread | None = None  # once paraphrases have been looked for
        self.leaks = Once(self._leaks)
        self.index = Once(lambda progress: TrainingIndex(self._pair[1], progress))
        self.unseen = Once(lambda progress: self.index(progress).unseen_counts(self._pair[0], progress))
        self.neighbours = Once(lambda progress: self.index(progress).nearest(self._pair[0], progress))

    @property
    def _pair(self) -> tuple[Column, Column]:
        assert self.texts is not None
        return self._task.texts[self.role], self.texts

    @property
    def has_texts(self) -> bool:
        return self.texts is not None

    @property
    def too_many(self) -> Message | None:
        """Why paraphrases are not looked for, although there is an encoder."""
        is_asked = self.has_texts and self._encoder()
        return past_the_limit(len(self._run), len(self.columns)) if is_asked else None

    @property
    def kinds(self) -> Sequence[str]:
        """Those that are looked for."""
        return KINDS if self._encoder() and not self.too_many else COPIES

    def _leaks(self, progress: Progress) -> Leaks:
        leaks = find_leaks(*self._pair, progress, self._run.options.similarity or NEAR)
        if (encoder := self._encoder()) and not self.too_many:
            leaks, self.unread = with_paraphrases(leaks, *self._pair, encoder, progress)
        return leaks

    def label_of(self, row: int) -> str | None:
        if "gold" not in self.columns:
            return None
        labelling = self._task.get(LABELS)
        if labelling and (codes := labelling.training_labels()) is not None and codes[row] >= 0:
            return labelling.labels[int(codes[row])]
        return cast(str, self.columns["gold"].take(np.array([row])).strings[0].as_py())

    @cached_property
    def shared_groups(self) -> Ints | None:
        has_groups = "group" in self._run.columns and "group" in self.columns
        return shared_groups(self._run.columns["group"], self.columns["group"]) if has_groups else None

    @cached_property
    def late(self) -> Ints | None:
        ours, theirs = time_column(self._run.columns), time_column(self.columns)
        try:
            return None if ours is None or theirs is None else late_training(ours, theirs)
        except WorkbenchError as error:
            self._run.notices.warn("Times were not compared. {why}", why=error.message)
            return None


class Leakage(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        run, task = workspace.run, workspace.task
        self._task, self._size = task, len(run)
        self.training = None
        if run.train is not None:
            # The other extensions are there only once the workspace is open.
            self.training = Training(task, run.train, lambda: workspace.extension(Embeddings).encoder)
        # By the name of their state: the searches that need only the run.
        self.searches: dict[str, Once[Ints]] = {}
        if (labelling := task.get(LABELS)) and "text" in task.texts:
            self.searches["conflicting"] = Once(
                lambda progress: conflicts(workspace.fields.split["text"], labelling.gold, progress)
            )
        if (role := task.get(INPUT_TEXT)) and (others := run.other_texts) is not None:
            search = partial(find_leaks, task.texts[role], others)
            self.searches["in-other-split"] = Once(
                lambda progress: search(progress, run.options.similarity or NEAR).rows
            )

    def prepare(self, progress: Progress) -> None:
        if self.training and self.training.has_texts:
            self.training.index(progress)
            self.training.leaks(progress)

    def _named(self, codes: Ints | Floats, names: Sequence[str], find: Callable[[str], int | None]) -> Field:
        """A code of -1 is none of them."""
        return Labels(codes.astype(np.int64) % (len(names) + 1), (*names, NONE), find, self._task.policy)

    def fields(self, scope: Scope) -> Fields:
        training, size = self.training, self._size
        if training is None or not training.has_texts:
            return {}
        leaks = training.leaks

        def kinds() -> Field:
            codes = values_at(leaks().rows, leaks().kinds, size, -1)
            return self._named(codes, training.kinds, lambda name: None)

        def similarities() -> Floats:
            return values_at(leaks().rows, leaks().similarities / 100, size)

        fields: dict[str, Callable[[], Field]] = {"leak": partial(Lazy, kinds)}
        fields |= {
            "leak_similarity": partial(LazyNumbers, similarities),
            "unseen": partial(LazyNumbers, training.unseen),
        }
        if (labelling := self._task.get(LABELS)) and (codes := labelling.training_labels()) is not None:
            fields["neighbour"] = lambda: Lazy(
                lambda: self._named(training.neighbours().vote(codes), labelling.labels, labelling.find_label)
            )
        return fields

    def states(self, scope: Scope) -> States:
        rows: dict[str, Callable[[], Ints]] = dict(self.searches)
        if training := self.training:
            if training.has_texts:
                rows["leaked"] = lambda: training.leaks().rows
            if (groups := training.shared_groups) is not None:
                rows["shared-group"] = lambda: groups
            if (late := training.late) is not None:
                rows["before-training"] = lambda: late
        return {name: partial(lambda find: mask_at(find(), self._size), find) for name, find in rows.items()}
