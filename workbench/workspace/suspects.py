"""Gold labels that the model's probabilities speak against."""

import numpy as np

from workbench import query
from workbench.analysis.suspects import find_suspects
from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.workspace.classes import labelled
from workbench.workspace.examples import examples
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection


def suspects(selection: Selection, door: Door, top: int | None, progress: Progress) -> Result:
    """The likeliest first. A `top` beyond their estimated `count` goes on to the next likeliest."""
    searches = selection.workspace.searches
    if not searches.can_suspect:
        raise WorkbenchError(
            "Wrong labels are found from a probability for each class, which this run lacks.",
            "Add prob_<label> columns.",
        )
    found, labels = searches.suspects(progress), [door.name(label) for label in labelled(selection)[0].labels]
    kept = _selected(selection, found.rows)
    count, task = len(kept), selection.workspace.task
    if top is not None and top > count and isinstance(task, Classification) and task.probs is not None:
        found = find_suspects(task.outputs.gold, task.probs, progress, at_least=len(task.probs))
        kept = _selected(selection, found.rows)
    listed = [
        {
            "id": each.id,
            "gold": each.label_sets.get("gold", each.labels["gold"]),
            "suggested": [labels[i] for i in np.flatnonzero(suggested)]
            if suggested.ndim
            else labels[suggested],
            "score": float(found.scores[at]),
            "text": each.texts.get("text"),
            "corrected_gold": each.judged.get("corrected_gold") or None,
            "query": Link(query.term("id", each.id), door),
        }
        for at, suggested, each in zip(
            kept[:top],
            found.suggested[kept[:top]],
            examples(selection, found.rows[kept[:top]], door, every_score=False),
            strict=True,
        )
    ]
    return {"count": count, "suspects": listed}


def _selected(selection: Selection, rows: Ints) -> Ints:
    return np.arange(len(rows)) if selection.mask is None else np.flatnonzero(selection.mask[rows])
