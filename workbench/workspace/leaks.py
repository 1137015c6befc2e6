"""What the training data gives away, and what that does to the scores."""

import numpy as np

from workbench.analysis.leakage import KINDS
from workbench.errors import Message, WorkbenchError
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace.identity import shown_ids
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection

NOT_CHECKED = "Paraphrases were not checked."
MEANINGS = {
    "exact": "(is|are) in training, as written",
    "normalized": "(is|are) in training, but for case and spacing",
    "near": "nearly (matches|match) a training text",
    "template": "(matches|match) one but for numbers or personal details",
    "group": "(is|are) of a group that training has too",
    "time": "(is|are) older than some training rows",
    "split": "(is|are) also in another held-out split, or nearly",
    "conflict": "(repeats|repeat) one in this run with another gold label",
}


def queries_of(selection: Selection) -> dict[str, str]:
    """For each check that the run allows."""
    states = selection.scope.state_names()
    others = {
        "group": "shared-group",
        "time": "before-training",
        "split": "in-other-split",
        "conflict": "conflicting",
    }
    return {
        **{kind: f"leak={kind}" for kind in KINDS if "leaked" in states},
        **{kind: f"is:{state}" for kind, state in others.items() if state in states},
    }


def summary(selection: Selection, door: Door, progress: Progress) -> Result:
    workspace, queries = selection.workspace, queries_of(selection)
    if workspace.training and workspace.training.has_texts:
        workspace.training.leaks(progress)
    if "split" in queries:
        workspace.searches.in_other_splits(progress)
    if "conflict" in queries:
        workspace.searches.conflicts(progress)
    names = selection.headline[:2]

    def scored(query: str) -> Result:
        part = selection.within(selection.matching(query))
        return {
            "n": part.n,
            "metrics": {name: part.metric(name) for name in names},
            "query": Link(query, door),
        }

    kinds = {kind: scored(query) for kind, query in queries.items()}
    sides = {"leaked": scored("is:leaked"), "clean": scored("not is:leaked")} if "exact" in kinds else {}
    return {
        "n": selection.n,
        "train_n": len(workspace.training.columns) if workspace.training else None,
        "counts": {kind: each["n"] for kind, each in kinds.items()},
        "kinds": kinds,
        "metrics": {name: selection.metric(name) for name in names},
        **sides,
        "not_checked": NOT_CHECKED,
    }


def pairs(selection: Selection, door: Door, progress: Progress) -> list[Result]:
    """One for each leaked example, in file order."""
    workspace, training = selection.workspace, selection.workspace.training
    if training is None and not workspace.searches.has_other_splits:
        raise WorkbenchError("There are no training examples to check against.", "Pass --train FILE.")
    if training is None or not training.has_texts:
        return []
    leaks = training.leaks(progress)
    kept = (
        np.arange(len(leaks.rows)) if selection.mask is None else np.flatnonzero(selection.mask[leaks.rows])
    )
    rows, train_rows = leaks.rows[kept], leaks.train_rows[kept]
    ids, train_ids = (
        workspace.identity.shown(rows, door),
        shown_ids(training.columns["id"].strings.take(train_rows), door),
    )
    gold = selection.outcome.labels_of(rows).get("gold")
    return [
        {
            "id": ids[i],
            "train_id": train_ids[i],
            "kind": KINDS[leaks.kinds[at]],
            "similarity": float(leaks.similarities[at]) / 100,
            "gold": door.name(label) if gold and isinstance(label := gold[i], str) else None,
            "train_gold": (theirs := training.label_of(train_rows[i])) and door.name(theirs),
        }
        for i, at in enumerate(kept)
    ]


def warnings(selection: Selection) -> list[Message]:
    training = selection.workspace.training
    untold = Message(
        "The run and its training data have no texts in common to compare, so no duplicate was looked for."
    )
    return [untold] if training and not training.has_texts else []
