"""The Tags view: what the review adds up to, and where tags are sorted out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from workbench.core.display.tables import Table, in_order_of, note
from workbench.core.selection import Selection
from workbench.features.tags import editing, importing, tables, tag_counts
from workbench.features.tags.correcting import corrections
from workbench.features.tags.severities import severities_table, severity_counts
from workbench.features.tags.suggesting import suggestions, suggestions_table
from workbench.options import typed_path
from workbench.progress import Progress
from workbench.redaction import Redactor, one_line
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.controls.filtering import safely_among
from workbench.tui.controls.tagging import add_starters, show_change
from workbench.tui.views.tables import Section, TableView
from workbench.tui.widgets.queue_pane import tag_keys

_SUGGESTED = 20
_NOTED = 'note!=""'


class TagsView(TableView):
    TITLE, ACTION = "Tags", "tags"
    HINTS = ("open", "next-table", "queue", "edit-tag", "export", "suggest", "starter-tags")

    def sections(self) -> Sequence[Section]:
        """A table is offered once it has something in it, and stays while it is on screen."""
        workspace, annotations = self.session.workspace, self.session.workspace.annotations
        corrected = Section("corrected", lambda *given: tables.corrections_table(corrections(*given)))
        authors = {author for _, author in annotations.by_author}
        candidates = (
            (Section("tags", self._tags), True),
            (Section.of("parts", severity_counts, severities_table), workspace.tagged_parts),
            (Section.of("sample", tag_counts.sample_counts, tables.sample_table), annotations.sample),
            (Section("notes", self._notes, lists=_NOTED), annotations.notes),
            (Section.of("rules", tag_counts.rule_counts, tables.rules_table), editing.has_rules(workspace)),
            (Section.of("agreement", tag_counts.agreement, tables.agreement_table), len(authors) > 1),
            (corrected, annotations.corrections),
            (Section("suggested", self._suggested), self.session.suggesting),
        )
        return [each for each, has_rows in candidates if has_rows or each.name == self._section]

    def _tags(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        has_sample = selection.workspace.annotations.sample is not None
        table = tables.tags_table(tag_counts.tag_counts(selection, redactor, with_unused=True), has_sample)
        advice = note(f"Press {ACTIONS['queue'].first_key} to read and tag a random sample of the errors.")
        return table if has_sample else replace(table, notes=[*table.notes, advice])

    def _notes(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        """Those without a tag come first, but a row keeps its place when it gets one."""
        table = in_order_of(self.pane.table, tables.notes_table(tag_counts.notes(selection, redactor)))
        return replace(table, notes=[Text("   ").join(tag_keys(self.session))] if table.rows else [])

    def advances(self) -> bool:
        return self.section.name == "notes"

    def advance(self) -> None:
        if self.advances():
            self.list.forget(None)  # If the next is slow to show, a tag must not land on this one.
            self.pane.scroll_by(1)
        else:
            super().advance()

    def go_to(self, row: int) -> None:
        (key,) = self.session.workspace.identity.shown(np.array([row]), self.session.redactor)
        self.pane.move_to(
            next((i for i, each in enumerate(self.pane.table.rows) if each.key == key), self.pane.row)
        )

    @property
    def section(self) -> Section:
        """After a queue of verdicts alone, its shares are all that there is to see."""
        annotations = self.session.workspace.annotations
        if not self._section and annotations.verdicts and annotations.sample and not annotations.tagged:
            self._section = "sample"
        return super().section

    def _suggested(self, selection: Selection, redactor: Redactor, progress: Progress) -> Table:
        tag = self.session.suggesting
        table = suggestions_table(suggestions(selection, tag, redactor, _SUGGESTED, progress))
        keys = f"{ACTIONS['accept'].first_key} accepts, {ACTIONS['reject'].first_key} rejects"
        return replace(table, notes=[note(f"Errors like those tagged {redactor.line(tag)}: {keys}.")])

    def depends_on(self) -> object:
        return super().depends_on(), self.session.suggesting

    def hints(self) -> Sequence[str]:
        return (
            ("accept", "reject", "open", "undo", "back") if self.section.name == "suggested" else self.HINTS
        )

    def _decide(self, is_accepted: bool) -> None:
        workspace, tag = self.session.workspace, self.session.suggesting
        rows = workspace.identity.rows([self.key_here])
        if is_accepted:
            workspace.annotations.annotate(rows, add=[tag])
        else:
            workspace.annotations.reject(rows, tag)
        done = "now has the tag" if is_accepted else "is not"
        show_change(self.main, f"{self.key_here} {done} {workspace.redactor.line(tag)}. u undoes.")

    def _suggest(self) -> None:
        self.session.suggesting = editing.existing(self.session.workspace, self.key_here)
        self.show_section("suggested")

    def reads_review(self) -> bool:
        return True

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
                complete = safely_among(annotations.tagged, workspace.redactor)
                main.ask(f"rename {shown} to", rename, hint, shown, complete)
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

    def _ask_file(self) -> None:
        def merge(typed: str) -> None:
            done = importing.merge_in(self.session.selection, typed_path(typed.strip()))
            warnings = (each.render(self.session.redactor) for each in done.warnings)
            added = f"Added {done.added:,} tags, notes or other entries."
            show_change(self.main, " ".join([added, *warnings]))

        hint = "A review file, another run that has one, or an edited export. Nothing is removed."
        self.main.ask("import", merge, hint)

    def handlers(self) -> Handlers:
        handlers: Handlers = {
            **super().handlers(),
            "starter-tags": partial(add_starters, self.main),
            "import": self._ask_file,
        }
        if self.key_here and self.section.name in ("tags", "rules"):
            handlers |= {"edit-tag": self._edit, "suggest": self._suggest}
        if self.section.name == "suggested":
            del handlers["starter-tags"]  # Its key accepts here.
            if self.key_here:
                handlers |= {"accept": partial(self._decide, True), "reject": partial(self._decide, False)}
        return handlers
