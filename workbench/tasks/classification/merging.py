"""Scoring several classes as one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.run import Run
from workbench.core.task.matrix import JOINER
from workbench.errors import WorkbenchError
from workbench.redaction.pseudonyms import stands_for
from workbench.tasks.classification.deciding import Decider
from workbench.tasks.classification.outputs import Outputs
from workbench.tasks.labels.classes import Classes, label_hint


def merged(outputs: Outputs, groups: Sequence[str], run: Run) -> Outputs:
    """The matrix's rows and columns are added up, and so are the probabilities."""
    if not groups:
        return outputs
    old = outputs.classes
    leader = np.arange(len(old.labels) + 1)
    named = [_members(group, old, run) for group in groups]
    for group in named:
        members = np.isin(leader, leader[group])
        leader[members] = leader[members].min()
    new: Ints = np.unique(leader, return_inverse=True)[1].astype(np.int16)
    parts = [np.flatnonzero(new == each) for each in range(new[-1])]
    # In the order given, so that runs whose labels come in other orders agree on the name.
    order = list(dict.fromkeys([*chain.from_iterable(named), *range(len(old.labels))]))
    members_of = [tuple(old.labels[i] for i in sorted(part, key=order.index)) for part in parts]
    labels = tuple(map(JOINER.join, members_of))
    index = {spelling: int(new[i]) for spelling, i in old.index.items()}
    index |= {label: i for i, label in enumerate(labels)}

    def pooled(table: Floats | None) -> Floats | None:
        pool = np.sum if outputs.are_probabilities else np.max
        return None if table is None else np.stack([pool(table[:, part], axis=1) for part in parts]).T

    pred = Decider(outputs, 0).by_scores() if outputs.pred is None else outputs.pred
    return replace(
        outputs,
        classes=Classes(labels, index),
        gold=new[outputs.gold],
        merges=tuple(each for each in members_of if each[1:]),
        pred=new[pred],
        probs=pooled(outputs.probs),
        gold_probs=pooled(outputs.gold_probs),
        positive=outputs.positive if len(labels) == len(old.labels) else None,
    )


def _members(group: str, classes: Classes, run: Run) -> list[int]:
    """A label may hold the joiner itself, so the longest that fits is taken."""
    pieces, members = group.split(JOINER), []
    while pieces:
        for end in range(len(pieces), 0, -1):
            name = JOINER.join(pieces[:end]).strip()
            shown = (i for i, label in enumerate(classes.labels) if stands_for(name, label))
            if (found := next(shown, classes.find(name))) is not None:
                break
        else:
            hint = label_hint(name, [*map(run.policy.pseudonym, classes.labels)], run)
            raise WorkbenchError("There is no label {name} to merge.", "{hint}", name=name, hint=hint)
        members.append(found)
        pieces = pieces[end:]
    if len(set(members)) < 2:
        raise WorkbenchError(
            "A merge takes two labels or more, with + between them, not {group}.", group=group
        )
    return members
