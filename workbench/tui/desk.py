"""The desk: the header, the views and the foot, and the way from one state to the next."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult

from workbench.errors import WorkbenchError
from workbench.privacy import own
from workbench.progress import Progress
from workbench.tasks.generation import Generated
from workbench.tasks.protocol import Rule
from workbench.tui.actions import Handlers, action_for
from workbench.tui.controls import CONTROLS, reloading
from workbench.tui.controls.resuming import Bookmarker
from workbench.tui.lanes import Paint
from workbench.tui.session import Scene, Session
from workbench.tui.stage import Stage
from workbench.tui.views.calibration import CalibrationView
from workbench.tui.views.checks import ChecksView
from workbench.tui.views.compare import CompareView
from workbench.tui.views.examples import ExamplesView
from workbench.tui.views.histogram import HistogramView
from workbench.tui.views.matrix import MatrixView
from workbench.tui.views.metrics import MetricsView
from workbench.tui.views.other_matrices import GridView, LabelsView
from workbench.tui.views.pages import CardsView, HelpView, RunView
from workbench.tui.views.slices import SlicesView
from workbench.tui.views.tags import TagsView
from workbench.tui.views.threshold import ThresholdView
from workbench.tui.views.view import View
from workbench.tui.views.words import WordsView
from workbench.tui.widgets.header import Header
from workbench.tui.widgets.prompt import Foot, Question
from workbench.workspace import State
from workbench.workspace.advice import Finding
from workbench.workspace.carrying import Carry
from workbench.workspace.checks import formatting_findings, leak_findings

VIEWS: tuple[type[View], ...] = (
    MatrixView,
    LabelsView,
    GridView,
    ExamplesView,
    WordsView,
    MetricsView,
    ThresholdView,
    HistogramView,
    CalibrationView,
    SlicesView,
    TagsView,
    ChecksView,
    CompareView,
    RunView,
)

_LOG_SECONDS = 1.0
_QUICK_TO_CHECK = 20_000
_REPLIES = ("y", "n", "enter", "escape")


class Step(NamedTuple):
    """A place that Back returns to."""

    state: State
    view: View
    place: Any


class Desk(Stage):
    DEFAULT_CSS = "Desk { layers: below above; }"

    def __init__(self, session: Session, was_asked_about: bool = False) -> None:
        super().__init__()
        self.session = session
        self.tabs = [kind(self) for kind in VIEWS if kind.suits(session)]
        self.view = next((view for view in self.tabs if isinstance(view, CompareView)), self.tabs[0])
        self.header = Header(self)
        self.foot = Foot(self.handlers, lambda: self.view.hints())
        self._help = HelpView(self)
        self.cards = CardsView(self)
        self._tried: list[Rule] = []  # on a test split, and not yet in its log
        self._history: list[Step] = []
        self._link_sort: str | None = None  # The order that came with the opened examples leaves with them.
        self._was_asked_about = was_asked_about
        self._bookmarker = Bookmarker(self)
        self.follower = reloading.Follower(self)

    def compose(self) -> ComposeResult:
        yield from (self.header, self.view, self.foot)  # Each other view is mounted when it is first shown.

    def begin(self) -> None:
        self.on_resize()
        self.view.display = True
        self.refresh_scene()
        self._bookmarker.resume()
        self._look_further()
        run = self.session.workspace.run
        if run.options.follow and run.can_be_read_again:
            self.set_interval(reloading.POLL_SECONDS, self.follower.poll)
        if self._was_asked_about:
            reloading.offer_to_save(self)

    def _look_further(self) -> None:
        """In the background. Neighbours, leaks and errors of formatting show once they are ready."""
        session, selection = self.session, self.session.selection

        def work(progress: Progress) -> Paint:
            progress.pause(0.1)
            selection.workspace.prepare(progress)
            return partial(
                arrive, [*leak_findings(selection, progress), *formatting_findings(selection, progress)]
            )

        def arrive(found: list[Finding]) -> None:
            session.advice = sorted([*session.advice, *found], key=lambda each: -each.weight)
            if self.view.examples is not None:
                self.view.examples.redraw()

        if selection.workspace.training or (
            isinstance(selection.outcome, Generated) and selection.n <= _QUICK_TO_CHECK
        ):
            session.lanes.request("training", work, patience=0)

    def adopt(self, fresh: Session, carry: Carry) -> None:
        """Go on with the same run, read again. Cursors, filter, thresholds, marks and undo all stay."""
        state = replace(self.session.wanted, rule=carry.rule(self.session.wanted.rule), previous=None)
        self._history = [step._replace(place=step.view.carried(step.place, carry)) for step in self._history]
        places = [(view, view.carried(view.place(), carry)) for view in self.tabs]
        self.session.lanes.cancel_all()
        self.session.adopt(fresh, carry)
        for view, place in places:
            view.start_again(place)
        self.on_resize()
        self._look_further()
        try:
            self.go(state)
        except WorkbenchError:
            # The opened cell or the sort field is no longer in the run.
            self.go(replace(state, opened="", sort=""))
            raise

    def on_resize(self) -> None:
        for view in (*self.tabs, self._help, self.cards):
            view.fit(*self.app.size)

    def handlers(self) -> Handlers:
        at = self.tabs.index(self.view) if self.view in self.tabs else 0
        handlers: dict[str, Callable[[], object]] = {
            "next-view": partial(self.switch_to, self.tabs[(at + 1) % len(self.tabs)]),
            "previous-view": partial(self.switch_to, self.tabs[at - 1]),
            "help": self.back
            if self.view is self._help
            else partial(self.go, self.session.wanted, self._help, True),
            "quit": self._bookmarker.quit,
            **{view.ACTION: partial(self.switch_to, view) for view in self.tabs},
        }
        if self._history or self.session.marked:
            handlers["back"] = self.back
        for control in CONTROLS:
            handlers |= control(self)
        return {**handlers, **self.view.handlers()}

    async def press(self, key: str) -> None:
        self.foot.forget()
        if self.foot.question is not None and self.foot.question.is_offer and key.lower() not in _REPLIES:
            await self.foot.press("escape")
        if self.foot.question is not None:
            await self.foot.press(key)
        elif name := action_for(key, handlers := self.handlers()):
            handlers[name]()

    def confirm(self, question: str, hint: str, then: Callable[[], object], is_offer: bool = False) -> None:
        self.foot.ask(
            Question(
                own(f"{question} y/n"),
                lambda key: key.lower() == "y" and then(),
                own(hint),
                one_key=True,
                is_offer=is_offer,
            )
        )

    def paste(self, text: str) -> None:
        self.foot.type(text)

    def settle(self) -> None:
        self._bookmarker.note()
        self.header.paint()
        self.foot.paint()

    def fail(self, error: WorkbenchError) -> None:
        self.session.wanted = self.session.selection.state
        self.foot.complain(error.message.render(self.session.workspace.door))

    def go(self, state: State, view: View | None = None, remember: bool = False, place: Any = None) -> None:
        """Show this state. Nothing changes until it has been worked out, or at all if it has a mistake."""
        session, target = self.session, view or self.view
        session.wanted = state

        def work(progress: Progress) -> Paint:
            scene = session.scene_for(state)
            _ = scene.selection.listing if state.sort else None  # A bad sort field is refused in any view.
            return partial(self._arrive, scene, target, target.prepare(scene), remember, place)

        session.lanes.request("scene", work)

    def _arrive(self, scene: Scene, view: View, paint: Paint, remember: bool, place: Any) -> None:
        session = self.session
        if remember:
            self._history.append(Step(session.selection.state, self.view, self.view.place()))
        are_new_numbers = scene.metrics is not session.scene.metrics
        session.scene = scene
        if view is not self.view:
            session.revealed = None
            session.lanes.cancel("preview")
            self.view.stop()
            if self.view.examples is not None:
                self.view.examples.redraw()
            self.view.display, view.display, self.view = False, True, view
            if view.parent is None:
                self.mounting.append(self.mount(view, before=self.foot))
        if place is not None:
            view.return_to(place)
        paint()
        if are_new_numbers or not (self.header.intervals or session.lanes.is_busy("intervals")):
            self._find_intervals(scene)

    def _find_intervals(self, scene: Scene) -> None:
        def work(progress: Progress) -> Paint:
            progress.pause(0.15)  # While a key is held, only the state that it stops at is resampled.
            found = scene.selection.intervals(list(scene.metrics), progress=progress)
            return partial(setattr, self.header, "intervals", found)

        self.header.intervals = {}
        self.session.lanes.request("intervals", work, patience=0)

    def refresh_scene(self) -> None:
        self.go(self.session.wanted)

    def use(self, rule: Rule) -> None:
        """Go on under another rule."""
        state = self.session.wanted
        has_moved = rule.thresholds != state.rule.thresholds
        self.go(replace(state, rule=rule, previous=state.rule.thresholds if has_moved else state.previous))
        if has_moved and rule.has_thresholds and self.session.workspace.test_log.applies:
            if not self._tried:
                self.set_timer(_LOG_SECONDS, self._log_thresholds)
            self._tried.append(rule.thresholds)

    def _log_thresholds(self) -> None:
        """A sweep with a held key is one entry, and one write."""
        tried, self._tried = self._tried, []
        self.session.workspace.test_log.tried(list(dict.fromkeys(tried)))

    def on_unmount(self) -> None:
        self._bookmarker.keep()
        self._log_thresholds()

    def open(
        self, query: str, row: int | None = None, sort: str | None = None, unfiltered: bool = False
    ) -> None:
        """List the examples behind a number, with the cursor on `row` if given."""
        view, state = next(view for view in self.tabs if isinstance(view, ExamplesView)), self.session.wanted
        self._link_sort = sort or self._link_sort
        state = replace(state, opened=query, sort=sort or state.sort, filter=state.filter * (not unfiltered))
        self.go(state, view, remember=True, place=(row, 0))

    def sort_by(self, sort: str) -> None:
        self._link_sort = None
        self.go(replace(self.session.wanted, sort=sort))

    def switch_to(self, view: View) -> None:
        state = self.session.wanted
        if view is not self.view:
            sort = "" if state.sort == self._link_sort else state.sort
            self.go(replace(state, opened="", sort=sort), view, remember=True)

    def back(self) -> None:
        """Clear the marks if there are any. Otherwise undo the last step, but leave the thresholds."""
        if self.session.marked and self.view.examples is not None:
            self.session.marked.clear()
            self.view.examples.redraw()
        elif self._history:
            state, view, place = self._history.pop()
            now = self.session.wanted
            self.go(
                replace(now, filter=state.filter, opened=state.opened, sort=state.sort), view, place=place
            )
