"""From a run to the same run read again, where rows and classes may have other numbers."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.tasks.classification import Classification
from workbench.tasks.protocol import Rule
from workbench.workspace import Workspace


@dataclass(frozen=True)
class Carry:
    old: Workspace
    new: Workspace

    def rows(self, rows: list[int]) -> list[int]:
        """Those of these examples that are still there."""
        keys = self.old.identity.keys(np.array(rows, np.int64))
        return list(self.new.identity.rows_by_key(keys).values())

    def row(self, row: int | None) -> int | None:
        return None if row is None else next(iter(self.rows([row])), None)

    def label(self, label: int | None) -> int | None:
        old, new = self.old.task, self.new.task
        if label is None or not (isinstance(old, Classification) and isinstance(new, Classification)):
            return None
        return new.find(old.columns[label])

    def rule(self, rule: Rule) -> Rule:
        """A threshold that the user has not moved follows `run.toml`, as does one that no longer applies."""
        new = self.new.task
        if rule == self.old.start.rule or (isinstance(new, Classification) and not new.has_scores):
            return self.new.start.rule
        moved = ((self.label(label), value) for label, value in rule.per_class)
        rule = replace(rule, per_class=tuple(sorted((label, x) for label, x in moved if label is not None)))
        old = self.old.task
        if (
            isinstance(old, Classification)
            and isinstance(new, Classification)
            and old.is_binary != new.is_binary
        ):
            return self.new.start.rule
        return rule
