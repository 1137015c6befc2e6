"""The Calibration view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from workbench.present.calibration import calibration_table
from workbench.present.tables import Table
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.labelled import checked_bins
from workbench.tui.actions import Handlers
from workbench.tui.session import Session
from workbench.tui.views.tables import Section, TableView
from workbench.workspace import Selection, reliability


def _bins(width: int, selection: Selection, door: Door, progress: Progress) -> Table:
    if "ece" not in selection.metric_names:
        return Table(
            [],
            [],
            empty="Calibration needs probabilities. Add prob_<label> columns, or a score or confidence column.",
        )
    metrics = {name: selection.metric(name) for name in reliability.SCORES if name in selection.metric_names}
    warnings = [each.render(door) for each in reliability.warnings(selection)]
    return calibration_table(reliability.reliability(selection, door), metrics, warnings, width)


class CalibrationView(TableView):
    TITLE, ACTION = "Calibration", "calibration"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return session.scene.matrix is not None

    def sections(self) -> Sequence[Section]:
        return (
            Section("reliability", partial(_bins, self.table_width), ("more-bins", "explain"), whole=True),
        )

    def depends_on(self) -> object:
        return self.table_width

    def current_metric(self) -> str:
        return "ece"

    def _change_bins(self, step: int) -> None:
        rule = self.session.wanted.rule
        self.desk.use(replace(rule, bins=checked_bins(rule.bins + step)))

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            "more-bins": partial(self._change_bins, 1),
            "fewer-bins": partial(self._change_bins, -1),
        }
