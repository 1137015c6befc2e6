"""METEOR's exact, stem and synonym links."""

from collections import Counter
from dataclasses import dataclass

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Block, Figure, side_by_side, stops_at
from workbench.core.display.lines import named, quiet
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, Cell, Column, Strip
from workbench.core.example import Example
from workbench.redaction import SafeText
from workbench.tasks.generation.lenses.parts import MISSED, missed_strip, title
from workbench.tasks.generation.lenses.texts import references_of, scored_tokens
from workbench.tasks.generation.metrics import meteor, wordnet
from workbench.tasks.generation.scored import Generated

_MARKS = {
    "exact": Cell("=", palette.GOOD),
    "stem": Cell("stem", palette.WARNING),
    "synonym": Cell("syn", palette.ACCENT),
}


@dataclass(frozen=True)
class WordLink:
    ref: int
    hyp: int
    kind: meteor.Kind
    starts_chunk: bool


@dataclass(frozen=True)
class MeteorTrace:
    reference: str
    ref: list[SafeText]
    hyp: list[SafeText]
    links: list[WordLink]
    penalty: float
    score: float


def meteor_trace(scored: Generated, example: Example) -> MeteorTrace:
    task, names = scored.task, references_of(scored, example)
    cut = {name: scored_tokens(scored, example, name) for name in (*names, "hypothesis")}
    lower = {name: [token.lower() for token in tokens] for name, tokens in cut.items()}
    linked = {name: meteor.link(lower[name], lower["hypothesis"], task.has_wordnet) for name in names}
    name, best = max(linked.items(), key=lambda item: item[1].score)
    starts, partners = set(best.chunk_starts), sorted(best.partners.items())
    ref, hyp = (example.text.tokens(side, cut[side]) for side in (name, "hypothesis"))
    links = [WordLink(j, i, best.kinds.get(i, "exact"), i in starts) for i, j in partners]
    return MeteorTrace(name, ref, hyp, links, best.penalty, best.score)


def figure(scored: Generated, example: Example) -> Figure:
    trace, task = meteor_trace(scored, example), scored.task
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
    key = [
        quiet("links:"),
        Text(f"{kinds['exact']:,} exact (=)", _MARKS["exact"].style),
        Text(f"{kinds['stem']:,} by stem", _MARKS["stem"].style),
    ]
    notes = [f"A chunk is a run of words that both have side by side. Tokenizer {task.tokenizer.name}."]
    if task.has_wordnet:
        key.append(Text(f"{kinds['synonym']:,} by synonym (syn)", _MARKS["synonym"].style))
    else:
        notes.append(f"Synonyms need WordNet. {wordnet.HOW_TO_GET}")
    key.append(Text(f"{len(trace.hyp) - len(links):,} without ({MISSED.text})", MISSED.style))

    def column(i: int) -> Column:
        if (link := links.get(i)) is None:
            return Cell(trace.hyp[i], palette.BAD), BLANK, MISSED, BLANK
        mark = _MARKS[link.kind]
        style = palette.PLAIN if link.kind == "exact" else mark.style
        return Cell(trace.hyp[i], style), Cell(trace.ref[link.ref], style), mark, chunks.get(i, BLANK)

    output = Strip(("hyp", "in ref", "link", "chunk"), [column(i) for i in range(len(trace.hyp))])
    reference = missed_strip(trace.reference, example, ((t, j in linked) for j, t in enumerate(trace.ref)))
    blocks: list[Block] = [heading, side_by_side(*key), output, reference, side_by_side(*map(quiet, notes))]
    return Figure(blocks, stops_at([i not in links for i in range(len(trace.hyp))]), "unlinked token")
