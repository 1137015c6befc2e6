"""The character alignment."""

import re

from workbench.arrays import defined, ratio
from workbench.present import palette
from workbench.present.alignment import BLANK, Cell, Column, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import EDIT_MARKS, edit_counts, quiet, reference_label, title
from workbench.present.numbers import counted
from workbench.tasks.generation import Generated
from workbench.workspace.details.characters import Stretch, character_alignment
from workbench.workspace.examples import Example

_GAP = Cell("·", palette.QUIET)
_SPACE = re.compile(r"[^\S\n]")
_SPELT_OUT = 3


def figure(outcome: Generated, example: Example) -> Figure:
    aligned = character_alignment(outcome, example)
    ops = [op for stretch in aligned.stretches for op in stretch.edits]
    heading = side_by_side(
        title("CER", "cer", defined(ratio(len(ops), aligned.reference_length))),
        edit_counts(ops, counted(aligned.reference_length, "character")),
        quiet("· gap  ␣ space"),
    )
    labels = reference_label(aligned.reference, example), "hyp", "edit"
    strip = Strip(labels, [_column(stretch) for stretch in aligned.stretches], spaced=False, cursor_row=2)
    return Figure([heading, strip], stops_at([len(stretch.edits) for stretch in aligned.stretches]))


def _column(stretch: Stretch) -> Column:
    edits = stretch.edits
    ref, hyp = (
        _SPACE.sub("␣" if edits else " ", text).replace("\n", "↵") for text in (stretch.ref, stretch.hyp)
    )
    if not edits:
        return Cell(ref), Cell(hyp), BLANK
    style, marks = palette.EDITS[edits[0]], "".join(EDIT_MARKS[op].text for op in edits)
    if len(edits) > _SPELT_OUT:
        marks = "".join(f"{marks.count(mark)}{mark} " for mark in dict.fromkeys(marks))
    return Cell(ref, style) if ref else _GAP, Cell(hyp, style) if hyp else _GAP, Cell(marks, style)
