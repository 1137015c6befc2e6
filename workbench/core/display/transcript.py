"""The turns of a conversation, or of two side by side, each of which can be folded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import labelled, styled, wrapped
from workbench.redaction import SafeText, trusted

CALL, ERROR = "call", "error"
_LABELS = {"assistant": "model", "reasoning": "thinks", ERROR: "ERROR"}
_STYLES = {"user": palette.STRONG, "assistant": palette.STRONG, CALL: palette.KEY, ERROR: palette.WORST}
_TEXT_STYLES = {
    "system": palette.QUIET,
    "reasoning": palette.QUIET,
    "result": palette.QUIET,
    ERROR: palette.BAD,
}
_FOLDED_LINES = {"user": 2, "assistant": 2, ERROR: 2}
_GUTTER = 11


class Turn(NamedTuple):
    number: int  # which the parts of one message share
    kind: str
    tool: SafeText
    text: SafeText


class Entry(NamedTuple):
    sides: Sequence[Turn | None]  # the first is of the example itself
    differs: bool = False  # a call that the other side does not make in this form

    def has(self, kind: str) -> bool:
        return any(turn and turn.kind == kind for turn in self.sides)

    def holds(self, words: str) -> bool:
        return any(turn and words.casefold() in f"{turn.tool} {turn.text}".casefold() for turn in self.sides)


@dataclass(frozen=True)
class Turns:
    """As a block of a figure it is drawn unfolded. The screen's pane draws it an entry at a time."""

    entries: Sequence[Entry]
    remarks: Mapping[int, Sequence[SafeText]] = field(
        default_factory=dict
    )  # the review's, by the entry's place

    def __call__(self, width: int) -> list[Text]:
        return [line for at in range(len(self.entries)) for line in self.lines(at, width, is_folded=False)]

    def lines(self, at: int, width: int, is_folded: bool) -> list[Text]:
        sides, differs = self.entries[at]
        room = (width - 3 * (len(sides) - 1)) // len(sides)
        least = len(sides) if differs else 1
        lines = []
        for parts in zip_longest(*(_lines(turn, room, is_folded, least) for turn in sides), fillvalue=Text()):
            line = parts[0].copy()
            for part in parts[1:]:
                line.truncate(room, pad=True)
                line.append(*((" ≠ ", palette.WORST) if differs else (" │ ", palette.QUIET))).append(part)
            lines.append(line)
        for remark in self.remarks.get(at, ()):
            lines += labelled("    ✎", styled(remark, palette.TAG), width, _GUTTER)
        return lines


def _lines(turn: Turn | None, width: int, is_folded: bool, least: int) -> list[Text]:
    if turn is None:
        return []
    room, most = max(4, width - _GUTTER), max(least, _FOLDED_LINES.get(turn.kind, 1))
    text = " ".join(turn.text[: 4 * room * most].split()) if is_folded else turn.text.strip()
    said = styled(trusted(text), _TEXT_STYLES.get(turn.kind, palette.PLAIN))
    if turn.kind == CALL:
        said = Text.assemble(styled(turn.tool, palette.ACCENT), " ", said)
    lines = wrapped(said, room) if said else [Text("(empty)", palette.QUIET)]
    if is_folded and (len(lines) > most or len(turn.text) > 4 * room * most):
        last = Text(" ").join(lines[most - 1 :]).append(" …")
        last.truncate(room, overflow="ellipsis")
        lines = [*lines[: most - 1], last]
    label = (f"{_LABELS.get(turn.kind, turn.kind):{_GUTTER - 4}}", _STYLES.get(turn.kind, palette.QUIET))
    gutter = Text.assemble((f"{turn.number:>3} ", palette.QUIET), label)
    return [Text.assemble(" " * _GUTTER if i else gutter, line) for i, line in enumerate(lines)]
