"""The training data beside an example."""

from functools import partial

from rich.cells import cell_len
from rich.text import Text

from workbench.present import palette
from workbench.present.alignment import Strip
from workbench.present.figure import Block, side_by_side
from workbench.present.lenses.parts import named
from workbench.present.lenses.wer import column_of
from workbench.present.lines import clipped, labelled, padded, shortened, styled
from workbench.privacy import own
from workbench.workspace.details.training import Beside
from workbench.workspace.examples import Example


def blocks(beside: Beside | None, example: Example) -> list[Block]:
    if beside is None:
        return []
    found: list[Block] = []
    if leak := beside.leak:
        source = leak.source
        heading = Text(
            f"! {leak.kind} copy of training example {source.id} ({source.similarity:.0%})", palette.WARNING
        )
        labels = (
            [named("gold there", source.gold), named("gold here", example.labels.get("gold", "?"))]
            if source.gold
            else []
        )
        found += [
            side_by_side(heading, *labels),
            Strip(("train", "here", "edit"), list(map(column_of, leak.alignment))),
        ]
    if beside.unseen:
        found.append(
            partial(labelled, "unseen", styled(own(" ".join(beside.unseen[:50])), palette.UNSEEN), indent=7)
        )
    return [*found, partial(_neighbours, beside, example)]


def _neighbours(beside: Beside, example: Example, width: int) -> list[Text]:
    labels = [shortened(each.gold or own(""), width // 3) for each in beside.neighbours]
    room, lines = max(map(cell_len, labels), default=0), []
    for i, (each, label) in enumerate(zip(beside.neighbours, labels, strict=True)):
        style = (
            palette.GOOD
            if each.gold == example.labels.get("gold")
            else palette.BAD
            if each.gold == example.labels.get("pred")
            else palette.PLAIN
        )
        lead = Text.assemble(
            ("train  " if i == 0 else " " * 7, palette.QUIET),
            (f"{each.similarity:.2f} ", palette.QUIET),
            (padded(label, room + bool(room)), style),
        )
        lines.append(lead.append(styled(clipped(each.text, width - lead.cell_len))))
    return lines
