"""Putting a tag on a part of an example: a span, an edit or a stretch of words."""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from workbench.core import column_names
from workbench.core.display.figure import Figure
from workbench.core.display.strips import Cell, Strip
from workbench.core.example import Example, Part
from workbench.core.selection import Selection
from workbench.core.tagged_parts import SEVERITIES, digest, text_at
from workbench.core.task.capabilities import MENDING
from workbench.core.text.scripts import SPACED_LETTER, piece_pattern
from workbench.core.workspace import Workspace
from workbench.errors import Listed, WorkbenchError, unknown
from workbench.features.examples.detail import example_figure
from workbench.features.examples.records import examples
from workbench.features.tags.sampling import is_queued
from workbench.redaction import one_line

_MOST_PLACES = 5


def field_named(workspace: Workspace, name: str = "") -> str:
    """The text that a part is of: by default the output, or else the input."""
    texts = workspace.task.texts
    if not texts:
        raise WorkbenchError("This run has no texts, so only whole examples can be tagged.")
    name = name if name in texts else column_names.ALIASES.get(name, name)
    if name and name not in texts:
        raise WorkbenchError(
            "There is no text {name}.", "This run has: {known}.", name=name, known=Listed(list(texts))
        )
    return name or ("hypothesis" if "hypothesis" in texts else next(iter(texts)))


def figure_to_tag(selection: Selection, example: Example) -> Figure:
    """The figure of the example's errors if it has one, and otherwise just its words."""
    task = selection.task
    figure = example_figure(selection, example, task.word_lens) if task.get(MENDING) else Figure([])
    if figure.part and figure.columns:
        return figure
    field = field_named(selection.workspace)
    places = [each.span() for each in piece_pattern().finditer(example.text.raw[field])]
    if not places:
        raise WorkbenchError("Its {field} is empty, so it has no part to tag.", field=field)
    words = [[Cell(one_line(example.text.part(field, *each)))] for each in places]
    return Figure(
        [Strip([field[:4]], words)], part=lambda at: Part(field, places[at.start][0], places[at.stop - 1][1])
    )


def part_named(
    selection: Selection,
    row: int,
    field: str,
    span: str | Sequence[int] | None,
    words: str | None,
    edit: int | None,
) -> Part:
    """The part that one of the options names. With none of them, it is all of the text."""
    if sum(each is not None for each in (span, words, edit)) > 1:
        raise WorkbenchError("A part is named in one way.", "Give its span, its words or its edit.")
    workspace = selection.workspace
    if edit is not None:
        return _of_edit(selection, row, edit)
    text = text_at(workspace.task.texts[field := field_named(workspace, field)], row)
    start, end = (
        _of_words(text, words, field)
        if words is not None
        else (0, len(text))
        if span is None
        else _offsets(span)
    )
    if span is not None and not 0 <= start < end <= len(text):
        raise WorkbenchError(
            "{start}:{end} is no part of the {field}, which has {size:,} character(s).",
            "Offsets count from 0, and the end is exclusive.",
            start=start,
            end=end,
            field=field,
            size=len(text),
        )
    return Part(field, start, end)


def _offsets(span: str | Sequence[int]) -> tuple[int, int]:
    try:
        start, end = map(int, re.split(r"[:,-]", span) if isinstance(span, str) else span)
    except (TypeError, ValueError):
        raise WorkbenchError("A span is written START:END, such as 12:20.") from None
    return start, end


def _of_words(text: str, words: str, field: str) -> tuple[int, int]:
    pattern = r"\s+".join(map(re.escape, words.split()))
    whole = (
        f"(?:(?<!{SPACED_LETTER})|(?!{SPACED_LETTER})){pattern}(?:(?<!{SPACED_LETTER})|(?!{SPACED_LETTER}))"
    )
    places = [each.span() for each in re.finditer(whole, text)] if pattern else []
    if not places:
        raise WorkbenchError(
            "The {field} does not have these words.",
            "For another text, pass --in NAME, and for part of a word, --span.",
            field=field,
        )
    if len(places) > 1:
        spans = Listed([f"{start}:{end}" for start, end in places], _MOST_PLACES)
        raise WorkbenchError(
            "The {field} has these words more than once.",
            "Pass --span with one of: {spans}.",
            field=field,
            spans=spans,
        )
    return places[0]


def _of_edit(selection: Selection, row: int, number: int) -> Part:
    (example,) = examples(selection, np.array([row]), selection.workspace.redactor, every_score=False)
    figure = figure_to_tag(selection, example)
    ends = list(accumulate(stop.errors for stop in figure.stops))
    if figure.part is None or not ends or not 1 <= number <= ends[-1]:
        cause = "There is no edit {number}: this example has {count:,} that can be pointed at."
        raise WorkbenchError(cause, number=number, count=max(ends, default=0))
    at = next(i for i, end in enumerate(ends) if number <= end)
    columns, count = figure.stops[at]
    # Where each column is one error, as in a word alignment, the neighbouring ones are left out.
    first = columns.stop - 1 - (ends[at] - number)
    return figure.part(range(first, first + 1) if len(columns) == count else columns)


def tag_part(
    workspace: Workspace,
    row: int,
    part: Part,
    add: Sequence[str],
    remove: Sequence[str] = (),
    severity: str = "minor",
) -> int:
    """Returns 1 if the example's review changed."""
    if severity not in SEVERITIES:
        raise unknown("There is no severity {name}.", severity, SEVERITIES)
    if not (add or remove):
        raise WorkbenchError("A part needs a tag.", "Add one, or remove one.")
    text = text_at(workspace.task.texts[part.field], row)
    seen = bool(add) and is_queued(workspace, np.array([row]))
    return workspace.annotations.tag_part(row, part, digest(text), add, remove, severity, seen)


def tag_named_part(
    selection: Selection,
    rows: Sequence[int],
    add: Sequence[str],
    remove: Sequence[str],
    severity: str | None,
    field: str | None,
    span: str | Sequence[int] | None,
    phrase: str | None,
    edit: int | None,
) -> int:
    """Every part is found before any is tagged, so that a mistake changes nothing."""
    if len(rows) > 1 and (span, edit) != (None, None):
        raise WorkbenchError("A span or an edit is of one example, and {count:,} are named.", count=len(rows))
    parts = [part_named(selection, row, field or "", span, phrase, edit) for row in rows]
    return sum(
        tag_part(selection.workspace, row, part, add, remove, severity or "minor")
        for row, part in zip(rows, parts, strict=True)
    )
