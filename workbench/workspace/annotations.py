"""A run's tags and notes, by row, kept in step with the review file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.review.store import Change, Store
from workbench.runs.column import as_text
from workbench.workspace.identity import Identity

_LONGEST_TAG = 80


class Annotations:
    def __init__(self, store: Store, identity: Identity) -> None:
        self._store = store
        self._identity = identity
        self._undo: list[Change] = []
        self._redo: list[Change] = []
        self.reload()

    @property
    def path(self) -> Path:
        return self._store.path

    def reload(self) -> None:
        saved = self._store.read()
        examples = {entry.example for _, entry in saved.entries}
        self._rows = self._identity.rows_by_key(examples)
        self.absent = len(examples) - len(self._rows)  # annotated examples that this run does not hold
        # Replaced, never changed in place, since a worker thread may be reading them.
        self.tagged: dict[str, frozenset[int]] = dict.fromkeys(saved.tags, frozenset())
        self.notes: dict[int, str] = {}
        self._absorb(Change(added=saved.entries))
        rows = np.fromiter(self._rows.values(), np.int64)
        now = dict(zip(self._rows, self._identity.fingerprints(rows), strict=True))
        # Examples whose text, gold or prediction is no longer what it was when they were annotated.
        self.stale = frozenset(
            self._rows[entry.example]
            for _, entry in saved.entries
            if now.get(entry.example, entry.fingerprint) != entry.fingerprint
        )

    def continue_from(self, earlier: "Annotations") -> None:
        """Take over the undo history of the same run, as it was before a reload."""
        if earlier._store == self._store:
            self._undo, self._redo = earlier._undo, earlier._redo
        self.reload()

    def tags_of(self, row: int) -> list[str]:
        return [tag for tag, rows in self.tagged.items() if row in rows]

    def rows_by_note(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, note in self.notes.items():
            rows[note].append(row)
        return rows

    def annotate(
        self, rows: Ints, add: Sequence[str] = (), remove: Sequence[str] = (), note: str | None = None
    ) -> int:
        """Commit the change, and return how many examples it touched. An empty note clears the note."""
        add, remove = (list(dict.fromkeys(map(_tag_name, tags))) for tags in (add, remove))
        keys = self._identity.keys(rows)
        examples = list(zip(keys, self._identity.fingerprints(rows), strict=True))
        change = (
            self._store.annotate(
                examples, add, remove, None if note is None else (as_text(note) or "").strip()
            )
            if keys
            else Change()
        )
        self._rows.update(zip(keys, rows.tolist(), strict=True))
        self._absorb(change)
        self.stale -= set(rows.tolist() if add or note else ())
        if any(not self.tagged.get(tag, frozenset()).issuperset(rows.tolist()) for tag in add):
            self.reload()  # Another process had made these tags already.
        if change:
            self._undo.append(change)
            self._redo.clear()
        return len(change.examples)

    def undo(self) -> list[int]:
        """Take back the last change. Returns its rows, or none if there is nothing to take back."""
        return self._turn_back(self._undo, self._redo)

    def redo(self) -> list[int]:
        return self._turn_back(self._redo, self._undo)

    def _turn_back(self, source: list[Change], target: list[Change]) -> list[int]:
        if not source:
            return []
        change = source[-1].reversed()
        self._store.apply(change)
        source.pop()
        target.append(change)
        self.reload()
        return sorted(self._identity.rows_by_key(change.examples).values())

    def _absorb(self, change: Change) -> None:
        tagged, notes = dict(self.tagged), dict(self.notes)
        for entries, is_added in ((change.removed, False), (change.added, True)):
            by_tag = defaultdict(set)
            for table, entry in entries:
                if (row := self._rows.get(entry.example)) is None:
                    continue
                if table == "taggings":
                    by_tag[entry.text].add(row)
                elif is_added:
                    notes[row] = entry.text
                else:
                    notes.pop(row, None)
            for tag, rows in by_tag.items():
                held = tagged.get(tag, frozenset())
                tagged[tag] = held | rows if is_added else held - rows
        self.tagged, self.notes = tagged, notes


def _tag_name(typed: str) -> str:
    name = " ".join((as_text(typed) or "").split())
    # Exports separate a row's tags with semicolons.
    if not name or ";" in name or len(name) > _LONGEST_TAG:
        raise WorkbenchError(
            "A tag has 1 to {most} characters and no semicolon.",
            "Put longer remarks in a note.",
            most=_LONGEST_TAG,
        )
    return name
