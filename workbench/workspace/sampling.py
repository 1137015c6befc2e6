"""The random review queue. Errors that were picked by eye cannot say how common a kind is; these can."""

import json
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.review.store import SAMPLE

if TYPE_CHECKING:
    from workbench.workspace.selection import Selection
    from workbench.workspace.workspace import Workspace

SIZE = 100
OF_ERRORS = "is:error"


@dataclass(frozen=True)
class Sample:
    query: str
    seed: int
    population: int
    rows: list[int]  # in the order drawn
    done: list[
        int
    ]  # up to the first that was passed over, since skipping the hard ones would bias the counts

    @property
    def next_row(self) -> int | None:
        return self.rows[len(self.done)] if len(self.done) < len(self.rows) else None


def draw(selection: "Selection", size: int, seed: int) -> None:
    """From the listed examples. A larger size with the same seed adds to the end of the same queue."""
    workspace, rows = selection.workspace, selection.listed
    if not len(rows) or size < 1:
        raise WorkbenchError(
            "There is nothing to draw.", "Give a size of 1 or more, and a query that matches something."
        )
    keys = workspace.identity.keys(np.random.default_rng(seed).permutation(rows)[:size])
    saved = {"query": selection.state.query, "seed": seed, "population": len(rows), "examples": keys}
    workspace.annotations.save(SAMPLE, {workspace.annotations.store.split: json.dumps(saved)})


def sample_of(workspace: "Workspace") -> Sample | None:
    annotations = workspace.annotations
    if not (text := annotations.saved(SAMPLE).get(annotations.store.split)):
        return None
    saved = json.loads(text)
    found = workspace.rows_by_key(tuple(saved["examples"]))
    rows, seen = [found[key] for key in saved["examples"] if key in found], annotations.seen
    return Sample(
        saved["query"], saved["seed"], saved["population"], rows, [*takewhile(seen.__contains__, rows)]
    )


def is_queued(workspace: "Workspace", rows: Ints) -> bool:
    """Whether these examples are all in the queue, so that to annotate them is to have reviewed them."""
    return (sample := sample_of(workspace)) is not None and set(sample.rows).issuperset(rows.tolist())


def touches_queue(workspace: "Workspace", rows: Ints) -> bool:
    """For examples that were named one by one, and so were each looked at."""
    return (sample := sample_of(workspace)) is not None and not set(sample.rows).isdisjoint(rows.tolist())
