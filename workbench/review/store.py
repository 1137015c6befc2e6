"""What the review file holds about examples, and about the tags themselves."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from workbench.redaction.pseudonyms import unkeyed
from workbench.review.database import Database, author, now
from workbench.review.looks import LOOK
from workbench.review.records import (
    DESCRIPTION,
    ENTRIES,
    PARTS,
    RULE,
    SAMPLE,
    SEEN,
    SLICE,
    TAGGED,
    Change,
    Entry,
    PartEntry,
    Record,
)
from workbench.review.tables import Tables

Reword = Callable[[str], str]  # brings a note that names a tag up to date


@dataclass(frozen=True)
class Contents:
    tags: list[str] = field(default_factory=list)  # in order of first use
    entries: list[tuple[str, Entry | PartEntry]] = field(default_factory=list)
    saved: dict[tuple[str, str], str] = field(default_factory=dict)  # by kind and name
    stamp: object = None  # of the file, just before it was read


@dataclass(frozen=True)
class Store(Database):
    """A change is planned inside its transaction, as another process may have written since the last read."""

    holds_changes = True

    def read(self, every_split: bool = False) -> Contents:
        stamp = self.stamp()
        with self._reading() as connection:
            tables, where = Tables(connection), {} if every_split else {"split": self.split}
            tags = [name for _, (_, name) in tables.select("tags")]
            entries = [each for table in ENTRIES for each in tables.select(table, **where)]
            saved = {(kind, name): value for _, (kind, name, value) in tables.select("saved") if kind != LOOK}
        if not all(_is_queue(value) for (kind, _), value in saved.items() if kind == SAMPLE):
            raise self._fault("its queue is damaged")
        return Contents(tags, entries, saved, stamp)

    @contextmanager
    def _changing(self) -> Iterator[Tables]:
        with self._writing() as connection:
            yield Tables(connection)

    def apply(self, change: Change) -> Change:
        """Make a change, and return the part of it that was not so already."""
        with self._changing() as tables:
            return tables.write(change)

    def annotate(
        self,
        examples: Sequence[tuple[str, str]],
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        values: Mapping[str, str] | None = None,
        reword: Reword | None = None,
    ) -> Change:
        """Change (example, fingerprint) pairs. `values` has a text for a table that holds one an example."""
        stamp = author(), now()
        change = Change()
        with self._changing() as tables:
            for example, fingerprint in examples:
                where = {"split": self.split, "example": example}
                for held in (each for table in TAGGED if remove for each in tables.select(table, **where)):
                    if held[1].text in remove and held[1].text not in add:
                        change.removed.append(held)
                blank = Entry(self.split, example, "", *stamp, fingerprint)
                change.added.extend(("taggings", blank._replace(text=tag)) for tag in add)
                for table, text in (values or {}).items():
                    before = tables.select(table, **where)
                    if [entry.text for _, entry in before] != [text]:
                        change.removed.extend(before)
                        if text:
                            change.added.append((table, blank._replace(text=text)))
            if reword and "notes" not in (values or {}):
                keys = {example for example, _ in examples}
                notes = tables.select("notes", split=self.split)
                _reword(change, [each for each in notes if each[1].example in keys], reword)
            if add or any((values or {}).values()):
                tables.confirm(self.split, examples)
            return tables.write(change)

    def tag_part(self, blank: PartEntry, add: Sequence[str], remove: Sequence[str], seen: bool) -> Change:
        """`blank` has the example, the place and the severity. A tag leaves each part that this one overlaps."""
        blank, change = blank._replace(split=self.split, author=author(), time=now()), Change()
        with self._changing() as tables:
            wanted = {tag: blank._replace(text=tag) for tag in add}
            for table, held in tables.select(PARTS, split=self.split, example=blank.example):
                is_here = (held.field, held.digest) == (blank.field, blank.digest)
                is_again = held.text in add and held.author == blank.author
                is_same = is_again and is_here and (held.start, held.end) == (blank.start, blank.end)
                is_covered = is_here and held.start < max(1, blank.end) and blank.start < max(1, held.end)
                if is_same and held.severity == blank.severity:
                    del wanted[held.text]
                # A part of a text that has since changed gives way to the same tag, put on again.
                elif (
                    is_same
                    or (is_again and held.field == blank.field and not is_here)
                    or (held.text in remove and is_covered)
                ):
                    change.removed.append((table, held))
            change.added.extend((PARTS, each) for each in wanted.values())
            if seen:
                change.added.append(
                    ("taggings", Entry(*blank[:2], SEEN, blank.author, blank.time, blank.fingerprint))
                )
            if add:
                tables.confirm(self.split, [(blank.example, blank.fingerprint)])
            return tables.write(change)

    def save(self, kind: str, values: Mapping[str, str]) -> Change:
        """Save values by name. An empty one forgets the name. What is saved about a tag makes the tag exist."""
        change = Change()
        with self._changing() as tables:
            known = tables.select("tags")
            last = max((position for _, (position, _) in known), default=0)
            for i, (name, value) in enumerate(values.items(), 1):
                change.removed.extend(tables.select("saved", kind=kind, name=name))
                if value:  # A query is to mean the same under another key, or none.
                    change.added.append(
                        ("saved", (kind, name, unkeyed(value) if kind in (RULE, SLICE, SAMPLE) else value))
                    )
                if value and kind in (DESCRIPTION, RULE):
                    change.added.append(("tags", (last + i, name)))
            return tables.write(change)

    def rename(self, old: str, new: str | None, reword: Reword) -> Change:
        """Rename a tag in every split. A name that exists merges the two, and None deletes the tag."""
        change = Change()
        with self._changing() as tables:
            saved = tables.select("saved", kind=DESCRIPTION, name=old)
            saved += tables.select("saved", kind=RULE, name=old)
            tags = tables.select("tags", name=old)
            entries = [each for table in TAGGED for each in tables.select(table, tag=old)]
            change.removed.extend([*tags, *saved, *entries])
            for table, entry in tables.select("rejections"):
                if old in (names := entry.text.split(";")):
                    change.removed.append((table, entry))
                    if text := ";".join(filter(None, (new if each == old else each for each in names))):
                        change.added.append((table, entry._replace(text=text)))
            _reword(change, tables.select("notes"), reword)
            if new is None:
                return tables.write(change)
            change.added.extend((table, (row[0], new)) for table, row in tags)
            change.added.extend((table, entry._replace(text=new)) for table, entry in entries)
            for _, (kind, _, value) in saved:
                held = tables.select("saved", kind=kind, name=new)
                both = [*(row[2] for _, row in held), value]
                is_two_rules = held and kind == RULE
                joined = " or ".join(f"({each})" for each in both) if is_two_rules else " ".join(both)
                change.removed.extend(held)
                change.added.append(("saved", (kind, new, joined)))
            return tables.write(change)


def _reword(change: Change, notes: list[Record], reword: Reword) -> None:
    for table, entry in notes:
        if (text := reword(entry.text)) != entry.text:
            change.removed.append((table, entry))
            if text:
                change.added.append((table, entry._replace(text=text)))


def _is_queue(text: str) -> bool:
    try:
        return bool(json.loads(text).keys() >= {"query", "seed", "population", "examples"})
    except (ValueError, AttributeError):
        return False
