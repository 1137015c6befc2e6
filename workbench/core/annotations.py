"""A run's review, by row, kept in step with the review file."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path

import numpy as np

from workbench.arrays import Ints
from workbench.core import turn_notes
from workbench.core.column import as_text
from workbench.core.example import Part
from workbench.core.identity import Identity
from workbench.errors import Message, WorkbenchError
from workbench.review.records import SAMPLE, SEEN, TEXT_COLUMN, Change, Entry, PartEntry
from workbench.review.store import Contents, Store

_LONGEST_TAG = 80


@dataclass(frozen=True)
class Sample:
    """The random review queue."""

    query: str
    seed: int
    population: int
    rows: list[int]  # in the order drawn
    done: list[
        int
    ]  # up to the first that was passed over, since skipping the hard ones would bias the counts

    @property
    def next_row(self) -> int | None:
        return self.rows[len(self.done)] if len(self.done) < len(self.rows) else None


class Annotations:
    """The review by row. Its collections are replaced and never changed, since a worker may be reading them."""

    def __init__(self, store: Store, identity: Identity) -> None:
        self.store = store
        self._identity = identity

        self._rows_by_key = lru_cache(2)(identity.rows_by_key)
        self._undo: list[Change] = []
        self._redo: list[Change] = []
        self.revision = object()  # a new one after each change
        self.failure: Message | None = None  # why the file could not be read, when that was last tried
        self.is_changed_here = False
        self._take_in(self._read() or Contents())

    @property
    def path(self) -> Path:
        return self.store.path

    @property
    def is_behind(self) -> bool:
        """Whether the file has been written since it was read, by anything but a change made through this."""
        return self.store.stamp() != self._stamp

    def read_again(self) -> Callable[[], bool]:
        """Read the file, on any thread. The result takes that in, and says whether the review differs for it."""
        revision, contents = self.revision, self.store.read()

        def take_in() -> bool:
            if self.revision is not revision:
                return False  # What was read lacks a change that has been made here since.
            before = self._held()
            self.reload(contents)
            self.revision = revision if self._held() == before else self.revision
            return self.revision is not revision

        return take_in

    def _held(self) -> object:
        tagged = {key: rows for key, rows in self.by_author.items() if rows}
        return tagged, list(self.tagged), self.parts, self.texts, self._saved, self.failure is None

    def reload(self, contents: Contents | None = None) -> None:
        """If the file cannot be read now, what was last read stays."""
        self.failure = None
        if contents := contents or self._read():
            self._take_in(contents)

    def _read(self, every_split: bool = False) -> Contents | None:
        try:
            return self.store.read(every_split)
        except WorkbenchError as error:
            self.failure = error.message
            return None

    def require(self) -> None:
        """Refuse to go on without the review. A file that cannot be read is never written."""
        if self.failure:
            self.reload()
        if self.failure:
            raise WorkbenchError("{why}", why=self.failure)

    def _take_in(self, contents: Contents) -> None:
        self.is_empty = not (contents.entries or contents.saved)
        self._stamp = contents.stamp
        examples = {entry.example for _, entry in contents.entries}
        self._rows = self._identity.rows_by_key(examples)
        self._identity.stored = {row: key for key, row in sorted(self._rows.items())}
        self.absent = len(examples) - len(self._rows)  # annotated examples that this run does not hold
        self._saved = contents.saved
        self.by_author: dict[tuple[str, str], frozenset[int]] = {}  # by tag and author
        self._on_whole = self.by_author  # without the tags that are only on parts
        self.parts: dict[int, tuple[PartEntry, ...]] = {}
        self.tagged: dict[str, frozenset[int]] = dict.fromkeys(contents.tags, frozenset())
        self.texts: dict[str, dict[int, str]] = {table: {} for table in TEXT_COLUMN if table != "taggings"}
        self._absorb(Change(added=[*contents.entries]))
        rows = np.fromiter(self._rows.values(), np.int64)
        now = dict(zip(self._rows, self._identity.fingerprints(rows), strict=True))
        # Examples whose text, gold or prediction is no longer what it was when they were annotated.
        self.stale = frozenset(
            self._rows[entry.example]
            for _, entry in contents.entries
            if entry.example in now
            and self._identity.has_changed(self._rows[entry.example], entry.fingerprint, now[entry.example])
        )
        # A file that gains or loses its split column files its examples under another name.
        whole = None if examples or self.failure else self._read(every_split=True)
        others = whole.entries if whole else []
        stranded = (entry.example for _, entry in others if "" in (entry.split, self.store.split))
        self.stranded = len(self._identity.rows_by_key(stranded))

    def continue_from(self, earlier: "Annotations") -> None:
        """Take over the undo history of the same run, as it was before a reload."""
        if earlier.store == self.store:
            self._undo, self._redo = earlier._undo, earlier._redo
        self.reload()

    @property
    def notes(self) -> Mapping[int, str]:
        return self.texts["notes"]

    @property
    def corrections(self) -> Mapping[int, str]:
        return self.texts["corrections"]

    @property
    def verdicts(self) -> Mapping[int, str]:
        return self.texts["verdicts"]

    @property
    def causes(self) -> Mapping[int, str]:
        """The causes that were overruled: a kind, or several OLD=NEW with commas between."""
        return self.texts["causes"]

    @property
    def on_causes(self) -> object:
        """Whatever in the review can change a cause, to compare with itself."""
        return self.causes, self.corrections, self.texts["label_checks"]

    def labels_to(self, decision: str) -> list[int]:
        """The examples whose gold label is to be kept, or which are to be dropped."""
        return [row for row, each in self.texts["label_checks"].items() if each == decision]

    def rejected(self, tag: str) -> list[int]:
        """The examples for which this tag was suggested and turned down."""
        return [row for row, tags in self.texts["rejections"].items() if tag in tags.split(";")]

    def reject(self, rows: Ints, tag: str) -> None:
        self.require()
        for row in rows.tolist():
            tags = dict.fromkeys([*self.texts["rejections"].get(row, "").split(";"), tag])
            self._change(np.array([row]), (), (), {"rejections": ";".join(filter(None, tags))}, False)

    @property
    def seen(self) -> frozenset[int]:
        """The examples that someone has said they looked at."""
        return frozenset().union(*(rows for (tag, _), rows in self.by_author.items() if tag == SEEN))

    @property
    def reviewed(self) -> frozenset[int]:
        judged = (rows for table, rows in self.texts.items() if table != "rejections")
        return frozenset().union(*self.by_author.values(), *judged)

    def saved(self, kind: str) -> dict[str, str]:
        return {name: value for (each, name), value in self._saved.items() if each == kind}

    @property
    def sample(self) -> Sample | None:
        if not (text := self.saved(SAMPLE).get(self.store.split)):
            return None
        saved = json.loads(text)
        found, seen = self._rows_by_key(tuple(saved["examples"])), self.seen
        rows = [found[key] for key in saved["examples"] if key in found]
        return Sample(
            saved["query"], saved["seed"], saved["population"], rows, [*takewhile(seen.__contains__, rows)]
        )

    @property
    def has_reviewed_sample(self) -> bool:
        return (sample := self.sample) is not None and bool(sample.rows) and sample.next_row is None

    def rows_by_text(self, table: str) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, text in self.texts[table].items():
            rows[text].append(row)
        return rows

    def annotate(
        self,
        rows: Ints,
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        note: str | None = None,
        *,
        correction: str | None = None,
        verdict: str | None = None,
        cause: str | None = None,
        label_check: str | None = None,
        seen: bool = False,
    ) -> int:
        """Commit the change, and return how many examples it touched. An empty text clears what was there."""
        add, remove = (list(dict.fromkeys(map(tag_name, tags))) for tags in (add, remove))
        given = {"notes": note, "corrections": correction, "verdicts": verdict}
        given |= {"causes": cause, "label_checks": label_check}
        # A label is corrected, kept or dropped, and the last word stands.
        if correction and not label_check:
            given["label_checks"] = ""
        elif label_check and not correction:
            given["corrections"] = ""
        values = {table: (as_text(text) or "").strip() for table, text in given.items() if text is not None}
        return self._change(rows, add, remove, values, seen)

    def _change(
        self, rows: Ints, add: Sequence[str], remove: Sequence[str], values: Mapping[str, str], seen: bool
    ) -> int:
        self.require()
        if not (keys := self._identity.keys(rows)):
            return 0
        examples = list(zip(keys, self._identity.fingerprints(rows), strict=True))
        if len(self._rows) > len(self._identity.stored) and not (add or seen or any(values.values())):
            # Two processes under different settings may have given one example two keys.
            prints = dict(zip(rows.tolist(), (each for _, each in examples), strict=True))
            examples = list(
                dict.fromkeys(
                    [*examples, *((key, prints[row]) for key, row in self._rows.items() if row in prints)]
                )
            )
        gone = set(remove) - set(add)
        reword = partial(turn_notes.renamed, old=gone, new=None) if gone else None
        was_behind = self.is_behind
        change = self.store.annotate(examples, [*add, SEEN] if seen else add, remove, values, reword)
        self._stamp = self._stamp if was_behind else self.store.stamp()
        self._rows.update(zip(keys, rows.tolist(), strict=True))
        self._absorb(change)
        self.stale -= set(rows.tolist() if add or seen or any(values.values()) else ())
        if any(not self.tagged.get(tag, frozenset()).issuperset(rows.tolist()) for tag in add):
            self.reload()  # Another process had made these tags already.
        self._remember(change)
        return len(change.examples)

    def tag_part(
        self,
        row: int,
        part: Part,
        digest: str,
        add: Sequence[str],
        remove: Sequence[str],
        severity: str,
        seen: bool,
    ) -> int:
        """Commit the change, and return 1 if it was one. `digest` is of the text that the part lies in."""
        self.require()
        add, remove = (list(dict.fromkeys(map(tag_name, tags))) for tags in (add, remove))
        (key,), (fingerprint,) = (
            self._identity.keys(np.array([row])),
            self._identity.fingerprints(np.array([row])),
        )
        blank = PartEntry("", key, "", "", *part, digest, severity, "", fingerprint)
        self.record(change := self.store.tag_part(blank, add, remove, seen))
        return len(change.examples)

    def save(self, kind: str, values: Mapping[str, str]) -> None:
        self.require()
        self.record(
            self.store.save(kind, {name: (as_text(value) or "").strip() for name, value in values.items()})
        )

    def rename(self, old: str, new: str | None) -> None:
        """A name that exists merges the two tags, and None deletes this one."""
        self.require()
        if (name := None if new is None else tag_name(new)) != old:
            self.record(self.store.rename(old, name, partial(turn_notes.renamed, old=[old], new=name)))

    def record(self, change: Change) -> None:
        """Take in a change that is already in the file, so that it shows and can be undone."""
        self._remember(change)
        self.reload()

    def _remember(self, change: Change) -> None:
        if change:
            self._undo.append(change)
            self._redo.clear()
            self.is_changed_here = True

    def undo(self) -> list[int] | None:
        """Take back the last change. Returns its rows, or None if there is nothing to take back."""
        return self._turn_back(self._undo, self._redo)

    def redo(self) -> list[int] | None:
        return self._turn_back(self._redo, self._undo)

    def _turn_back(self, source: list[Change], target: list[Change]) -> list[int] | None:
        if not source:
            return None
        change = self.store.apply(source[-1].reversed())
        source.pop()
        target.append(change)
        self.reload()
        return sorted(self._identity.rows_by_key(change.examples).values())

    def _absorb(self, change: Change) -> None:
        by_author, texts = dict(self._on_whole), {table: dict(each) for table, each in self.texts.items()}
        parts, touched = dict(self.parts), dict[str, None]()
        for records, is_added in ((change.removed, False), (change.added, True)):
            rows = defaultdict(set)
            for table, entry in records:
                if not isinstance(entry, Entry | PartEntry) or (row := self._rows.get(entry.example)) is None:
                    continue
                if isinstance(entry, PartEntry):
                    others = tuple(each for each in parts.get(row, ()) if each[:8] != entry[:8])
                    parts[row], touched[entry.text] = (*others, entry) if is_added else others, None
                elif table == "taggings":
                    rows[entry.text, entry.author].add(row)
                elif is_added:
                    texts[table][row] = entry.text
                else:
                    texts[table].pop(row, None)
            for key, each in rows.items():
                held = by_author.get(key, frozenset())
                by_author[key], touched[key[0]] = held | each if is_added else held - each, None
        touched.pop(SEEN, None)
        self._on_whole, self.parts = by_author, {row: held for row, held in parts.items() if held}
        by_author = _with_parts(by_author, self.parts)
        self.tagged = self.tagged | {
            tag: frozenset().union(*(rows for (each, _), rows in by_author.items() if each == tag))
            for tag in touched
        }
        self.by_author, self.texts, self.revision = by_author, texts, object()


def _with_parts(
    by_author: Mapping[tuple[str, str], frozenset[int]], parts: Mapping[int, Sequence[PartEntry]]
) -> dict[tuple[str, str], frozenset[int]]:
    """An example has each tag that a part of it has."""
    rows = defaultdict(set)
    for row, held in parts.items():
        for each in held:
            rows[each.text, each.author].add(row)
    return {**by_author, **{key: by_author.get(key, frozenset()) | each for key, each in rows.items()}}


def tag_name(typed: str) -> str:
    name = " ".join((as_text(typed) or "").split())
    # Exports separate a row's tags with semicolons.
    if not name or ";" in name or len(name) > _LONGEST_TAG:
        raise WorkbenchError(
            "A name has 1 to {most} characters and no semicolon.",
            "Put longer remarks in a note.",
            most=_LONGEST_TAG,
        )
    return name
