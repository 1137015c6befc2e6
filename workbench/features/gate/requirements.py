"""Requirements that a run must meet, and whether it meets them."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.display import palette
from workbench.core.display.numbers import metric_value, p_value
from workbench.core.display.tables import Cell, Row, Table, note, warning
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import Message, WorkbenchError
from workbench.features.compare.pairing import compared_runs
from workbench.features.compare.significance import LEVEL
from workbench.features.compare.verdicts import (
    BY_ANSWER,
    ON_TEST,
)
from workbench.features.gate.drops import Judged, drops
from workbench.features.slices.by_field import parts_by
from workbench.options import number
from workbench.redaction import Redactor, one_line

_FORM = re.compile(
    r"\s*(?P<metric>(?:.+:)?\w+)\s*(?P<side>[<>]=?)\s*(?P<bound>[-+\d.,e]+)\s*(?P<percent>%?)\s*"
)
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ROUNDING = 12


@dataclass(frozen=True)
class Requirement:
    text: str
    metric: str
    side: str
    bound: float

    @classmethod
    def parse(cls, text: str, selection: Selection) -> "Requirement":
        try:
            match = _FORM.fullmatch(text)
            bound = number(match["bound"]) / (100 if match["percent"] else 1) if match else 0
        except ValueError:
            match = None
        if match is None:
            raise WorkbenchError(
                "{text} is not a requirement.",
                "Write one such as 'macro_f1>=0.8' or 'wer<5%', in quotes.",
                text=text,
            )
        (name,) = selection.named_metrics([match["metric"]])
        metric = selection.definition(name)
        if (metric.is_rate or metric.bounds.high == 1) and bound > 1 and not match["percent"]:
            cause = "{name} is a rate, so a bound of {bound:g} may not be what is meant."
            raise WorkbenchError(cause, "Write {bound:g}%.", name=name, bound=bound)
        return cls(text.strip().replace(match["metric"], name, 1), name, match["side"], bound)

    def is_met(self, value: float | None) -> bool:
        """Rounded, or a mean of ten 0.8s would miss 0.8."""
        return value is not None and _HOLDS[self.side](round(value, _ROUNDING), round(self.bound, _ROUNDING))

    def judged(self, part: Selection, link: Link) -> Judged:
        value = part.metric(self.metric)
        return Judged(requirement=self.text, query=link, n=part.n, value=value, passed=self.is_met(value))


def gate_output(
    selection: Selection,
    redactor: Redactor,
    required: Sequence[str],
    by: str,
    watched: Sequence[str],
    resamples: int,
) -> Output:
    workspace, requirements = selection.workspace, [Requirement.parse(each, selection) for each in required]
    others = compared_runs(selection)
    if not requirements and not others.runs:
        raise WorkbenchError("Nothing was asked for.", "Pass --require 'METRIC>=X' or --against BASELINE.")
    if others.runs and selection.picked.by_answer:
        raise WorkbenchError(BY_ANSWER.template, "Filter by the inputs or by gold.")
    parts = [("", selection)]
    if by:
        masks = ((text, selection.matching(text)) for text, _ in parts_by(selection, by, redactor)[1])
        parts += [(text, selection.part(text, mask)) for text, mask in masks if mask.any()]
    results = [each.judged(part, Link(text, redactor)) for text, part in parts for each in requirements]
    cost = selection.scored.headline[:1] if selection.scored.has_costs else ()
    fair = [(text, part) for text, part in parts if not part.picked.by_answer]
    tested = drops(fair, redactor, watched or [*cost, *(each.metric for each in requirements)], resamples)
    results += tested
    if not selection.n:
        results.append(_failure("there are examples to judge", selection))
    if workspace.run.notices.is_unfinished or any(each.is_unfinished for each in others.runs):
        results.append(_failure("the files are whole", selection))
    if selection.scope.reads_review and workspace.annotations.failure:
        results.append(_failure("the review that picks the examples can be read", selection))
    results += [
        _failure(f"{redactor.text(each.name)} has the same examples and gold", selection)
        for each in others.runs
        if any(each.uncompared.values())
    ]
    passed, warnings = all(each["passed"] for each in results), [ON_TEST] if others.on_test else []
    if untold := sum("too_few" in each for each in tested):
        text = "{untold:,} test(s) for a drop (passes|pass) only because there is too little to tell from."
        warnings.append(Message(text, untold=untold))
    if others.runs and len(fair) < len(parts):
        warnings.append(
            Message("No drop is tested by {by}, as slices of a run's answers favour one side.", by=by)
        )
    correction = None
    if len(tested) > 1:
        correction = f"The {len(tested):,} tests for a drop are corrected together, by Holm's method."
        correction += " Those of the whole get half of the 5%." if fair[1:] else ""
    tuned = (selection.task.tuning_beside(each.workspace.task) for each in others.runs)
    thresholds = [each.render(redactor) for each in tuned if each]
    shown = selection.shown_filter(redactor)
    values = {
        "passed": passed,
        "filter": shown,
        "results": results,
        "correction": correction,
        "thresholds": thresholds,
    }
    notes = list(
        filter(None, [shown and f"Filtered by: {one_line(shown)}", *dict.fromkeys(thresholds), correction])
    )
    return Output(values, lambda: [_table(results, notes)], warnings, has_failed=not passed)


def _failure(requirement: str, selection: Selection) -> Judged:
    return {"requirement": requirement, "query": "", "n": selection.n, "value": None, "passed": False}


def _table(results: Sequence[Judged], notes: Sequence[str]) -> Table:
    rows = []
    for each in sorted(results, key=lambda each: each["passed"]):
        verdict = Cell("pass", palette.GOOD) if each["passed"] else Cell("FAIL", palette.WORST)
        value: str = metric_value("", each["value"], 4)
        if "baseline" in each:
            p = f"p {p_value(each['p'])}"
            p += (
                f", corrected {p_value(each['corrected_p'])}"
                if each["p"] < LEVEL <= each["corrected_p"]
                else ""
            )
            value += f" (was {metric_value('', each['baseline'], 4)}, {p})"
        rows.append(Row([verdict, each["requirement"], each["query"] or "all", f"{each['n']:,}", value]))
    untold = {each["too_few"]: each["query"] for each in reversed(results) if "too_few" in each}
    said = [warning(f"On {query or 'all'} there are {why}.") for why, query in reversed(untold.items())]
    quiet = [note(each, palette.QUIET) for each in notes]
    return Table(["", "requirement", "on", "n", "value"], rows, [*said, *quiet], left=(0, 1, 2, 4))
