"""The Compare view: whether the other run is better, where, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.metrics.intervals import RESAMPLES
from workbench.options import Options
from workbench.present import comparison as tables
from workbench.present.tables import Table
from workbench.privacy import Cleared, Door, own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.prompt import Question
from workbench.workspace import Selection, comparison, contrasts
from workbench.workspace.classes import labelled
from workbench.workspace.links import Result

_MATRIX_CLASSES = 15
_WORDS = 100
_SAME_AS_ACCURACY = ("micro_f1", "micro_precision", "micro_recall", "micro_fbeta", "weighted_recall")


def _metrics(selection: Selection, door: Door, progress: Progress) -> Iterator[Table]:
    found, names = comparison.changes(selection, door), comparison.shared_metrics(selection)
    if isinstance(selection.workspace.task, Classification):
        names = [name for name in names if name not in _SAME_AS_ACCURACY]
    remarks = ["A test split: choose between models on validation."] * selection.workspace.compares_on_test
    metrics: Result = {}
    for part in comparison.differences(selection, names, RESAMPLES, progress):
        metrics |= part
        ordered = {name: metrics[name] for name in names if name in metrics}
        summary = comparison.summary(selection, ordered) if len(ordered) == len(names) else "…"
        yield tables.metrics_table({**found, "metrics": ordered, "summary": summary}, remarks)


def _matrix(selection: Selection, door: Door, progress: Progress) -> Table:
    cells, labels = contrasts.cells(selection, door), labelled(selection)[0].labels
    return (
        tables.cells_table(cells)
        if len(labels) > _MATRIX_CLASSES
        else tables.matrix_table(cells, list(map(door.name, labels)))
    )


def _slices(selection: Selection, door: Door, progress: Progress) -> Table:
    found, remarks = contrasts.slices(selection, door, progress)
    return tables.slices_table(found, [each.render(door) for each in remarks])


_OF_WORDS = (
    Section("missed", lambda of, door, _: tables.words_table(contrasts.words(of, door, _WORDS, "missed"))),
    Section("extra", lambda of, door, _: tables.words_table(contrasts.words(of, door, _WORDS, "extra"))),
    Section(
        "frequency",
        lambda of, door, _: tables.frequency_table(contrasts.side_by_side(of, door)["by_frequency"]),
    ),
    Section(
        "position", lambda of, door, _: tables.position_table(contrasts.side_by_side(of, door)["by_position"])
    ),
)


class CompareView(TableView):
    TITLE, ACTION = "Compare", "compare"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return bool(session.workspace.rivals)

    def sections(self) -> Sequence[Section]:
        task, has_several = self.session.workspace.task, len(self.session.workspace.rivals) > 1
        ranking = Section(
            "ranking",
            lambda of, door, _: tables.ranking_table(comparison.ranking(of, door)),
            ("weights", "next-run"),
        )
        return (
            *[ranking] * has_several,
            Section("metrics", _metrics, ["next-run"] * has_several, whole=True),
            Section(
                "changes", lambda of, door, _: tables.changes_table(comparison.changes(of, door)), ("margin",)
            ),
            Section("slices", _slices),
            *[Section("matrix", _matrix)] * isinstance(task, Classification),
            *_OF_WORDS * (isinstance(task, Generation) and task.is_parallel),
            Section("tags", lambda of, door, _: tables.tags_table(contrasts.tags(of, door))),
        )

    def reads_review(self) -> bool:
        return self.section.name == "tags"

    def depends_on(self) -> object:
        return self.reads_review() and self.session.workspace.annotations.revision

    def current_metric(self) -> str:
        return self.key_here * (self.section.name == "metrics")

    def _compare_with(self, rival: int) -> None:
        self._section = "metrics"
        self.desk.go(replace(self.session.wanted, rival=rival % len(self.session.workspace.rivals)))

    def _ask(self, option: str, label: str, hint: str, names: Sequence[str]) -> None:
        def apply(typed: str) -> None:
            pairs = getattr(Options.parse({option: typed.strip() or None}), option)
            state = self.session.wanted
            self.desk.go(
                replace(state, weights=pairs)
                if option == "weights"
                else replace(state, margin=pairs[0] if pairs else None)
            )

        def complete(typed: str) -> tuple[int, list[Cleared]]:
            start = max(typed.rfind(","), typed.rfind(" ")) + 1
            return start, [own(f"{name}=") for name in matching(typed[start:], names)]

        self.desk.foot.ask(Question(own(label), apply, own(hint), complete=complete))

    def handlers(self) -> Handlers:
        selection = self.session.selection
        handlers = {
            **super().handlers(),
            "margin": lambda: self._ask(
                "margin",
                "better or worse by",
                "SCORE=X, such as bleu=0.1.",
                comparison.pairing_of(selection).score_names,
            ),
        }
        if len(self.session.workspace.rivals) > 1:
            handlers["next-run"] = lambda: self._compare_with(self.session.wanted.rival + 1)
            handlers["weights"] = lambda: self._ask(
                "weights", "rank by", "METRIC=WEIGHT, with commas between.", selection.metric_names
            )
        if self.section.name == "ranking" and self.key_here not in ("", "0"):
            handlers["open"] = lambda: self._compare_with(int(self.key_here) - 1)
        return handlers
