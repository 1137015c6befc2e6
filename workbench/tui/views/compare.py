"""The Compare view: whether the other run is better, where, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.core.display.tables import Table
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.selection import Selection
from workbench.core.task.analysis import Request
from workbench.features.compare import tables, verdicts
from workbench.features.compare.differences import slice_gaps, tag_gaps
from workbench.features.compare.pairing import compared_runs
from workbench.features.compare.verdicts import Difference
from workbench.options import Options
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.footer import among


def _metrics(selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
    found, names = verdicts.changes(selection, redactor), verdicts.shared_metrics(selection)
    names = [name for name in names if name not in selection.task.repeated_metrics]
    remarks = (
        ["A test split: choose between models on validation."] if compared_runs(selection).on_test else []
    )
    metrics: dict[str, Difference] = {}
    for part in verdicts.differences(selection, names, RESAMPLES, progress):
        metrics |= part
        ordered = {name: metrics[name] for name in names if name in metrics}
        summary = verdicts.summary(selection, ordered) if len(ordered) == len(names) else "…"
        yield tables.metrics_table({**found, "metrics": ordered, "summary": summary}, remarks)


def _slices(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    found, remarks = slice_gaps(selection, redactor, progress)
    return tables.slices_table(found, [each.render(redactor) for each in remarks])


class CompareView(TableView):
    TITLE, ACTION = "Compare", "compare"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return bool(compared_runs(session.selection).runs)

    @property
    def _count(self) -> int:
        return len(compared_runs(self.session.selection).runs)

    def sections(self) -> Sequence[Section]:
        ranking = Section(
            "ranking",
            lambda of, redactor, _: tables.ranking_table(verdicts.ranking(of, redactor)),
            ("weights", "next-run"),
        )
        return (
            *([ranking] if self._count > 1 else []),
            Section("metrics", _metrics, ["next-run"] if self._count > 1 else [], whole=True),
            Section(
                "changes",
                lambda of, redactor, _: tables.changes_table(verdicts.changes(of, redactor), of.task),
                ("margin",),
            ),
            Section("slices", _slices),
            *super().sections(),
            Section("tags", lambda of, redactor, _: tables.tags_table(tag_gaps(of, redactor))),
        )

    def widened(self, request: Request[Any], selection: Selection) -> Request[Any]:
        a, b = verdicts.sides_of(selection)
        return replace(request, subset=a, other=b)

    def reads_review(self) -> bool:
        return self.section.name == "tags"

    def depends_on(self) -> object:
        return self.reads_review() and self.session.workspace.annotations.revision

    def current_metric(self) -> str:
        return self.key_here if self.section.name == "metrics" else ""

    def _compare_with(self, compared: int) -> None:
        self._section = "metrics"
        self.main.go(replace(self.session.wanted, compared=compared % self._count))

    def _ask(self, option: str, label: str, hint: str, names: Sequence[str]) -> None:
        def apply(typed: str) -> None:
            pairs = getattr(Options.parse({option: typed.strip() or None}), option)
            state = self.session.wanted
            self.main.go(
                replace(state, weights=pairs)
                if option == "weights"
                else replace(state, margin=pairs[0] if pairs else None)
            )

        self.main.ask(label, apply, hint, complete=among([f"{name}=" for name in names], after=", "))

    def handlers(self) -> Handlers:
        selection = self.session.selection
        handlers = {
            **super().handlers(),
            "margin": lambda: self._ask(
                "margin",
                "better or worse by",
                "SCORE=X, such as bleu=0.1.",
                verdicts.pairing_of(selection).score_names,
            ),
        }
        if self._count > 1:
            handlers["next-run"] = lambda: self._compare_with(self.session.wanted.compared + 1)
            handlers["weights"] = lambda: self._ask(
                "weights", "rank by", "METRIC=WEIGHT, with commas between.", selection.scored.metric_names
            )
        if self.section.name == "ranking" and self.key_here not in ("", "0"):
            handlers["open"] = lambda: self._compare_with(int(self.key_here) - 1)
        return handlers
