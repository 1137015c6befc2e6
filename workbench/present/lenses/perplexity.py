"""Each token, shaded by its surprisal."""

import math
from bisect import bisect_right
from functools import partial
from heapq import nlargest

from rich.cells import cell_len
from rich.text import Text

from workbench.present import palette
from workbench.present.alignment import Cell, Column, Strip
from workbench.present.figure import Figure, Stop, side_by_side
from workbench.present.lenses.parts import legend, named, quiet, title
from workbench.present.lines import clipped, styled
from workbench.present.numbers import counted
from workbench.privacy import own
from workbench.tasks.generation import Generated
from workbench.workspace.details.surprisal import Surprise, surprisals
from workbench.workspace.examples import Example

_SHADES = {
    "≥10%": Cell("·", palette.QUIET),
    "≥1%": Cell("░"),
    "≥0.1%": Cell("▒", palette.WARNING),
    "≥0.01%": Cell("▓", palette.BAD),
    "less": Cell("█", palette.BAD),
}
_EDGES = [power * math.log(10) for power in range(1, len(_SHADES))]
_SURPRISING = _EDGES[2]
_NAMED = 3


def figure(outcome: Generated, example: Example) -> Figure:
    tokens = surprisals(outcome, example)
    shown = [_shown(i, each) for i, each in enumerate(tokens)]
    scored = [i for i, each in enumerate(tokens) if not math.isnan(each.nats)]
    worst = nlargest(_NAMED, scored, key=lambda i: tokens[i].nats)
    listed = ", ".join(f"{clipped(own(shown[i]), 16)} {tokens[i].nats:.1f}" for i in worst)
    heading = side_by_side(
        title("perplexity", "perplexity", example.scores["perplexity"]),
        quiet(f"of {counted(len(scored), 'token')}"),
        *[named("most surprising, in nats:", listed)] * bool(worst),
        *[quiet("The text does not split into as many words. A tokens column would name them.")]
        * any(each.token is None for each in tokens),
    )
    key = legend(*((shade, meaning) for meaning, shade in _SHADES.items()), lead="probability:")
    strip = Strip(("token", ""), [_column(text, each.nats) for text, each in zip(shown, tokens, strict=True)])
    return Figure(
        [heading, key, strip],
        [Stop(range(i, i + 1)) for i in scored if tokens[i].nats >= _SURPRISING],
        "surprise",
        partial(_readout, tokens) if tokens else None,
    )


def _shown(i: int, surprise: Surprise) -> str:
    return f"#{i + 1}" if surprise.token is None else " ".join(surprise.token.split()) or "␣"


def _column(text: str, nats: float) -> Column:
    if math.isnan(nats):
        return Cell(text, palette.QUIET), Cell("n/a", palette.QUIET)
    shade = list(_SHADES.values())[bisect_right(_EDGES, nats)]
    return Cell(text, shade.style if nats >= _EDGES[0] else palette.PLAIN), Cell(
        shade.text * cell_len(text), shade.style
    )


def _readout(tokens: list[Surprise], i: int) -> Text:
    nats = tokens[i].nats
    value = (
        "no log-probability"
        if math.isnan(nats)
        else f"surprisal {nats:.2f} nats, probability {math.exp(-nats):.2g}"
    )
    token = styled(clipped(own(_shown(i, tokens[i])), 20), palette.CURSOR)
    return Text.assemble(token, f" {value}  ", quiet(f"token {i + 1:,} of {len(tokens):,}"))
