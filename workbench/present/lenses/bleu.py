"""BLEU's matched, clipped and unmatched n-grams, and the reference words that were never produced."""

from functools import partial
from itertools import zip_longest

from rich.text import Text

from workbench.metrics.ngrams import Gram
from workbench.present import palette
from workbench.present.alignment import BLANK, Cell, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import MISSED, legend, named, quiet, reference_label, title
from workbench.present.lines import clipped, styled
from workbench.present.numbers import counted
from workbench.privacy import Cleared, own
from workbench.tasks.generation import Generated
from workbench.workspace.details.ngrams import bleu_trace
from workbench.workspace.examples import Example

_MATCHED, _CLIPPED, _UNMATCHED = Cell("✓", palette.GOOD), Cell("c", palette.WARNING), Cell("·", palette.BAD)


def figure(outcome: Generated, example: Example) -> Figure:
    trace, count = bleu_trace(outcome, example), len(outcome.task.references)
    orders = [f"{order}-gram" for order in range(1, len(trace.grams) + 1)]
    penalty = trace.brevity_penalty
    heading = side_by_side(
        title("BLEU", "bleu", example.scores["bleu"]),
        *(named(name, f"{trace.matched[i]}/{trace.produced[i]}") for i, name in enumerate(orders)),
        named("brevity penalty", f"{penalty:.2f}", palette.BAD if penalty < 1 else palette.PLAIN)
        + quiet(f" ({counted(len(trace.tokens), 'token')} for {trace.reference_length:,})"),
        quiet(f"tokenizer {trace.tokenizer}"),
    )
    by_reference = [Cell(str(i + 1), palette.GOOD) for i in range(count)] if count > 1 else [_MATCHED]
    key = legend(
        (Cell(f"1-{count}", palette.GOOD), "in that ref") if count > 1 else (_MATCHED, "matched"),
        (_CLIPPED, "clipped repeat"),
        (_UNMATCHED, "unmatched"),
        lead="n-gram starting there:",
    )

    def mark(gram: Gram) -> Cell:
        return (
            _UNMATCHED
            if gram.reference is None
            else _CLIPPED
            if gram.clipped
            else by_reference[gram.reference]
        )

    rows = [[mark(gram) for gram in order] for order in trace.grams]
    tokens = [
        Cell(each.token, palette.PLAIN if each.longest else first.style)
        for each, first in zip(trace.tokens, rows[0], strict=True)
    ]
    references = [
        Strip(
            (reference_label(name, example), "missed"),
            [(Cell(t.token), BLANK) if t.produced else (Cell(t.token, palette.BAD), MISSED) for t in each],
        )
        for name, each in trace.references.items()
    ]
    missed = dict.fromkeys(t.token for each in trace.references.values() for t in each if not t.produced)
    return Figure(
        [
            heading,
            *[partial(_never_produced, own(" ".join(missed)))] * bool(missed),
            key,
            Strip(("hyp", *orders), list(zip_longest(tokens, *rows, fillvalue=BLANK))),
            *references,
        ],
        stops_at([not gram.matched for gram in trace.grams[0]]),
        "unmatched token",
    )


def _never_produced(words: Cleared, width: int) -> list[Text]:
    """One line near the top, since the references may be out of sight."""
    label = quiet("never produced  ")
    return [Text.assemble(label, styled(clipped(words, width - len(label)), palette.BAD))]
