"""The examples that a state picks out, and their metrics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from workbench import query
from workbench.arrays import Floats, Ints, Mask, defined
from workbench.errors import WorkbenchError, nearest
from workbench.metrics import costs
from workbench.metrics.intervals import RESAMPLES, Interval
from workbench.metrics.metric import Metric
from workbench.metrics.registry import METRICS, definition
from workbench.progress import Progress
from workbench.query.fields import Field
from workbench.tasks.generation import Generated
from workbench.tasks.protocol import Rule
from workbench.workspace.listing import Listing
from workbench.workspace.scope import Scope
from workbench.workspace.uncertainty import intervals_of

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


@dataclass(frozen=True)
class State:
    rule: Rule
    filter: str = ""  # the metrics are of these examples
    opened: str = ""  # the cell, row or other set that is listed, within the filter
    sort: str = ""  # a field, after a minus for falling order; by default the worst come first
    previous: Rule | None = None  # what is:flipped compares with; by default the rule without thresholds
    rival: int = 0  # which of the other runs is b
    margin: tuple[str, float] | None = None  # the score, and the difference in it, that is:better means
    weights: tuple[tuple[str, float], ...] = ()  # of the metrics that rank the runs

    @property
    def query(self) -> str:
        return query.both(self.filter, self.opened)


class Selection:
    """Each part is worked out when first asked for, and kept."""

    def __init__(self, workspace: "Workspace", state: State) -> None:
        self.workspace = workspace
        self.state = state
        self.outcome = workspace.outcome(state.rule)
        self._totals: dict[str, Floats] = {}
        self._numbers: dict[str, Floats | None] = {}

    def but(self, *, opened: str | None = None, sort: str | None = None) -> "Selection":
        """Another list of the same examples. Their metrics are not worked out again."""
        state = replace(self.state, opened=self.state.opened if opened is None else opened)
        other = Selection(self.workspace, replace(state, sort=state.sort if sort is None else sort))
        other._totals = self._totals
        shared = ("errors", "scope", "mask", "n", "error_count")
        vars(other).update({name: value for name, value in vars(self).items() if name in shared})
        return other

    def within(self, mask: Mask) -> "Selection":
        """Just these examples, whatever query would find them."""
        other = Selection(self.workspace, replace(self.state, opened=""))
        other.mask = mask
        vars(other).update({name: value for name, value in vars(self).items() if name in ("errors", "scope")})
        return other

    def matching(self, text: str) -> Mask:
        """Those of these examples that a query matches."""
        found = query.evaluate(query.parse(text), self.scope)
        return found if self.mask is None else found & self.mask

    def narrowed(self, more: str) -> "Selection":
        query.evaluate(query.parse(more), self.scope)  # so that a mistake's position is within `more`
        return Selection(self.workspace, replace(self.state, filter=query.both(self.state.filter, more)))

    @cached_property
    def errors(self) -> Mask:
        """Over the whole run."""
        workspace, default = self.workspace, self.outcome.errors
        if not (error_when := self.state.rule.error_when):
            return default
        return query.evaluate(query.parse(error_when), Scope(workspace, self.state, self.outcome, default))

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.workspace, self.state, self.outcome, self.errors)

    def _matching(self, text: str) -> Mask | None:
        return query.evaluate(query.parse(text), self.scope) if text.strip() else None

    @cached_property
    def mask(self) -> Mask | None:
        """None when there is no filter."""
        return self._matching(self.state.filter)

    @cached_property
    def rows(self) -> Ints:
        return np.arange(self.scope.size) if self.mask is None else np.flatnonzero(self.mask)

    @cached_property
    def n(self) -> int:
        return self.workspace.fields.size if self.mask is None else int(np.count_nonzero(self.mask))

    @cached_property
    def error_count(self) -> int:
        return int(np.count_nonzero(self.errors if self.mask is None else self.errors & self.mask))

    @cached_property
    def listed(self) -> Ints:
        """The rows of the list, in file order."""
        opened = self._matching(self.state.opened)
        return (
            self.rows
            if opened is None
            else np.flatnonzero(opened if self.mask is None else opened & self.mask)
        )

    @cached_property
    def listing(self) -> Listing:
        rows, sort = self.listed, self.state.sort
        if not sort:
            severity = self.outcome.severity(rows)
            span = np.ptp(severity) + 1 if len(rows) else 0
            return Listing(rows, -(severity + span * self.errors[rows]))
        key = self._sorted_by.sort_key()[rows]
        return Listing(rows, -key if sort.startswith("-") else key)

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

    def totals(self, family: str) -> Floats:
        if family not in self._totals:
            self._totals[family] = self.outcome.statistics(family).total(self.mask)
        return self._totals[family]

    def score_ahead(self, name: str, progress: Progress) -> None:
        """Score a generator's slow metric now, with progress, so that asking for it later is quick."""
        if isinstance(self.outcome, Generated) and name in self.outcome.task.metric_names:
            self.outcome.score_family(METRICS[name].statistics, progress)

    def definition(self, name: str) -> Metric:
        return definition(name, self.workspace.run.task, self.state.rule.beta)

    def metric(self, name: str) -> float | None:
        metric = self.definition(name)
        if not self.n and metric.shown_as != "count":
            return None
        return defined(metric.compute(self.totals(metric.statistics)))

    @property
    def metric_names(self) -> list[str]:
        """Those that say something under this rule."""
        task, rule = self.workspace.task, self.state.rule
        idle = [metric.name for metric in costs.ABSTAINING if rule.threshold is None]
        return [name for name in task.metric_names if name not in idle]

    @property
    def headline(self) -> list[str]:
        """The task's few metrics, less the last of them for each that the user has set something for."""
        task, rule = self.workspace.task, self.state.rule
        chosen = [
            *["coverage", "covered_accuracy"] * ("coverage" in self.metric_names),
            *["cost"] * bool(rule.costs.entries),
            *["macro_fbeta"] * (rule.beta != 1),
        ][:3]
        return [*task.headline[: len(task.headline) - len(chosen)], *chosen]

    def intervals(
        self, names: Sequence[str], resamples: int = RESAMPLES, progress: Progress | None = None
    ) -> dict[str, Interval]:
        return intervals_of(self, names, resamples, progress or Progress())
