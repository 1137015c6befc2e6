"""What the names in a query mean for one run."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc

from workbench.analysis import leakage
from workbench.analysis.agreement import rank_gaps
from workbench.analysis.flags import FLAGS
from workbench.arrays import Floats, Mask
from workbench.privacy import Door
from workbench.query.fields import Field, Ids, Numbers, Sparse, Values
from workbench.query.occurrences import Lazy
from workbench.runs import names as column_names
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.classification import Decisions
from workbench.tasks.generation import Generated
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.protocol import Outcome, Rule, Task
from workbench.workspace.identity import Identity

if TYPE_CHECKING:
    from workbench.workspace.selection import State
    from workbench.workspace.workspace import Workspace

_ALIASES = column_names.ALIASES | {"tags": "tag", "label": "gold", "conf": "confidence"}
VERSUS = ".vs."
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

    def is_hidden(self, name: str, door: Door) -> bool:
        """Whether redaction hides most of a metadata column, going by some of its values."""
        if door.raw or (column := self.metadata.get(name)) is None:
            return False
        rows = np.flatnonzero(~column.blank)
        sample = column.take(rows[:: max(1, len(rows) // 20)]).strings.to_pylist()
        return 4 * sum(bool(door.policy.cell_spans(name, each)) for each in sample) > len(sample)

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
        makers = {**early, "tag": self._tags, "note": self._notes, **self._fields.makers}
        return (
            makers
            | {name: partial(Lazy, make) for name, make in self._slow_fields().items() if name not in makers}
            | {**computed}
        )

    def _slow_fields(self) -> dict[str, Callable[[], Field]]:
        if not self._compares_texts:
            return {}
        words = partial(self._workspace.words, self._state.rule.normalize)
        return {
            "edit": lambda: words().edits,
            "extra": lambda: words().extra,
            "missed": lambda: words().missed,
            "missed_frequency": lambda: words().missed_frequencies,
            "edit_fifth": lambda: words().positions,
        }

    @property
    def _compares_texts(self) -> bool:
        return isinstance(self._outcome, Generated) and self._outcome.task.is_parallel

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
        if proper is not None:
            return self._makers[proper]()
        sides = [self.numbers(side) for side in name.split(VERSUS)] if name.count(VERSUS) == 1 else [None]
        return None if sides[0] is None or sides[1] is None else Numbers(rank_gaps(sides[0], sides[1]))

    def numbers(self, name: str) -> Floats | None:
        """Each example's value, if the field is a number."""
        field = self.field(name)
        is_number = isinstance(field, Numbers) or (isinstance(field, Values) and field.is_numeric)
        return field.sort_key() if field is not None and is_number else None

    def number_names(self) -> list[str]:
        """The fields that are numbers. None is scored to find that out."""
        own = [
            name
            for name, make in self._outcome.fields.items()
            if not name.startswith("prob_") and isinstance(make(), Numbers)
        ]
        return [
            *(name for name in self._fields.makers if name != "id" and self.numbers(name) is not None),
            *own,
        ]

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
        if self._compares_texts:
            flags = partial(self._workspace.flags, self._state.rule.normalize)
            names = (name for name, flag in FLAGS.items() if "text" in task.texts or not flag.needs_source)
            states |= {name: partial(lambda each: flags().mask(each), name) for name in names}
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
