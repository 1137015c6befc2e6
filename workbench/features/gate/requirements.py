"""Requirements that a run must meet, and whether it meets them."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from workbench.core.display import palette
from workbench.core.display.numbers import metric_value, p_value
from workbench.core.display.tables import Cell, Row, Table, note, warning
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import Message, WorkbenchError
from workbench.features.compare.metric_differences import Differences
from workbench.features.compare.pairing import against_each, compared_runs, pairing_of, sides_of
from workbench.features.compare.significance import LEVEL, fewest_units
from workbench.features.compare.verdicts import (
    B_BETTER,
    BY_OUTCOME,
    ON_TEST,
    Test,
    judge,
    shared_metrics,
    too_few,
)
from workbench.features.slices.by_field import parts_by
from workbench.options import number
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_FORM = re.compile(r"\s*(?P<metric>\w+)\s*(?P<side>[<>]=?)\s*(?P<bound>[-+\d.,e]+)\s*(?P<percent>%?)\s*")
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ROUNDING = 12


class Judged(TypedDict):
    requirement: str
    query: str
    n: int
    value: float | None
    baseline: NotRequired[float | None]
    p: NotRequired[float]
    corrected_p: NotRequired[float]
    too_few: NotRequired[str]
    passed: bool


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
        return cls(text.strip(), name, match["side"], bound)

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
    if others.runs and selection.picked.by_outcome:
        raise WorkbenchError(BY_OUTCOME.template, "Filter by the inputs or by gold.")
    parts = [("", selection)]
    if by:
        masks = ((text, selection.matching(text)) for text, _ in parts_by(selection, by, redactor)[1])
        parts += [(text, selection.within(mask)) for text, mask in masks if mask.any()]
    results = [each.judged(part, Link(text, redactor)) for text, part in parts for each in requirements]
    drops, tests = _drops(parts, redactor, watched or [each.metric for each in requirements], resamples)
    results += drops
    if not selection.n:
        results.append(_failure("there are examples to judge", selection))
    if workspace.run.notices.is_unfinished or any(each.is_unfinished for each in others.runs):
        results.append(_failure("the files are whole", selection))
    results += [
        _failure(f"{redactor.text(each.name)} has the same examples and gold", selection)
        for each in others.runs
        if any(each.uncompared.values())
    ]
    passed, warnings = all(each["passed"] for each in results), [ON_TEST] if others.on_test else []
    if untold := sum("too_few" in each for each in drops):
        text = "{untold:,} test(s) for a drop (passes|pass) only because there is too little to tell from."
        warnings.append(Message(text, untold=untold))
    correction = (
        f"The {tests:,} tests for a drop are corrected together, by Holm's method." if tests > 1 else None
    )
    tuned = (selection.task.tuning_beside(each.workspace.task) for each in others.runs)
    thresholds = [each.render(redactor) for each in tuned if each]
    values = {"passed": passed, "results": results, "correction": correction, "thresholds": thresholds}
    notes = [*dict.fromkeys(thresholds), *([correction] if correction else [])]
    return Output(values, lambda: [_table(results, notes)], warnings, has_failed=not passed)


def _failure(requirement: str, selection: Selection) -> Judged:
    return {"requirement": requirement, "query": "", "n": selection.n, "value": None, "passed": False}


def _drops(
    parts: Sequence[tuple[str, Selection]], redactor: Redactor, wanted: Sequence[str], resamples: int
) -> tuple[list[Judged], int]:
    """The results, and how many tests were corrected together so that more of them bring no more false alarms."""
    tests: list[tuple[str, SafeText, Test]] = []
    for text, part in parts:
        for side in against_each(part):
            pair = Differences(*sides_of(side), resamples or RESAMPLES, Progress(), with_intervals=False)
            names = shared_metrics(side, wanted)
            if not wanted:
                names = [
                    name
                    for name in side.scored.headline[: 1 if side.scored.is_priced else 2]
                    if name in names
                ] or names[:1]
            found = {name: each for family in pair.of(names) for name, each in family.items()}
            baseline = redactor.text(pairing_of(side).compared.name)
            tests += [(text, baseline, Test(pair.a, name, found[name])) for name in names]
    count, results = judge([test for *_, test in tests]), []
    for text, baseline, (a, name, each) in tests:
        result: Judged = {
            "requirement": f"no significant drop in {name} from {baseline}",
            "query": Link(text, redactor),
            "n": a.n,
            "value": each["a"],
            "baseline": each["b"],
            "p": 1.0 if each["p"] is None else each["p"],
            "corrected_p": 1.0 if each["corrected_p"] is None else each["corrected_p"],
            "passed": each["delta"] is not None and each["verdict"] != B_BETTER,
        }
        if each["verdict"] == a.too_few:
            # With enough to go on, its own tests would join the correction.
            own = 0 if a.independent >= fewest_units() else sum(text == other for other, *_ in tests)
            result["too_few"] = too_few(a, count + own)
        results.append(result)
    return results, count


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
