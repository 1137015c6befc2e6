"""Each token's best match on the other side, which BERTScore averages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from rich.text import Text

from workbench.arrays import Floats, Mask
from workbench.core.display import palette
from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.lines import named, quiet
from workbench.core.display.strips import Cell, Column, Strip
from workbench.core.example import Example
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.lenses.parts import legend, reference_label, title
from workbench.tasks.generation.lenses.texts import cut, references_of, scored_text
from workbench.tasks.generation.metrics import bertscore
from workbench.tasks.generation.scored import Generated

_WEAK = Cell("!", palette.BAD)
_EDGE = Cell("(edge)", palette.QUIET)
# Cosines lie in a band that differs by model, so a weak one is judged against the mean of its own text.
_WEAK_BY = 0.05


@dataclass(frozen=True)
class Match:
    token: SafeText  # empty for the later bytes of a character that the model cuts up
    best: int | None  # a position on the other side; None for the mark of its start or end
    cosine: float


@dataclass(frozen=True)
class BertTrace:
    reference: str
    ref: list[Match]
    hyp: list[Match]
    precision: float
    recall: float
    f1: float
    is_cut: bool  # a text is longer than the model can read


def bert_trace(scored: Generated, example: Example) -> BertTrace:
    names = references_of(scored, example)
    texts = {name: scored_text(scored, example, name) for name in (*names, "hypothesis")}
    encoded = dict(zip(texts, scored.task.encoder.encode(list(texts.values())), strict=True))
    compared = {name: bertscore.compare(encoded[name], encoded["hypothesis"]) for name in names}
    reference, best = max(compared.items(), key=lambda item: item[1].f1)

    def side(name: str, cosines: Floats, other: Mask) -> list[Match]:
        is_text = encoded[name].is_text
        tokens = cut(example.text, name, texts[name], list(compress(encoded[name].ends, is_text)))
        rows = zip(tokens, cosines[is_text], strict=True)
        return [_match(trusted(token.strip()), row, other) for token, row in rows]

    return BertTrace(
        reference=reference,
        ref=side(reference, best.cosines.T, encoded["hypothesis"].is_text),
        hyp=side("hypothesis", best.cosines, encoded[reference].is_text),
        precision=best.precision,
        recall=best.recall,
        f1=best.f1,
        is_cut=encoded[reference].is_cut or encoded["hypothesis"].is_cut,
    )


def _match(token: SafeText, cosines: Floats, is_text: Mask) -> Match:
    if not is_text.any():
        return Match(token, None, 0.0)
    at = int(cosines.argmax())
    return Match(token, int(np.count_nonzero(is_text[:at])) if is_text[at] else None, float(cosines[at]))


def figure(scored: Generated, example: Example) -> Figure:
    trace = bert_trace(scored, example)
    heading = [
        title("BERTScore", "bertscore", trace.f1, 3),
        named("precision", f"{trace.precision:.3f}"),
        named("recall", f"{trace.recall:.3f}"),
        quiet(example.text.placeholders.redactor.line(scored.task.encoder.name)),
    ]
    if trace.is_cut:
        heading.append(Text("! Too long for the model: only the start is scored.", palette.WARNING))
    marks = [(_WEAK, "well under the mean")]
    if any(match.best is None for match in (*trace.hyp, *trace.ref)):
        marks.append((_EDGE, "the text's start or end"))
    key = legend(*marks, lead="each token over its nearest on the other side")
    output = Strip(("hyp", "in ref", "cosine"), _columns(trace.hyp, trace.ref, trace.precision))
    label = reference_label(trace.reference, example)
    reference = Strip((label, "in hyp", "cosine"), _columns(trace.ref, trace.hyp, trace.recall))
    stops = stops_at([column[2].text.endswith(_WEAK.text) for column in output.columns])
    return Figure([side_by_side(*heading), key, output, reference], stops, "weak token")


def _columns(side: Sequence[Match], other: Sequence[Match], mean: float) -> list[Column]:
    columns: list[Column] = []
    for match in side:
        is_weak = match.cosine < mean - _WEAK_BY
        style = _WEAK.style if is_weak else palette.PLAIN
        best = _EDGE if match.best is None else Cell(_shown(other[match.best]), style)
        cosine = f"{match.cosine:z.2f}".removeprefix("0") + (_WEAK.text if is_weak else "")
        columns.append((Cell(_shown(match), style), best, Cell(cosine, style if is_weak else palette.QUIET)))
    return columns


def _shown(match: Match) -> str:
    return " ".join(match.token.split()) or "…"
