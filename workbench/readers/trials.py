"""Trying every task on one choice of columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.core.run import Columns
from workbench.core.task.evidence import Evidence, Fit, Given
from workbench.core.task.task import Task
from workbench.errors import Notices, WorkbenchError
from workbench.readers.pairs import SIDES, Pair, named

Tasks = Mapping[str, type[Task]]


@dataclass(frozen=True)
class Trial:
    task: str
    kind: type[Task]
    columns: Columns  # as the task takes them
    evidence: Evidence
    fault: WorkbenchError | None = None

    @property
    def is_complete(self) -> bool:
        return all(named(self.columns, side) is not None for side in SIDES)


@dataclass(frozen=True)
class Trials:
    """The tasks that have the roles they need, the best fit first."""

    ranked: Sequence[Trial]
    pair: Pair | None = None  # None for the columns as their names have them

    @property
    def winner(self) -> Trial | None:
        fits = [each.evidence.fit for each in self.ranked]
        return self.ranked[0] if fits and fits[0] >= Fit.FAIR and fits[0] not in fits[1:] else None

    @property
    def is_possible(self) -> bool:
        return any(each.evidence.fit > Fit.NONE for each in self.ranked)

    @property
    def taken(self) -> dict[str, str]:
        """The column that the best task would take for each role. An object and the path to its name give one."""
        return {role: each[0].name for role, each in self.ranked[0].columns.roles.items()}


def try_tasks(columns: Columns, tasks: Tasks, given: Given, pair: Pair | None = None) -> Trials:
    quiet = replace(given, notices=Notices())
    if pair:
        columns, quiet = pair.applied(columns, given), replace(quiet, tried=frozenset(pair.changes))
    trials = []
    for name, kind in tasks.items():
        arranged = kind.arranged(columns)
        try:
            taken = kind.interpreted(arranged, quiet)
            if not kind.missing_roles(taken):
                trials.append(Trial(name, kind, taken, kind.evidence(taken, quiet)))
        except WorkbenchError as fault:
            trials.append(Trial(name, kind, arranged, Evidence(Fit.NONE), fault))
    return Trials(sorted(trials, key=lambda each: -each.evidence.fit), pair)
