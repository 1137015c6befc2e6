"""The Compare view: whether the other run is better, where, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from workbench.core.display.tables import Table
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.selection import Selection
from workbench.core.task.analysis import Request
from workbench.features.compare import tables, verdicts
from workbench.features.compare.changes import changes
from workbench.features.compare.differences import slice_gaps, tag_gaps
from workbench.features.compare.difficulty import difficulty, difficulty_table
from workbench.features.compare.pairing import compared_runs, pairing_of, sides_of
from workbench.features.compare.penalties import penalties_table, penalty_gap
from workbench.features.compare.ranking import ranking
from workbench.features.compare.seeds import systems, systems_of, systems_table
from workbench.options import Options
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.footer import Complete, among


def _metrics(selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
    on_test = compared_runs(selection).on_test
    remarks = ["A test split: choose between models on validation."] if on_test else []
    remarks += ["This is one seed against another. See systems."] if systems_of(selection) else []
    for found in verdicts.comparisons(selection, redactor, selection.state.metrics, RESAMPLES, progress):
        yield tables.metrics_table(found[selection.state.compared], selection.definition, remarks)


def _ranking(selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
    for resamples in (0, RESAMPLES):
        found = ranking(selection, redactor, selection.state.metrics, resamples, progress)
        yield tables.ranking_table(found, bool(systems_of(selection)))


def _systems(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    found = systems(selection, redactor, selection.state.metrics, RESAMPLES, progress)
    assert found is not None
    return systems_table(found, selection.definition(next(iter(found["metrics"]))).title)


def _changes(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    return tables.changes_table(changes(selection, redactor))


def _slices(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    found, remarks = slice_gaps(selection, redactor, progress)
    return tables.slices_table(found, [each.render(redactor) for each in remarks], selection.definition)


def _penalties(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    return penalties_table(penalty_gap(selection, redactor, RESAMPLES, progress))


def _assigning(names: Sequence[str]) -> Complete:
    return among([f"{name}=" for name in names], after=", ")


class CompareView(TableView):
    TITLE, ACTION = "Compare", "compare"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return bool(compared_runs(session.selection).runs)

    @cached_property
    def _has_seeds(self) -> bool:
        return bool(systems_of(self.session.selection))

    @property
    def _count(self) -> int:
        return len(compared_runs(self.session.selection).runs)

    def sections(self) -> Sequence[Section]:
        of_all = [
            Section("ranking", _ranking, ("weights", "next-run")),
            Section("runs wrong", lambda selection, *_: difficulty_table(difficulty(selection))),
        ]
        own, runs = super().sections(), compared_runs(self.session.selection).runs
        leading = [each.name for each in self.analyses(self.session) if each.leads]
        has_parts = any(
            each.tagged_parts for each in (self.session.workspace, *(run.workspace for run in runs))
        )
        has_tags = bool(self.session.workspace.annotations.tagged)
        return (
            *([Section("systems", _systems, ("weights",))] if self._has_seeds else []),
            *(of_all if self._count > 1 else []),
            Section("metrics", _metrics, ["next-run"] if self._count > 1 else [], whole=True),
            *(each for each in own if each.name in leading),
            Section("changes", _changes, ("margin",)),
            Section("slices", _slices),
            *(each for each in own if each.name not in leading),
            *([Section("penalty", _penalties)] if has_parts else []),
            *([Section.of("tags", tag_gaps, tables.tags_table)] if has_tags else []),
        )

    def widened(self, request: Request[Any], selection: Selection) -> Request[Any]:
        a, b = sides_of(selection)
        return replace(request, subset=a, other=b)

    def reads_review(self) -> bool:
        return self.section.name in ("tags", "penalty")

    def current_metric(self) -> str:
        return self.key_here if self.section.name == "metrics" else ""

    def _compare_with(self, compared: int) -> None:
        self._section = "metrics"
        self.main.go(replace(self.session.wanted, compared=compared % self._count))

    def _ask_margin(self) -> None:
        def apply(typed: str) -> None:
            pairs = Options.parse({"margin": typed.strip() or None}).margin
            self.main.go(replace(self.session.wanted, margin=pairs[0] if pairs else None))

        complete = _assigning(pairing_of(self.session.selection).score_names)
        self.main.ask("better or worse by", apply, "SCORE=X, such as bleu=0.1.", complete=complete)

    def _ask_weights(self) -> None:
        def apply(typed: str) -> None:
            weights = Options.parse({"weights": typed.strip() or None}).weights
            self.main.go(replace(self.session.wanted, weights=weights))

        complete = _assigning(
            [*self.session.selection.scored.metric_names, *self.session.task.suggested_metrics()]
        )
        self.main.ask("rank by", apply, "METRIC=WEIGHT, with commas between.", complete=complete)

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "margin": self._ask_margin}
        if self._count > 1:
            handlers["next-run"] = lambda: self._compare_with(self.session.wanted.compared + 1)
            handlers["weights"] = self._ask_weights
        if self.section.name == "ranking" and self.key_here not in ("", "0"):
            handlers["open"] = lambda: self._compare_with(int(self.key_here) - 1)
        return handlers
