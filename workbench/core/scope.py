"""What the names in a query mean for one run."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple, TypeVar

from workbench.arrays import Floats, Mask
from workbench.core import column_names
from workbench.core.annotations import Annotations
from workbench.core.query.fields import ColumnValues, Field, Numbers
from workbench.core.review_names import ReviewNames
from workbench.core.run_fields import RunFields
from workbench.core.state import State
from workbench.core.task.scored import Fields, Scored, States
from workbench.errors import Message
from workbench.progress import Progress

_ALIASES = column_names.ALIASES | {
    "tags": "tag",
    "label": "gold",
    "conf": "confidence",
    "neighbor": "neighbour",
}

SHADOWED_QUEUE = "review.queue"  # the place in the review queue, where a column has taken the name `queue`

T = TypeVar("T")


class Order(NamedTuple):
    key: Callable[[], Floats]  # for each example of the run; the highest is first
    said: str


class Extension:
    """What a feature adds to an open run: names for queries, warnings, and work to do beforehand."""

    warnings: Sequence[Message] = ()

    def __init__(self, workspace: Any, progress: Progress) -> None:
        """An extension is made as the last step of opening its workspace."""

    def fields(self, scope: "Scope") -> Fields:
        return {}

    def states(self, scope: "Scope") -> States:
        return {}

    def unlisted_field(self, scope: "Scope", name: str) -> Field | None:
        """A field that is too rare to offer as a completion."""
        return None

    def refined(self, name: str, field: Field) -> Field:
        """A field that it knows more about, or else the same one."""
        return field

    def number_names(self, scope: "Scope") -> Sequence[str]:
        """Those of its fields that are worth a histogram."""
        return ()

    def order(self, scope: "Scope", states: Collection[str]) -> Order | None:
        """How to list the examples of a query that names these states, if not the worst first."""
        return None

    def other_run(self, scope: "Scope") -> tuple[Any, Mask] | None:
        """The `Selection` of a run that this one is compared with, and the examples that both have."""
        return None

    def prepare(self, progress: Progress) -> None:
        """Do the slow work that an example's details can do without."""

    def log_opening(self, purpose: str, fingerprint: str) -> None:
        """Record what else this look at the run shows of a test split."""


class Scope:
    """The run's fields, those of its task under one choice of settings, the review's and the features'."""

    def __init__(
        self,
        run_fields: RunFields,
        annotations: Annotations,
        extensions: Sequence[Extension],
        state: State,
        scored: Scored,
        errors: Callable[[], Mask],
        with_rules: bool = True,
    ) -> None:
        self.size = run_fields.size
        self.chosen = state
        self.scored = scored
        self._errors = errors
        self.reads_review = False
        self.kept: dict[Extension, Any] = {}  # what each extension has worked out for this scope
        self.without_rules = partial(Scope, run_fields, annotations, extensions, state, scored, errors, False)
        self.review = ReviewNames(annotations, self.size, self.without_rules if with_rules else None)
        self._fields = run_fields
        self._annotations = annotations
        self._extensions = extensions

    @property
    def errors(self) -> Mask:
        return self._errors()

    @cached_property
    def _makers(self) -> Fields:
        """Every field, in the order in which completion offers them."""
        scored = self.scored
        review: Fields = {name: partial(self._of_review, make) for name, make in self.review.fields.items()}
        makers = {**scored.fields, "tag": review["tag"], "note": review["note"], **self._fields.makers}
        # A column of the file keeps its name from these rarer fields.
        for rarer in (review, scored.spare_fields, *(each.fields(self) for each in self._extensions)):
            makers |= {name: make for name, make in rarer.items() if name not in makers}
        if "queue" in self._fields.makers:  # as in many a table of tickets
            makers[SHADOWED_QUEUE] = review["queue"]
        return {**makers, **scored.fields, **scored.class_fields}

    def _of_review(self, make: Callable[[], T]) -> T:
        self.reads_review = True
        return make()

    @property
    def file_fields(self) -> set[str]:
        return set(self._fields.makers) - set(self.scored.fields)

    def field_names(self) -> Sequence[str]:
        return list(self._makers)

    def resolve(self, name: str) -> str | None:
        """The field's proper name, given it in any case or by an alias."""
        if name in self._makers:
            return name
        by_plain = {column_names.plain(each): each for each in reversed(list(self._makers))}
        plain = column_names.plain(name)
        return by_plain.get(plain) or by_plain.get(name.casefold()) or by_plain.get(_ALIASES.get(plain, ""))

    def field(self, name: str) -> Field | None:
        if (proper := self.resolve(name)) is not None:
            return reduce(
                lambda field, each: each.refined(proper, field), self._extensions, self._makers[proper]()
            )
        return next(filter(None, (each.unlisted_field(self, name) for each in self._extensions)), None)

    def numbers(self, name: str) -> Floats | None:
        """Each example's value, if the field is a number."""
        field = self.field(name)
        is_number = isinstance(field, Numbers) or (isinstance(field, ColumnValues) and field.is_numeric)
        return field.sort_key() if field is not None and is_number else None

    def number_names(self) -> list[str]:
        """The fields that are numbers. None is scored to find that out."""
        return [
            *(name for name in self._fields.makers if name != "id" and self.numbers(name) is not None),
            *(["passed"] if self._annotations.verdicts else []),
            *(name for name, make in self.scored.fields.items() if isinstance(make(), Numbers)),
            *(name for each in self._extensions for name in each.number_names(self)),
        ]

    @cached_property
    def _states(self) -> States:
        return {
            "error": lambda: self.errors,
            "correct": lambda: ~self.errors,
            **{name: partial(self._of_review, make) for name, make in self.review.states.items()},
            **self.scored.states(self.chosen.previous),
            **{name: make for each in self._extensions for name, make in each.states(self).items()},
        }

    def state_names(self) -> Sequence[str]:
        return list(self._states)

    def state(self, name: str) -> Mask:
        return self._states[name]()

    def texts(self) -> Sequence[Field]:
        return list(self._fields.texts.values())
