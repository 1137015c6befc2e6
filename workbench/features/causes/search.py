"""Diagnosing a run when its causes are first wanted, and the field that they add to queries."""

from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core.query.fields import Field, Sets
from workbench.core.query.occurrences import LazyNumbers
from workbench.core.scope import Extension, Scope
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.diagnosis import LABEL_ERROR, WEAK_SLICE, WRONG_LABEL, Diagnosis
from workbench.core.task.scored import Fields, Settings
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.features.causes.account import Account, as_stored, overrulings, settle
from workbench.features.causes.consensus import has_consensus, with_consensus
from workbench.features.causes.known import KnownTexts, known_texts
from workbench.features.causes.weak_slices import with_weak_slices
from workbench.progress import Once, Progress
from workbench.redaction.policy import Policy

_UNASKED = 20_000  # examples, up to which causes are found without being asked for


class Causes(Extension):
    """Causes are found on the whole run, so that an example has the same one under any filter."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace
        self.said = dict(workspace.task.causes)  # of each kind, in general
        if has_consensus(workspace):
            self.said.setdefault(LABEL_ERROR, WRONG_LABEL)
        self.kinds = list(self.said)
        # A column of the file keeps its name.
        self.name = "error_cause" if "cause" in map(str.casefold, workspace.fields.metadata) else "cause"
        self._searches = lru_cache(4)(
            lambda settings, errors: Once(partial(self._diagnose, settings, errors))
        )
        self._settled: tuple[object, Account] | None = None

    @cached_property
    def known(self) -> KnownTexts | None:
        return known_texts(self._workspace)

    @cached_property
    def is_quick(self) -> bool:
        run, task = self._workspace.run, self._workspace.task
        if len(run) > _UNASKED or len(run.train or ()) > 10 * _UNASKED:
            return False
        return bool(task.scored(task.settings).units().values.sum() <= 5 * _UNASKED or not task.has_errors)

    def diagnosis(self, scope: Scope) -> Once[Diagnosis]:
        settings = scope.chosen.settings
        errors = scope.errors.tobytes() if settings.error_when else None
        return self._searches(replace(settings, error_when=""), errors)

    def _diagnose(self, settings: Settings, chosen: bytes | None, progress: Progress) -> Diagnosis:
        whole = Selection(self._workspace, State(settings))
        errors = whole.errors if chosen is None else np.frombuffer(chosen, bool)
        known = self.known if errors.any() else None
        progress.step("Finding causes")
        found = whole.task.diagnose(whole.scored, errors, known, progress)
        found = with_consensus(whole, found) if has_consensus(self._workspace) else found
        return with_weak_slices(whole, found, progress) if WEAK_SLICE in self.kinds else found

    def account(self, scope: Scope, progress: Progress | None = None) -> Account:
        diagnosis, annotations = self.diagnosis(scope)(progress), self._workspace.annotations
        held, revision = self._settled, annotations.revision
        if held is None or held[0] is not revision or held[1].diagnosis is not diagnosis:
            held = self._settled = revision, settle(diagnosis, self.kinds, scope.scored, annotations)
        return held[1]

    def _rows(self, scope: Scope, kind: str) -> Ints:
        scope.reads_review = True
        account = self.account(scope)
        return account.diagnosis.rows[account.of_kind(kind)]

    def fields(self, scope: Scope) -> Fields:
        def has(code: int) -> Mask:
            return mask_at(self._rows(scope, self.kinds[code]), scope.size)

        def find(kind: str) -> int | None:
            return self.kinds.index(kind.lower()) if kind.lower() in self.kinds else None

        return {self.name: cache(lambda: Sets(has, self.kinds, find, Policy()))}

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        """`cause.KIND` counts an example's units of that kind."""
        field, _, kind = name.partition(".")

        def counts() -> Floats:
            return np.bincount(self._rows(scope, kind), minlength=scope.size).astype(np.float64)

        return LazyNumbers(counts) if field == self.name and kind in self.kinds else None


def account_of(selection: Selection, progress: Progress | None = None) -> Account:
    return selection.workspace.extension(Causes).account(selection.scope, progress)


def overruling(selection: Selection, rows: Ints, typed: str) -> str:
    """A cause as the review stores it. One that would change nothing in these examples is refused."""
    stored = as_stored(typed, selection.workspace.extension(Causes).kinds)
    if stored and len(rows) and not selection.errors[rows].any():
        raise WorkbenchError("Only an error has a cause.")
    for old in (old for old, _ in overrulings(stored) if old and len(rows)):
        account = account_of(selection)
        has = account.diagnosis.given(old) | account.of_kind(old)
        if not np.isin(rows, account.diagnosis.rows[has]).any():
            raise WorkbenchError("No error here has the cause {kind}.", kind=old)
    return stored


def account_if_ready(selection: Selection) -> Account | None:
    is_ready = selection.workspace.extension(Causes).diagnosis(selection.scope).is_ready
    return account_of(selection) if is_ready else None
