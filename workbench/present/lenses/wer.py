"""The word alignment, with the characters that differ marked inside a substitution."""

from rapidfuzz.distance import Levenshtein
from rich.cells import cell_len

from workbench.present import palette
from workbench.present.alignment import GAP, RIGHT_TO_LEFT, Cell, Column, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import EDIT_MARKS, edit_counts, quiet, reference_label, title
from workbench.present.numbers import counted
from workbench.privacy.door import PLACEHOLDER
from workbench.tasks.generation import Generated
from workbench.workspace.details.characters import continues
from workbench.workspace.details.words import Pair, alignment
from workbench.workspace.examples import Example

# Two words that share less than this share letters by chance.
_ALIKE = 0.5


def figure(outcome: Generated, example: Example) -> Figure:
    aligned = alignment(outcome, example)
    ops = [pair.op for pair in aligned.pairs]
    columns = [column_of(pair) for pair in aligned.pairs]
    heading = side_by_side(
        title("WER", "wer", example.scores["wer"]),
        edit_counts(ops, counted(len(ops) - ops.count("ins"), "word") + " split at spaces"),
        *[quiet("^ differs")] * any("^" in column[2].text for column in columns),
    )
    strip = Strip((reference_label(aligned.reference, example), "hyp", "edit"), columns, cursor_row=2)
    return Figure([heading, strip], stops_at([op != "match" for op in ops]), find=aligned.find)


def column_of(pair: Pair) -> Column:
    ref, hyp, style = pair.ref, pair.hyp, palette.EDITS[pair.op]
    if ref is None or hyp is None or pair.op == "match" or not _are_alike(ref, hyp):
        return [
            GAP if ref is None else Cell(ref, style),
            GAP if hyp is None else Cell(hyp, style),
            EDIT_MARKS[pair.op],
        ]
    blocks = [block for block in Levenshtein.opcodes(ref, hyp) if block.tag != "equal"]
    in_ref = [_whole(ref, b.src_start, b.src_end) for b in blocks if b.tag != "insert"]
    in_hyp = [_whole(hyp, b.dest_start, b.dest_end) for b in blocks if b.tag != "delete"]
    # An underline is lost in a pipe, so there are carets too, unless the terminal may reverse the word.
    carets = (
        "" if RIGHT_TO_LEFT.search(ref + hyp) else _carets(hyp, in_hyp) if in_hyp else _carets(ref, in_ref)
    )
    mark = (carets + " ").replace(" ", "S", 1).rstrip()
    return [Cell(ref, style, in_ref), Cell(hyp, style, in_hyp), Cell(mark, style)]


def _are_alike(ref: str, hyp: str) -> bool:
    """They are compared as they are shown, so that the marks tell nothing of a masked word."""
    return not PLACEHOLDER.search(f"{ref} {hyp}") and bool(
        Levenshtein.normalized_similarity(ref, hyp, score_cutoff=_ALIKE)
    )


def _whole(word: str, start: int, end: int) -> tuple[int, int]:
    """Widened, so that no mark is parted from its letter."""
    while continues(word, start):
        start -= 1
    while continues(word, end):
        end += 1
    return start, end


def _carets(word: str, stretches: list[tuple[int, int]]) -> str:
    carets = ""
    for start, end in stretches:
        carets = carets.ljust(cell_len(word[:start])).ljust(cell_len(word[:end]), "^")
    return carets
