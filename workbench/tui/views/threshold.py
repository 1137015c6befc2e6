"""The Threshold view: what every other threshold would give."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from workbench.core.display.charts import Chart
from workbench.core.display.lines import wrapped
from workbench.core.task.capabilities import THRESHOLDS
from workbench.errors import WorkbenchError
from workbench.tui.actions import Handlers
from workbench.tui.controls import thresholds
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.chart_pane import ChartPane
from workbench.tui.workers import Paint


class ThresholdView(View):
    TITLE, ACTION = "Threshold", "curves"
    HINTS = ("lower", "choose-class", "best", "flipped", "cost-curve", "open")
    DEFAULT_CSS = "ThresholdView { layout: grid; grid-size: 2 2; }"

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self._panes = [ChartPane() for _ in range(4)]
        self._shows_cost: bool | None = None

    @classmethod
    def suits(cls, session: Session) -> bool:
        return session.task.get(THRESHOLDS) is not None

    def panes(self) -> Sequence[Pane]:
        return self._panes

    def prepare(self, scene: Scene) -> Paint:
        made = self._charts(scene)

        def paint() -> None:
            for i, pane in enumerate(self._panes):
                pane.display = i < len(made)
                pane.show(made[min(i, len(made) - 1)])

        return paint

    def _charts(self, scene: Scene) -> list[Chart]:
        control, label = self.session.task.need(THRESHOLDS), self.current_class()
        try:
            control.need_scores(by_class=label is not None)
        except WorkbenchError as error:
            lack = Text(error.message.render(self.session.redactor))
            return [Chart("no scores", lambda width, height: wrapped(lack, width))]
        return control.charts(scene.selection, label, self._is_of_cost(scene))

    def _is_of_cost(self, scene: Scene) -> bool:
        has_costs = bool(scene.matrix and scene.matrix.costs.entries)
        return has_costs if self._shows_cost is None else self._shows_cost

    def current_class(self) -> int | None:
        return thresholds.class_moved(self.session)

    def current_metric(self) -> str:
        return self.session.task.need(THRESHOLDS).charted_metric(self.current_class())

    def _switch_last_chart(self) -> None:
        self._shows_cost = not self._is_of_cost(self.session.scene)
        self.main.refresh_scene()

    def _open(self) -> None:
        self.main.open(
            self.session.task.need(THRESHOLDS).mistakes(self.current_class(), self.session.redactor)
        )

    def handlers(self) -> Handlers:
        main = self.main
        handlers: Handlers = {
            "open": self._open,
            "left": partial(thresholds.step, main, -0.01),
            "right": partial(thresholds.step, main, 0.01),
        }
        if self.session.task.need(THRESHOLDS).has_class_scores:
            handlers["up"] = partial(thresholds.next_class, main, -1)
            handlers["down"] = partial(thresholds.next_class, main, 1)
            handlers["choose-class"] = partial(thresholds.ask_class, main)
        if self.session.scene.matrix is not None and self.current_class() is not None:
            handlers["cost-curve"] = self._switch_last_chart
        return handlers
