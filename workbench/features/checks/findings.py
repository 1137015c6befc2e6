"""Every finding about a selection, the most important first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypedDict

from workbench.core import query
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Check, Finding, Request, by_weight
from workbench.core.task.diagnosis import LABEL_ERROR, WEAK_SLICE
from workbench.errors import Message
from workbench.features.causes.search import account_of
from workbench.features.leakage.leaks import leak_findings
from workbench.features.slices.drift import drift_findings
from workbench.features.slices.weak import weak_slices
from workbench.features.suspects.result import suspect_findings
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

URGENT = 0.7  # the weight of a finding that puts the scores themselves in doubt
_MOST_SLICES = 3
_WORTH_SAYING = 0.01  # a slice's excess, as a share of all errors
_SAID_BY_CAUSE = {"slice": WEAK_SLICE, "suspects": LABEL_ERROR, "formatting": "case"}
Search = Callable[[Selection, Progress], Iterable[Finding]]


class Checked(TypedDict):
    kind: str
    text: SafeText
    query: Link
    sort: str


def _checked(finding: Finding, redactor: Redactor) -> Checked:
    text, link = finding.message.render(redactor), Link(finding.query, redactor)
    return {"kind": finding.kind, "text": text, "query": link, "sort": finding.sort}


def task_findings(speed: str, selection: Selection, progress: Progress) -> list[Finding]:
    return _found_by((check for check in selection.task.checks if check.speed == speed), selection, progress)


def urgent_findings(selection: Selection, progress: Progress) -> list[Finding]:
    """The quick findings that the header warns of."""
    wanted = (check for check in selection.task.checks if check.speed == "quick" and check.can_be_urgent)
    return [each for each in _found_by(wanted, selection, progress) if each.weight >= URGENT]


def _found_by(checks: Iterable[Check], selection: Selection, progress: Progress) -> list[Finding]:
    request = Request(selection, selection.workspace.redactor, progress)
    wanted = (check for check in checks if selection.n and check.metric not in selection.left_out)
    return by_weight(finding for check in wanted for finding in check.find(request))


def background_findings(selection: Selection, progress: Progress) -> list[Finding]:
    """The findings that the header shows once they are ready."""
    return [*leak_findings(selection, progress), *task_findings("background", selection, progress)]


def checks(
    selection: Selection, redactor: Redactor, progress: Progress, with_slices: bool = True
) -> Iterator[list[Checked]]:
    """The list so far, after each search. The first has all that the header may have warned of."""
    first = [*task_findings("quick", selection, progress), *background_findings(selection, progress)]
    found = by_weight(first)
    yield [_checked(each, redactor) for each in found]
    searches: list[Search] = [partial(task_findings, "slow"), drift_findings, suspect_findings]
    for search in (*searches, *([_weak_slices] if with_slices else [])):
        drifting = [_columns_in(each) for each in found if each.kind == "drift"]
        new = (
            each
            for each in search(selection, progress)
            if each.kind != "slice" or _columns_in(each) not in drifting
        )
        found = by_weight([*found, *new])
        yield [_checked(each, redactor) for each in found]


def _columns_in(finding: Finding) -> set[str]:
    return {name.partition(".")[0] for name in query.names_in(query.parse(finding.query))[0]}


def _weak_slices(selection: Selection, progress: Progress) -> Iterator[Finding]:
    text = "{title}: {size} of the {size_unit}, and {share:.0%} of the {unit}."
    if selection.workspace.test_log.applies:
        text += " This is exploratory, on a test split."
    for each in weak_slices(
        selection, selection.weighted_units(), selection.workspace.redactor, [], progress
    )[0][:_MOST_SLICES]:
        share, size = each["share"] or 0, each["size_share"]
        if share - size >= _WORTH_SAYING:
            written = f"{size:.{0 if size >= 0.01 else 1}%}"
            units = {"size_unit": each["size_unit"], "unit": each["unit"]}
            message = Message(text, title=each["title"], size=written, share=share, **units)
            yield Finding("slice", 0.4 + 0.5 * (share - size), message, each["query"].raw)


def beside_causes(selection: Selection, checks: Sequence[Checked]) -> list[Checked]:
    """Those that the causes do not say already."""
    kinds = {each.kind for each in account_of(selection).diagnosis.causes}
    return [each for each in checks if _SAID_BY_CAUSE.get(each["kind"]) not in kinds]


def checks_beside_causes(
    selection: Selection, redactor: Redactor, progress: Progress
) -> Iterator[list[Checked]]:
    with_slices = WEAK_SLICE not in selection.task.causes
    return (beside_causes(selection, each) for each in checks(selection, redactor, progress, with_slices))
