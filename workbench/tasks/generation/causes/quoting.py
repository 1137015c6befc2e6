"""Edits as a cause quotes them. The phrases are already redacted."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from workbench.tasks.generation.causes import kinds

_LINE = 76
_REASON = 2 * _LINE - 16  # what is sure to wrap into two lines
_PHRASE = 28
_QUOTED = 3


def with_quotes(reason: str, quotes: Sequence[str]) -> str:
    for i, quoted in enumerate(quotes[:_QUOTED]):
        longer = f"{reason[:-1]}{', ' if i else ': '}{quoted}."
        if cell_len(longer) > _REASON:
            break
        reason = longer
    return reason


def quoted_edit(kind: str, ref: str, hyp: str) -> str:
    ref, hyp = (_clipped(side) for side in (ref, hyp))
    if ref and hyp:
        return f"{ref} → {hyp}"
    verb = "moved" if kind == kinds.REORDERING else "lost" if ref else "added"
    return f"{verb} “{ref or hyp}”"


def _clipped(phrase: str) -> str:
    return phrase if cell_len(phrase) <= _PHRASE else set_cell_size(phrase, _PHRASE - 1).rstrip() + "…"


def evidence_line(said: Counter[str]) -> str:
    parts = [text if count == 1 else f"{text} ×{count}" for text, count in said.items()]
    for size in range(min(len(parts), _LINE), 0, -1):
        line = ", ".join(parts[:size]) + (f", +{len(parts) - size} more" if size < len(parts) else "")
        if cell_len(line) <= _LINE or size == 1:
            return line
    return ""
