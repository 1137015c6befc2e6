"""The help: one screen of the keys that apply here, and behind it the list of all keys."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, padded, wrapped
from workbench.core.task.capabilities import MATRIX, NORMALIZING, THRESHOLDS, TRANSCRIPT
from workbench.redaction import SafeText, trusted
from workbench.tui.action_table import GROUPS, Action
from workbench.tui.actions import ACTIONS, Handlers, Worded
from workbench.tui.session import Scene
from workbench.tui.views.pages import Page, section
from workbench.tui.views.view import View

_LEADING = ("open", "choose", "read", "fold", "filter", "tag", "export")
_ANYWHERE = (
    "causes", "queue", "tags", "next-view", "more", "back", "lower", "normalize", "undo", "run", "command", "quit",
)  # fmt: skip
_ONLY_IF_HINTED = ("best", "explain")  # They work in any view, and belong to a few.
_AT_ONCE = ("seen", "pass", "fail", "accept", "reject", "drop", "undo", "redo")
_KEYS, _WIDEST_COLUMN = 6, 44
_QUERIES = {
    "gold=pos pred=neg": "A term is FIELD OP VALUE, with = != < <= > >= or ~. A space means and.",
    "refund": "A bare word searches the texts, in any case.",
    "text~/\\d+ days?/": "~ means contains. Between slashes it takes an RE2 pattern.",
    "(a=1 or a=2) not b=3": "Brackets, or and not combine terms. Quote a value that has spaces.",
    "is:error": "There are also is:correct and is:tagged. Tab completes fields and values.",
}


class HelpView(Page):
    TITLE = "Help"
    _place = ""
    _behind: Sequence[str] = ()  # the actions of the view that it describes
    _briefs: Sequence[tuple[str, str]] = ()  # each action that applies, with its words

    def describe(self, view: View, handlers: Handlers) -> None:
        """Take down what applies in a view, before this one takes its place."""
        hinted = [*view.active.hints, *view.hints()]
        names = (*hinted, *view.active.handlers(), *(name for name in ACTIONS if name not in _ONLY_IF_HINTED))
        briefs = {
            name: each.brief if isinstance(each, Worded) else ACTIONS[name].brief
            for name in names
            if (each := handlers.get(name)) and name != view.ACTION
        }
        if view.listed() is None:
            briefs["export"] = "Export the errors, with their tags and notes"
        self._behind = list(handlers)
        self._place, self._briefs = view.TITLE, [pair for pair in briefs.items() if pair[1]]

    def offers(self, key: str) -> bool:
        """Whether the key is to act on the view behind. Going back from here does so already."""
        return any(key in ACTIONS[name].keys for name in self._behind if name not in ("back", "help"))

    def would_change_review(self, key: str) -> bool:
        """Such a key only closes the help, since the example that it would change is out of sight."""
        names = (*_AT_ONCE, *(f"tag-{number}" for number in range(1, 10)))
        return any(key in ACTIONS[name].keys for name in names if name in self._behind)

    def hints(self) -> Sequence[str]:
        return ("back",)

    def lines(self, scene: Scene, width: int) -> list[Text]:
        briefs, size = dict(self._briefs), min(width // 2, _WIDEST_COLUMN)
        leading = [_entry(name, briefs[name], width) for name in _LEADING if name in briefs]
        here = [_entry(name, briefs[name], size) for name in briefs if name not in (*_LEADING, *_ANYWHERE)]
        anywhere = [_entry(name, briefs[name], size) for name in _ANYWHERE if name in briefs]
        columns = [
            [Text(padded(title, size), palette.STRONG), *entries]
            for title, entries in ((f"In {self._place}", here), ("In any view", anywhere))
            if entries
        ]
        rows = [Text().join(cells) for cells in zip_longest(*columns, fillvalue=Text(" " * size))]
        room = self.room(self.app.size.height) - len(leading) - 4
        every = _entry("help", "List every key, and how to write a query", width)
        return [Text(), *leading, every, Text(), *rows[:room]]


def _entry(name: str, words: str, width: int) -> Text:
    keys = ACTIONS[name].brief_keys.ljust(_KEYS - 1) + " "
    return Text.assemble(
        (keys, palette.KEY), padded(clipped(trusted(words), width - len(keys) - 1), width - len(keys))
    )


class KeysView(Page):
    TITLE = "Every key"
    views: Sequence[str] = ()  # the actions of those that this run has

    def lines(self, scene: Scene, width: int) -> list[Text]:
        task, lines = self.session.task, list[Text]()
        applies = {
            "Words": task.get(NORMALIZING),
            "Threshold": task.get(THRESHOLDS) and "curves" in self.views,
            "Transcripts": task.get(TRANSCRIPT),
            "Matrix": task.get(MATRIX),
            "Compare": "compare" in self.views,
        }
        for title, actions in GROUPS.items():
            if applies.get(title, True):
                shown = (each for each in actions if title != "Views" or each.name in self.views)
                lines += section(title, _described(shown), width, 20)
        lines += section("Queries", ((query, trusted(text)) for query, text in _QUERIES.items()), width, 22)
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
