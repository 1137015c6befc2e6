"""The Threshold view: what every other threshold would give."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from workbench.errors import WorkbenchError
from workbench.present import curves as charts
from workbench.present.charts import Chart
from workbench.present.lines import wrapped
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls import thresholds
from workbench.tui.lanes import Paint
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.chart_pane import ChartPane
from workbench.workspace.classes import labelled
from workbench.workspace.curves import Curves
from workbench.workspace.links import any_of

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


class ThresholdView(View):
    TITLE, ACTION = "Threshold", "curves"
    HINTS = ("lower", "choose-class", "best", "flipped", "cost-curve", "open")
    DEFAULT_CSS = "ThresholdView { layout: grid; grid-size: 2 2; }"

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self._panes = [ChartPane() for _ in range(4)]
        self._curves: Curves | None = None
        self._shows_cost: bool | None = None

    @classmethod
    def suits(cls, session: Session) -> bool:
        return isinstance(session.workspace.task, Labelled)

    def compose(self) -> ComposeResult:
        yield from self._panes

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
        selection, label = scene.selection, self.current_class()
        task, rule = labelled(selection)[0], selection.state.rule
        try:
            task.need_scores(by_class=label is not None)
        except WorkbenchError as error:
            lack = Text(str(error))
            return [Chart("no scores", lambda width, height: wrapped(lack, width))]
        curves = self._curves
        if curves is None or not curves.serves(selection, label):
            curves = self._curves = Curves(selection, label)
        if curves.is_floor:
            return charts.of_floor(curves, curves.point(selection))
        cost = selection.metric("cost") if self._is_of_cost and curves.costs is not None else None
        return charts.of_class(curves, curves.point(selection), rule.beta, cost)

    @property
    def _is_of_cost(self) -> bool:
        return bool(self.session.wanted.rule.costs.entries) if self._shows_cost is None else self._shows_cost

    def current_class(self) -> int | None:
        return thresholds.class_moved(self.session)

    def current_metric(self) -> str:
        return "coverage" if self._curves and self._curves.is_floor else "average_precision"

    def _switch_last_chart(self) -> None:
        self._shows_cost = not self._is_of_cost
        self.desk.refresh_scene()

    def _open(self) -> None:
        """The mistakes that the threshold is about."""
        task, label = labelled(self.session.selection)[0], self.current_class()
        if label is None or task.is_binary:
            self.desk.open("is:error")
        else:
            gold, pred = (any_of(side, [task.labels[label]]) for side in ("gold", "pred"))
            self.desk.open(f"({gold} not {pred}) or ({pred} not {gold})")

    def handlers(self) -> Handlers:
        task, desk = labelled(self.session.selection)[0], self.desk
        handlers: dict[str, Callable[[], object]] = {
            "open": self._open,
            "left": partial(thresholds.step, desk, -0.01),
            "right": partial(thresholds.step, desk, 0.01),
        }
        if task.probs is not None:
            handlers |= {
                "up": partial(thresholds.next_class, desk, -1),
                "down": partial(thresholds.next_class, desk, 1),
                "choose-class": partial(thresholds.ask_class, desk),
            }
        if self.session.scene.matrix is not None and self.current_class() is not None:
            handlers["cost-curve"] = self._switch_last_chart
        return handlers
