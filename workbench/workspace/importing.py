"""Merging in another review file, another run's review, or an export that someone has edited. Nothing is removed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.errors import Message, Notices, WorkbenchError
from workbench.options import Options
from workbench.privacy.door import PLACEHOLDER
from workbench.progress import Progress
from workbench.review.database import now
from workbench.review.location import review_path
from workbench.review.store import SAMPLE, SEEN, Change, Contents, Entry, Store
from workbench.runs.formats import read_sheet
from workbench.runs.manifest import resolve
from workbench.runs.sheet import Reading
from workbench.workspace.annotations import tag_name
from workbench.workspace.examples import Example, examples
from workbench.workspace.selection import Selection

_SQLITE = b"SQLite format 3\0"
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True)
class Imported:
    added: int
    warnings: list[Message]


def merge_in(selection: Selection, path: Path, author: str = "") -> Imported:
    annotations, warnings = selection.workspace.annotations, list[Message]()
    theirs = _read(selection, path, author, warnings)
    split, mine = annotations.store.split, annotations.store.read()
    held = {(table, entry.example): entry for table, entry in mine.entries if table != "taggings"}
    # A file of one split alone has no name for it.
    splits = {entry.split for _, entry in theirs.entries}
    source = (
        split
        if split in splits
        else next(iter(splits))
        if len(splits) == 1 and "" in (split, *splits)
        else None
    )
    change, conflicts = Change(), 0
    for table, found in theirs.entries:
        if found.split != source:
            continue
        entry = found._replace(split=split, author=author or found.author)
        before = held.get((table, entry.example))
        if before is not None and table == "notes" and entry.text not in before.text:
            text = entry.text if before.text in entry.text else f"{before.text}\n{entry.author}: {entry.text}"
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
        warnings.append(
            Message(
                "{count:,} correction(s) or verdict(s) (differs|differ) from yours, which were kept.",
                count=conflicts,
            )
        )
    if theirs.entries and source is None:
        warnings.append(Message("Its tags are on other splits: {splits}.", splits=sorted(splits)))
    return Imported(sum(table != "tags" and row[2] != SEEN for table, row in done.added), warnings)


def _read(selection: Selection, path: Path, author: str, warnings: list[Message]) -> Contents:
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                return Store(path).read(every_split=True)
    options = (
        resolve(Options(run=path), Notices())[0]
        if path.is_dir() or path.suffix == ".toml"
        else Options(run=path)
    )
    predictions = options.hyp or options.pred or options.probs or options.run or path
    if (review := options.review or review_path(predictions)).is_file():
        return Store(review).read(every_split=True)
    return Contents(entries=list(_of_export(selection, path, author or path.stem, warnings)))


def _of_export(
    selection: Selection, path: Path, author: str, warnings: list[Message]
) -> Iterator[tuple[str, Entry]]:
    workspace = selection.workspace
    columns = {
        each.name.strip().casefold(): each
        for each in read_sheet(path, Reading(Options(header=True), Notices(), Progress()), None).columns
    }
    if "id" not in columns or not {"tags", "note"} & set(columns):
        raise WorkbenchError(
            "This is not a review file, a run that has one, or an export with id and tags or note columns.",
            file=path,
        )
    cells = {
        name: [_FORMULA_GUARD.sub("", each) for each in column.strings.to_pylist()]
        for name, column in columns.items()
    }
    known = workspace.identity.rows_by_name(cells["id"])
    places = [i for i, name in enumerate(cells["id"]) if name in known]
    rows = np.array([known[cells["id"][i]] for i in places], np.int64)
    door, lost = replace(workspace.door, raw=False), [name for name in cells["id"] if name not in known]
    stamps = zip(workspace.identity.keys(rows), workspace.identity.fingerprints(rows), strict=True)
    real: dict[str, str] = {door.text(tag): tag for tag in workspace.annotations.tagged}
    for i, example, (key, fingerprint) in zip(
        places, examples(selection, rows, door, every_score=False), stamps, strict=True
    ):
        row = {name: values[i] for name, values in cells.items()}
        if not workspace.run.has_ids and not _is_same(row, example):
            lost.append(row["id"])
            continue
        tags = _tags_in(row.get("tags", ""), "tags" in columns and columns["tags"].is_list)
        note = _restored(row.get("note", "").strip(), example)
        entry = Entry(workspace.annotations.store.split, key, SEEN, author, now(), fingerprint)
        # Emptying a row's tags is an opinion too.
        for tag in [*(real.get(each, each) for each in tags), *[SEEN] * bool(tags or note or example.tags)]:
            yield "taggings", entry._replace(text=tag)
        if note:
            yield "notes", entry._replace(text=note)
    if lost:
        warnings.append(
            Message(
                "{count:,} row(s) (is|are) not in this run, and (was|were) not imported: {ids}.",
                count=len(lost),
                ids=lost,
            )
        )


def _is_same(row: dict[str, str], example: Example) -> bool:
    """A row number means another example once the file is written again, so what it holds must agree too."""

    def bare(text: str) -> str:
        return re.sub(r"\W", "", text)

    shown = {**example.labels, **example.texts}
    names = [
        name
        for name in ("text", "reference", "gold")
        if name in row and name in shown and not example.label_sets.get(name)
    ]
    return all(
        bare(row[name]) in (bare(shown[name]), bare(example.text.raw.get(name, shown[name])))
        for name in names
    )


def _tags_in(cell: str, is_list: bool) -> list[str]:
    names = (json.loads(cell or "[]") or []) if is_list else cell.split(";")
    return [tag_name(str(name)) for name in names if str(name).strip()]


def _restored(note: str, example: Example) -> str:
    """What the placeholders of the example's own note stood for is put back, so that redaction loses nothing."""
    own = set(PLACEHOLDER.findall(example.note))
    return PLACEHOLDER.sub(lambda m: example.text.placeholders.restore(m[0]) if m[0] in own else m[0], note)
