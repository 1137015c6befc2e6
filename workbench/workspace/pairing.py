"""This run and another under one rule: what the other adds to the query language."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Mask
from workbench.errors import WorkbenchError, nearest
from workbench.metrics.registry import METRICS
from workbench.query.fields import Field, Labels, Numbers
from workbench.query.occurrences import LazyNumbers, Within
from workbench.runs.column import to_mask
from workbench.tasks.classification import Decisions
from workbench.tasks.generation import Generated
from workbench.tasks.multilabel import LabelDecisions
from workbench.tasks.protocol import Outcome
from workbench.workspace.rivals import Rival, places_in

if TYPE_CHECKING:
    from workbench.workspace.scope import Scope
    from workbench.workspace.selection import Selection, State

_USUAL_MARGINS = {"grade": 0.0, "wer": 0.05, "perplexity": 0.0, "abs_residual": 0.0, "mistakes": 0.0}
_LOWER_IS_BETTER = ("edits", "abs_residual", "mistakes", "loss", "gold_rank")
CHANGES = ("fixed", "broken", "both-wrong", "both-right")


def is_lower_better(name: str) -> bool:
    return name in _LOWER_IS_BETTER or (name in METRICS and not METRICS[name].higher_is_better)


class Pairing:
    def __init__(self, rival: Rival, state: "State", scope: "Scope", outcome: Outcome, errors: Mask) -> None:
        self.rival = rival
        self.shared = rival.shared
        self._state, self._scope, self._outcome, self._errors = state, scope, outcome, errors

    @cached_property
    def other(self) -> "Selection":
        """The whole of the other run. A threshold that is moved here moves there too."""
        workspace = self.rival.workspace
        return workspace.select(replace(workspace.start, rule=self.rival.carry.rule(self._state.rule)))

    def field(self, name: str) -> Field | None:
        field = self.other.scope.field(name)
        if isinstance(field, Numbers):
            return LazyNumbers(Within(field, self.shared).sort_key)
        ours = self._scope.field(name) if isinstance(field, Labels) else None
        if isinstance(field, Labels) and isinstance(ours, Labels):
            # A label that only this run has is no mistake in a query: it just matches nothing.
            field = replace(
                field, names=[*field.names, *(each for each in ours.names if field.find(each) is None)]
            )
        return None if field is None else Within(field, self.shared)

    def _own_field(self, name: str) -> Field:
        field = self.field(name)
        assert field is not None
        return field

    def delta(self, name: str) -> Floats:
        ours, theirs = self._scope.numbers(name), self.other.scope.numbers(name)
        assert ours is not None and theirs is not None
        with np.errstate(invalid="ignore"):
            return np.where(self.shared, np.round(theirs - ours, 12), np.nan)

    @cached_property
    def score_names(self) -> list[str]:
        """The per-example numbers that both runs have."""
        sides = [each.fields for each in (self._outcome, self.other.outcome)]
        shared = (
            name for name in sides[0] if name in sides[1] and name != "gold" and not name.startswith("prob_")
        )
        return [name for name in shared if isinstance(sides[0][name](), Numbers)]

    def fields(self) -> dict[str, Callable[[], Field]]:
        own = [
            *(name for name in ("pred", "hypothesis") if self.other.scope.resolve(name) == name),
            *self.score_names,
        ]
        return {
            **{f"b.{name}": partial(self._own_field, name) for name in own},
            **{f"delta.{name}": partial(LazyNumbers, partial(self.delta, name)) for name in self.score_names},
        }

    @cached_property
    def margin(self) -> tuple[str, float] | None:
        """None where better only means fixed."""
        if self._state.margin is None:
            return next(((name, x) for name, x in _USUAL_MARGINS.items() if name in self.score_names), None)
        name, size = self._state.margin
        name = name or next((each for each in (*_USUAL_MARGINS, "gold_prob") if each in self.score_names), "")
        if name not in self.score_names:
            raise WorkbenchError(
                "The two runs have no score {name} to take a margin on.",
                "{hint}",
                name=name,
                hint=nearest(name, self.score_names),
            )
        return name, abs(size)

    def _gains(self, sign: int) -> Mask:
        if self.margin is None:
            return self.change(CHANGES[sign < 0])
        name, size = self.margin
        return np.asarray(sign * (-1 if is_lower_better(name) else 1) * self.delta(name) > size)

    def change(self, name: str) -> Mask:
        was_wrong, is_wrong = name in ("fixed", "both-wrong"), name in ("broken", "both-wrong")
        return np.asarray(self.shared & (self._errors == was_wrong) & (self.other.errors == is_wrong))

    def _same_answer(self) -> Mask:
        ours, theirs = self._outcome, self.other.outcome
        if isinstance(ours, Decisions) and isinstance(theirs, Decisions):
            return np.asarray(ours.pred == places_in(ours.task, theirs.task)[theirs.pred])
        if isinstance(ours, LabelDecisions) and isinstance(theirs, LabelDecisions):
            places = places_in(ours.task, theirs.task)
            common = (ours.pred[:, places[places >= 0]] & theirs.pred[:, places >= 0]).sum(axis=1)
            return np.asarray((common == ours.pred.sum(axis=1)) & (common == theirs.pred.sum(axis=1)))
        if isinstance(ours, Generated) and isinstance(theirs, Generated):
            outputs = [each.task.texts.get("hypothesis") for each in (ours, theirs)]
            if outputs[0] is None or outputs[1] is None:
                return np.zeros(len(self.shared), bool)
            return to_mask(
                pc.equal(
                    outputs[0].strings.cast(pa.large_string()), outputs[1].strings.cast(pa.large_string())
                )
            )
        return np.asarray(self.delta("pred") == 0)

    def states(self) -> dict[str, Callable[[], Mask]]:
        return {
            **{name: partial(self.change, name) for name in CHANGES},
            "same-answer": lambda: self._same_answer() & self.shared,
            "better": partial(self._gains, 1),
            "worse": partial(self._gains, -1),
            "compared": lambda: self.shared,
        }
