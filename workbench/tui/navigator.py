"""What views and controls may ask of the main screen, which holds them."""

from collections.abc import Callable

from rich.style import Style

from workbench.core.display import palette
from workbench.core.row_mapping import RowMapping
from workbench.core.state import State
from workbench.core.task.scored import Settings
from workbench.redaction import trusted
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.stage import Stage
from workbench.tui.widgets.example_list import ExampleList
from workbench.tui.widgets.footer import Complete, Footer, Question


class Navigator(Stage):
    session: Session
    footer: Footer

    @property
    def examples(self) -> ExampleList | None:
        """The list that tags and notes apply to."""
        raise NotImplementedError

    def current_class(self) -> int | None:
        raise NotImplementedError

    def shows_review(self) -> bool:
        """Whether a tag or a correction changes what is on screen."""
        raise NotImplementedError

    def handlers(self) -> Handlers:
        raise NotImplementedError

    def go(self, state: State, *, remember: bool = False) -> None:
        """Show this state. Nothing changes until it has been worked out, or at all if it has a mistake."""
        raise NotImplementedError

    def use(self, settings: Settings) -> None:
        """Go on under other settings."""
        raise NotImplementedError

    def open(
        self, query: str, row: int | None = None, sort: str | None = None, unfiltered: bool = False
    ) -> None:
        """List the examples behind a number, with the cursor on `row` if given."""
        raise NotImplementedError

    def sort_by(self, sort: str) -> None:
        raise NotImplementedError

    def adopt(self, fresh: Session, mapping: RowMapping) -> None:
        """Go on with the same run, read again. Cursors, filter, thresholds, marks and undo all stay."""
        raise NotImplementedError

    def refresh_scene(self) -> None:
        self.go(self.session.wanted)

    def confirm(self, question: str, hint: str, then: Callable[[], object], is_offer: bool = False) -> None:
        self.ask(
            f"{question} y/n",
            lambda key: key.lower() == "y" and then(),
            hint,
            one_key=True,
            is_offer=is_offer,
        )

    def ask(
        self,
        label: str,
        answer: Callable[[str], object],
        hint: str,
        initial: str = "",
        complete: Complete | None = None,
        **how: bool,
    ) -> None:
        """The label and the hint must be safe to show."""
        self.footer.ask(Question(trusted(label), answer, trusted(hint), initial, complete, **how))

    def say(self, message: str, style: Style = palette.GOOD) -> None:
        self.footer.say(trusted(message), style)
