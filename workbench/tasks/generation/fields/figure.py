"""One output beside gold, a field to a line, with those that are not right first."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.figure import Block, Figure
from workbench.core.display.lines import clipped, flowed, labelled, quiet, styled, wrapped
from workbench.core.example import Example
from workbench.core.text.masking import OTHER_OUTPUT
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.fields.comparison import Compared
from workbench.tasks.generation.fields.diff import EXTRA, MISSING, RIGHT, WRONG, Change
from workbench.tasks.generation.fields.showing import ShownChange, shown_change

_STYLES = {
    WRONG: palette.EDITS["sub"],
    MISSING: palette.EDITS["del"],
    EXTRA: palette.EDITS["ins"],
    RIGHT: palette.QUIET,
}
_MOST_LINES = 300
_INDENT = 8
Compare = Callable[[str | None], Compared]  # of an output, or of the run's own


def in_brief(found: Compared, example: Example, gist: Callable[[Change], Change]) -> Mapping[str, SafeText]:
    wrong = [each for each in found.changes if not each.is_right]
    said = "; ".join(_said(shown_change(gist(each), example.text)) for each in wrong[:4])
    brief = {"errors": trusted(said if found.is_valid else "no valid JSON")}
    return brief | ({"text": example.texts["text"]} if "text" in example.texts else {})


def _said(change: ShownChange) -> str:
    if change.kind == WRONG:
        return f"{change.field} {change.gold}→{change.output}"
    return f"{change.kind} {change.field} {change.gold}{change.output}"


def figure(compare: Compare, example: Example) -> Figure:
    texts = example.texts
    question = [partial(_text, "text", texts["text"], None)] if "text" in texts else []
    blocks: list[Block] = [
        *_of_output(compare(None), example, "hypothesis"),
        partial(_causes, example),
    ]
    if OTHER_OUTPUT in texts and example.other.get("change"):
        blocks.append(lambda width: [Text(f"b ({example.other['change']})", palette.ACCENT)])
        blocks += _of_output(compare(example.text.raw[OTHER_OUTPUT]), example, OTHER_OUTPUT)
    is_long = len(texts.get("text", "")) > 200  # and would push the fields out of sight
    return Figure([*blocks, *question] if is_long else [*question, *blocks])


def as_written(example: Example) -> Figure:
    titles = {"hypothesis": "output", OTHER_OUTPUT: "b", "reference": "gold", "text": "text"}
    return Figure(
        [partial(_text, titles[name], example.texts[name], None) for name in titles if name in example.texts]
    )


def _causes(example: Example, width: int) -> list[Text]:
    """On one line, since the fields above are their evidence."""
    kinds = [each.kind + (f" ×{each.units:,}" if each.units > 1 else "") for each in example.evidence]
    return labelled("cause", Text(", ".join(kinds), palette.ACCENT), width, _INDENT) if kinds else []


def _text(label: str, text: SafeText, most: int | None, width: int) -> list[Text]:
    lines = labelled(label, styled(text) if text.strip() else quiet("(empty)"), width, _INDENT)
    return (
        lines
        if most is None or len(lines) <= most
        else [*lines[: most - 2], quiet(f"{'':{_INDENT}}⋮"), lines[-1]]
    )


def _of_output(found: Compared, example: Example, name: str) -> list[Block]:
    changes = sorted(
        (each.narrowed for each in found.changes), key=lambda each: list(_STYLES).index(each.kind)
    )
    rows = partial(
        _lines, [shown_change(each, example.text, name) for each in changes[:_MOST_LINES]], len(changes)
    )
    if found.is_valid:
        return [rows]
    verdict = partial(flowed, [Text("✗ no valid JSON", palette.WORST)])
    return [verdict, partial(_text, "output", example.texts[name], 4), rows]


def _lines(changes: Sequence[ShownChange], count: int, width: int) -> list[Text]:
    names = min(max((cell_len(each.field) for each in changes), default=0), width // 4)
    room = max(8, width - _INDENT - names - 4)
    golds = min(max((cell_len(each.gold) for each in changes if each.kind == WRONG), default=0), room // 2)
    sizes = _INDENT - 2, names, max(golds, len("gold")), room - max(golds, len("gold"))
    lines = (
        [Text("✓ every field is right", palette.GOOD)] if all(each.kind == RIGHT for each in changes) else []
    )
    if any(each.kind == WRONG for each in changes):
        lines += _row(sizes, *map(quiet, ("", "", "gold", "output")))
    for kind, field, gold, output in changes:
        mark, name = Text(kind, _STYLES[kind]), styled(clipped(field, names))
        if kind != WRONG:
            style = {RIGHT: palette.QUIET, MISSING: palette.GOOD, EXTRA: palette.BAD}[kind]
            lines += _row((*sizes[:2], room), mark, name, styled(gold or output, style))
        else:
            lines += _row(sizes, mark, name, styled(gold, palette.GOOD), styled(output, palette.BAD))
    return lines + ([quiet(f"and {count - len(changes):,} more fields")] if count > len(changes) else [])


def _row(sizes: Sequence[int], mark: Text, *cells: Text) -> list[Text]:
    lines = []
    for parts in zip_longest([mark], *map(wrapped, cells, sizes[1:]), fillvalue=Text()):
        line = Text()
        for part, size in zip(parts, sizes, strict=True):
            line.append(part).append(" " * (size + 2 - part.cell_len))
        line.rstrip()
        lines.append(line)
    return lines
