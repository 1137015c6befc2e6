"""The Slices view: where the errors concentrate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from workbench.core.display.tables import Row, Table
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.query.wording import conditions_in_words
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.features.slices import by_field, tables
from workbench.features.slices.trend import trend_of
from workbench.features.slices.weak import weak_slices
from workbench.features.tags import editing
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.controls.filtering import ask_field, ask_metrics
from workbench.tui.controls.tagging import show_change
from workbench.tui.views.tables import Section, TableView


def _overall(selection: Selection) -> Values:
    if selection.state.metrics:
        return selection.metrics(selection.headline)
    names = enumerate(selection.scored.headline)
    return selection.metrics(name for i, name in names if i < 2 or selection.definition(name).origin)


def _found(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    overall = _overall(selection)
    found, remarks = weak_slices(selection, selection.weighted_units(), redactor, list(overall)[:1], progress)
    table = tables.found_table(
        found, overall, [each.render(redactor) for each in remarks], selection.definition
    )
    return replace(
        table, empty=f"{table.empty} Press {ACTIONS['slice-by'].first_key} for the metrics by a field."
    )


def _saved(selection: Selection, redactor: Redactor, progress: Progress) -> Table:
    overall = _overall(selection)
    saved = by_field.saved_slices(selection, redactor, list(overall), RESAMPLES, progress)
    return tables.saved_table(saved, overall, selection.definition)


def _in_words(row: Row) -> Row:
    """A command prints the query, to be copied. On screen that is in the frame of the slice's examples."""
    return replace(row, cells=[conditions_in_words(row.cell(0).text) or row.cells[0], *row.cells[1:]])


class SlicesView(TableView):
    TITLE, ACTION = "Slices", "slices"
    _field = ""

    def sections(self) -> Sequence[Section]:
        has_saved = editing.has_slices(self.session.workspace) or self._section == "saved"
        return (
            Section("found", _found, ("slice-by", "save-query")),
            *super().sections(),
            Section("by field", self._by_field, ("slice-by", "choose-metrics")),
            *([Section("saved", _saved, ("forget-slice",))] if has_saved else []),
        )

    def depends_on(self) -> object:
        revision = self.session.workspace.annotations.revision
        return {"by field": (self._field, revision), "saved": revision}.get(self.section.name)

    def reads_review(self) -> bool:
        return self.section.name == "saved"

    def _by_field(self, selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
        overall, field = _overall(selection), self._field or by_field.usual_field(selection, redactor)
        trend = trend_of(selection, field, redactor)
        for resamples in (0, RESAMPLES):
            found = by_field.by_field(selection, field, redactor, list(overall), resamples, progress)
            table = tables.by_field_table(found, overall, selection.definition, trend)
            yield replace(table, rows=[_in_words(row) for row in table.rows])

    def _ask_field(self) -> None:
        def choose(name: str) -> None:
            is_own = any(each.name == name for each in self.analyses(self.session))
            self._field, self.pane.row = self._field if is_own else name, 0
            self.show_section(name if is_own else "by field")

        hint = "A column, a label or a number. Numbers go in bins. For dates, add .day, .week or .month."
        ask_field(self.main, "slice by", choose, hint, self.session.selection.scope.field_names())

    def _forget(self) -> None:
        editing.forget_slice(self.session.workspace, self.key_here)
        show_change(self.main, "The slice is forgotten. u undoes.")

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "slice-by": self._ask_field}
        handlers["choose-metrics"] = partial(ask_metrics, self.main)
        if self.section.name == "saved" and self.key_here:
            handlers["forget-slice"] = self._forget
        return handlers
