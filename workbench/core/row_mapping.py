"""From a run to another, or to itself read again, where rows and classes may have other numbers."""

from dataclasses import dataclass

import numpy as np

from workbench.core.task.capabilities import LABELS
from workbench.core.task.scored import Settings
from workbench.core.workspace import Workspace


@dataclass(frozen=True)
class RowMapping:
    old: Workspace
    new: Workspace

    def rows(self, rows: list[int]) -> list[int]:
        """Those of these examples that are still there."""
        keys = self.old.identity.keys(np.array(rows, np.int64))
        return list(self.new.identity.rows_by_key(keys).values())

    def row(self, row: int | None) -> int | None:
        return None if row is None else next(iter(self.rows([row])), None)

    def label(self, label: int | None) -> int | None:
        old, new = self.old.task.get(LABELS), self.new.task.get(LABELS)
        return None if label is None or old is None or new is None else new.find(old.columns[label])

    def settings(self, settings: Settings) -> Settings:
        """What the user has not changed follows `run.toml`, as does a threshold that no longer applies."""
        was = vars(self.old.start.settings)
        changes = {name: value for name, value in vars(settings).items() if value != was[name]}
        return self.new.task.mapped(
            {"error_when": self.new.start.settings.error_when} | changes, self.old.task
        )
