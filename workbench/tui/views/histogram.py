"""The Histogram view: how a per-example score is spread, and which other numbers agree with it."""

from collections.abc import Iterator, Sequence

from workbench.present.charts import Chart
from workbench.present.spread import agreement_table, histogram_table, scatter_chart
from workbench.present.tables import Table
from workbench.privacy import Door, own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.prompt import Question
from workbench.workspace import Selection, spread
from workbench.workspace.links import Result
from workbench.workspace.scope import VERSUS


class HistogramView(TableView):
    TITLE, ACTION = "Histogram", "curves"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return not isinstance(session.workspace.task, Labelled)

    def sections(self) -> Sequence[Section]:
        return Section("histogram", self._histogram, ("choose-score",), whole=True), Section(
            "agreement", self._agreement, ("choose-score",)
        )

    def depends_on(self) -> object:
        return self.session.score

    def _histogram(self, selection: Selection, door: Door, progress: Progress) -> Table:
        name = spread.chosen(selection, door, self.session.score)
        selection.score_ahead(name, progress)
        return histogram_table(spread.histogram(selection, door, name))

    def _agreement(self, selection: Selection, door: Door, progress: Progress) -> Iterator[Table]:
        name, found = spread.chosen(selection, door, self.session.score), []
        selection.score_ahead(name, progress)

        def scatter(other: Result) -> Chart:
            x, y = (
                spread.values_of(selection, each)[selection.rows]
                for each in (name, other["sort"].raw.partition(VERSUS)[2])
            )
            return scatter_chart(door.name(name), x, other["field"], y)

        for each in spread.correlations(selection, door, name, progress):
            found.append(each)
            yield agreement_table(door.name(name), found, scatter)
        yield agreement_table(door.name(name), found, scatter)

    def current_metric(self) -> str:
        return self.session.score * (self.session.score in self.session.selection.metric_names)

    def _ask_score(self) -> None:
        selection, door = self.session.selection, self.session.workspace.door
        names = spread.number_names(selection, door)

        def apply(typed: str) -> None:
            self.session.score = spread.chosen(
                selection, door, next(iter(matching(typed.strip(), names)), typed) if typed.strip() else ""
            )
            self.show_section(self.section.name)

        hint = own("A score or a column of numbers. [ and ] then move the cut-off on it.")
        self.desk.foot.ask(
            Question(
                own("score"),
                apply,
                hint,
                complete=lambda typed: (0, safe_offers(matching(typed, names), door)),
            )
        )

    def handlers(self) -> Handlers:
        return {**super().handlers(), "choose-score": self._ask_score}
