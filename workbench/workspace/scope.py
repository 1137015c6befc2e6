"""What the names in a query mean for one run."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc

from workbench.analysis import leakage
from workbench.arrays import Mask
from workbench.query.fields import Field, Ids, Numbers, Sparse, Values
from workbench.runs import names as column_names
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.classification import Decisions
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.protocol import Outcome, Rule, Task
from workbench.workspace.identity import Identity

if TYPE_CHECKING:
    from workbench.workspace.selection import State
    from workbench.workspace.workspace import Workspace

_ALIASES = column_names.ALIASES | {"tags": "tag", "label": "gold", "conf": "confidence"}
_REVIEW_NAMES = ("tag", "tags", "note", "stale")


class RunFields:
    """The fields that no threshold or tag changes. Each is made once."""

    def __init__(self, run: Run, task: Task, identity: Identity, computed: Sequence[str]) -> None:
        self.size = len(run)
        self._run = run
        self.texts = {name: Values(column, is_prose=True) for name, column in task.texts.items()}
        taken = {"id", *self.texts, *computed, *_REVIEW_NAMES}
        carried = [run.columns[role] for role in ("group", "split", "grade") if role in run.columns]
        # A file's own `wer` or `note` must not pass for the one worked out here.
        self.metadata: dict[str, Column] = {
            f"meta.{column.name}" if column.name.casefold() in taken else column.name: column
            for column in (*run.columns.metadata, *carried)
            if not (column.name == "grade" and "grade" in computed)
        }
        makers: dict[str, Callable[[], Field]] = {
            "id": lambda: Ids(Values(run.columns["id"]), identity.find),
            **{name: partial(self.texts.__getitem__, name) for name in self.texts},
            **{name: partial(Values, column) for name, column in self.metadata.items()},
        }
        for role in ("group", "split"):
            if role in run.columns:
                makers.setdefault(role, partial(Values, run.columns[role]))
        if task.texts and "length" not in map(str.casefold, makers):
            makers["length"] = partial(_word_counts, next(iter(task.texts.values())))
        self.makers: Mapping[str, Callable[[], Field]] = {
            name: cache(maker) for name, maker in makers.items()
        }

    @property
    def has_training_texts(self) -> bool:
        return self._run.train is not None and "text" in self._run.train

    @cached_property
    def leaked(self) -> Mask:
        assert self._run.train is not None
        return leakage.copies(self._run.columns["text"], self._run.train["text"])


def _word_counts(column: Column) -> Field:
    words = pc.list_value_length(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(column.strings)))
    return Numbers(np.where(column.blank, 0, words.to_numpy()))


class Scope:
    """The run's fields, those of its outcome under one rule, and the review's."""

    def __init__(self, workspace: "Workspace", state: "State", outcome: Outcome, errors: Mask) -> None:
        self.size = workspace.fields.size
        self.reads_review = False
        self._workspace = workspace
        self._state = state
        self._fields = workspace.fields
        self._outcome = outcome
        self._annotations = workspace.annotations
        self._errors = errors

    @cached_property
    def _makers(self) -> dict[str, Callable[[], Field]]:
        computed = self._outcome.fields
        # The many per-class fields go last, so that completion offers the useful ones first.
        early = {name: maker for name, maker in computed.items() if not name.startswith("prob_")}
        return {**early, "tag": self._tags, "note": self._notes, **self._fields.makers, **computed}

    def _tags(self) -> Field:
        self.reads_review = True
        return Sparse(self.size, self._annotations.tagged)

    def _notes(self) -> Field:
        self.reads_review = True
        return Sparse(self.size, self._annotations.rows_by_note(), is_prose=True)

    def field_names(self) -> Sequence[str]:
        return list(self._makers)

    def resolve(self, name: str) -> str | None:
        """The field's proper name, given it in any case or by an alias."""
        if name in self._makers:
            return name
        by_plain = {column_names.plain(each): each for each in reversed(self._makers)}
        plain = column_names.plain(name)
        return by_plain.get(plain) or by_plain.get(name.casefold()) or by_plain.get(_ALIASES.get(plain, ""))

    def field(self, name: str) -> Field | None:
        proper = self.resolve(name)
        return None if proper is None else self._makers[proper]()

    @cached_property
    def _states(self) -> dict[str, Callable[[], Mask]]:
        task = self._workspace.task
        states: dict[str, Callable[[], Mask]] = {
            "error": lambda: self._errors,
            "correct": lambda: ~self._errors,
            "tagged": lambda: ~np.isnan(self._tags().sort_key()),
            "stale": lambda: self._reviewed(self._annotations.stale),
        }
        if isinstance(task, Labelled) and task.has_scores:
            states["flipped"] = self._flipped
        if self._fields.has_training_texts:
            states["leaked"] = lambda: self._fields.leaked
        return states

    def _reviewed(self, rows: Collection[int]) -> Mask:
        self.reads_review = True
        mask = np.zeros(self.size, bool)
        mask[list(rows)] = True
        return mask

    def _flipped(self) -> Mask:
        rule = self._state.rule
        now, before = self._outcome, self._workspace.outcome(rule.deciding_as(self._state.previous or Rule()))
        assert isinstance(now, Decisions | LabelDecisions) and isinstance(before, Decisions | LabelDecisions)
        return np.asarray((now.pred != before.pred).reshape(self.size, -1).any(axis=1))

    def state_names(self) -> Sequence[str]:
        return list(self._states)

    def state(self, name: str) -> Mask:
        return self._states[name]()

    def texts(self) -> Sequence[Field]:
        return list(self._fields.texts.values())
