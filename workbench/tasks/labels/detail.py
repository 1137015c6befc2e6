"""An example's likeliest classes."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from workbench.arrays import defined
from workbench.core.display import palette
from workbench.core.display.lines import bar, padded, shortened
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.redaction import SafeText
from workbench.tasks.labels.labelled import Labelled

_TOP = 5


def top_scores(task: Labelled, example: Example) -> list[tuple[SafeText, float | None]]:
    """The likeliest classes, and the gold one wherever it ranks."""
    if task.probs is None:
        return []
    scores = task.probs[example.row]
    ranked = dict.fromkeys([*np.argsort(-scores, kind="stable")[:_TOP].tolist(), *task.gold_of(example.row)])
    return [(example.text.placeholders.redactor.name(task.labels[i]), defined(scores[i])) for i in ranked]


def top_score_lines(task: Labelled, example: Example, width: int) -> list[Text]:
    top = [(shortened(label, max(8, width - 32)), label, score) for label, score in top_scores(task, example)]
    room = max((cell_len(short) for short, _, _ in top), default=0)
    lines = []
    for short, label, score in top:
        sides = [
            side for side, each in example.labels.items() if label in example.label_sets.get(side, [each])
        ]
        style = palette.GOOD if "gold" in sides else palette.BAD if sides else palette.QUIET
        length = bar(score or 0, 12) + " " if task.are_probabilities else ""
        value = metric_value("score", score)
        lines.append(
            Text.assemble(f"{value:>5} ", (length, style), padded(short, room + 1), (", ".join(sides), style))
        )
    return lines
