"""The Checks view: what to doubt first, leaks, suspect labels, and the looks at a test split."""

from collections.abc import Sequence

from workbench.present import findings as tables
from workbench.present.scores import checks_table, log_table
from workbench.present.tables import Table
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls import judging
from workbench.tui.views.tables import Section, TableView
from workbench.workspace import Selection, leaks, results
from workbench.workspace.checks import checks
from workbench.workspace.suspects import suspects

_MOST_SUSPECTS = 300
_SUGGESTED = 3  # the column


def _suspects(selection: Selection, door: Door, progress: Progress) -> Table:
    count = suspects(selection, door, 0, progress)["count"]
    return tables.suspects_table(suspects(selection, door, min(count, _MOST_SUSPECTS), progress))


class ChecksView(TableView):
    TITLE, ACTION = "Checks", "checks"

    def sections(self) -> Sequence[Section]:
        workspace = self.session.workspace
        doubted = Section("wrong labels", _suspects, ("accept",), whole=True)
        log = Section("test log", lambda of, door, _: log_table(results.test_log(of, door)))
        return (
            Section("findings", lambda *given: map(checks_table, checks(*given))),
            Section("leaks", lambda *given: tables.leaks_table(leaks.summary(*given))),
            *[doubted] * isinstance(workspace.task, Labelled),
            *[log] * workspace.test_log.applies,
        )

    def reads_review(self) -> bool:
        return self.section.name == "wrong labels"

    def depends_on(self) -> object:
        if self.reads_review():
            return self.session.workspace.annotations.revision
        return self.section.name == "test log" and object()

    def _accept(self) -> None:
        assert self.pane.current is not None
        rows, label = (
            self.session.workspace.identity.rows([self.key_here]),
            self.pane.current.cell(_SUGGESTED).text,
        )
        self.pane.scroll_by(1)
        judging.correct(self.desk, rows, label)

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            **({"accept": self._accept} if self.reads_review() and self.key_here else {}),
        }
