"""The Words view: a generator's confusions."""

from collections.abc import Sequence
from functools import partial

from workbench.present import wording as tables
from workbench.present.tables import Table
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.generation import Generation
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.workspace import Selection, wording

_ROWS = 100


def _flags(selection: Selection, door: Door, progress: Progress) -> Table:
    return tables.flags_table(
        wording.flags(selection, door, progress), wording.formatting(selection, progress)
    )


class WordsView(TableView):
    TITLE, ACTION = "Words", "words"
    _kind = 0  # 0 for every kind of edit and order of n-gram; else which one

    @classmethod
    def suits(cls, session: Session) -> bool:
        task = session.workspace.task
        return isinstance(task, Generation) and task.is_parallel

    def sections(self) -> Sequence[Section]:
        return (
            Section("edits", self._edits, ("kind",)),
            Section("extra", partial(self._ngrams, "extra"), ("kind",)),
            Section("missed", partial(self._ngrams, "missed"), ("kind",)),
            Section(
                "frequency",
                lambda selection, door, _: tables.frequency_table(wording.by_frequency(selection, door)),
            ),
            Section(
                "position",
                lambda selection, door, _: tables.position_table(wording.by_position(selection, door)),
            ),
            Section("flags", _flags, ("normalize",)),
        )

    def depends_on(self) -> object:
        return self._kind

    def _edits(self, selection: Selection, door: Door, progress: Progress) -> Table:
        return tables.edits_table(wording.edits(selection, door, _ROWS, ("", *wording.KINDS)[self._kind]))

    def _ngrams(self, field: str, selection: Selection, door: Door, progress: Progress) -> Table:
        found = wording.ngrams(selection, door, _ROWS, field, [self._kind] * bool(self._kind))
        return tables.ngrams_table(found, field == "extra")

    def _next_kind(self) -> None:
        self._kind = (self._kind + 1) % (len(wording.KINDS) + 1)
        self.pane.row = 0
        self.show_section(self.section.name)

    def handlers(self) -> Handlers:
        return {**super().handlers(), **({"kind": self._next_kind} if "kind" in self.section.hints else {})}
