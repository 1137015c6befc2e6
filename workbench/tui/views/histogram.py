"""Two tables of the Metrics view: how a per-example score is spread, and which other numbers agree with it."""

from collections.abc import Callable, Sequence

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
from workbench.tui.controls.filtering import ask_field
from workbench.tui.navigator import Navigator
from workbench.tui.views.tables import Section


class Histograms:
    def __init__(self, main: Navigator) -> None:
        self._main, self.session = main, main.session

    def sections(self) -> Sequence[Section]:
        """A run with class scores has their spread in the Threshold view."""
        if self.session.task.get(THRESHOLDS) is not None:
            return []
        hints = ("choose-score",)
        return [
            Section("histogram", self._histogram, hints, whole=True),
            Section("correlations", self._agreement, hints),
        ]

    def _histogram(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        name = histogram.chosen(selection, redactor, self.session.score)
        selection.scored.score_ahead(name, progress)
        return histogram_table(histogram.histogram(selection, redactor, name))

    def _agreement(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        name = histogram.chosen(selection, redactor, self.session.score)
        selection.scored.score_ahead(name, progress)

        def scatter(other: Correlation) -> Chart:
            names = name, other["sort"].raw.partition(VERSUS)[2]
            x, y = (histogram.values_of(selection, each)[selection.rows] for each in names)
            return scatter_chart(redactor.name(name), x, other["field"], y)

        found = list(histogram.correlations(selection, redactor, name, progress))
        return agreement_table(redactor.name(name), found, scatter)

    def ask_score(self, then: Callable[[], object]) -> None:
        selection, redactor = self.session.selection, self.session.redactor

        def choose(name: str) -> None:
            self.session.score = histogram.chosen(selection, redactor, name)
            then()

        hint = "A score or a column of numbers. [ and ] then move the cut-off on it."
        ask_field(self._main, "score", choose, hint, histogram.number_names(selection, redactor))
