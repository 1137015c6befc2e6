"""This run and another under one rule: what the other adds to the query language."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import cast

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.query.fields import Field, Labels, Numbers
from workbench.core.query.occurrences import LazyNumbers, Within
from workbench.core.scope import Extension, Order, Scope
from workbench.core.selection import Selection
from workbench.core.task.scored import Fields, States
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError, unknown
from workbench.features.compare.agreement import ALWAYS_WRONG, RUNS_WRONG, SAME_MISTAKE, Agreement
from workbench.features.compare.compared_runs import ComparedRun
from workbench.features.compare.names import told_apart
from workbench.features.compare.reading import read_compared
from workbench.features.scores.agreement import VERSUS
from workbench.progress import Progress

CHANGES = ("fixed", "broken", "both-wrong", "both-right")


class Pairing:
    def __init__(self, compared: ComparedRun, scope: Scope) -> None:
        self.compared = compared
        self.shared = compared.shared
        self._scope, self._state, self._task = scope, scope.chosen, compared.workspace.task

    @cached_property
    def other(self) -> Selection:
        """The whole of the other run. A threshold that is moved here moves there too."""
        workspace = self.compared.workspace
        return Selection(
            workspace, replace(workspace.start, settings=self.compared.mapping.settings(self._state.settings))
        )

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

    def _listed_field(self, name: str) -> Field:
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
        sides = [each.fields for each in (self._scope.scored, self.other.scored)]
        shared = (name for name in sides[0] if name in sides[1] and name != "gold")
        return [name for name in shared if isinstance(sides[0][name](), Numbers)]

    def fields(self) -> Fields:
        theirs = [
            *(name for name in ("pred", "hypothesis") if self.other.scope.resolve(name) == name),
            *self.score_names,
        ]
        return {
            **{f"b.{name}": partial(self._listed_field, name) for name in theirs},
            **{f"delta.{name}": partial(LazyNumbers, partial(self.delta, name)) for name in self.score_names},
        }

    @cached_property
    def margin(self) -> tuple[str, float] | None:
        """The score and the difference that make an example better, or None where better means fixed."""
        usual = {name: x for name, x in self._task.margins.items() if name in self.score_names}
        if self._state.margin is None:
            return next(((name, x) for name, x in usual.items() if x is not None), None)
        name, size = self._state.margin
        name = name or next(iter(usual), "")
        if name not in self.score_names:
            raise unknown("The two runs have no score {name} to take a margin on.", name, self.score_names)
        return name, abs(size)

    @property
    def told_by(self) -> str:
        """The score that says by how much an example is better or worse."""
        usual = (name for name in ("cost", *self._task.margins) if name in self.score_names)
        name = self.margin[0] if self.margin else next(usual, "")
        # A mark of 0 or 1 would leave them all tied.
        return finer if (finer := self._task.finer_scores.get(name, "")) in self.score_names else name

    def _gains(self, sign: int) -> Mask:
        if self.margin is None:
            return self.change(CHANGES[sign < 0])
        name, size = self.margin
        return np.asarray(
            sign * (1 if self._task.describe(name).higher_is_better else -1) * self.delta(name) > size
        )

    def change(self, name: str) -> Mask:
        was_wrong, is_wrong = name in ("fixed", "both-wrong"), name in ("broken", "both-wrong")
        return np.asarray(self.shared & (self._scope.errors == was_wrong) & (self.other.errors == is_wrong))

    def states(self) -> States:
        return {
            **{name: partial(self.change, name) for name in CHANGES},
            "same-answer": lambda: self._scope.scored.same_answer(self.other.scored) & self.shared,
            "better": partial(self._gains, 1),
            "worse": partial(self._gains, -1),
            "compared": lambda: self.shared,
        }


class ComparedRuns(Extension):
    """The runs of --against."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        paths = workspace.run.options.against
        if paths and workspace.corrections:
            raise WorkbenchError(
                "--corrected cannot be used with --against, as the other run has no corrections."
            )
        read = [read_compared(workspace.task, path, progress) for path in paths]
        self.names = told_apart([workspace.run, *read])
        self.runs = [
            ComparedRun(workspace, read.pop(0), name, i, progress) for i, name in enumerate(self.names[1:])
        ]
        self.warnings = [warning for each in self.runs for warning in each.warnings]
        workspace.redact_with(
            [run for each in self.runs for run in (each.workspace.run, *each.workspace.task.runs_read)],
            progress,
            [each.workspace.task for each in self.runs],
        )
        # Their labels are shown in this run's queries.
        for each in self.runs:
            each.workspace.task.policy = each.as_filed.task.policy = workspace.redactor.policy
            each.workspace.redactor = workspace.redactor

    @property
    def on_test(self) -> bool:
        return any(self._workspace.run.is_test or each.workspace.run.is_test for each in self.runs)

    def _kept(self, scope: Scope) -> tuple[Pairing, Agreement]:
        if self not in scope.kept:
            scope.kept[self] = Pairing(self.runs[scope.chosen.compared], scope), Agreement(self.runs, scope)
        return cast(tuple[Pairing, Agreement], scope.kept[self])

    def pairing(self, scope: Scope) -> Pairing | None:
        return self._kept(scope)[0] if self.runs else None

    def agreement(self, scope: Scope) -> Agreement:
        return self._kept(scope)[1]

    def fields(self, scope: Scope) -> Fields:
        if not self.runs:
            return {}
        pairing, agreement = self._kept(scope)
        return {**pairing.fields(), RUNS_WRONG: partial(LazyNumbers, lambda: agreement.runs_wrong)}

    def states(self, scope: Scope) -> States:
        if not self.runs:
            return {}
        pairing, agreement = self._kept(scope)
        return {
            **pairing.states(),
            ALWAYS_WRONG: agreement.always_wrong,
            SAME_MISTAKE: agreement.same_mistake,
        }

    def other_run(self, scope: Scope) -> tuple[Selection, Mask] | None:
        return (pairing.other, pairing.shared) if (pairing := self.pairing(scope)) else None

    def order(self, scope: Scope, states: Collection[str]) -> Order | None:
        is_worse, is_better = (
            not names.isdisjoint(states) for names in ({"worse", "broken"}, {"better", "fixed"})
        )
        if is_worse == is_better or (pairing := self.pairing(scope)) is None or not (name := pairing.told_by):
            return None
        is_falling = is_worse == self._workspace.task.describe(name).higher_is_better
        said = f"largest {'fall' if is_falling else 'rise'} in {name} first"
        return Order(lambda: np.nan_to_num(pairing.delta(name)) * (-1 if is_falling else 1), said)

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        pairing = self.pairing(scope)
        return pairing.field(name[2:]) if pairing and name.startswith("b.") and VERSUS not in name else None

    def number_names(self, scope: Scope) -> Sequence[str]:
        return [name for name in self.fields(scope) if name.startswith("delta.")]

    def log_opening(self, purpose: str, fingerprint: str) -> None:
        if self.runs:
            self._workspace.test_log.record("compared", ", ".join(each.name for each in self.runs))
        for each in self.runs:
            each.workspace.test_log.opened(f"{purpose}, against {self._workspace.run.name}", fingerprint)


def compared_runs(selection: Selection) -> ComparedRuns:
    return selection.workspace.extension(ComparedRuns)


def pairing_if_any(selection: Selection) -> Pairing | None:
    return compared_runs(selection).pairing(selection.scope)


def pairing_of(selection: Selection) -> Pairing:
    if (pairing := pairing_if_any(selection)) is None:
        raise WorkbenchError("There is no other run to compare with.", "Pass --against OTHER.")
    return pairing


def agreement_of(selection: Selection) -> Agreement:
    pairing_of(selection)
    return compared_runs(selection).agreement(selection.scope)


def sides_of(selection: Selection) -> tuple[Selection, Selection]:
    """The examples that both runs have, in each."""
    pairing_of(selection)
    return cast(tuple[Selection, Selection], selection.sides)


def against_each(selection: Selection) -> list[Selection]:
    """The same examples, with each other run in turn as b."""
    numbers = range(len(compared_runs(selection).runs))
    each = (Selection(selection.workspace, replace(selection.state, compared=i)) for i in numbers)
    return [one if selection.mask is None else one.within(selection.mask) for one in each]
