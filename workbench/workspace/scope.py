"""What the names in a query mean for one run."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from workbench.analysis.agreement import rank_gaps
from workbench.analysis.flags import FLAGS
from workbench.arrays import Floats, Mask
from workbench.metrics.normalizing import Normalizer
from workbench.query.fields import Field, Numbers, Values
from workbench.query.occurrences import Lazy
from workbench.runs import names as column_names
from workbench.tasks.classification import Decisions
from workbench.tasks.generation import Generated
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.protocol import Outcome, Rule
from workbench.workspace.pairing import Pairing
from workbench.workspace.review_names import ReviewNames

if TYPE_CHECKING:
    from workbench.workspace.selection import State
    from workbench.workspace.workspace import Workspace

_ALIASES = column_names.ALIASES | {
    "tags": "tag",
    "label": "gold",
    "conf": "confidence",
    "neighbor": "neighbour",
}
VERSUS = ".vs."
T = TypeVar("T")


class Scope:
    """The run's fields, those of its outcome under one rule, and the review's."""

    def __init__(
        self, workspace: "Workspace", state: "State", outcome: Outcome, errors: Mask, with_rules: bool = True
    ) -> None:
        self.size = workspace.fields.size
        self.reads_review = False
        self._workspace = workspace
        self._state = state
        self._fields = workspace.fields
        self._outcome = outcome
        plain = partial(Scope, workspace, state, outcome, errors, with_rules=False)
        self.review = ReviewNames(workspace, plain if with_rules else None)
        self._errors = errors

    @cached_property
    def _makers(self) -> dict[str, Callable[[], Field]]:
        computed = self._outcome.fields
        # The many per-class fields go last, so that completion offers the useful ones first.
        early = {name: maker for name, maker in computed.items() if not name.startswith("prob_")}
        review: dict[str, Callable[[], Field]] = {
            name: partial(self._of_review, make) for name, make in self.review.fields.items()
        }
        # A column of the file keeps its name from the review's rarer fields.
        makers = {**early, "tag": review["tag"], "note": review["note"], **self._fields.makers}
        makers |= {name: make for name, make in review.items() if name not in makers}
        more: dict[str, Callable[[], Field]] = {
            **{name: partial(Lazy, make) for name, make in self._slow_fields().items()},
            **self._workspace.searches.fields(),
            **(self.rival.fields() if self.rival else {}),
        }
        return makers | {name: make for name, make in more.items() if name not in makers} | {**computed}

    @cached_property
    def rival(self) -> Pairing | None:
        rivals = self._workspace.rivals
        return (
            Pairing(rivals[self._state.rival], self._state, self, self._outcome, self._errors)
            if rivals
            else None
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

    def _of_review(self, make: Callable[[], T]) -> T:
        self.reads_review = True
        return make()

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
        if self.rival and name.startswith("b.") and VERSUS not in name:
            return self.rival.field(name[2:])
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
            *["passed"] * bool(self._workspace.annotations.verdicts),
            *own,
            *(name for name in self._makers if name.startswith("delta.")),
        ]

    @cached_property
    def _states(self) -> dict[str, Callable[[], Mask]]:
        task = self._workspace.task
        states: dict[str, Callable[[], Mask]] = {
            "error": lambda: self._errors,
            "correct": lambda: ~self._errors,
            **{name: partial(self._of_review, make) for name, make in self.review.states.items()},
        }
        if isinstance(task, Labelled) and task.has_scores:
            states["flipped"] = self._flipped
        if self._compares_texts:
            flags = partial(self._workspace.flags, self._state.rule.normalize)
            names = (name for name, flag in FLAGS.items() if "text" in task.texts or not flag.needs_source)
            states |= {name: partial(lambda each: flags().mask(each), name) for name in names}
            states["partly-formatting"] = self._partly_formatting
        return states | self._workspace.searches.states() | (self.rival.states() if self.rival else {})

    def _partly_formatting(self) -> Mask:
        written, bare = (self._workspace.words(steps) for steps in ((), Normalizer(["lower", "punct"]).steps))
        return np.asarray(bare.edit_totals - bare.spacing_edits < written.edit_totals)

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
