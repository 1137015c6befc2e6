"""The More view: a menu of the views that have no tab, and of what is seldom needed."""

from collections.abc import Callable, Sequence
from functools import partial

from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.task.capabilities import THRESHOLDS
from workbench.tui.actions import ACTIONS, Handlers, offered
from workbench.tui.controls.exporting import ask_memo
from workbench.tui.navigator import Navigator
from workbench.tui.views.tables import Section, TableView
from workbench.tui.views.view import View

_OTHERS = {
    "explain": "Explain: what each metric rewards, and where it misleads",
    "memo": "Memo: write the causes and next steps to a file",
    "export-errors": "Export: write every error under the filter to a file",
    "reload": "Reload: read the files again",
    "command": "Search: find any action by name",
}
_ENTRIES = {
    "part": "Other parts: open another split, sheet, metric or scorer",
    "histogram": "Histogram: how a score is spread, and what agrees with it",
    "curves": "Threshold: what other thresholds would give",
}


class MoreView(TableView):
    TITLE, ACTION = "More", "more"
    HINTS = ("choose", "down", "back")

    def __init__(self, main: Navigator, views: Sequence[View], general: Callable[[], Handlers]) -> None:
        super().__init__(main)
        self._views, self._general = [view.ACTION for view in views], general

    def _available(self) -> Handlers:
        return {**offered(self._general()), "memo": partial(ask_memo, self.main)}

    def sections(self) -> Sequence[Section]:
        return [Section("more", lambda *_: self._menu(), whole=True)]

    def _menu(self) -> Table:
        available, has_thresholds = self._available(), self.session.task.get(THRESHOLDS) is not None
        *views, run = self._views
        entries = {name: _ENTRIES.get(name, ACTIONS[name].help) for name in ("part", *views, "calibration")}
        entries |= {} if has_thresholds else {"curves": _ENTRIES["histogram"]}
        rows = []
        for name, said in (entries | {run: ACTIONS[run].help} | _OTHERS).items():
            if name in available:
                title, _, about = said.partition(": ")
                key = Cell(ACTIONS[name].first_key if ACTIONS[name].keys else "", palette.KEY)
                rows.append(Row([Cell(title, palette.STRONG), about, key], key=name))
        return Table(["open", "to see or do", "key"], rows, left=(0, 1, 2))

    def has_numbers(self) -> bool:
        return False

    def _open(self) -> None:
        if handler := self._available().get(self.key_here):
            handler()

    def handlers(self) -> Handlers:
        return {**super().handlers(), "choose": self._open, "memo": self._available()["memo"]}
