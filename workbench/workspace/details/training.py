"""The training examples nearest to one example, and the one that it may be a copy of."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.leakage import KINDS
from workbench.metrics.edits import align
from workbench.privacy import Cleared, Door, own
from workbench.privacy.door import PLACEHOLDER
from workbench.progress import Progress
from workbench.workspace.details.words import Pair, pairs_of
from workbench.workspace.examples import Example
from workbench.workspace.identity import shown_ids
from workbench.workspace.masking import ExampleText
from workbench.workspace.selection import Selection
from workbench.workspace.training import Training

_NEAREST = 3


@dataclass(frozen=True)
class Neighbour:
    id: Cleared
    gold: Cleared | None
    similarity: float
    text: Cleared


@dataclass(frozen=True)
class Leak:
    kind: str
    source: Neighbour
    alignment: list[Pair]  # the training text is the reference


@dataclass(frozen=True)
class Beside:
    neighbours: list[Neighbour]
    unseen: list[Cleared]
    unseen_spans: list[tuple[int, int]]  # in the text as it is shown
    leak: Leak | None


def beside(selection: Selection, example: Example) -> Beside | None:
    """None until the training texts have been indexed."""
    training = selection.workspace.training
    if training is None or not (training.index.is_ready and training.leaks.is_ready):
        return None
    # Revealing an example does not reveal the others beside it.
    door = replace(example.text.placeholders.door, raw=selection.workspace.door.raw)
    if door.masks(training.role):
        return None
    index, leaks, own_text = training.index(), training.leaks(), example.text.raw[training.role]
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
            training, leaks.train_rows[at], leaks.similarities[at] / 100, own_text, door
        )
        words = {name: text.split() for name, text in pair.raw.items()}
        ref, hyp = (pair.tokens(name, each) for name, each in words.items())
        leak = Leak(KINDS[leaks.kinds[at]], source, pairs_of(align(*words.values()), ref, hyp))
    return Beside(
        [
            _neighbour(training, row, each, own_text, door)[0]
            for row, each in zip(nearest.rows[0], nearest.similarities[0], strict=True)
            if row >= 0
        ],
        list(dict.fromkeys(own(shown[start:end]) for start, end in spans)),
        spans,
        leak,
    )


def _neighbour(
    training: Training, row: int, similarity: float, like: str, door: Door
) -> tuple[Neighbour, ExampleText]:
    """It is redacted beside the example, as a variant of a sensitive value may match no detector."""
    assert training.texts is not None
    pair = ExampleText({"reference": training.texts.strings[row].as_py(), "hypothesis": like}, door)
    (name,) = shown_ids(training.columns["id"].strings.take([row]), door)
    label = training.label_of(row)
    return Neighbour(
        name, door.name(label) if label else None, float(similarity), pair.cleared["reference"]
    ), pair
