"""The Tags view: what the review adds up to, and where tags are sorted out."""

from collections.abc import Sequence

from workbench.core.display.numbers import counted
from workbench.core.query.completion import matching
from workbench.core.task.capabilities import CORRECTIONS
from workbench.features.tags import editing, importing, tables, tag_counts
from workbench.features.tags.correcting import corrections
from workbench.features.tags.editing import add_starters
from workbench.options import typed_path
from workbench.redaction import one_line
from workbench.tui.actions import Handlers
from workbench.tui.controls.filtering import safe_offers
from workbench.tui.controls.tagging import show_change
from workbench.tui.views.tables import Section, TableView


class TagsView(TableView):
    TITLE, ACTION = "Tags", "tags"
    HINTS = ("open", "edit-tag", "starter-tags", "queue", "import", "undo")

    def sections(self) -> Sequence[Section]:
        corrected = Section("corrected", lambda *given: tables.corrections_table(corrections(*given)))
        return (
            Section(
                "tags",
                lambda of, redactor, _: tables.tags_table(
                    tag_counts.tag_counts(of, redactor, with_unused=True)
                ),
            ),
            Section(
                "sample", lambda of, redactor, _: tables.sample_table(tag_counts.sample_counts(of, redactor))
            ),
            Section("notes", lambda of, redactor, _: tables.notes_table(tag_counts.notes(of, redactor))),
            Section(
                "rules", lambda of, redactor, _: tables.rules_table(tag_counts.rule_counts(of, redactor))
            ),
            Section(
                "agreement",
                lambda of, redactor, _: tables.agreement_table(tag_counts.agreement(of, redactor)),
            ),
            *([corrected] if self.session.task.get(CORRECTIONS) else []),
        )

    def reads_review(self) -> bool:
        return True

    def depends_on(self) -> object:
        return self.session.workspace.annotations.revision

    def _edit(self) -> None:
        main, workspace = self.main, self.session.workspace
        tag, placeholders = editing.existing(workspace, self.key_here), workspace.redactor.placeholders()
        shown, annotations = one_line(placeholders.text(tag)), workspace.annotations

        def rename(typed: str) -> None:
            merges = " ".join(typed.split()) in set(annotations.tagged) - {tag}
            annotations.rename(tag, placeholders.restore(typed))
            show_change(main, f"{'Merged' if merges else 'Renamed'} {shown}. u undoes.")

        def describe(typed: str) -> None:
            editing.describe(workspace, tag, placeholders.restore(typed))
            show_change(main, f"Described {shown}.")

        def choose(key: str) -> None:
            if key == "r":
                hint = "A new name, or another tag's to merge the two."
                main.ask(
                    f"rename {shown} to",
                    rename,
                    hint,
                    shown,
                    lambda typed: (0, safe_offers(matching(typed, annotations.tagged), workspace.redactor)),
                )
            elif key == "d":
                before = one_line(placeholders.text(editing.description_of(workspace, tag)))
                main.ask(f"{shown} means", describe, "When to give it.", before, keep_initial=True)
            elif key == "x":
                if self.section.name == "rules":
                    editing.save_rule(self.session.selection, tag, "")
                else:
                    annotations.rename(tag, None)
                show_change(main, f"Deleted {shown}. u undoes.")

        main.ask("r rename or merge, d describe, x delete", choose, shown, one_key=True)

    def _add_starters(self) -> None:
        show_change(
            self.main, f"Added {counted(add_starters(self.session.workspace), 'starter tag')}. u undoes."
        )

    def _ask_file(self) -> None:
        def merge(typed: str) -> None:
            done = importing.merge_in(self.session.selection, typed_path(typed.strip()))
            warnings = (each.render(self.session.workspace.redactor) for each in done.warnings)
            show_change(
                self.main, " ".join([f"Added {done.added:,} tags, notes or other entries.", *warnings])
            )

        hint = "A review file, another run that has one, or an edited export. Nothing is removed."
        self.main.ask("import", merge, hint)

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "starter-tags": self._add_starters, "import": self._ask_file}
        return handlers | (
            {"edit-tag": self._edit} if self.key_here and self.section.name in ("tags", "rules") else {}
        )
