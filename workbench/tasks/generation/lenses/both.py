"""Two runs' outputs, aligned under the one reference."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, GAP, Cell, Strip
from workbench.core.display.word_alignment import Pair
from workbench.core.example import Example
from workbench.core.text.masking import OUTPUTS
from workbench.tasks.generation.lenses.parts import edit_counts, reference_label
from workbench.tasks.generation.lenses.wer import alignment
from workbench.tasks.generation.scored import Generated

_LEGEND = Text("a/b gives the edit of each: Substituted, Deleted, Inserted, or · for none.", palette.QUIET)


def figure(scored: Generated, example: Example) -> Figure:
    if example.other.get("change") is None:
        return Figure(
            [side_by_side(Text("The other run lacks this example, or has another reference for it."))]
        )
    sides = [alignment(scored, example, output) for output in OUTPUTS]
    places = zip(*(_by_place(side.pairs) for side in sides), strict=True)
    paired = [pair for ours, theirs in places for pair in zip_longest(ours, theirs)]
    columns, differs = [], []
    for a, b in paired:
        word = (a or b).ref
        marks = "".join(each.op[0].upper() if each and each.op != "match" else "·" for each in (a, b))
        differs.append((a and a.hyp) != (b and b.hyp))
        columns.append(
            [
                GAP if word is None else Cell(word),
                _cell(a),
                _cell(b),
                Cell("" if marks == "··" else marks, palette.STRONG if differs[-1] else palette.QUIET),
            ]
        )
    words = counted(sum(pair.ref is not None for pair in sides[0].pairs), "word")
    heading = [
        Text.assemble((f"{name} ", palette.STRONG), edit_counts([pair.op for pair in side.pairs], words))
        for name, side in zip("ab", sides, strict=True)
    ]
    strip = Strip((reference_label(sides[0].reference, example), "a", "b", "a/b"), columns, cursor_row=3)
    return Figure([side_by_side(*heading), strip, side_by_side(_LEGEND)], stops_at(differs), "difference")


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
