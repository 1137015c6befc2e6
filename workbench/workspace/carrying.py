"""From a run to another, or to itself read again, where rows and classes may have other numbers."""

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.metrics.costs import Costs
from workbench.tasks.labelled import Labelled
from workbench.tasks.protocol import Rule

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


@dataclass(frozen=True)
class Carry:
    old: "Workspace"
    new: "Workspace"

    def rows(self, rows: list[int]) -> list[int]:
        """Those of these examples that are still there."""
        keys = self.old.identity.keys(np.array(rows, np.int64))
        return list(self.new.identity.rows_by_key(keys).values())

    def row(self, row: int | None) -> int | None:
        return None if row is None else next(iter(self.rows([row])), None)

    def label(self, label: int | None) -> int | None:
        old, new = self.old.task, self.new.task
        if label is None or not (isinstance(old, Labelled) and isinstance(new, Labelled)):
            return None
        return new.find(old.columns[label])

    def rule(self, rule: Rule) -> Rule:
        """What the user has not changed follows `run.toml`, as does a threshold that no longer applies."""
        old, new, was, start = self.old.task, self.new.task, self.old.start.rule, self.new.start.rule
        changed = {
            each.name: getattr(rule, each.name)
            for each in fields(rule)
            if getattr(rule, each.name) != getattr(was, each.name)
        }
        if "per_class" in changed:
            moved = {self.label(label): value for label, value in rule.per_class}
            changed["per_class"] = tuple(
                sorted((label, x) for label, x in moved.items() if label is not None)
            )
        if "costs" in changed:
            cells = ((cell, [self.label(side) for side in cell], cost) for *cell, cost in rule.costs.entries)
            changed["costs"] = Costs(
                tuple(
                    (now[0], now[1], cost)
                    for cell, now, cost in cells
                    if cell.count(None) == now.count(None) and len(set(cell)) == len(set(now))
                )
            )
        carried = replace(start, **changed)
        if (
            isinstance(old, Labelled)
            and isinstance(new, Labelled)
            and (old.is_binary != new.is_binary or not new.has_scores)
        ):
            return carried.deciding_as(start)
        return carried
