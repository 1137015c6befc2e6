"""The Checks view: what to doubt first, and the looks at a test split."""

from collections.abc import Sequence

from workbench.present.scores import checks_table, log_table
from workbench.tui.views.tables import Section, TableView
from workbench.workspace import results
from workbench.workspace.checks import checks


class ChecksView(TableView):
    TITLE, ACTION = "Checks", "checks"

    def sections(self) -> Sequence[Section]:
        log = Section("test log", lambda selection, door, _: log_table(results.test_log(selection, door)))
        return (
            Section("findings", lambda *given: map(checks_table, checks(*given))),
            *[log] * self.session.workspace.test_log.applies,
        )

    def depends_on(self) -> object:
        return self.section.name == "test log" and object()
