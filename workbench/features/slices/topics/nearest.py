"""The examples nearest to a few others by their embeddings, and the query field that names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.query.fields import Field
from workbench.core.query.syntax import QueryError, Value, term
from workbench.core.scope import Extension, Scope
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.features.embeddings.vectors import Embeddings
from workbench.features.slices.topics.clustering import Matrix
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import masked

NEAREST = "nearest"
_MOST_EXAMPLES, _TRIED = 6, 100
_WRITTEN = re.compile(r"\s*([1-9]\d{0,11}) to (.+)")


def closeness(vectors: Matrix, examples: Ints) -> Floats:
    # Unlike BLAS, einsum rounds alike for every row and number of threads, so a query keeps its rows.
    return np.asarray(np.einsum("ij,j->i", vectors, vectors[np.sort(examples)].sum(axis=0)))


def examples_for(vectors: Matrix, members: Ints, gains: Floats) -> Ints:
    """A few members, chosen greedily so that the rows nearest to them gain the most."""
    tried = members[np.argsort(-vectors[members] @ vectors[members].mean(axis=0), kind="stable")[:_TRIED]]
    cosines = vectors[tried] @ vectors.T
    chosen: list[int] = []
    best, kept = -np.inf, 0
    for _ in range(min(_MOST_EXAMPLES, len(tried))):
        orders = np.argsort(-(cosines + cosines[chosen].sum(axis=0)), axis=1)
        merits = gains[orders].cumsum(axis=1).max(axis=1)
        merits[chosen] = -np.inf
        chosen.append(int(merits.argmax()))
        if merits.max() > best:
            best, kept = merits.max(), len(chosen)
    return tried[chosen[:kept]]


def nearest_query(workspace: Workspace, examples: Ints, count: int, redactor: Redactor) -> str:
    """IDs are written as their stand-ins if the list would be misread, or redaction would change it."""

    def written(names: Sequence[str]) -> str:
        return term(NEAREST, f"{count} to {', '.join(names)}")

    ids: list[str] = workspace.run.columns["id"].strings.take(examples).to_pylist()
    is_plain = all(re.fullmatch(r"[^\s,]+", each) for each in ids) and redactor.text(written(ids)) == written(
        ids
    )
    is_shown = is_plain and workspace.identity.shown(examples, redactor) == ids
    return written(ids if is_shown else list(map(masked, ids)))


@dataclass(frozen=True)
class _Nearest:
    workspace: Workspace

    def compare(self, operator: str, value: Value) -> Mask:
        if operator != "=" or not (match := _WRITTEN.fullmatch(value.text)):
            raise QueryError(value.position, 'write a count and some IDs, as in nearest="30 to a1, b2".')
        embeddings = self.workspace.extension(Embeddings)
        if not embeddings.is_on:
            raise QueryError(value.position, "nearest needs embeddings. Pass --embed or --embeddings FILE.")
        examples = self.workspace.identity.rows([each.strip() for each in match[2].split(",")])
        scores = closeness(embeddings.of_run(), examples)
        last = max(len(scores) - int(match[1]), 0)
        return np.asarray(scores >= np.partition(scores, last)[last])

    def sort_key(self) -> Floats:
        raise WorkbenchError(
            "nearest has no values to sort by.", 'Use it in a query: nearest="30 to a1, b2".'
        )

    def choices(self) -> Sequence[str]:
        return ()


class NearestExamples(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace

    def unlisted_field(self, scope: Scope, name: str) -> Field | None:
        return _Nearest(self._workspace) if name.casefold() == NEAREST else None
