"""What views and controls may ask of the main screen, which holds them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from workbench.core.row_mapping import RowMapping
from workbench.core.state import State
from workbench.core.task.scored import Settings
from workbench.tui.session import Session
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.widgets.footer import FooterStage

_LOG_SECONDS = 1.0


class Shown(Protocol):
    """What the controls may ask of the view that is on screen."""

    examples: ExampleList | None  # the list that tags and notes apply to

    def current_class(self) -> int | None: ...

    def reads_review(self) -> bool: ...

    def listed(self) -> State | None: ...

    def to_sample(self) -> str: ...

    def advances(self) -> bool: ...

    def advance(self) -> None: ...

    def go_to(self, row: int) -> None: ...


class Navigator(FooterStage):
    view: Shown

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.used = session.used
        self._tried: list[str] = []  # thresholds on a test split, and not yet in its log

    @property
    def examples(self) -> ExampleList | None:
        return self.view.examples

    @property
    def advances(self) -> bool:
        """Whether a tag moves on to the next example."""
        return self.view.advances() if self.session.advances is None else self.session.advances

    def go(self, state: State, *, remember: bool = False) -> None:
        """Show this state. Nothing changes until it has been worked out, or at all if it has a mistake."""
        raise NotImplementedError

    def open(
        self, query: str, row: int | None = None, sort: str | None = None, unfiltered: bool = False
    ) -> None:
        """List the examples behind a number, with the cursor on `row` if given."""
        raise NotImplementedError

    def show_table(self, view: str, table: str) -> None:
        """Go to one of the tables of the view that this action opens."""
        raise NotImplementedError

    def sort_by(self, sort: str) -> None:
        raise NotImplementedError

    def adopt(self, fresh: Session, mapping: RowMapping) -> None:
        """Go on with the same run, read again. Cursors, filter, thresholds, marks and undo all stay."""
        raise NotImplementedError

    def refresh_scene(self) -> None:
        self.go(self.session.wanted)

    def use(self, settings: Settings) -> None:
        """Go on under other settings."""
        state, log = self.session.wanted, self.session.workspace.test_log
        has_moved = (thresholds := log.thresholds_in(settings)) != log.thresholds_in(state.settings)
        self.go(replace(state, settings=settings, previous=state.settings if has_moved else state.previous))
        if has_moved and thresholds and log.applies:
            if not self._tried:
                self.set_timer(_LOG_SECONDS, self._log_thresholds)
            self._tried.append(thresholds)

    def _log_thresholds(self) -> None:
        """A sweep with a held key is one entry, and one write."""
        tried, self._tried = self._tried, []
        if tried:
            self.session.workspace.test_log.record("thresholds", "; ".join(dict.fromkeys(tried)))

    def confirm(self, question: str, hint: str, then: Callable[[], object], is_offer: bool = False) -> None:
        def answer(key: str) -> None:
            if key.lower() == "y":
                then()

        self.ask(f"{question} y/n", answer, hint, one_key=True, is_offer=is_offer)
