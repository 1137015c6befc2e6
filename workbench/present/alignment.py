"""Alignments as rows of tokens that wrap together, so that each column stays whole."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Text

from workbench.present import palette
from workbench.present.lines import flowed, labelled, padded, styled
from workbench.present.numbers import metric_value
from workbench.workspace.details import Alignment, BleuToken, BleuTrace
from workbench.workspace.examples import Example

GAP = "···"
INDENT = 6
_MARKS = {"match": "", "sub": "S", "del": "D", "ins": "I"}

Cell = tuple[str, Style]


def stacked(labels: Sequence[str], columns: Sequence[Sequence[Cell]], width: int) -> list[Text]:
    """One row for each label. When the columns pass the width, all the rows go on below."""
    room = max(4, width - INDENT)
    lines: list[Text] = []
    used = room + 1
    for column in (
        piece for each in columns or [[("", palette.PLAIN)] * len(labels)] for piece in _pieces(each, room)
    ):
        size = max(1, *(cell_len(text) for text, _ in column))
        if used + size > room:
            lines += [Text.assemble((padded(label, INDENT), palette.QUIET)) for label in labels]
            used = 0
        for line, (text, style) in zip(lines[-len(labels) :], column, strict=True):
            line.append(text, style).append(" " * (size + 1 - cell_len(text)))
        used += size + 1
    for line in lines:
        line.rstrip()
    return lines


def _pieces(column: Sequence[Cell], room: int) -> Iterator[Sequence[Cell]]:
    """A column that is wider than a line, as unspaced Japanese is, in pieces. Its mark goes with the first."""
    if all(cell_len(text) <= room for text, _ in column):
        yield column
        return
    chopped = [chop_cells(text, room) for text, _ in column]
    for i in range(max(map(len, chopped))):
        yield [("".join(parts[i : i + 1]), style) for parts, (_, style) in zip(chopped, column, strict=True)]


def reference_label(name: str, example: Example) -> str:
    return "ref" + (name.partition("_")[2] or "1") if "reference_2" in example.texts else "ref"


def word_alignment(example: Example, alignment: Alignment, width: int) -> list[Text]:
    scores = example.scores
    words = sum(pair.ref is not None for pair in alignment.pairs)
    counts = [
        Text(f"{scores[name]} {op}", palette.EDITS[op] if scores[name] else palette.QUIET)
        for op, name in (("sub", "substitutions"), ("del", "deletions"), ("ins", "insertions"))
    ]
    title = Text(f"WER {metric_value('wer', scores['wer'], 2)}", palette.STRONG)
    summary = Text.assemble(
        Text(", ").join(counts), (f" in {words:,} reference word{'s' * (words != 1)}", palette.QUIET)
    )
    columns = [
        [
            (GAP, palette.QUIET) if pair.ref is None else (pair.ref, palette.EDITS[pair.op]),
            (GAP, palette.QUIET) if pair.hyp is None else (pair.hyp, palette.EDITS[pair.op]),
            (_MARKS[pair.op], palette.QUIET if pair.op == "sub" else palette.EDITS[pair.op]),
        ]
        for pair in alignment.pairs
    ]
    labels = reference_label(alignment.reference, example), "hyp", "edit"
    return [*flowed([title, summary], width, "  "), *stacked(labels, columns, width)]


def bleu_matches(example: Example, trace: BleuTrace, width: int) -> list[Text]:
    precisions = [
        Text.assemble((f"{order}-gram ", palette.QUIET), f"{matched}/{produced}")
        for order, (matched, produced) in enumerate(zip(trace.matched, trace.produced, strict=True), 1)
    ]
    title = Text(f"BLEU {metric_value('bleu', example.scores['bleu'])}", palette.STRONG)
    penalty = Text.assemble(
        ("brevity penalty ", palette.QUIET),
        (f"{trace.brevity_penalty:.2f}", palette.BAD if trace.brevity_penalty < 1 else palette.PLAIN),
        (f" ({len(trace.tokens)} tokens for {trace.reference_length})", palette.QUIET),
    )
    lines = flowed(
        [title, *precisions, penalty, Text(f"tokenizer {trace.tokenizer}", palette.QUIET)], width, "  "
    )
    lines += stacked(("hyp", "gram"), [_bleu_column(token) for token in trace.tokens], width)
    for name, text in example.texts.items():
        if name == "reference" or (name.startswith("reference") and text.strip()):
            lines += labelled(reference_label(name, example), styled(text), width)
    legend = "1-4 longest matched n-gram   · no match   c clipped (a repeat)"
    return [*lines, *labelled("", Text(legend, palette.QUIET), width)]


def _bleu_column(token: BleuToken) -> list[Cell]:
    if token.clipped:
        mark, style = "c", palette.WARNING
    elif token.longest:
        mark, style = str(token.longest), palette.GOOD if token.longest > 1 else palette.PLAIN
    else:
        mark, style = "·", palette.BAD
    return [(token.token, style), (mark, style)]
