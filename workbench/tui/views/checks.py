"""The Checks view: what to doubt first, leaks, suspect labels, and the looks at a test split."""

from collections.abc import Sequence

from workbench.core.display.tables import Table
from workbench.core.selection import Selection
from workbench.core.task.capabilities import LABELS
from workbench.features.checks.findings import checks, checks_table
from workbench.features.checks.looks import looks_output
from workbench.features.leakage.leaks import leak_summary
from workbench.features.leakage.tables import leaks_table
from workbench.features.suspects.result import suspects, suspects_table
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.controls import verdicts
from workbench.tui.views.tables import Section, TableView

_MOST_SUSPECTS = 300
_SUGGESTED = 3  # the column


def _suspects(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    count = suspects(selection, redactor, 0, progress)["count"]
    return suspects_table(suspects(selection, redactor, min(count, _MOST_SUSPECTS), progress))


class ChecksView(TableView):
    TITLE, ACTION = "Checks", "checks"

    def sections(self) -> Sequence[Section]:
        sections = [
            Section("findings", lambda *given: map(checks_table, checks(*given))),
            Section("leaks", lambda *given: leaks_table(leak_summary(*given))),
        ]
        if self.session.task.get(LABELS):
            sections.append(Section("wrong labels", _suspects, ("accept",), whole=True))
        if self.session.workspace.test_log.applies:
            sections.append(Section("test log", lambda of, redactor, _: looks_output(of, redactor).tables()))
        return sections

    def reads_review(self) -> bool:
        return self.section.name == "wrong labels"

    def depends_on(self) -> object:
        # The test log is read afresh each time.
        return object() if self.section.name == "test log" else super().depends_on()

    def _accept(self) -> None:
        assert self.pane.current is not None
        rows = self.session.workspace.identity.rows([self.key_here])
        label = self.pane.current.cell(_SUGGESTED).text
        self.pane.scroll_by(1)
        verdicts.correct(self.main, rows, label)

    def handlers(self) -> Handlers:
        accept = {"accept": self._accept} if self.reads_review() and self.key_here else {}
        return {**super().handlers(), **accept}
