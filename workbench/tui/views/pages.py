"""Views that are one page of text: what is known about the run, and what the metrics mean."""

from collections.abc import Iterable, Sequence
from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled, wrapped
from workbench.core.display.tables import Table, printed
from workbench.core.envelope import signature
from workbench.errors import Message
from workbench.features.checks.looks import looks_output
from workbench.features.report.cards import metric_card
from workbench.features.report.result import card_entries, run_card
from workbench.redaction import SafeText, one_line, trusted
from workbench.tui.actions import ACTIONS
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.reader import Reader
from workbench.tui.workers import Paint

_NOTICE_LINES = 2


class Page(View):
    KEEPS_PLACE = True  # when it is shown again

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self.reader = Reader()

    def panes(self) -> Sequence[Pane]:
        return (self.reader,)

    def fit(self, width: int, height: int) -> None:
        self.activate(self.reader)

    def has_numbers(self) -> bool:
        return False

    def hints(self) -> Sequence[str]:
        return "back", "down"

    def lines(self, scene: Scene, width: int) -> list[Text]:
        raise NotImplementedError

    def prepare(self, scene: Scene) -> Paint:
        title = trusted(self.TITLE)
        return partial(self.reader.show, title, lambda width: self.lines(scene, width)[1:], self.KEEPS_PLACE)


def section(title: str, entries: Iterable[tuple[str, SafeText]], width: int, indent: int) -> list[Text]:
    lines = [line for label, text in entries for line in labelled(label, Text(text), min(width, 110), indent)]
    return [Text(), Text(title, palette.KEY), *lines] if lines else []


def how_it_was_read(session: Session, width: int) -> list[Text]:
    """What the first screen says of the guesses. The Run view keeps them."""
    guesses = " ".join(each.render(session.redactor) for each in session.workspace.run.notices.guesses)
    if not guesses:
        return []
    lines = wrapped(Text(one_line(trusted(guesses)), palette.QUIET), width)
    again = Text.assemble("  ", (ACTIONS["run"].first_key, palette.KEY), (" details", palette.QUIET))
    *above, last = [*lines[: _NOTICE_LINES - 1], *filter(None, [Text(" ").join(lines[_NOTICE_LINES - 1 :])])]
    if not above and last.cell_len + again.cell_len > width:
        return [last, again[2:]]
    last.truncate(width - again.cell_len, overflow="ellipsis")
    return [*above, last + again]


class RunView(Page):
    TITLE, ACTION = "Run", "run"
    _looks: Table | None = None

    def warnings_shown(self) -> Sequence[Message]:
        return self.session.workspace.warnings

    def prepare(self, scene: Scene) -> Paint:
        if scene.selection.workspace.test_log.applies:
            (self._looks,) = looks_output(scene.selection, self.session.redactor).tables()
        return super().prepare(scene)

    def lines(self, scene: Scene, width: int) -> list[Text]:
        workspace = self.session.workspace
        run, redactor = workspace.run, workspace.redactor
        warnings = [*workspace.warnings, *workspace.task.metric_warnings(scene.selection)]
        guesses = [("·", each.render(redactor)) for each in run.notices.guesses]
        redaction = "Off." if redactor.raw else redactor.policy.coverage()
        facts = [
            *(("input", redactor.line(str(path))) for path in run.inputs),
            ("review file", workspace.shown_review_path),
            ("redaction", trusted(redaction)),
            ("signature", signature(scene.selection)),
        ]
        return [
            *section("Warnings", (("!", each.render(redactor)) for each in warnings), width, 2),
            *section("How the file was read", guesses, width, 2),
            *section("Run card", card_entries(run_card(scene.selection, redactor)), width, 14),
            *section("Files and settings", facts, width, 14),
            *([Text(), Text("Looks at this test split", palette.KEY)] if self._looks else []),
            *(printed(self._looks, width, fits=True) if self._looks else []),
        ]


class CardsView(Page):
    TITLE = "What the metrics mean"
    KEEPS_PLACE = False
    first = ""

    def lines(self, scene: Scene, width: int) -> list[Text]:
        names = dict.fromkeys([self.first, *scene.metrics, *scene.selection.scored.usual_metrics])
        cards = [metric_card(name, scene.selection.definition) for name in names if name]
        return [line for each in cards for line in (Text(), *each.lines(width, palette.KEY))]
