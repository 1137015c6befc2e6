"""The word alignment that WER counts, for one run or for two."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import cast

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Block, Figure, side_by_side, stops_at
from workbench.core.display.lines import quiet
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, GAP, Cell, Strip
from workbench.core.display.word_alignment import Alignment, Pair, column_of, pairs_of
from workbench.core.example import Example, Part
from workbench.core.text.alignment import align
from workbench.core.text.masking import OUTPUTS
from workbench.core.text.scripts import pieces
from workbench.tasks.generation.lenses.parts import edit_counts, position_among, reference_label, title
from workbench.tasks.generation.lenses.texts import scored_text
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.tagged_edits import origins, part_under

_LEGEND = Text("a/b gives the edit of each: Substituted, Deleted, Inserted, or · for none.", palette.QUIET)


def alignment(
    scored: Generated,
    example: Example,
    output: str = "hypothesis",
    cut: Callable[[str], list[str]] = str.split,
) -> Alignment:
    text, reference = example.text, scored.closest_reference(example.row)
    words = {name: cut(scored_text(scored, example, name)) for name in (reference, output)}
    ref, hyp = (text.tokens(name, each) for name, each in words.items())
    return Alignment(reference, pairs_of(align(*words.values()), ref, hyp))


def figure(scored: Generated, example: Example) -> Figure:
    aligned = alignment(scored, example)
    ops = [pair.op for pair in aligned.pairs]
    columns = [column_of(pair) for pair in aligned.pairs]
    heading = side_by_side(
        title("WER", "wer", example.scores["wer"]),
        edit_counts(ops, counted(len(ops) - ops.count("ins"), "word") + " split at spaces"),
        *([quiet("^ differs")] if any("^" in column[2].text for column in columns) else []),
    )
    strip = Strip((reference_label(aligned.reference, example), "hyp", "edit"), columns, cursor_row=2)
    position = position_among([op != "ins" for op in ops], "word")
    return Figure(
        [heading, strip],
        stops_at([op != "match" for op in ops]),
        find=aligned.find,
        position=position,
        part=partial(_part, scored, example),
    )


def _part(scored: Generated, example: Example, columns: range) -> Part:
    words = {
        name: scored_text(scored, example, name).split()
        for name in (scored.closest_reference(example.row), "hypothesis")
    }
    places = {name: origins(each, example.text.raw[name]) for name, each in words.items()}
    return part_under(align(*words.values())[columns.start : columns.stop], places)


def both_figure(scored: Generated, example: Example) -> Figure:
    """Two runs' outputs, aligned under the one reference."""
    if example.other.get("change") is None:
        why = Text("The other run lacks this example, or has another reference for it.")
        return Figure([side_by_side(why)])
    by_character = scored.task.by_character
    sides = [alignment(scored, example, output, pieces if by_character else str.split) for output in OUTPUTS]
    places = zip(*(_by_place(side.pairs) for side in sides), strict=True)
    paired = [pair for ours, theirs in places for pair in zip_longest(ours, theirs)]
    columns, differs = [], []
    for a, b in paired:
        word = (a or b).ref
        marks = "".join(each.op[0].upper() if each and each.op != "match" else "·" for each in (a, b))
        differs.append((a and a.hyp) != (b and b.hyp))
        edits = Cell("" if marks == "··" else marks, palette.STRONG if differs[-1] else palette.QUIET)
        columns.append([GAP if word is None else Cell(word), _cell(a), _cell(b), edits])
    words = counted(sum(pair.ref is not None for pair in sides[0].pairs), "word")
    heading = [
        Text.assemble((f"{name} ", palette.STRONG), edit_counts([pair.op for pair in side.pairs], words))
        for name, side in zip("ab", sides, strict=True)
    ]
    if by_character:
        # A Latin word is one column here, so the columns are not the edits that CER counts.
        rates = example.scores["cer"], cast(float | None, example.other.get("b.cer"))
        heading = [title(f"{name} CER", "cer", rate) for name, rate in zip("ab", rates, strict=True)]
    strip = Strip((reference_label(sides[0].reference, example), "a", "b", "a/b"), columns, cursor_row=3)
    position = position_among([(a or b).ref is not None for a, b in paired], scored.words.unit)
    blocks: list[Block] = [side_by_side(*heading), strip, side_by_side(_LEGEND)]
    return Figure(blocks, stops_at(differs), "difference", position=position)


def _by_place(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The words inserted before each word of the reference, then that word's own pair, and so on to the end."""
    places: list[list[Pair]] = [[]]
    for pair in pairs:
        if pair.op == "ins":
            places[-1].append(pair)
        else:
            places += [[pair], []]
    return places


def _cell(pair: Pair | None) -> Cell:
    return BLANK if pair is None else Cell(pair.hyp or GAP.text, palette.EDITS[pair.op])
