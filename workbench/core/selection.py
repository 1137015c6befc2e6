"""The examples that a state picks out of a workspace."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, defined
from workbench.core import query
from workbench.core.filter_effects import picked_by
from workbench.core.listing import Listing
from workbench.core.metrics.metric import METRICS
from workbench.core.query.fields import Field
from workbench.core.scope import Order, Scope
from workbench.core.state import State
from workbench.core.task.scored import Picked, Scored, Units
from workbench.core.task.subset import Subset
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError, nearest
from workbench.redaction import Redactor, SafeText


class Selection(Subset[Scored]):
    def __init__(self, workspace: Workspace, state: State | None = None) -> None:
        """Without a state, the selection is the one that the options set."""
        self.workspace = workspace
        self.task = workspace.task
        self.state = state or workspace.start
        scored = self.task.scored(self.state.settings)
        super().__init__(scored, len(workspace.run), workspace.groups, self.task.weights)
        self._numbers: dict[str, Floats | None] = {}

    def but(self, *, opened: str | None = None, sort: str | None = None) -> "Selection":
        """Another list of the same examples. Their metrics are not worked out again."""
        state = replace(self.state, opened=self.state.opened if opened is None else opened)
        other = self._with(replace(state, sort=state.sort if sort is None else sort))
        other._totals = self._totals
        shared = ("errors", "scope", "mask", "n", "error_count")
        vars(other).update({name: value for name, value in vars(self).items() if name in shared})
        return other

    def _with(self, state: State) -> "Selection":
        return Selection(self.workspace, state)

    def within(self, mask: Mask) -> "Selection":
        """A selection of just these examples, whatever query would find them."""
        other = Selection(self.workspace, replace(self.state, opened=""))
        other.mask = mask
        vars(other).update({name: value for name, value in vars(self).items() if name in ("errors", "scope")})
        return other

    def part(self, text: str, mask: Mask) -> "Selection":
        """Those of these examples that a query matches, where its mask is already known."""
        other = self.within(self.among(mask))
        other.state = replace(other.state, filter=query.both(self.state.filter, text))
        return other

    def matching(self, text: str) -> Mask:
        """Those of these examples that a query matches."""
        return self.among(query.evaluate(query.parse(text), self.scope))

    def narrowed(self, more: str) -> "Selection":
        query.evaluate(query.parse(more), self.scope)  # so that a mistake's position is within `more`
        return Selection(self.workspace, replace(self.state, filter=query.both(self.state.filter, more)))

    def _scope(self, errors: Callable[[], Mask]) -> Scope:
        workspace = self.workspace
        return Scope(
            workspace.fields, workspace.annotations, workspace.extensions, self.state, self.scored, errors
        )

    @cached_property
    def errors(self) -> Mask:
        """Which rows of the whole run are errors."""
        if not (error_when := self.state.settings.error_when):
            return self.scored.errors
        return query.evaluate(query.parse(error_when), self._scope(lambda: self.scored.errors))

    def errors_at(self, rows: Ints) -> Mask:
        return self.errors[rows] if self.state.settings.error_when else self.scored.errors_at(rows)

    @cached_property
    def scope(self) -> Scope:
        scored, chosen = self.scored, self.errors if self.state.settings.error_when else None
        return self._scope(lambda: scored.errors if chosen is None else chosen)

    @cached_property
    def mask(self) -> Mask | None:  # type: ignore[override]
        """Which rows of the whole run the filter keeps. None when there is no filter."""
        text = self.state.filter
        return query.evaluate(query.parse(text), self.scope) if text.strip() else None

    @cached_property
    def error_count(self) -> int:
        return int(np.count_nonzero(self.among(self.errors)))

    @cached_property
    def in_review(self) -> int:
        """How many of the errors a review band leaves to a person."""
        in_band = self.scored.in_band
        return 0 if in_band is None else int(np.count_nonzero(self.among(in_band & self.errors)))

    @cached_property
    def listed(self) -> Ints:
        """The rows of the list, in file order."""
        return np.flatnonzero(self.matching(self.state.opened)) if self.state.opened.strip() else self.rows

    @cached_property
    def listing(self) -> Listing:
        rows, sort = self.listed, self.state.sort
        if not sort and self._own_order:
            return Listing.of(rows, -self._own_order.key()[rows])
        if not sort:
            severity = self.scored.severity(rows)
            span = np.ptp(severity) + 1 if len(rows) else 0
            return Listing.of(rows, -(severity + span * self.errors[rows]))
        key = self._sorted_by.sort_key()[rows]
        return Listing.of(rows, -key if sort.startswith("-") else key)

    @cached_property
    def _own_order(self) -> Order | None:
        states = query.names_in(query.parse(self.state.query))[1] if self.state.query.strip() else ()
        return next(
            filter(None, (each.order(self.scope, states) for each in self.workspace.extensions)), None
        )

    @property
    def order(self) -> str:
        """That of the list while no sort is chosen, in words."""
        return self._own_order.said if self._own_order else self.scored.order

    @property
    def sides(self) -> "tuple[Selection, Selection] | None":
        """In a comparison, those of these examples that both runs have, in each."""
        for other, shared in filter(None, (each.other_run(self.scope) for each in self.workspace.extensions)):
            return self.within(self.among(shared)), other.within(self.among(shared))
        return None

    @cached_property
    def _sorted_by(self) -> Field:
        name = self.state.sort.removeprefix("-")
        if (field := self.scope.field(name)) is None:
            hint = nearest(name, self.scope.field_names())
            raise WorkbenchError("There is no field {name} to sort by.", "{hint}", name=name, hint=hint)
        return field

    def number_at(self, name: str, row: int) -> float | None:
        """An example's value of a field, if that is a number."""
        if name not in self._numbers:
            self._numbers[name] = self.scope.numbers(name)
        return None if (values := self._numbers[name]) is None else defined(values[row])

    def shown_filter(self, redactor: Redactor) -> SafeText | None:
        return redactor.text(self.state.filter) if self.state.filter.strip() else None

    @cached_property
    def picked(self) -> Picked:  # type: ignore[override]
        text = self.state.filter
        return picked_by(text, self.scope, self.mask) if text.strip() and self.mask is not None else Picked()

    @cached_property
    def left_out(self) -> Sequence[str]:  # type: ignore[override]
        found = self.task.meaningless(self, self.picked) if self.n and self.picked != Picked() else ()
        return [name for name in self.scored.metric_names if name in found]

    @property
    def too_few(self) -> str:
        return f"too few {'examples' if self.group_codes is None else self.workspace.group_noun} to tell"

    def has_quick_intervals(self, names: Sequence[str]) -> bool:
        """Whether the intervals of these metrics follow from counts."""
        return False

    def units(self) -> Units:
        """The task's units of error, unless the user has said what an error is."""
        return Units("errors", self.errors) if self.state.settings.error_when else self.scored.units()

    def weighted_units(self) -> Units:
        return self.units() if self.state.settings.error_when else self.scored.weighted_units()

    @cached_property
    def headline(self) -> Sequence[str]:
        """The metrics that the user has chosen, or else the task's."""
        return self.named_metrics(self.state.metrics) or self.scored.headline

    @cached_property
    def usual_metrics(self) -> Sequence[str]:
        """The headline, then the metrics that suit the run, without those that only repeat another here."""
        others = (name for name in self.scored.usual_metrics if self.repeated(name) == name)
        return list(dict.fromkeys([*self.headline, *others]))

    def has_metric(self, name: str) -> bool:
        try:
            return bool(self.named_metrics([name]))
        except WorkbenchError:
            return False

    def named_metrics(self, wanted: Sequence[str]) -> list[str]:
        """The metrics that someone asked for, without repeats. One that the run lacks is refused."""
        wanted = list(map(self.task.metric_name, wanted))
        known = [*self.scored.metric_names, *self.task.on_request(wanted)]
        for name in wanted:
            if name not in known:
                unused = self.workspace.run.notices.unused_scores
                hint = unused[0] if unused and name in METRICS else nearest(name, known)
                raise WorkbenchError("This run has no metric {name}.", "{hint}", name=name, hint=hint)
        return list(dict.fromkeys(wanted))
