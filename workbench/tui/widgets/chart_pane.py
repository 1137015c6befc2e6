"""A pane that holds one chart."""

from collections.abc import Sequence

from rich.text import Text

from workbench.core.display.charts import Chart
from workbench.redaction import SafeText, trusted
from workbench.tui.widgets.canvas import Pane


class ChartPane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self._chart = Chart("", lambda width, height: [])

    def show(self, chart: Chart) -> None:
        self._chart = chart
        self.paint()

    def title(self) -> SafeText:
        return trusted(self._chart.title)

    def footnote(self) -> SafeText:
        return trusted(self._chart.footnote)

    def content(self, width: int, height: int) -> Sequence[Text]:
        return self._chart.draw(width, height)
