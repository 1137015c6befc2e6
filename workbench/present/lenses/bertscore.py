"""Each token's best match on the other side, which BERTScore averages."""

from collections.abc import Sequence

from rich.text import Text

from workbench.present import palette
from workbench.present.alignment import Cell, Column, Strip
from workbench.present.figure import Figure, side_by_side, stops_at
from workbench.present.lenses.parts import legend, named, quiet, reference_label, title
from workbench.tasks.generation import Generated
from workbench.workspace.details.similarity import Match, bert_trace
from workbench.workspace.examples import Example

_WEAK = Cell("!", palette.BAD)
_EDGE = Cell("(edge)", palette.QUIET)
# Cosines lie in a band that differs by model, so a weak one is judged against the mean of its own text.
_WEAK_BY = 0.05


def figure(outcome: Generated, example: Example) -> Figure:
    trace = bert_trace(outcome, example)
    heading = side_by_side(
        title("BERTScore", "bertscore", trace.f1, 3),
        named("precision", f"{trace.precision:.3f}"),
        named("recall", f"{trace.recall:.3f}"),
        quiet(example.text.placeholders.door.line(outcome.task.encoder.name)),
        *[Text("! Too long for the model: only the start is scored.", palette.WARNING)] * trace.is_cut,
    )
    has_edge = any(match.best is None for match in (*trace.hyp, *trace.ref))
    key = legend(
        (_WEAK, "well under the mean"),
        *[(_EDGE, "the text's start or end")] * has_edge,
        lead="each token over its nearest on the other side",
    )
    output, reference = (
        _columns(trace.hyp, trace.ref, trace.precision),
        _columns(trace.ref, trace.hyp, trace.recall),
    )
    return Figure(
        [
            heading,
            key,
            Strip(("hyp", "in ref", "cosine"), output),
            Strip((reference_label(trace.reference, example), "in hyp", "cosine"), reference),
        ],
        stops_at([column[2].text.endswith(_WEAK.text) for column in output]),
        "weak token",
    )


def _columns(side: Sequence[Match], other: Sequence[Match], mean: float) -> list[Column]:
    columns: list[Column] = []
    for match in side:
        is_weak = match.cosine < mean - _WEAK_BY
        style = _WEAK.style if is_weak else palette.PLAIN
        best = _EDGE if match.best is None else Cell(_shown(other[match.best]), style)
        cosine = f"{match.cosine:.2f}".removeprefix("0") + _WEAK.text * is_weak
        columns.append((Cell(_shown(match), style), best, Cell(cosine, style if is_weak else palette.QUIET)))
    return columns


def _shown(match: Match) -> str:
    return " ".join(match.token.split()) or "…"
