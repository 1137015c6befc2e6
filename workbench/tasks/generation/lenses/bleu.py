"""BLEU's matched, clipped and unmatched n-grams, and the reference words that were never produced."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.lines import clipped, named, quiet, styled
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, Cell, Strip
from workbench.core.example import Example
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.lenses.parts import legend, missed_strip, title
from workbench.tasks.generation.lenses.texts import references_of, scored_tokens
from workbench.tasks.generation.metrics import bleu
from workbench.tasks.generation.metrics.ngrams import Gram, trace_matches
from workbench.tasks.generation.scored import Generated

_MATCHED, _CLIPPED, _UNMATCHED = Cell("✓", palette.GOOD), Cell("c", palette.WARNING), Cell("·", palette.BAD)


@dataclass(frozen=True)
class BleuToken:
    token: SafeText
    longest: int  # the longest matched n-gram that holds it; 0 if it is unmatched or clipped
    clipped: bool


@dataclass(frozen=True)
class ReferenceToken:
    token: SafeText
    produced: bool  # anywhere in the output


@dataclass(frozen=True)
class BleuTrace:
    tokens: list[BleuToken]
    grams: list[list[Gram]]  # by order, then by first token; a gram's reference is its place in the run's
    references: dict[str, list[ReferenceToken]]
    matched: list[int]
    produced: list[int]
    reference_length: int
    brevity_penalty: float


def bleu_trace(scored: Generated, example: Example) -> BleuTrace:
    task, counts = scored.task, scored.counts("bleu", np.array([example.row]))[0]
    cut = {name: scored_tokens(scored, example, name) for name in (*task.references, "hypothesis")}
    tokens, vocabulary = cut["hypothesis"], set(cut["hypothesis"])
    grams = trace_matches(tokens, [cut[name] for name in task.references], bleu.ORDERS)
    longest = [0] * len(tokens)
    for order, of_order in enumerate(grams, 1):
        for start in (i for i, gram in enumerate(of_order) if gram.matched):
            longest[start : start + order] = [order] * order
    shown = {name: example.text.tokens(name, each) for name, each in cut.items()}
    return BleuTrace(
        tokens=[
            BleuToken(shown["hypothesis"][i], longest[i] if gram.matched else 0, gram.clipped)
            for i, gram in enumerate(grams[0])
        ],
        grams=grams,
        references={
            name: [ReferenceToken(shown[name][i], token in vocabulary) for i, token in enumerate(cut[name])]
            for name in references_of(scored, example)
        },
        matched=counts[bleu.MATCHED].tolist(),
        produced=counts[bleu.PRODUCED].tolist(),
        reference_length=int(counts[bleu.REFERENCE_LENGTH]),
        brevity_penalty=float(bleu.brevity_penalty(counts)),
    )


def figure(scored: Generated, example: Example) -> Figure:
    trace, count = bleu_trace(scored, example), len(scored.task.references)
    orders = [f"{order}-gram" for order in range(1, len(trace.grams) + 1)]
    penalty = trace.brevity_penalty
    heading = side_by_side(
        title("BLEU", "bleu", example.scores["bleu"]),
        *(named(name, f"{trace.matched[i]}/{trace.produced[i]}") for i, name in enumerate(orders)),
        named("brevity penalty", f"{penalty:.2f}", palette.BAD if penalty < 1 else palette.PLAIN)
        + quiet(f" ({counted(len(trace.tokens), 'token')} for {trace.reference_length:,})"),
        quiet(f"tokenizer {scored.task.tokenizer.name}"),
    )
    by_reference = [Cell(str(i + 1), palette.GOOD) for i in range(count)] if count > 1 else [_MATCHED]
    key = legend(
        (Cell(f"1-{count}", palette.GOOD), "in that ref") if count > 1 else (_MATCHED, "matched"),
        (_CLIPPED, "clipped repeat"),
        (_UNMATCHED, "unmatched"),
        lead="n-gram starting there:",
    )

    def mark(gram: Gram) -> Cell:
        if gram.reference is None:
            return _UNMATCHED
        return _CLIPPED if gram.clipped else by_reference[gram.reference]

    rows = [[mark(gram) for gram in order] for order in trace.grams]
    tokens = [
        Cell(each.token, palette.PLAIN if each.longest else first.style)
        for each, first in zip(trace.tokens, rows[0], strict=True)
    ]
    strips = [Strip(("hyp", *orders), list(zip_longest(tokens, *rows, fillvalue=BLANK)))]
    for name, each in trace.references.items():
        strips.append(missed_strip(name, example, ((t.token, t.produced) for t in each)))
    missed = dict.fromkeys(t.token for each in trace.references.values() for t in each if not t.produced)
    never = [partial(_never_produced, trusted(" ".join(missed)))] if missed else []
    stops = stops_at([not gram.matched for gram in trace.grams[0]])
    return Figure([heading, *never, key, *strips], stops, "unmatched token")


def _never_produced(words: SafeText, width: int) -> list[Text]:
    """One line near the top, since the references may be out of sight."""
    label = quiet("never produced  ")
    return [Text.assemble(label, styled(clipped(words, width - len(label)), palette.BAD))]
