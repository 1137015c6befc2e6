"""A classifier's top probabilities."""

import numpy as np

from workbench.arrays import defined
from workbench.privacy import Cleared
from workbench.tasks.labelled import Labelled
from workbench.workspace.examples import Example
from workbench.workspace.selection import Selection

_TOP = 5


def top_scores(selection: Selection, example: Example) -> list[tuple[Cleared, float | None]]:
    """The likeliest classes, and the gold one wherever it ranks."""
    task = selection.workspace.task
    if not isinstance(task, Labelled) or task.probs is None:
        return []
    scores = task.probs[example.row]
    ranked = dict.fromkeys([*np.argsort(-scores, kind="stable")[:_TOP].tolist(), *task.gold_of(example.row)])
    return [(example.text.placeholders.door.name(task.labels[i]), defined(scores[i])) for i in ranked]
