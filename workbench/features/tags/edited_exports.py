"""Reading tags, notes and judgements back from an export that someone has edited."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.annotations import tag_name
from workbench.core.column_names import standard_name
from workbench.core.example import NO_LABEL, Example, Part
from workbench.core.identity import OF_ANOTHER_KEY
from workbench.core.review_names import FAIL, PASS
from workbench.core.selection import Selection
from workbench.core.tagged_parts import SEVERITIES, digest
from workbench.core.workspace import Workspace
from workbench.errors import Message, Notices, WorkbenchError
from workbench.features.examples.records import examples
from workbench.features.tags import correcting
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.formats import read_sheet
from workbench.readers.sheet import Reading
from workbench.redaction.pseudonyms import KEYED, keyed, unkeyed
from workbench.redaction.redactor import PLACEHOLDER
from workbench.review.database import now
from workbench.review.records import PARTS, SEEN, Entry, PartEntry

_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
_TEXTS = ("text", "reference")
_BY_NUMBER = Message(
    "It has no texts and this run has no IDs, so its rows were matched by their numbers alone."
)

Row = Mapping[str, str]


def entries_of(
    selection: Selection, path: Path, author: str, warnings: list[Message]
) -> Iterator[tuple[str, Entry | PartEntry]]:
    workspace, table = selection.workspace, _rows_in(path)
    known = workspace.identity.rows_by_name(row["id"] for row in table)
    lost, table = (
        [row["id"] for row in table if row["id"] not in known],
        [row for row in table if row["id"] in known],
    )
    rows = np.array([known[row["id"]] for row in table], np.int64)
    shown = examples(selection, rows, replace(workspace.redactor, raw=False), every_score=False)
    for row, example, key, fingerprint in zip(
        table, shown, workspace.identity.keys(rows), workspace.identity.fingerprints(rows), strict=True
    ):
        if _is_same(row, example, workspace):
            split, parts = workspace.annotations.store.split, list(_parts(row, example))
            for name, text in _opinions(row, example, workspace):
                if name != "taggings" or text not in (tag for tag, _, _ in parts):
                    yield name, Entry(split, key, text, author, now(), fingerprint)
            # The parts that this review has already were exported from it, and are nobody else's opinion.
            held = {(each.tag, each.severity, each.place) for each in example.parts or ()}
            for tag, severity, part in (each for each in parts if each not in held):
                written = example.text.raw[part.field] if part and _is_in_place(row, example, part) else None
                place = *(part or Part("", 0, 0)), "" if written is None else digest(written)
                yield PARTS, PartEntry(split, key, tag, author, *place, severity, now(), fingerprint)
        else:
            lost.append(row["id"])
    if lost:
        said = "{count:,} row(s) (is|are) not in this run as written, and (was|were) not imported: {ids}."
        if any(KEYED.fullmatch(unkeyed(each)) for each in lost):
            said += f" {OF_ANOTHER_KEY}"
        warnings.append(Message(said, count=len(lost), ids=lost))
    if table and not workspace.run.has_ids and not set(_TEXTS) & set(table[0]):
        warnings.append(_BY_NUMBER)


def _rows_in(path: Path) -> list[Row]:
    sheet = read_sheet(path, Reading(Options(header=True), Notices(), Progress()), None)
    columns = {each.name.strip().casefold(): each for each in sheet.columns}
    if "id" not in columns or not {"tags", "note", "verdict", "corrected_gold"} & set(columns):
        raise WorkbenchError(
            "This is not a review file, a run that has one, or an export with id and tags or note columns.",
            file=path,
        )
    cells = {
        name: [_FORMULA_GUARD.sub("", each) for each in column.strings.to_pylist()]
        for name, column in columns.items()
    }
    if "tags" in columns and columns["tags"].is_list:
        cells["tags"] = [";".join(map(str, json.loads(each or "[]") or [])) for each in cells["tags"]]
    return [dict(zip(cells, values, strict=True)) for values in zip(*cells.values(), strict=True)]


def _is_same(row: Row, example: Example, workspace: Workspace) -> bool:
    """An ID or a row number can mean another example in another split, or once the file is written again."""
    split = workspace.run.split
    if row.get("split") and split and standard_name(row["split"]) != standard_name(split):
        return False
    held = {name: example.text.raw[name] for name in _TEXTS if name in row and name in example.text.raw}
    if (
        "gold" in row
        and "gold" in example.labels
        and not example.label_sets
        and not (held and workspace.run.has_ids)
    ):
        held["gold"] = example.labels["gold"]
    return all(_could_be(keyed(row[name]), keyed(text)) for name, text in held.items())


def _could_be(written: str, text: str) -> bool:
    """Whatever the redaction that it was written under."""
    first, *others = (re.sub(r"\W", "", each) for each in PLACEHOLDER.split(written))
    rest = re.sub(r"\W", "", text)
    if not others or not rest.startswith(first):
        return rest == first
    rest = rest.removeprefix(first)
    for piece in others[:-1]:
        if (at := rest.find(piece)) < 0:
            return False
        rest = rest[at + len(piece) :]
    return rest.endswith(others[-1])


def _opinions(row: Row, example: Example, workspace: Workspace) -> Iterator[tuple[str, str]]:
    """A row's tags, note, verdict and correction, each with its table in the review file."""
    redactor = example.text.placeholders.redactor
    held: dict[str, str] = {
        redactor.text(tag): tag for tag, rows in workspace.annotations.tagged.items() if example.row in rows
    }
    written = [tag_name(each) for each in row.get("tags", "").split(";") if each.strip()]
    # The example's other tags come from rules, and are nobody's opinion.
    tags = [held.get(each, each) for each in written if each in held or each not in example.tags]
    found = [("taggings", tag) for tag in tags]
    if note := _restored(row.get("note", "").strip(), example):
        found.append(("notes", note))
    if verdict := row.get("verdict", "").strip().casefold():
        if verdict not in (PASS, FAIL):
            raise WorkbenchError(
                "A verdict is pass or fail, and that of {id} is {verdict}.", id=example.id, verdict=verdict
            )
        found.append(("verdicts", verdict))
    if (label := row.get("corrected_gold", "").strip()) and keyed(label) != example.judged.get(
        "corrected_gold"
    ):
        typed = (re.sub(r'[]["]', "", label) or NO_LABEL) if example.label_sets else label
        found.append(("corrections", correcting.as_stored(workspace, typed)))
    yield from found
    # Emptying a row's tags is an opinion too.
    if found or held:
        yield "taggings", SEEN


def _parts(row: Row, example: Example) -> Iterator[tuple[str, str, Part | None]]:
    """The tag, severity and place of each tagged part whose tag the row still has."""
    kept = {" ".join(each.split()) for each in row["tags"].split(";")} if "tags" in row else None
    try:
        for each in json.loads(row.get("tagged_parts", "").strip() or "[]") or ():
            part = Part(str(each["field"]), int(each["start"]), int(each["end"])) if each["field"] else None
            if (severity := each["severity"].strip().lower()) not in SEVERITIES:
                raise ValueError
            if kept is None or each["tag"] in kept:
                yield tag_name(each["tag"]), severity, part
    except (AttributeError, LookupError, TypeError, ValueError):
        remedy = "Each needs a tag, a field, a start, an end, and a severity of minor, major or critical."
        raise WorkbenchError("The tagged_parts of {id} cannot be read.", remedy, id=example.id) from None


def _is_in_place(row: Row, example: Example, part: Part) -> bool:
    """An export of another model has other outputs, in which the same offsets are other words."""
    text = example.text.raw.get(part.field)
    is_same = text is not None and part.field in row and _could_be(row[part.field], text)
    return is_same and 0 <= part.start <= part.end <= len(text or "")


def _restored(note: str, example: Example) -> str:
    """Where the example's own note was only added to, its hidden values are put back, so that none is lost."""
    if example.note not in note:
        return note
    hidden = set(PLACEHOLDER.findall(example.note))
    return PLACEHOLDER.sub(
        lambda m: example.text.placeholders.restore(m[0]) if m[0] in hidden else m[0], note
    )
