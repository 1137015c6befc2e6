"""The Causes view: where the errors come from, with warnings beneath; leaks; and wrong labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.review_names import DROP, KEEP
from workbench.core.selection import Selection
from workbench.core.task.capabilities import CORRECTIONS, LABELS
from workbench.errors import Message
from workbench.features.causes.compared import compared_causes
from workbench.features.causes.result import causes, log_search
from workbench.features.causes.tables import causes_table, with_other_run
from workbench.features.checks.findings import checks_beside_causes
from workbench.features.leakage.leaks import leak_summary
from workbench.features.leakage.tables import leaks_table
from workbench.features.suspects.result import suspects, suspects_table
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers
from workbench.tui.controls import exporting, verdicts
from workbench.tui.views.tables import Section, TableView

_MOST_SUSPECTS = 300
_SUGGESTED = 3  # the column


def _causes(selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
    found = causes(selection, redactor, progress)
    table = causes_table(found)
    exploratory = [each.render(redactor) for each in log_search(selection, found)]
    last = [
        Row([Cell(text, palette.QUIET)], about=text, key=text, runs_across=True)
        for text in (*exploratory, *found["notes"])
    ]
    yield table
    yield (table := with_other_run(table, compared_causes(selection, redactor, progress), selection.n))
    for checks in checks_beside_causes(selection, redactor, progress):
        warnings = [
            Row(
                [Cell(f"! {each['text']}", palette.WARNING)],
                each["query"],
                each["text"],
                each["sort"],
                each["text"],
                runs_across=True,
            )
            for each in checks
        ]
        yield (warned := replace(table, rows=[*table.rows, *warnings]))
    if table.rows:
        yield replace(warned, rows=[*warned.rows, *last])
    elif not warned.rows:
        yield replace(table, empty=" ".join([table.empty, *found["notes"]]))


def _suspects(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    count = suspects(selection, redactor, 0, progress)["count"]
    return suspects_table(suspects(selection, redactor, min(count, _MOST_SUSPECTS), progress))


class CausesView(TableView):
    TITLE, ACTION = "Causes", "causes"
    HINTS = ("open", "next-table", "queue", "tag", "export", "memo", "filter")

    def sections(self) -> Sequence[Section]:
        session, sections = self.session, [Section("causes", _causes, tall=True)]
        if session.workspace.run.train is not None:
            sections.append(Section("leaks", lambda *given: leaks_table(leak_summary(*given))))
        if session.task.get(LABELS) and session.task.get(CORRECTIONS):
            decisions = ("accept", "reject", "drop")
            sections.append(Section("wrong labels", _suspects, decisions, whole=True, lists="is:suspect"))
        return sections

    def to_sample(self) -> str:
        """The cause under the cursor, if that is on one."""
        row = self.pane.current
        is_cause = self.section.name == "causes" and row is not None and not row.runs_across
        return query.both(self.session.wanted.filter, self.pane.query_here or "") if is_cause else ""

    def warnings_shown(self) -> Sequence[Message]:
        return self.session.urgent if self.section.name == "causes" else ()

    def reads_review(self) -> bool:
        return self.section.name in ("causes", "wrong labels")

    def depends_on(self) -> object:
        annotations = self.session.workspace.annotations
        # A tag changes nothing in the causes, until it ends the review of the sample.
        of_causes = annotations.on_causes, annotations.has_reviewed_sample
        return of_causes if self.section.name == "causes" else super().depends_on()

    def _decide(self, decision: str | None) -> None:
        """Without a decision, the suggested label is taken."""
        assert self.pane.current is not None
        rows = self.session.workspace.identity.rows([self.key_here])
        label = self.pane.current.cell(_SUGGESTED).text
        self.pane.scroll_by(1)
        if decision is None:
            verdicts.correct(self.main, rows, label)
        else:
            verdicts.check_label(self.main, rows, decision)

    def handlers(self) -> Handlers:
        handlers: Handlers = {**super().handlers(), "memo": partial(exporting.ask_memo, self.main)}
        if self.section.name == "wrong labels" and self.key_here:
            decisions = {"accept": None, "reject": KEEP, "drop": DROP}
            handlers |= {name: partial(self._decide, each) for name, each in decisions.items()}
        return handlers
