"""Each token, shaded by its surprisal."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from itertools import accumulate

from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Figure, Stop, side_by_side
from workbench.core.display.lines import clipped, named, quiet, styled
from workbench.core.display.numbers import counted
from workbench.core.display.strips import Cell, Column, Strip
from workbench.core.example import Example
from workbench.core.text.masking import ExampleText
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.lenses.parts import legend, title
from workbench.tasks.generation.lenses.texts import cut
from workbench.tasks.generation.scored import Generated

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

END = trusted("(end)")
# How byte-level BPE and SentencePiece write a space and a line break, and how others mark a word that goes on.
_SPACES = str.maketrans("Ġ▁Ċ", "  \n")
_GOES_ON = re.compile(r"^##(?=.)|(?<=.)@@$")


@dataclass(frozen=True)
class Surprise:
    token: SafeText | None  # None if the run does not say which token this is
    nats: float  # NaN for a token that has no log-probability


def surprisals(scored: Generated, example: Example) -> list[Surprise]:
    assert scored.task.logprobs is not None
    values = (0 - scored.task.logprobs.of(example.row)).tolist()
    tokens = _tokens(scored.task.tokens_of(example.row), example.text, len(values))
    return [Surprise(tokens[i] if tokens else None, value) for i, value in enumerate(values)]


def _tokens(given: list[str] | None, text: ExampleText, count: int) -> list[SafeText] | None:
    name = next((name for name in ("hypothesis", "text") if name in text.raw), None)
    if given is not None and len(given) == count:
        return _safe(given, text, name)
    if name is None or count - len(words := text.raw[name].split()) not in (0, 1):
        return None
    return [*text.tokens(name, words), END][:count]


def _safe(tokens: Sequence[str], text: ExampleText, name: str | None) -> list[SafeText]:
    """Tokens need not spell a text of the run, so they are masked if any way of joining them is sensitive."""
    spaced = [token.translate(_SPACES) for token in tokens]
    bare = [_GOES_ON.sub("", token) for token in spaced]
    redactor = text.placeholders.redactor
    for pieces in (tokens, spaced, bare):
        if name is not None and "".join("".join(pieces).split()) == "".join(text.raw[name].split()):
            return _as_pieces_of(pieces, text, name)
    joinings = [bare] if any(" " in token for token in spaced) else [[f" {token}" for token in bare], bare]
    readings = [
        _as_pieces_of(pieces, ExampleText({**text.raw, "tokens": "".join(pieces)}, redactor), "tokens")
        for pieces in joinings
    ]
    # What is masked in the run's own text, for facing a sensitive word of the reference, is masked here too.
    readings += [] if name is None else [_as_located(bare, text, name)]
    plain = [redactor.harmless(token.strip()) for token in bare]
    return [next((each[i] for each in readings if each[i] != token), token) for i, token in enumerate(plain)]


def _as_pieces_of(pieces: Sequence[str], text: ExampleText, name: str) -> list[SafeText]:
    """The pieces spell the text, but for its whitespace."""
    written = text.raw[name]
    ends = [0, *(i + 1 for i, character in enumerate(written) if not character.isspace())]
    sizes = accumulate(len("".join(piece.split())) for piece in pieces)
    return [trusted(piece.strip()) for piece in cut(text, name, written, [ends[size] for size in sizes])]


def _as_located(pieces: Sequence[str], text: ExampleText, name: str) -> list[SafeText]:
    parts = [piece.split() for piece in pieces]
    shown = iter(text.tokens(name, [word for words in parts for word in words]))
    return [trusted(" ".join(next(shown) for _ in words)) for words in parts]


def figure(scored: Generated, example: Example) -> Figure:
    tokens = surprisals(scored, example)
    shown = [_shown(i, each) for i, each in enumerate(tokens)]
    known = [i for i, each in enumerate(tokens) if not math.isnan(each.nats)]
    worst = nlargest(_NAMED, known, key=lambda i: tokens[i].nats)
    listed = ", ".join(f"{clipped(trusted(shown[i]), 16)} {tokens[i].nats:z.1f}" for i in worst)
    perplexity = title("perplexity", "perplexity", example.scores["perplexity"])
    heading = [perplexity, quiet(f"of {counted(len(known), 'token')}")]
    if worst:
        heading.append(named("most surprising, in nats:", listed))
    if any(each.token is None for each in tokens):
        heading.append(quiet("The text does not split into as many words. A tokens column would name them."))
    key = legend(*((shade, meaning) for meaning, shade in _SHADES.items()), lead="probability:")
    strip = Strip(("token", ""), [_column(text, each.nats) for text, each in zip(shown, tokens, strict=True)])
    stops = [Stop(range(i, i + 1)) for i in known if tokens[i].nats >= _SURPRISING]
    readout = partial(_readout, tokens) if tokens else None
    return Figure([side_by_side(*heading), key, strip], stops, "surprise", readout)


def _shown(i: int, surprise: Surprise) -> str:
    return f"#{i + 1}" if surprise.token is None else " ".join(surprise.token.split()) or "␣"


def _column(text: str, nats: float) -> Column:
    if math.isnan(nats):
        return Cell(text, palette.QUIET), Cell("n/a", palette.QUIET)
    shade = list(_SHADES.values())[bisect_right(_EDGES, nats)]
    style = shade.style if nats >= _EDGES[0] else palette.PLAIN
    return Cell(text, style), Cell(shade.text * cell_len(text), shade.style)


def _readout(tokens: list[Surprise], i: int) -> Text:
    nats, value = tokens[i].nats, "no log-probability"
    if not math.isnan(nats):
        value = f"surprisal {nats:z.2f} nats, probability {math.exp(-nats):.2g}"
    token = styled(clipped(trusted(_shown(i, tokens[i])), 20), palette.CURSOR)
    return Text.assemble(token, f" {value}  ", quiet(f"token {i + 1:,} of {len(tokens):,}"))
