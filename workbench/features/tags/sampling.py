"""The random review queue. Errors that were picked by eye cannot say how common a kind is; these can."""

import json

import numpy as np

from workbench.arrays import Ints
from workbench.core.selection import Selection
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.review.records import SAMPLE

SIZE = 100
OF_ERRORS = "is:error"


def draw(selection: Selection, size: int, seed: int) -> None:
    """Draw a queue from the listed examples. A larger size with the same seed adds to its end."""
    workspace, rows = selection.workspace, selection.listed
    if not len(rows) or size < 1:
        raise WorkbenchError(
            "There is nothing to draw.", "Give a size of 1 or more, and a query that matches something."
        )
    keys = workspace.identity.keys(np.random.default_rng(seed).permutation(rows)[:size])
    saved = {"query": selection.state.query, "seed": seed, "population": len(rows), "examples": keys}
    workspace.annotations.save(SAMPLE, {workspace.annotations.store.split: json.dumps(saved)})


def is_queued(workspace: Workspace, rows: Ints) -> bool:
    """Whether these examples are all in the queue, so that to annotate them is to have reviewed them."""
    return (sample := workspace.annotations.sample) is not None and set(sample.rows).issuperset(rows.tolist())


def touches_queue(workspace: Workspace, rows: Ints) -> bool:
    """Whether any is in the queue, of examples that were named one by one and so were each looked at."""
    return (sample := workspace.annotations.sample) is not None and not set(sample.rows).isdisjoint(
        rows.tolist()
    )
