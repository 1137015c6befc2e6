"""Views that are one page of text: what is known about the run, and the help."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from workbench.present import palette
from workbench.present.lines import labelled, wrapped
from workbench.present.report import card_entries
from workbench.present.scores import card, card_lines
from workbench.privacy import Cleared, own
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import ACTIONS, GROUPS, Action
from workbench.tui.lanes import Paint
from workbench.tui.session import Scene
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.reader import Reader
from workbench.workspace import classes
from workbench.workspace.results import signature

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_QUERIES = {
    "gold=pos pred=neg": "Terms are FIELD OP VALUE, with = != < <= > >= and ~. A space means and.",
    "refund": "A bare word searches the texts, in any case.",
    "text~/\\d+ days?/": "~ is contains; between slashes it is an RE2 pattern.",
    "(a=1 or a=2) not b=3": "Brackets, or and not. Quote a value that has spaces.",
    "is:error": "Also is:correct and is:tagged. Tab completes fields and values.",
}


class Page(View):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.reader = Reader()

    def compose(self) -> ComposeResult:
        yield self.reader

    def panes(self) -> Sequence[Pane]:
        return (self.reader,)

    def fit(self, width: int, height: int) -> None:
        self.activate(self.reader)

    def lines(self, scene: Scene, width: int) -> list[Text]:
        raise NotImplementedError

    def prepare(self, scene: Scene) -> Paint:
        return lambda: self.reader.show(
            own(self.TITLE), lambda width: self.lines(scene, width)[1:], keep_place=True
        )


def _section(title: str, entries: Iterable[tuple[str, Cleared]], width: int, indent: int) -> list[Text]:
    lines = [line for label, text in entries for line in labelled(label, Text(text), min(width, 110), indent)]
    return [Text(), Text(title, palette.KEY), *lines] if lines else []


class RunView(Page):
    TITLE, ACTION = "Run", "run"

    def lines(self, scene: Scene, width: int) -> list[Text]:
        workspace = self.session.workspace
        run, door = workspace.run, workspace.door
        warnings = [
            *workspace.warnings,
            *(
                classes.warnings(scene.selection, list(scene.metrics))
                if isinstance(workspace.task, Labelled)
                else ()
            ),
        ]
        redaction = "Off." if door.raw else door.policy.coverage()
        facts = [
            *(("input", door.line(str(path))) for path in run.inputs),
            ("review file", door.line(str(workspace.annotations.path))),
            ("redaction", own(redaction)),
            ("signature", signature(scene.selection)),
        ]
        return [
            *_section("Warnings", (("!", each.render(door)) for each in warnings), width, 2),
            *_section(
                "What was guessed", (("·", each.render(door)) for each in run.notices.guesses), width, 2
            ),
            *_section(
                "Run card",
                card_entries({key: door.text(text) if text else None for key, text in run.card.items()}),
                width,
                14,
            ),
            *_section("Files and settings", facts, width, 14),
        ]


class CardsView(Page):
    TITLE = "What the metrics mean"
    first = ""

    def prepare(self, scene: Scene) -> Paint:
        return lambda: self.reader.show(own(self.TITLE), lambda width: self.lines(scene, width)[1:])

    def lines(self, scene: Scene, width: int) -> list[Text]:
        names = dict.fromkeys(filter(None, [self.first, *scene.metrics, *scene.selection.metric_names]))
        cards = [card(name, self.session.workspace.run.task) for name in names]
        return [
            line
            for each in cards
            for line in (Text(), Text(each["title"], palette.KEY), *card_lines(each, width))
        ]


class HelpView(Page):
    TITLE = "Help"

    def lines(self, scene: Scene, width: int) -> list[Text]:
        lines: list[Text] = []
        for title, actions in GROUPS.items():
            lines += _section(title, _described(actions), width, 20)
        lines += _section("Queries", ((query, own(text)) for query, text in _QUERIES.items()), width, 22)
        names = [name for name in scene.selection.scope.field_names() if not name.startswith("prob_")]
        fields = Text.assemble(
            ("Fields here: ", palette.QUIET), self.session.workspace.door.line(", ".join(names))
        )
        return [*lines, Text(), *wrapped(fields, width)]


def _described(actions: Iterable[Action]) -> list[tuple[str, Cleared]]:
    """One line for each description. Actions that share one are listed together, by their first keys first."""
    sharing: dict[str, list[list[str]]] = {}
    for action in (ACTIONS[each.name] for each in actions):
        sharing.setdefault(action.help, []).append(action.shown_keys.split())
    keys = {
        text: [key for rank in zip_longest(*each) for key in rank if key] for text, each in sharing.items()
    }
    return [(" ".join(dict.fromkeys(each)), own(text)) for text, each in keys.items()]
