"""The Threshold view: a few rules to choose from, and what every other threshold would give."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from textual.app import ComposeResult
from textual.containers import Grid

from workbench.arrays import Mask
from workbench.core.display.charts import Chart
from workbench.core.selection import Selection
from workbench.core.task.capabilities import RULES, THRESHOLDS
from workbench.errors import WorkbenchError
from workbench.features.rule.candidates import NOW, Offer, offers, point_of
from workbench.features.rule.gaps import Gap, Groups, gaps, groups_of, usual_groups
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted
from workbench.tui.action_table import ADOPTING
from workbench.tui.actions import Handlers
from workbench.tui.controls import rules, thresholds
from workbench.tui.controls.filtering import ask_field
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.chart_pane import ChartPane
from workbench.tui.widgets.points_pane import PointsPane
from workbench.tui.workers import Paint

_CHART = 5  # the fewest lines that a chart takes
_ROOM_FOR_FOUR = 18


class ThresholdView(View):
    TITLE, ACTION = "Threshold", "curves"
    HINTS = ("lower", "best", "next-table", "choose-class", "flipped", "cost-curve", "open")
    DEFAULT_CSS = """
    ThresholdView > Grid { height: 1fr; grid-size: 2; grid-rows: 1fr; }
    """

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self._points = PointsPane(self._adopt)
        self._charts = [ChartPane() for _ in range(4)]
        self._grid = Grid(*self._charts)
        self._page = 0  # of two charts, where all four do not fit
        self._has_pages = False
        self._shows_cost: bool | None = None
        self._field: str | None = None  # of the groups, once it is settled
        self._groups: tuple[object, Groups] | None = None
        self._offers: list[Offer] = []
        self._offered_for: object = None
        self._rows: tuple[Mask | None, int | None] = None, None  # the filter's mask, and its hash

    @classmethod
    def suits(cls, session: Session) -> bool:
        return (thresholds := session.task.get(THRESHOLDS)) is not None and thresholds.has_scores

    def panes(self) -> Sequence[Pane]:
        return self._points, *self._charts

    def compose(self) -> ComposeResult:
        yield from (self._points, self._grid)

    def fit(self, width: int, height: int) -> None:
        lines = len(self._points.lines(width - 4)) + 2
        room = self.room(height) - lines
        self._grid.display = room >= _CHART and self._points.now is not None
        self._has_pages = self._grid.display and room < _ROOM_FOR_FOUR
        self._points.styles.height = lines if self._grid.display else "1fr"
        for i, pane in enumerate(self._charts):
            pane.display = not self._has_pages or i % 2 == self._page
        self.activate(self._points)

    def prepare(self, scene: Scene) -> Paint:
        selection, label, control = scene.selection, self.current_class(), self.session.task.need(THRESHOLDS)
        try:
            control.need_scores(by_class=label is not None)
        except WorkbenchError as error:
            return partial(self._show_lack, error.message.render(self.session.redactor))
        charts = control.charts(selection, label, self._is_of_cost(scene))
        now, apart = (
            point_of(selection, selection.state.settings, label, trusted(NOW)),
            self._gaps(selection, label),
        )

        def paint() -> None:
            self._points.now, self._points.gaps = now, apart
            self._show_charts(charts)
            self._keep_offers_up(selection, label)
            self.fit(*self.app.size)

        return paint

    def _show_lack(self, why: SafeText) -> None:
        self._points.now, self._points.remark = None, why
        self.fit(*self.app.size)

    def _show_charts(self, charts: Sequence[Chart]) -> None:
        for pane, chart in zip(self._charts, charts, strict=True):
            pane.show(chart)

    def _gaps(self, selection: Selection, label: int | None) -> tuple[SafeText, list[Gap]] | None:
        redactor = self.session.redactor
        if self._field is None:
            self._field = usual_groups(selection, redactor)
        if not self._field:
            return None
        is_fixed = (selection.scope.resolve(self._field) or "") in selection.scope.file_fields
        key = self._field, selection.state.filter, is_fixed or selection.state.settings
        if self._groups is None or self._groups[0] != key:
            self._groups = key, groups_of(selection, self._field, redactor)
        groups, names = self._groups[1], selection.task.need(RULES).watched(selection.state.settings, label)
        return groups.field, gaps(selection, groups, names)

    def _keep_offers_up(self, selection: Selection, label: int | None) -> None:
        """The candidates do not depend on the threshold that is moving, so a step of it finds none anew."""
        session, settings = self.session, selection.state.settings
        if selection.mask is not self._rows[0]:
            self._rows = (
                selection.mask,
                None if selection.mask is None else hash(np.packbits(selection.mask).tobytes()),
            )
        unmoved, goals = selection.task.need(RULES).unmoved(settings, label), list(session.goals)
        if (wanted := (label, self._rows[1], unmoved, goals)) == self._offered_for:
            return

        def work(progress: Progress) -> Paint:
            try:
                return partial(arrive, list(offers(selection, label, goals, session.redactor, progress)), "")
            except WorkbenchError as error:
                return partial(arrive, [], error.message.render(session.redactor))

        def arrive(found: list[Offer], remark: str) -> None:
            self._offers, self._points.points, self._points.remark = (
                found,
                [each.point for each in found],
                remark,
            )
            self.fit(*self.app.size)

        self._offered_for, self._offers = wanted, []
        self._points.points, self._points.remark = [], "Trying every threshold…"
        place = session.redactor.line(selection.task.need(RULES).picked_on)
        picked_on = f"picked on {place}, counted here" if place else "picked on these examples"
        self._points.picked_on = trusted(picked_on + ("" if selection.weights is None else ", by weight"))
        session.workers.request("candidates", work)

    def start_again(self, place: Any) -> None:
        self._groups = self._offered_for = None
        self._field = self._field if self.session.selection.scope.field(self._field or "") else None

    def _is_of_cost(self, scene: Scene) -> bool:
        has_costs = bool(scene.matrix and scene.matrix.costs.entries)
        return has_costs if self._shows_cost is None else self._shows_cost

    def current_class(self) -> int | None:
        return thresholds.class_moved(self.session)

    def current_metric(self) -> str:
        return self.session.task.need(THRESHOLDS).charted_metric(self.current_class())

    def _adopt(self, number: int) -> None:
        rules.adopt(self.main, self._offers[number].candidate)

    def _ask_groups(self) -> None:
        def choose(name: str) -> None:
            selection = self.session.selection

            def work(progress: Progress) -> Paint:
                if name:
                    groups_of(selection, name, self.session.redactor)  # A mistake shows at the prompt.
                return partial(use, name)

            self.session.workers.request("groups", work)

        def use(name: str) -> None:
            self._field = name
            self.main.refresh_scene()

        hint = "A column whose groups the rule should treat alike. Empty shows none."
        ask_field(
            self.main, "gap between groups of", choose, hint, self.session.selection.scope.field_names()
        )

    def _turn_page(self) -> None:
        self._page = 1 - self._page
        self.fit(*self.app.size)

    def _switch_last_chart(self) -> None:
        self._shows_cost, self._page = not self._is_of_cost(self.session.scene), 1
        self.main.refresh_scene()

    def _open(self) -> None:
        self.main.open(
            self.session.task.need(THRESHOLDS).mistakes(self.current_class(), self.session.redactor)
        )

    def handlers(self) -> Handlers:
        main, control = self.main, self.session.task.need(THRESHOLDS)
        handlers: Handlers = {
            "open": self._open,
            "left": partial(thresholds.step, main, -0.01),
            "right": partial(thresholds.step, main, 0.01),
            "save-rule": partial(rules.ask_to_save, main),
            **{name: partial(self._adopt, i) for i, name in enumerate(ADOPTING[: len(self._offers)])},
        }
        handlers["groups"] = self._ask_groups
        if self.session.scene.matrix is not None:
            handlers["band"] = partial(rules.ask_band, main)
        if self._has_pages:
            handlers["next-table"] = handlers["previous-table"] = self._turn_page
        if control.has_class_scores:
            handlers["up"] = partial(thresholds.next_class, main, -1)
            handlers["down"] = partial(thresholds.next_class, main, 1)
            handlers["choose-class"] = partial(thresholds.ask_class, main)
        if self.session.scene.matrix is not None and self.current_class() is not None:
            handlers["cost-curve"] = self._switch_last_chart
        self._points.hints = [name for name in PointsPane.hints if name in handlers]
        return handlers
