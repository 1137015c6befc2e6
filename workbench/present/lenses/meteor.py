"""METEOR's exact, stem and synonym links."""

from collections import Counter

from rich.text import Text

from workbench.metrics import wordnet
from workbench.present import palette
from workbench.present.alignment import BLANK, Cell, Column, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import MISSED, named, quiet, reference_label, title
from workbench.present.numbers import counted
from workbench.tasks.generation import Generated
from workbench.workspace.details.links import meteor_trace
from workbench.workspace.examples import Example

_MARKS = {
    "exact": Cell("=", palette.GOOD),
    "stem": Cell("stem", palette.WARNING),
    "synonym": Cell("syn", palette.ACCENT),
}


def figure(outcome: Generated, example: Example) -> Figure:
    trace, task = meteor_trace(outcome, example), outcome.task
    links, linked = {link.hyp: link for link in trace.links}, {link.ref for link in trace.links}
    kinds = Counter(link.kind for link in trace.links)
    starts = [link.hyp for link in trace.links if link.starts_chunk]
    chunks = {i: Cell(str(number), palette.QUIET) for number, i in enumerate(starts, 1)}
    heading = side_by_side(
        title("METEOR" if task.has_wordnet else "METEOR (stems)", "meteor", trace.score),
        named("recall", f"{len(links):,}/{len(trace.ref):,}"),
        named("precision", f"{len(links):,}/{len(trace.hyp):,}"),
        named("penalty", f"{trace.penalty:.0%}") + quiet(f" ({counted(len(chunks), 'chunk')})"),
    )
    key = side_by_side(
        quiet("links:"),
        Text(f"{kinds['exact']:,} exact (=)", _MARKS["exact"].style),
        Text(f"{kinds['stem']:,} by stem", _MARKS["stem"].style),
        *[Text(f"{kinds['synonym']:,} by synonym (syn)", _MARKS["synonym"].style)] * task.has_wordnet,
        Text(f"{len(trace.hyp) - len(links):,} without ({MISSED.text})", MISSED.style),
    )

    def column(i: int) -> Column:
        if (link := links.get(i)) is None:
            return Cell(trace.hyp[i], palette.BAD), BLANK, MISSED, BLANK
        mark = _MARKS[link.kind]
        style = palette.PLAIN if link.kind == "exact" else mark.style
        return Cell(trace.hyp[i], style), Cell(trace.ref[link.ref], style), mark, chunks.get(i, BLANK)

    reference = [
        (Cell(token), BLANK) if j in linked else (Cell(token, palette.BAD), MISSED)
        for j, token in enumerate(trace.ref)
    ]
    notes = [
        quiet(f"A chunk is a run of words that both have side by side. Tokenizer {task.tokenizer.name}.")
    ]
    notes += [quiet(f"Synonyms need WordNet. {wordnet.HOW_TO_GET}")] * (not task.has_wordnet)
    return Figure(
        [
            heading,
            key,
            Strip(("hyp", "in ref", "link", "chunk"), [column(i) for i in range(len(trace.hyp))]),
            Strip((reference_label(trace.reference, example), "missed"), reference),
            side_by_side(*notes),
        ],
        stops_at([i not in links for i in range(len(trace.hyp))]),
        "unlinked token",
    )
