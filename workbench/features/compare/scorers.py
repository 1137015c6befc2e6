"""Scores that a function gives, which some examples may lack, in runs that are compared."""

from collections.abc import Iterable, Iterator

import numpy as np

from workbench.arrays import Mask
from workbench.core.selection import Selection
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress


def scored_in_all(runs: Iterable[Selection], name: str) -> Mask | None:
    """The examples that have the score in every run, unless all do. A run must not gain by skipping the hard ones."""
    values = [each.scored.fields[name]().sort_key() for each in runs if each.definition(name).origin]
    lacking = np.logical_or.reduce([np.isnan(each) for each in values])
    return ~lacking if lacking.any() else None


def score_both(a: Selection, b: Selection, shared: Mask, other: str, progress: Progress) -> Iterator[Message]:
    """Score them while the runs are opened, since a list shows the other run's too. It yields the warnings."""
    for name in (name for name in b.scored.metric_names if b.definition(name).origin):
        if name in a.scored.metric_names and a.definition(name).origin != b.definition(name).origin:
            cause = "{other} has its {name} from {theirs}, and this run from {ours}, so they do not compare."
            ours, theirs = (each.definition(name).origin for each in (a, b))
            raise WorkbenchError(
                cause, "Give both the same.", other=other, name=name, ours=ours, theirs=theirs
            )
        for side in (a, b):
            side.scored.score_ahead(name, progress)
        if name in a.scored.metric_names and (both := scored_in_all((a, b), name)) is not None:
            text = (
                "{name} is compared with {other} on the {count:,} example(s) that (has|have) it in both runs."
            )
            yield Message(text, name=name, other=other, count=int((both & shared).sum()))
