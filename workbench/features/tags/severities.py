"""What the tagged parts add up to: their counts by severity, and the weighted score."""

from collections import Counter
from typing import TypedDict

import numpy as np

from workbench.arrays import values_at
from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.numbers import counted
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.query.fields import Field, Numbers, Sparse
from workbench.core.query.links import Link
from workbench.core.scope import Extension, Scope
from workbench.core.selection import Selection
from workbench.core.tagged_parts import SEVERITIES
from workbench.core.task.scored import Fields
from workbench.core.workspace import Workspace
from workbench.errors import Message
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_WEIGHTS = ", ".join(f"{name} {weight}" for name, weight in SEVERITIES.items())


class Severities(Extension):
    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._workspace = workspace

    @property
    def warnings(self) -> list[Message]:  # type: ignore[override]
        count = sum(each.part is None for held in self._workspace.tagged_parts.values() for each in held)
        text = "{count:,} tagged part(s) (was|were) put on another text, and (counts|count) for no gain or penalty."
        return [Message(text, count=count)] if count else []

    def fields(self, scope: Scope) -> Fields:
        workspace = self._workspace

        def severity() -> Field:
            scope.reads_review, parts = True, workspace.tagged_parts.items()
            rows = {
                name: [row for row, held in parts if any(each.severity == name for each in held)]
                for name in SEVERITIES
            }
            return Sparse(scope.size, rows)

        def penalty() -> Field:
            scope.reads_review, found = True, workspace.penalties
            return Numbers(
                values_at(list(found), [sum(each.values()) for each in found.values()], scope.size)
            )

        return {"severity": severity, "penalty": penalty} if workspace.task.texts else {}


class Weighted(TypedDict):
    counts: dict[str, int]  # of parts, by severity
    penalty: float | None  # for each example that is rated
    query: Link


class TagSeverities(Weighted):
    tag: SafeText


class SeverityCounts(Weighted):
    n: int  # the examples that are rated
    weights: dict[str, int]
    tags: list[TagSeverities]


def severity_counts(selection: Selection, redactor: Redactor) -> SeverityCounts | None:
    workspace, is_in = selection.workspace, selection.among(np.ones(len(selection.errors), bool))
    if not workspace.tagged_parts:
        return None
    parts = [
        each for row, held in workspace.tagged_parts.items() for each in held if is_in[row] and each.part
    ]
    rated = [each for row, each in workspace.penalties.items() if is_in[row]]

    def weighted(tags: set[str], link: str) -> Weighted:
        counts = Counter(each.severity for each in parts if each.tag in tags)
        total = sum(penalty for each in rated for tag, penalty in each.items() if tag in tags)
        return {
            "counts": {name: counts[name] for name in SEVERITIES},
            "penalty": total / len(rated) if rated else None,
            "query": Link(link, redactor),
        }

    used = dict.fromkeys(each.tag for each in parts)
    tags: list[TagSeverities] = [
        {"tag": redactor.text(tag), **weighted({tag}, query.term("tag", tag))} for tag in used
    ]
    tags.sort(key=lambda each: -(each["penalty"] or 0))
    return {"n": len(rated), **weighted(set(used), "penalty>=0"), "weights": SEVERITIES, "tags": tags}


def severities_table(found: SeverityCounts | None) -> Table:
    if found is None:
        return Table([], [], empty="No part of an example is tagged. In Examples, _ picks one.")

    def row(name: Cell, each: Weighted) -> Row:
        penalty = "" if each["penalty"] is None else f"{each['penalty']:.2f}"
        return Row(
            [name, *(f"{count:,}" for count in each["counts"].values()), penalty],
            each["query"],
            sort="-penalty",
        )

    rows = [row(Cell(each["tag"], palette.TAG), each) for each in found["tags"]]
    said = f"The penalty is the mean over {counted(found['n'], 'rated example')}: {_WEIGHTS}."
    return Table(
        ["tagged parts", *SEVERITIES, "penalty"],
        [*rows, row(Cell("(all)", palette.STRONG), found)],
        [note(said, palette.QUIET)],
    )
