"""Merging in another review file, another run's review, or an export that someone has edited. Nothing is removed."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.core.selection import Selection
from workbench.errors import Message, Notices, WorkbenchError
from workbench.features.tags.edited_exports import entries_of
from workbench.options import Options
from workbench.readers.manifest import resolve
from workbench.review import moves
from workbench.review.location import review_path
from workbench.review.records import SAMPLE, SEEN, TAGGED, Change
from workbench.review.store import Contents, Store
from workbench.tasks import TASKS

_SQLITE = b"SQLite format 3\0"


@dataclass(frozen=True)
class Imported:
    added: int
    warnings: list[Message]


def merge_in(selection: Selection, path: Path, author: str = "") -> Imported:
    annotations, warnings = selection.workspace.annotations, list[Message]()
    theirs = _read(selection, path, author, warnings)
    split, mine = annotations.store.split, annotations.store.read()
    held = {(table, entry.example): entry for table, entry in mine.entries if table not in TAGGED}
    # A file of one split alone has no name for it.
    splits = {entry.split for _, entry in theirs.entries}
    fitting = [split, "", *(splits if len(splits) == 1 and not split else ())]
    source = next((each for each in fitting if each in splits), None)
    identity = selection.workspace.identity
    rows = identity.rows_by_key(entry.example for _, entry in theirs.entries)
    # Their settings may hide other IDs than these do.
    keys = dict(zip(rows, identity.keys(np.fromiter(rows.values(), np.int64)), strict=True))
    change, conflicts = Change(), 0
    for table, found in theirs.entries:
        if found.split != source:
            continue
        entry = found._replace(
            split=split, example=keys.get(found.example, found.example), author=author or found.author
        )
        before = held.get((table, entry.example))
        if before is not None and table == "notes" and not _is_part_of(entry.text, before.text):
            text = (
                entry.text
                if _is_part_of(before.text, entry.text)
                else f"{before.text}\n{entry.author}: {entry.text}"
            )
            change.removed.append((table, before))
            entry = before._replace(text=text)
        elif before is not None and table != "notes":
            conflicts += before.text != entry.text
        change.added.append((table, entry))
    change.added.extend(
        ("saved", (kind, name, value)) for (kind, name), value in theirs.saved.items() if kind != SAMPLE
    )
    change.added.extend(("tags", (None, tag)) for tag in theirs.tags)
    done = annotations.store.apply(change)
    annotations.record(done)
    if conflicts:
        text = "{count:,} correction(s) or other judgement(s) (differs|differ) from yours, which were kept."
        warnings.append(Message(text, count=conflicts))
    if theirs.entries and source is None:
        warnings.append(Message("Its tags are on other splits: {splits}.", splits=sorted(splits)))
    return Imported(sum(table != "tags" and row[2] != SEEN for table, row in done.added), warnings)


def _is_part_of(part: str, note: str) -> bool:
    """Whether a note, or one joined to it, starts so. `label error` is no part of `not a label error`."""
    return bool(re.search(rf"(\A|\n[^\n:]*: ){re.escape(part)}(?!\w)", note))


def _read(selection: Selection, path: Path, author: str, warnings: list[Message]) -> Contents:
    if _is_database(path):
        return Store(path).read(every_split=True)
    options = (
        resolve(Options(run=path), TASKS, Notices())[0]
        if path.is_dir() or path.suffix == ".toml"
        else Options(run=path)
    )
    predictions = options.hyp or options.pred or options.probs or options.run or path
    # An export that was only looked at as a run may have a review file, with nothing in it.
    review = options.review or review_path(predictions)
    if not os.path.lexists(review):
        review = next((each.review for each in moves.earlier_places(predictions, review)), review)
    contents = Store(review).read(every_split=True)
    if contents.entries or contents.saved:
        return contents
    return Contents(entries=list(entries_of(selection, path, author or path.stem, warnings)))


def _is_database(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError as error:
        raise WorkbenchError("It cannot be read: {why}.", file=path, why=error.strerror) from None
