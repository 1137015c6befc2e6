"""What stands in for the confusion matrix in a multi-label run and in a regression."""

from collections.abc import Sequence

from workbench.present.confusions import grid_table, swaps_matrix, swaps_table
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.regression import Regression
from workbench.tui.session import Session
from workbench.tui.views.metrics import class_table
from workbench.tui.views.tables import Section, TableView
from workbench.workspace.confusions import grid, swaps


class LabelsView(TableView):
    TITLE, ACTION = "Matrix", "matrix"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return isinstance(session.workspace.task, Multilabel)

    def sections(self) -> Sequence[Section]:
        return (
            Section("labels", class_table, ("threshold-class", "best")),
            Section("in place of", lambda selection, door, _: swaps_matrix(swaps(selection, door))),
            Section("swaps", lambda selection, door, _: swaps_table(swaps(selection, door, 2000))),
        )

    def current_class(self) -> int | None:
        return self.pane.row if self.section.name == "labels" else None


class GridView(TableView):
    TITLE, ACTION = "Matrix", "matrix"

    @classmethod
    def suits(cls, session: Session) -> bool:
        return isinstance(session.workspace.task, Regression)

    def sections(self) -> Sequence[Section]:
        return (
            Section(
                "predicted against gold",
                lambda selection, door, _: grid_table(grid(selection, door)),
                whole=True,
            ),
        )
