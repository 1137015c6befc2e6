"""How many of the runs get each example wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.scope import Scope
from workbench.core.selection import Selection
from workbench.features.compare.compared_runs import ComparedRun

RUNS_WRONG, ALWAYS_WRONG, SAME_MISTAKE = "runs_wrong", "always-wrong", "same-mistake"


class Agreement:
    """Of the examples that every run has. Where files differ on gold, each run is judged by its own."""

    def __init__(self, runs: Sequence[ComparedRun], scope: Scope) -> None:
        self._runs, self._scope = runs, scope
        self.size = 1 + len(runs)

    @cached_property
    def others(self) -> list[Selection]:
        settings = self._scope.chosen.settings
        return [
            Selection(each.as_filed, replace(each.as_filed.start, settings=each.mapping.settings(settings)))
            for each in self._runs
        ]

    @cached_property
    def runs_wrong(self) -> Floats:
        counts = self._scope.errors.astype(np.float64)
        for run, other in zip(self._runs, self.others, strict=True):
            counts += np.where(run.present, other.errors, np.nan)
        return counts

    def always_wrong(self) -> Mask:
        return np.asarray(self.runs_wrong == self.size)

    def same_mistake(self) -> Mask:
        found = self.always_wrong()
        for other in self.others:
            found &= self._scope.scored.errs_alike(other.scored)
        return found
