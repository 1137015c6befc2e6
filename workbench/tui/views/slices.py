"""The Slices view: where the errors concentrate."""

from collections.abc import Iterator, Sequence

from workbench.metrics.intervals import RESAMPLES
from workbench.present import findings as tables
from workbench.present.tables import Table
from workbench.privacy import Door, own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.controls.tagging import show_change
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.prompt import Question
from workbench.workspace import Selection, discovering, editing, slices


def _overall(selection: Selection) -> dict[str, float | None]:
    return {name: selection.metric(name) for name in selection.headline[:2]}


def _found(selection: Selection, door: Door, progress: Progress) -> Table:
    overall = _overall(selection)
    found, remarks = discovering.search(
        selection, discovering.burden_of(selection), door, list(overall)[:1], progress
    )
    return tables.found_table(found, overall, [each.render(door) for each in remarks])


def _saved(selection: Selection, door: Door, progress: Progress) -> Table:
    overall = _overall(selection)
    return tables.saved_table(slices.saved(selection, door, list(overall), RESAMPLES, progress), overall)


class SlicesView(TableView):
    TITLE, ACTION = "Slices", "slices"
    _field = ""

    def sections(self) -> Sequence[Section]:
        return (
            Section("found", _found, ("slice-by", "save-query")),
            Section("by field", self._by_field, ("slice-by",)),
            Section("saved", _saved, ("forget-slice",)),
            Section(
                "similar errors", lambda *given: tables.clusters_table(slices.clusters(*given)), ("mark-all",)
            ),
        )

    def depends_on(self) -> object:
        revision = self.session.workspace.annotations.revision
        return {"by field": (self._field, revision), "saved": revision}.get(self.section.name)

    def reads_review(self) -> bool:
        return self.section.name == "saved"

    def _by_field(self, selection: Selection, door: Door, progress: Progress) -> Iterator[Table]:
        overall, field = _overall(selection), self._field or slices.usual_field(selection, door)
        for resamples in (0, RESAMPLES):
            yield tables.by_field_table(
                slices.by_field(selection, field, door, list(overall), resamples, progress), overall
            )

    def _ask_field(self) -> None:
        names = self.session.selection.scope.field_names()

        def apply(typed: str) -> None:
            self._field, self.pane.row = (
                next(iter(matching(typed.strip(), names)), typed) if typed.strip() else "",
                0,
            )
            self.show_section("by field")

        hint = own("A column, a label or a number. Numbers are put in bins.")
        door = self.session.workspace.door
        self.desk.foot.ask(
            Question(
                own("slice by"),
                apply,
                hint,
                complete=lambda typed: (0, safe_offers(matching(typed, names), door)),
            )
        )

    def _forget(self) -> None:
        editing.forget_slice(self.session.workspace, self.key_here)
        show_change(self.desk, "The slice is forgotten. u undoes.")

    def handlers(self) -> Handlers:
        can_forget = self.section.name == "saved" and self.key_here
        return {
            **super().handlers(),
            "slice-by": self._ask_field,
            **({"forget-slice": self._forget} if can_forget else {}),
        }
