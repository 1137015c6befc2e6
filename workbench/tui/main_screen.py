"""The main screen: the header, the views and the footer, and the way from one state to the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from textual.app import ComposeResult

from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.row_mapping import RowMapping
from workbench.core.state import State
from workbench.core.task.analysis import Finding
from workbench.errors import WorkbenchError
from workbench.features.checks.findings import background_findings
from workbench.progress import Progress
from workbench.tui import saving
from workbench.tui.actions import ACTIONS, Handlers, Worded, offered
from workbench.tui.bookmark import Bookmark, Bookmarker
from workbench.tui.controls import CONTROLS, exporting, reloading, tagging_parts
from workbench.tui.controls.reloading import Reloader
from workbench.tui.controls.searching import ask_action
from workbench.tui.controls.thresholds import STEPS
from workbench.tui.header import Header
from workbench.tui.last_rule import LastRule
from workbench.tui.leading_cause import LeadingCause
from workbench.tui.navigator import Navigator
from workbench.tui.review_watcher import POLL_SECONDS, ReviewWatcher
from workbench.tui.session import Scene, Session
from workbench.tui.sorter import Sorter
from workbench.tui.tabs import views_and_tabs
from workbench.tui.views.examples import ExamplesView
from workbench.tui.views.help import HelpView, KeysView
from workbench.tui.views.metrics import shortcuts
from workbench.tui.views.pages import CardsView, how_it_was_read
from workbench.tui.views.tables import Place, TableView
from workbench.tui.views.view import View
from workbench.tui.widgets.footer import Footer
from workbench.tui.workers import Paint

_QUICK_TO_CHECK = 20_000
_SAME_FRAME = 0.015  # seconds for which intervals are waited for
_REPEATING = "up", "down", "left", "right", "page-up", "page-down", *STEPS


class Step(NamedTuple):
    """A place that Back returns to."""

    state: State
    view: View
    place: Any


class MainScreen(Navigator):
    view: View

    def __init__(self, session: Session, was_asked_about: bool = False) -> None:
        super().__init__(session)
        self.views, self.tabs = views_and_tabs(self, self._general_handlers)
        self.view = self.tabs[0]
        self._leading = LeadingCause(session, self._redraw_examples)
        self.header = Header(session, self.tabs, self._leading, lambda: self.view, self.handlers)
        self.footer = Footer(self.handlers, self._hints)
        self.footer.progress = partial(exporting.progress_line, self)
        self._help, self._keys = HelpView(self), KeysView(self)
        self._cards = CardsView(self)
        self._history: list[Step] = []
        self._link_sort: str | None = None  # The order that came with the opened examples leaves with them.
        self._was_asked_about = was_asked_about
        self._bookmarker = Bookmarker(self, lambda: session.workspace)
        self._reloader = Reloader(self)
        self._last_rule = LastRule(self)
        self._review = ReviewWatcher(self)
        self._sorter = Sorter(session)
        self._fitted: object = None  # the view, and the room that it was last laid out for

    def compose(self) -> ComposeResult:
        yield from (self.header, self.view, self.footer)  # Each other view is mounted when it is first shown.

    def begin(self) -> None:
        if not (self._was_asked_about or self.session.bookmark):
            self.footer.notice = partial(how_it_was_read, self.session)
        self.on_resize()
        self.view.display = True
        self.refresh_scene()
        found = self.session.bookmark
        if found and (view := next((each for each in self.views if found.view == each.ACTION), None)):
            self._go(found.state, view, remember=True, place=view.resumed(found.within_view, found.row))
            self.say("This is where the last session was cut off. esc goes to the start.")
        elif not self._was_asked_about:
            self._last_rule.offer()
        self._look_further()
        self.set_interval(POLL_SECONDS, self._review.poll)
        run = self.session.workspace.run
        if run.options.follow and run.can_be_read_again:
            self.set_interval(reloading.POLL_SECONDS, self._reloader.poll)
        if self._was_asked_about:
            reloading.offer_to_save(self)

    def _look_further(self, wait: float = 0.1) -> None:
        """Find neighbours, leaks and errors of formatting in the background. They show once they are ready."""
        session, selection = self.session, self.session.selection

        def work(progress: Progress) -> Paint:
            progress.pause(wait)
            selection.workspace.prepare(progress)
            return partial(arrive, background_findings(selection, progress))

        def arrive(found: list[Finding]) -> None:
            session.later_advice = found
            self._redraw_examples()

        has_checks = any(check.speed == "background" for check in selection.task.checks)
        if selection.workspace.run.train is not None or (has_checks and selection.n <= _QUICK_TO_CHECK):
            session.workers.request("training", work, patience=0)

    def _redraw_examples(self) -> None:
        if self.view.examples is not None:
            self.view.examples.redraw()

    def adopt(self, fresh: Session, mapping: RowMapping) -> None:
        wanted = self.session.wanted
        state = replace(wanted, settings=mapping.settings(wanted.settings), previous=None)
        self._history = [Step(was, view, view.remapped(place, mapping)) for was, view, place in self._history]
        places = [(view, view.remapped(view.place(), mapping)) for view in self.views]
        self.session.workers.cancel_all()
        self.session.adopt(fresh, mapping)
        for view, place in places:
            view.start_again(place)
        self.on_resize()
        self._look_further()
        try:
            self.go(state)
        except WorkbenchError:
            # The opened cell, the sort field or a chosen metric's label is no longer in the run.
            self.go(replace(state, opened="", sort="", metrics=()))
            raise

    def on_resize(self) -> None:
        for view in (*self.views, self._help, self._keys, self._cards):
            view.fit(*self.app.size)

    def _hints(self) -> Sequence[str]:
        return tagging_parts.HINTS if tagging_parts.while_picking(self) else self.view.hints()

    def handlers(self) -> Handlers:
        if picking := tagging_parts.while_picking(self):
            return {**picking, "quit": self._bookmarker.quit}
        usual = {**self._general_handlers(), **self.view.handlers()}
        return saving.meanwhile(self, usual) | exporting.while_writing(self)

    def _general_handlers(self) -> Handlers:
        at = self.tabs.index(self.view) if self.view in self.tabs else len(self.tabs) - 1
        handlers: Handlers = {
            "next-view": partial(self.switch_to, self.tabs[(at + 1) % len(self.tabs)]),
            "previous-view": partial(self.switch_to, self.tabs[at - 1]),
            "help": Worded(self._next_help) if self.view in (self._help, self._keys) else self._next_help,
            "explain": self.back if self.view is self._cards else self._explain,
            "command": partial(ask_action, self),
            "quit": self._bookmarker.quit,
            **self._reloader.handlers(),
            **shortcuts(self),
            **{view.ACTION: partial(self.switch_to, view) for view in self.views},
        }
        if self._history or self.session.marked:
            handlers["back"] = self.back
        for control in CONTROLS:
            handlers |= control(self)
        return handlers

    def _next_help(self) -> None:
        """The keys of this view, then all keys, and then the view again."""
        if self.view is self._keys:
            self.back()
        elif self.view is self._help:
            self._go(self.session.wanted, self._keys)
        else:
            self._help.describe(self.view, offered(self.handlers()))
            self._keys.views = [each.ACTION for each in self.views] + list(offered(shortcuts(self)))
            self._go(self.session.wanted, self._help, remember=True)

    async def press(self, key: str) -> None:
        # A key that the short help offers is one of the view behind it.
        if self.view is self._help and self.footer.question is None and self._help.offers(key):
            self.back()
            if self._help.would_change_review(key):
                return
        await super().press(key)

    def repeats(self, key: str) -> bool:
        return self.footer.question is None and any(key in ACTIONS[name].keys for name in _REPEATING)

    def _explain(self) -> None:
        self._cards.first = self.view.current_metric()
        self._go(self.session.wanted, self._cards, remember=True)

    def paste(self, text: str) -> None:
        self.footer.type(text)

    def settle(self) -> None:
        session, view = self.session, self.view
        if view in self.views:
            row = self.examples.current_row if self.examples else None
            self._bookmarker.note(Bookmark(session.selection.state, view.ACTION, view.within(), row))
        session.heed(view.warnings_shown())
        self._leading.keep_up()
        self._sorter.keep_up()
        self.header.paint()
        self.footer.paint()
        below = 1 + (len(self.footer.notice(self.app.size.width - 2)) if self.footer.notice else 0)
        session.lines_around = self.header.line_count + below
        if (fitted := (view, self.header.line_count, below)) != self._fitted:
            self._fitted, view.styles.margin = fitted, (0, 0, below, 0)
            view.fit(*self.app.size)

    def fail(self, error: WorkbenchError) -> None:
        self.session.wanted = self.session.selection.state
        self.footer.complain(error.message.render(self.session.redactor))

    def go(self, state: State, *, remember: bool = False) -> None:
        workers = self.session.workers
        if workers.hurry_until is not None and workers.is_busy("scene") and not remember:
            # To start again at each repeat of a held key would show nothing until it is let go.
            self.session.wanted = state
        else:
            self._go(state, self.view, remember)

    def _go(self, state: State, view: View, remember: bool = False, place: Any = None) -> None:
        session = self.session
        session.wanted = state

        def work(progress: Progress) -> Paint:
            scene = session.scene_for(state)
            _ = scene.selection.listing if state.sort else None  # A bad sort field is refused in any view.
            return partial(self._arrive, scene, view, view.prepare(scene), remember, place)

        session.workers.request("scene", work)

    def _arrive(self, scene: Scene, view: View, paint: Paint, remember: bool, place: Any) -> None:
        session = self.session
        if remember:
            self._history.append(Step(session.selection.state, self.view, self.view.place()))
        are_new_numbers = scene.metrics is not session.scene.metrics
        has_other_settings = scene.selection.state.settings != session.selection.state.settings
        session.scene, is_behind = scene, session.wanted != scene.selection.state
        if has_other_settings and any(check.speed == "background" for check in session.task.checks):
            self._look_further(wait=0.4)  # Advice to normalise, say, must go once it has been followed.
        if are_new_numbers:
            self._last_rule.note()
        if view is not self.view:
            session.revealed = None
            session.workers.cancel("preview")
            self.view.stop()
            if self.view.examples is not None:
                self.view.examples.redraw()
            self.view.display, view.display, self.view = False, True, view
            if view.parent is None:
                self.mounting.append(self.mount(view, before=self.footer))
        if place is not None:
            view.return_to(place)
        paint()
        if are_new_numbers or not (self.header.intervals or session.workers.is_busy("intervals")):
            self._find_intervals(scene)
        if is_behind:
            self.refresh_scene()

    def _find_intervals(self, scene: Scene) -> None:
        def work(progress: Progress) -> Paint:
            found = scene.selection.intervals(list(scene.metrics), RESAMPLES, progress)
            return partial(setattr, self.header, "intervals", found)

        self.header.intervals = scene.intervals or {}
        if scene.intervals is None:
            self.session.workers.request("intervals", work, _SAME_FRAME)
        else:
            self.session.workers.cancel("intervals")

    def on_unmount(self) -> None:
        self._bookmarker.keep()
        self._last_rule.keep()
        self._log_thresholds()

    def open(
        self, query: str, row: int | None = None, sort: str | None = None, unfiltered: bool = False
    ) -> None:
        view, state = next(view for view in self.views if isinstance(view, ExamplesView)), self.session.wanted
        self._link_sort = sort or self._link_sort
        is_new = view is not self.view or query != state.opened
        state = replace(state, opened=query, sort=sort or state.sort)
        self._go(replace(state, filter="") if unfiltered else state, view, remember=is_new, place=(row, 0))

    def show_table(self, view: str, table: str) -> None:
        shown = next(each for each in self.views if view == each.ACTION)
        assert isinstance(shown, TableView)
        state = replace(self.session.wanted, opened="")
        self._go(state, shown, remember=shown is not self.view, place=Place(table, 0, 0, None))

    def sort_by(self, sort: str) -> None:
        self._link_sort = None
        self.go(replace(self.session.wanted, sort=sort))

    def switch_to(self, view: View) -> None:
        state = self.session.wanted
        if view is not self.view or state.opened:
            sort = "" if state.sort == self._link_sort else state.sort
            self._go(replace(state, opened="", sort=sort), view, remember=True)

    def back(self) -> None:
        """Clear the marks if there are any. Otherwise undo the last step, but leave the thresholds."""
        if self.session.marked and self.view.examples is not None:
            self.session.marked.clear()
            self.view.examples.redraw()
        elif self._history:
            state, view, place = self._history.pop()
            state = replace(self.session.wanted, filter=state.filter, opened=state.opened, sort=state.sort)
            self._go(state, view, place=place)
