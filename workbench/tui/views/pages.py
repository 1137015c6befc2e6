"""Views that are one page of text: what is known about the run, and the help."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled, wrapped
from workbench.core.envelope import signature
from workbench.features.report.cards import metric_card
from workbench.features.report.result import card_entries, run_card
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS, GROUPS, Action
from workbench.tui.navigator import Navigator
from workbench.tui.session import Scene
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.reader import Reader
from workbench.tui.workers import Paint

_QUERIES = {
    "gold=pos pred=neg": "Terms are FIELD OP VALUE, with = != < <= > >= and ~. A space means and.",
    "refund": "A bare word searches the texts, in any case.",
    "text~/\\d+ days?/": "~ is contains; between slashes it is an RE2 pattern.",
    "(a=1 or a=2) not b=3": "Brackets, or and not. Quote a value that has spaces.",
    "is:error": "Also is:correct and is:tagged. Tab completes fields and values.",
}


class Page(View):
    KEEPS_PLACE = True  # when it is shown again

    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self.reader = Reader()

    def panes(self) -> Sequence[Pane]:
        return (self.reader,)

    def fit(self, width: int, height: int) -> None:
        self.activate(self.reader)

    def lines(self, scene: Scene, width: int) -> list[Text]:
        raise NotImplementedError

    def prepare(self, scene: Scene) -> Paint:
        title = trusted(self.TITLE)
        return partial(self.reader.show, title, lambda width: self.lines(scene, width)[1:], self.KEEPS_PLACE)


def _section(title: str, entries: Iterable[tuple[str, SafeText]], width: int, indent: int) -> list[Text]:
    lines = [line for label, text in entries for line in labelled(label, Text(text), min(width, 110), indent)]
    return [Text(), Text(title, palette.KEY), *lines] if lines else []


class RunView(Page):
    TITLE, ACTION = "Run", "run"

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
            *_section("Warnings", (("!", each.render(redactor)) for each in warnings), width, 2),
            *_section("What was guessed", guesses, width, 2),
            *_section("Run card", card_entries(run_card(scene.selection, redactor)), width, 14),
            *_section("Files and settings", facts, width, 14),
        ]


class CardsView(Page):
    TITLE = "What the metrics mean"
    KEEPS_PLACE = False
    first = ""

    def lines(self, scene: Scene, width: int) -> list[Text]:
        names = dict.fromkeys([self.first, *scene.metrics, *scene.selection.scored.usual_metrics])
        cards = [metric_card(name, scene.selection.definition) for name in names if name]
        return [line for each in cards for line in (Text(), *each.lines(width, palette.KEY))]


class HelpView(Page):
    TITLE = "Help"

    def lines(self, scene: Scene, width: int) -> list[Text]:
        lines: list[Text] = []
        for title, actions in GROUPS.items():
            lines += _section(title, _described(actions), width, 20)
        lines += _section("Queries", ((query, trusted(text)) for query, text in _QUERIES.items()), width, 22)
        per_class = scene.selection.scored.class_fields
        names = [name for name in scene.selection.scope.field_names() if name not in per_class]
        fields = Text.assemble(("Fields here: ", palette.QUIET), self.session.redactor.line(", ".join(names)))
        return [*lines, Text(), *wrapped(fields, width)]


def _described(actions: Iterable[Action]) -> list[tuple[str, SafeText]]:
    """One line for each description. Actions that share one are listed together, by their first keys first."""
    sharing: dict[str, list[list[str]]] = {}
    for action in (ACTIONS[each.name] for each in actions):
        sharing.setdefault(action.help, []).append(action.shown_keys.split())
    lines = []
    for text, listed in sharing.items():
        keys = dict.fromkeys(key for rank in zip_longest(*listed) for key in rank if key)
        lines.append((" ".join(keys), trusted(text)))
    return lines
