"""The Histogram view: how a per-example score is spread, and which other numbers agree with it."""

from collections.abc import Iterator, Sequence

from workbench.core.display.charts import Chart
from workbench.core.display.tables import Table
from workbench.core.selection import Selection
from workbench.core.task.capabilities import THRESHOLDS
from workbench.features.scores import histogram
from workbench.features.scores.agreement import VERSUS
from workbench.features.scores.histogram import Correlation
from workbench.features.scores.tables import agreement_table, histogram_table, scatter_chart
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import ask_field
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView


class HistogramView(TableView):
    TITLE, ACTION = "Histogram", "curves"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return session.task.get(THRESHOLDS) is None

    def sections(self) -> Sequence[Section]:
        hints = ("choose-score",)
        return [
            Section("histogram", self._histogram, hints, whole=True),
            Section("agreement", self._agreement, hints),
        ]

    def depends_on(self) -> object:
        return self.session.score

    def _histogram(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        name = histogram.chosen(selection, redactor, self.session.score)
        selection.scored.score_ahead(name, progress)
        return histogram_table(histogram.histogram(selection, redactor, name))

    def _agreement(self, selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
        name, found = histogram.chosen(selection, redactor, self.session.score), []
        selection.scored.score_ahead(name, progress)

        def scatter(other: Correlation) -> Chart:
            names = name, other["sort"].raw.partition(VERSUS)[2]
            x, y = (histogram.values_of(selection, each)[selection.rows] for each in names)
            return scatter_chart(redactor.name(name), x, other["field"], y)

        for each in histogram.correlations(selection, redactor, name, progress):
            found.append(each)
            yield agreement_table(redactor.name(name), found, scatter)
        yield agreement_table(redactor.name(name), found, scatter)

    def current_metric(self) -> str:
        return self.session.score if self.session.score in self.session.selection.scored.metric_names else ""

    def _ask_score(self) -> None:
        selection, redactor = self.session.selection, self.session.redactor

        def choose(name: str) -> None:
            self.session.score = histogram.chosen(selection, redactor, name)
            self.show_section(self.section.name)

        hint = "A score or a column of numbers. [ and ] then move the cut-off on it."
        ask_field(self.main, "score", choose, hint, histogram.number_names(selection, redactor))

    def handlers(self) -> Handlers:
        return {**super().handlers(), "choose-score": self._ask_score}
