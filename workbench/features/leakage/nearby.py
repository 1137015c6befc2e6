"""The training examples nearest to one example, and the one that it may be a copy of."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.detail import Nearby
from workbench.core.display.figure import Block, side_by_side
from workbench.core.display.lines import clipped, labelled, named, padded, shortened, styled
from workbench.core.display.strips import Strip
from workbench.core.display.word_alignment import Pair, column_of, pairs_of
from workbench.core.example import Example
from workbench.core.identity import shown_ids
from workbench.core.selection import Selection
from workbench.core.text.alignment import align
from workbench.core.text.masking import ExampleText
from workbench.features.leakage.matching import KINDS
from workbench.features.leakage.training import Leakage, Training
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted
from workbench.redaction.redactor import PLACEHOLDER

_NEAREST = 3


@dataclass(frozen=True)
class Neighbour:
    id: SafeText
    gold: SafeText | None
    similarity: float
    text: SafeText


@dataclass(frozen=True)
class Leak:
    kind: str
    source: Neighbour
    alignment: list[Pair]  # the training text is the reference


@dataclass(frozen=True)
class InTraining:
    neighbours: list[Neighbour]
    unseen: list[SafeText]
    unseen_spans: list[tuple[int, int]]  # in the text as it is shown
    leak: Leak | None


def in_training(selection: Selection, example: Example) -> InTraining | None:
    """An example's neighbours, unseen words and leak. None until the training texts are indexed."""
    training = selection.workspace.extension(Leakage).training
    if training is None or not (training.index.is_ready and training.leaks.is_ready):
        return None
    # Revealing an example does not reveal the others beside it.
    redactor = replace(example.text.placeholders.redactor, raw=selection.workspace.redactor.raw)
    if redactor.masks(training.role):
        return None
    index, leaks, written = training.index(), training.leaks(), example.text.raw[training.role]
    column = selection.workspace.task.texts[training.role].take(np.array([example.row]))
    nearest = index.nearest(column, Progress(), _NEAREST)
    shown = example.texts[training.role]
    marks = [match.span() for match in PLACEHOLDER.finditer(shown)]
    spans = [
        (a, b) for a, b in index.unseen_spans(shown) if not any(start <= a < end for start, end in marks)
    ]
    at = int(np.searchsorted(leaks.rows, example.row))
    leak = None
    if at < len(leaks.rows) and leaks.rows[at] == example.row:
        source, pair = _neighbour(
            training, leaks.train_rows[at], leaks.similarities[at] / 100, written, redactor
        )
        words = {name: text.split() for name, text in pair.raw.items()}
        ref, hyp = (pair.tokens(name, each) for name, each in words.items())
        leak = Leak(KINDS[leaks.kinds[at]], source, pairs_of(align(*words.values()), ref, hyp))
    found = zip(nearest.rows[0], nearest.similarities[0], strict=True)
    neighbours = [_neighbour(training, row, each, written, redactor)[0] for row, each in found if row >= 0]
    unseen = dict.fromkeys(trusted(shown[start:end]) for start, end in spans)
    return InTraining(neighbours, list(unseen), spans, leak)


def _neighbour(
    training: Training, row: int, similarity: float, like: str, redactor: Redactor
) -> tuple[Neighbour, ExampleText]:
    """A training example, redacted beside this one, as a variant of a value may match no detector."""
    assert training.texts is not None
    pair = ExampleText({"reference": training.texts.strings[row].as_py(), "hypothesis": like}, redactor)
    (name,) = shown_ids(training.columns["id"].strings.take([row]), redactor)
    label = training.label_of(row)
    return Neighbour(
        name, redactor.name(label) if label else None, float(similarity), pair.safe["reference"]
    ), pair


def nearby(training: InTraining, example: Example) -> Nearby:
    found: list[Block] = []
    if leak := training.leak:
        source = leak.source
        what = leak.kind if leak.kind == "paraphrase" else f"{leak.kind} copy"
        heading = Text(
            f"! {what} of training example {source.id} ({source.similarity:.0%} alike)", palette.WARNING
        )
        labels = [named("gold there", source.gold)] if source.gold else []
        if source.gold == example.labels.get("gold"):
            labels = [Text("with the same gold label", palette.QUIET)]
        found += [
            side_by_side(heading, *labels),
            Strip(("train", "here", "edit"), list(map(column_of, leak.alignment))),
        ]
    if training.unseen:
        found.append(
            partial(
                labelled, "unseen", styled(trusted(" ".join(training.unseen[:50])), palette.UNSEEN), indent=7
            )
        )
    return Nearby([*found, partial(_neighbour_lines, training, example)], training.unseen_spans)


def _neighbour_lines(training: InTraining, example: Example, width: int) -> list[Text]:
    labels = [shortened(each.gold or trusted(""), width // 3) for each in training.neighbours]
    room, lines = max(map(cell_len, labels), default=0), []
    for i, (each, label) in enumerate(zip(training.neighbours, labels, strict=True)):
        styles = {example.labels.get("pred"): palette.BAD, example.labels.get("gold"): palette.GOOD}
        style = styles.get(each.gold, palette.PLAIN)
        lead = Text.assemble(
            ("train  " if i == 0 else " " * 7, palette.QUIET),
            (f"{each.similarity:z.2f} ", palette.QUIET),
            (padded(label, room + bool(room)), style),
        )
        lines.append(lead.append(styled(clipped(each.text, width - lead.cell_len))))
    return lines
