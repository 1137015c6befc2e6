"""Views that are made wholly of a task's own tables, and show only if it has some."""

from workbench.tui.navigator import Navigator
from workbench.tui.session import Session
from workbench.tui.views.tables import TableView


class AnalysesView(TableView):
    def __init__(self, main: Navigator) -> None:
        super().__init__(main)
        self.TITLE = self.session.task.view_titles.get(self.ACTION, self.TITLE)

    @classmethod
    def suits(cls, session: Session) -> bool:
        return bool(cls.analyses(session))


class TableMatrixView(AnalysesView):
    """The tables that stand in for a confusion matrix."""

    TITLE, ACTION = "Matrix", "matrix"


class WordsView(AnalysesView):
    TITLE, ACTION = "Words", "words"
