"""Each cause's count in this run and in the one that it is compared with."""

from typing import TypedDict

import numpy as np

from workbench.arrays import mask_at
from workbench.core import query
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.diagnosis import LABEL_ERROR
from workbench.features.causes.consensus import has_consensus
from workbench.features.causes.search import Causes, account_of
from workbench.features.compare.pairing import agreement_of, pairing_if_any, sides_of
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText


class CauseChange(TypedDict):
    title: str
    a: int
    b: int
    delta: int
    b_query: Link


class ComparedCauses(TypedDict):
    name: SafeText
    n: int  # the examples that both have, of which the counts are
    causes: dict[str, CauseChange]


def compared_causes(selection: Selection, redactor: Redactor, progress: Progress) -> ComparedCauses | None:
    if (pairing := pairing_if_any(selection)) is None:
        return None
    a, b = sides_of(selection)
    accounts = ours, theirs = account_of(a, progress), account_of(b, progress)
    if ours.diagnosis.unit != theirs.diagnosis.unit:
        return None
    kinds = [np.array(each.kinds, object)[each.codes] for each in accounts]
    shared = np.zeros(len(a.errors), bool)
    if has_consensus(a.workspace):
        # The other run is opened alone, and knows nothing of what all agree on.
        shared = (
            mask_at(ours.diagnosis.rows[ours.of_kind(LABEL_ERROR)], len(shared))
            & agreement_of(a).same_mistake()
        )
        kinds[1][shared[theirs.diagnosis.rows]] = LABEL_ERROR
    counted = [
        each[a.among(~np.zeros_like(shared))[account.diagnosis.rows]]
        for each, account in zip(kinds, accounts, strict=True)
    ]
    said, field = (
        b.workspace.extension(Causes).said | a.workspace.extension(Causes).said,
        b.workspace.extension(Causes).name,
    )
    found: dict[str, CauseChange] = {}
    for kind, each in said.items():
        before, after = (int(np.count_nonzero(side == kind)) for side in counted)
        if before or after:
            link = Link(query.term(f"b.{field}", kind), redactor)
            found[kind] = {
                "title": each.title,
                "a": before,
                "b": after,
                "delta": after - before,
                "b_query": link,
            }
    return {"name": redactor.text(pairing.compared.name), "n": a.n, "causes": found}
