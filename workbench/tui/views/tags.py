"""The Tags view: what the review adds up to, and where tags are sorted out."""

from collections.abc import Sequence

from workbench.options import typed_path
from workbench.present import review as tables
from workbench.present.numbers import counted
from workbench.privacy import one_line, own
from workbench.query.completion import matching
from workbench.tasks.generation import Generation
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.controls.tagging import show_change
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.prompt import Question
from workbench.workspace import editing, importing, tallies
from workbench.workspace.correcting import corrections
from workbench.workspace.starter_tags import add_starters


class TagsView(TableView):
    TITLE, ACTION = "Tags", "tags"
    HINTS = ("open", "edit-tag", "starter-tags", "queue", "import", "undo")

    def sections(self) -> Sequence[Section]:
        corrected = Section("corrected", lambda *given: tables.corrections_table(corrections(*given)))
        return (
            Section(
                "tags", lambda of, door, _: tables.tags_table(tallies.tag_counts(of, door, with_unused=True))
            ),
            Section("sample", lambda of, door, _: tables.sample_table(tallies.sample(of, door))),
            Section("notes", lambda of, door, _: tables.notes_table(tallies.notes(of, door))),
            Section("rules", lambda of, door, _: tables.rules_table(tallies.rules(of, door))),
            Section("agreement", lambda of, door, _: tables.agreement_table(tallies.agreement(of, door))),
            *[corrected] * (not isinstance(self.session.workspace.task, Generation)),
        )

    def reads_review(self) -> bool:
        return True

    def depends_on(self) -> object:
        return self.session.workspace.annotations.revision

    def _edit(self) -> None:
        desk, workspace = self.desk, self.session.workspace
        tag, placeholders = editing.existing(workspace, self.key_here), workspace.door.placeholders()
        shown, annotations = one_line(placeholders.text(tag)), workspace.annotations

        def rename(typed: str) -> None:
            merges = " ".join(typed.split()) in set(annotations.tagged) - {tag}
            annotations.rename(tag, placeholders.restore(typed))
            show_change(desk, f"{'Merged' if merges else 'Renamed'} {shown}. u undoes.")

        def describe(typed: str) -> None:
            editing.describe(workspace, tag, placeholders.restore(typed))
            show_change(desk, f"Described {shown}.")

        def choose(key: str) -> None:
            if key == "r":
                hint = own("A new name, or another tag's to merge the two.")
                desk.foot.ask(
                    Question(
                        own(f"rename {shown} to"),
                        rename,
                        hint,
                        shown,
                        lambda typed: (0, safe_offers(matching(typed, annotations.tagged), workspace.door)),
                    )
                )
            elif key == "d":
                before = one_line(placeholders.text(editing.description_of(workspace, tag)))
                desk.foot.ask(
                    Question(
                        own(f"{shown} means"), describe, own("When to give it."), before, keep_initial=True
                    )
                )
            elif key == "x":
                if self.section.name == "rules":
                    editing.save_rule(self.session.selection, tag, "")
                else:
                    annotations.rename(tag, None)
                show_change(desk, f"Deleted {shown}. u undoes.")

        desk.foot.ask(Question(own("r rename or merge, d describe, x delete"), choose, shown, one_key=True))

    def _add_starters(self) -> None:
        show_change(
            self.desk, f"Added {counted(add_starters(self.session.workspace), 'starter tag')}. u undoes."
        )

    def _ask_file(self) -> None:
        def merge(typed: str) -> None:
            done = importing.merge_in(self.session.selection, typed_path(typed.strip()))
            warnings = (each.render(self.session.workspace.door) for each in done.warnings)
            show_change(
                self.desk, " ".join([f"Added {done.added:,} tags, notes or other entries.", *warnings])
            )

        hint = own("A review file, another run that has one, or an edited export. Nothing is removed.")
        self.desk.foot.ask(Question(own("import"), merge, hint))

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "starter-tags": self._add_starters, "import": self._ask_file}
        return handlers | (
            {"edit-tag": self._edit} if self.key_here and self.section.name in ("tags", "rules") else {}
        )
