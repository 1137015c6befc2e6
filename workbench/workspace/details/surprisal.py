"""Each token's surprisal, which perplexity averages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from workbench.privacy import Cleared, own
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import cut
from workbench.workspace.examples import Example
from workbench.workspace.masking import ExampleText

END = own("(end)")
# How byte-level BPE and SentencePiece write a space and a line break, and how others mark a word that goes on.
_SPACES = str.maketrans("Ġ▁Ċ", "  \n")
_GOES_ON = re.compile(r"^##(?=.)|(?<=.)@@$")


@dataclass(frozen=True)
class Surprise:
    token: Cleared | None  # None if the run does not say which token this is
    nats: float  # NaN for a token that has no log-probability


def surprisals(outcome: Generated, example: Example) -> list[Surprise]:
    assert outcome.task.logprobs is not None
    values = (0 - outcome.task.logprobs.of(example.row)).tolist()
    tokens = _tokens(outcome.task.tokens_of(example.row), example.text, len(values))
    return [Surprise(tokens[i] if tokens else None, value) for i, value in enumerate(values)]


def _tokens(given: list[str] | None, text: ExampleText, count: int) -> list[Cleared] | None:
    name = next((name for name in ("hypothesis", "text") if name in text.raw), None)
    if given is not None and len(given) == count:
        return _cleared(given, text, name)
    if name is None or count - len(words := text.raw[name].split()) not in (0, 1):
        return None
    return [*text.tokens(name, words), END][:count]


def _cleared(tokens: Sequence[str], text: ExampleText, name: str | None) -> list[Cleared]:
    """Tokens need not spell a text of the run, so they are masked if any way of joining them is sensitive."""
    spaced = [token.translate(_SPACES) for token in tokens]
    bare = [_GOES_ON.sub("", token) for token in spaced]
    door = text.placeholders.door
    for pieces in (tokens, spaced, bare):
        if name is not None and "".join("".join(pieces).split()) == "".join(text.raw[name].split()):
            return _as_pieces_of(pieces, text, name)
    joinings = [bare] if any(" " in token for token in spaced) else [[f" {token}" for token in bare], bare]
    readings = [
        _as_pieces_of(pieces, ExampleText({**text.raw, "tokens": "".join(pieces)}, door), "tokens")
        for pieces in joinings
    ]
    # What is masked in the run's own text, for facing a sensitive word of the reference, is masked here too.
    readings += [] if name is None else [_as_located(bare, text, name)]
    plain = [door.harmless(token.strip()) for token in bare]
    return [next((each[i] for each in readings if each[i] != token), token) for i, token in enumerate(plain)]


def _as_pieces_of(pieces: Sequence[str], text: ExampleText, name: str) -> list[Cleared]:
    """The pieces spell the text, but for its whitespace."""
    written = text.raw[name]
    ends = [0, *(i + 1 for i, character in enumerate(written) if not character.isspace())]
    sizes = accumulate(len("".join(piece.split())) for piece in pieces)
    return [own(piece.strip()) for piece in cut(text, name, written, [ends[size] for size in sizes])]


def _as_located(pieces: Sequence[str], text: ExampleText, name: str) -> list[Cleared]:
    parts = [piece.split() for piece in pieces]
    shown = iter(text.tokens(name, [word for words in parts for word in words]))
    return [own(" ".join(next(shown) for _ in words)) for words in parts]
