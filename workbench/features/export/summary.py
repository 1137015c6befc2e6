"""What a memo says, and what the HTML report opens with: the score, the causes, their examples and the next steps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.display.lines import clipped
from workbench.core.display.numbers import counted, interval, metric_value
from workbench.core.display.tables import Table
from workbench.core.example import Example
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.features.causes.account import Account
from workbench.features.causes.evidence import evidence_for
from workbench.features.causes.result import UNDEFINED, CountedCause, causes, log_search, units_in
from workbench.features.causes.search import account_of
from workbench.features.causes.tables import causes_table, change_of, metric_title, total_of
from workbench.features.checks.findings import Checked, beside_causes
from workbench.features.examples.records import examples
from workbench.features.export.document import Document

_EXAMPLES, _LONGEST, _STEPS = 3, 140, 3


class Quoted(NamedTuple):
    id: str
    text: str
    answer: str  # what went wrong in it


class Section(NamedTuple):
    title: str
    reason: str
    query: str
    examples: Sequence[Quoted]


class Summary(NamedTuple):
    score: str
    table: Table
    steps: Sequence[tuple[str, str]]  # a cause's title, and what follows it
    sections: Sequence[Section]
    findings: Sequence[str]  # those that are no cause, such as a leak
    notes: Sequence[str]


def summary(document: Document, checks: Sequence[Checked]) -> Summary:
    selection, progress = document.selection, document.progress
    found, account = (
        causes(selection, document.redactor, progress, document.with_texts),
        account_of(selection),
    )
    names = list(found["metrics"]) or selection.scored.headline[:1]
    names = [name for name in names if name not in selection.left_out]
    ends = selection.intervals(names, RESAMPLES, progress)
    scores = ", ".join(
        f"{selection.definition(name).title} {metric_value(name, value)}"
        + (f" (95% interval {interval(name, ends[name])})" if name in ends else "")
        for name, value in selection.metrics(names).items()
    )
    size: str = counted(selection.n, "example")
    if selection.mask is not None:
        size = f"the {size} matching {document.redactor.line(selection.state.filter)}"
    score = f"The run scores {scores} on {size}" if scores else f"This is about {size}"
    score += "." if UNDEFINED in found["notes"] else f", with {total_of(found)}."
    explained = [each for each in found["causes"] if each["kind"] != UNEXPLAINED]
    steps = []
    for each in [*explained[:_STEPS], *found["causes"][len(explained) :]]:
        gain = f", {metric_title(found)} {change} at most" if (change := change_of(found, each)) else ""
        steps.append((each["title"], f"({total_of(found, each['count'])}{gain}). {each['remedy']}"))
    sections = [
        Section(each["title"], each["reason"], each["query"], _examples(document, account, each))
        for each in found["causes"]
    ]
    findings = [each["text"] for each in beside_causes(selection, checks)]
    warnings = [each.render(document.redactor) for each in log_search(selection, found)]
    return Summary(
        score, causes_table(found, with_bars=False), steps, sections, findings, [*warnings, *found["notes"]]
    )


def _examples(document: Document, account: Account, cause: CountedCause) -> list[Quoted]:
    """Drawn at random, since the worst would flatter the rule."""
    selection, kind = document.selection, cause["kind"]
    rows = np.unique(account.diagnosis.rows[units_in(selection, account, kind)])
    drawn = np.sort(np.random.default_rng(0).permutation(rows)[:_EXAMPLES])
    shown = examples(selection, drawn, document.redactor, every_score=False)
    return [_quoted(account, kind, each, document.with_texts) for each in shown]


def _quoted(account: Account, kind: str, example: Example, with_texts: bool) -> Quoted:
    texts: dict[str, str] = {
        name: clipped(text, _LONGEST) for name, text in example.texts.items() if with_texts
    }
    sides = {name: f"{value:.4g}" for name, value in example.scores.items() if name in ("gold", "pred")}
    sides |= example.labels
    if sides:
        return Quoted(example.id, texts.get("text", ""), f"gold {sides['gold']}, predicted {sides['pred']}")
    evidence = next(each.text for each in evidence_for(account, example) if each.kind == kind)
    is_edit = account.diagnosis.unit != "errors"
    output = f"output: {texts['hypothesis']}" if "hypothesis" in texts else ""
    text = texts.get("reference" if is_edit else "text") or texts.get("reference", "")
    return Quoted(
        example.id, text, clipped(evidence, _LONGEST) if is_edit and evidence and with_texts else output
    )
