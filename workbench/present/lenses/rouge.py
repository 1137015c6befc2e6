"""The longest common subsequence, which ROUGE-L measures."""

from itertools import zip_longest

from workbench.present import palette
from workbench.present.alignment import BLANK, Cell, Column, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import legend, named, quiet, reference_label, title
from workbench.present.numbers import counted
from workbench.tasks.generation import Generated
from workbench.workspace.details.subsequence import subsequence
from workbench.workspace.examples import Example

_COMMON = Cell("=", palette.GOOD)


def figure(outcome: Generated, example: Example) -> Figure:
    found = subsequence(outcome, example)
    ref, hyp, count = found.ref, found.hyp, len(found.common)
    columns: list[Column] = []
    done = 0, 0
    for i, j in [*found.common, (len(ref), len(hyp))]:
        between = map(Cell, ref[done[0] : i]), map(Cell, hyp[done[1] : j])
        columns += zip_longest(*between, (), fillvalue=BLANK)
        if i < len(ref):
            columns.append((Cell(ref[i], palette.GOOD), Cell(hyp[j], palette.GOOD), _COMMON))
        done = i + 1, j + 1
    heading = side_by_side(
        title("ROUGE-L", "rougeL", found.score),
        named("recall", f"{count:,}/{len(ref):,}"),
        named("precision", f"{count:,}/{len(hyp):,}"),
        quiet("lower case, no punctuation"),
    )
    key = legend((_COMMON, f"the longest sequence that both have in order: {counted(count, 'word')}"))
    strip = Strip((reference_label(found.reference, example), "hyp", "both"), columns, cursor_row=2)
    return Figure([heading, key, strip], stops_at([c[2] != _COMMON for c in columns]), "mismatch")
