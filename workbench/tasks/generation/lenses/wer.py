"""The word alignment that WER counts."""

from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.lines import quiet
from workbench.core.display.numbers import counted
from workbench.core.display.strips import Strip
from workbench.core.display.word_alignment import Alignment, column_of, pairs_of
from workbench.core.example import Example
from workbench.core.text.alignment import align
from workbench.tasks.generation.lenses.parts import edit_counts, reference_label, title
from workbench.tasks.generation.lenses.texts import scored_text
from workbench.tasks.generation.scored import Generated


def alignment(scored: Generated, example: Example, output: str = "hypothesis") -> Alignment:
    text, reference = example.text, scored.closest_reference(example.row)
    words = {name: scored_text(scored, example, name).split() for name in (reference, output)}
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
    return Figure([heading, strip], stops_at([op != "match" for op in ops]), find=aligned.find)
