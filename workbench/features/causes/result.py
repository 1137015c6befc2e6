"""The causes of a selection's errors, each with what mending it would gain."""

from typing import TypedDict

import numpy as np

from workbench.arrays import Ints, Mask, defined
from workbench.core import query
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.core.task.diagnosis import THRESHOLD, UNEXPLAINED, WEAK_SLICE, Itemised
from workbench.errors import Message
from workbench.features.causes.account import Account
from workbench.features.causes.search import Causes, account_of
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted

EXPLORATORY = Message(
    "Exploratory: a slice or a threshold here was found on a test split. Act on what validation data confirms."
)
UNDEFINED = "Nothing counts as an error until --error-when QUERY says what does."


class CausePart(TypedDict):
    title: SafeText
    count: int


class CountedCause(TypedDict):
    kind: str
    title: SafeText
    count: int
    share: float
    examples: int
    query: Link
    if_fixed: Values
    gain: float | None  # by how much the metric would be better, whichever way that is
    reason: SafeText
    remedy: SafeText
    parts: list[CausePart]  # the pairs, classes or slices that it is made of, if there are several


class CauseList(TypedDict):
    unit: str
    total: int
    metrics: Values
    left_out: list[str]  # those of them that the filter makes meaningless, and their gains with them
    causes: list[CountedCause]
    notes: list[str]


def units_in(selection: Selection, account: Account, kind: str) -> Mask:
    found = account.of_kind(kind)
    return found if selection.mask is None else found & selection.mask[account.diagnosis.rows]


def causes(selection: Selection, redactor: Redactor, progress: Progress, quotes: bool = True) -> CauseList:
    """The largest gain first, and the unexplained last. Without `quotes`, nothing is said that may hold text."""
    account, task = account_of(selection, progress), selection.task
    diagnosis, name = account.diagnosis, next(iter(task.fixable(selection.state.settings)), None)
    metrics = selection.metrics([name] if name else [])
    total = len(diagnosis.rows) if selection.mask is None else int(selection.mask[diagnosis.rows].sum())
    found: list[CountedCause] = []
    for done, kind in enumerate(account.kinds):
        progress.step("Scoring each cause", done / len(account.kinds))
        if not (count := int((units := units_in(selection, account, kind)).sum())):
            continue
        by_rule, said = (
            np.flatnonzero(units & ~account.by_review),
            selection.workspace.extension(Causes).said[kind],
        )
        if len(by_rule) and kind != UNEXPLAINED and quotes:
            said = account.causes[kind].explain(by_rule, redactor)
        elif not len(by_rule):
            said = said._replace(reason="Set in review.")
        if kind == UNEXPLAINED and selection.workspace.annotations.has_reviewed_sample:
            said = said._replace(remedy="A random sample has been reviewed, so see what its tags add up to.")
        fixed, gain = _if_fixed(selection, account, name, units) if name else (None, None)
        found.append(
            {
                "kind": kind,
                "title": trusted(said.title),
                "count": count,
                "share": count / total,
                "examples": len(np.unique(diagnosis.rows[units])),
                "query": Link(query.term(selection.workspace.extension(Causes).name, kind), redactor),
                "if_fixed": {name: fixed} if name else {},
                "gain": gain,
                "reason": trusted(said.reason),
                "remedy": trusted(said.remedy),
                "parts": _parts(account.causes.get(kind), by_rule, redactor) if quotes else [],
            }
        )
    found.sort(key=lambda each: (each["kind"] == UNEXPLAINED, -round(each["gain"] or 0, 12), -each["count"]))
    notes = list(diagnosis.notes) if total else []
    if not (task.has_errors or selection.state.settings.error_when):
        notes = [UNDEFINED]
    return {
        "unit": diagnosis.unit,
        "total": total,
        "metrics": metrics,
        "left_out": [each for each in metrics if each in selection.left_out],
        "causes": found,
        "notes": notes,
    }


def _parts(cause: object, units: Ints, redactor: Redactor) -> list[CausePart]:
    items = cause.items(units, redactor) if isinstance(cause, Itemised) and len(units) else []
    return [{"title": trusted(each.title), "count": len(each.units)} for each in items] if items[1:] else []


def _if_fixed(
    selection: Selection, account: Account, name: str, units: Mask
) -> tuple[float | None, float | None]:
    metric, now = selection.definition(name), selection.metric(name)
    fixed = defined(metric.compute(account.diagnosis.if_fixed(selection, metric.statistics, units)))
    if fixed is None or now is None:
        return fixed, None
    return fixed, fixed - now if metric.higher_is_better else now - fixed


def log_search(selection: Selection, found: CauseList) -> list[Message]:
    """On a test split, record that a search has found something there, and say so."""
    log = selection.workspace.test_log
    searched = [each["kind"] for each in found["causes"] if each["kind"] in (WEAK_SLICE, THRESHOLD)]
    if not (log.applies and searched):
        return []
    log.record_once("causes", f"{' and '.join(searched)} found by search")
    return [EXPLORATORY]
