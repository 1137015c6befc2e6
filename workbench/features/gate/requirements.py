"""Requirements that a run must meet, and whether it meets them."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from workbench.core.display import palette
from workbench.core.display.numbers import metric_value
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import WorkbenchError
from workbench.features.compare.pairing import compared_runs
from workbench.features.compare.significance import holm
from workbench.features.compare.verdicts import B_BETTER, LEVEL, ON_TEST, against_each, comparison
from workbench.features.slices.by_field import parts_by
from workbench.options import number
from workbench.progress import Progress
from workbench.redaction import Redactor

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
    parts = [("", selection)]
    if by:
        masks = ((text, selection.matching(text)) for text, _ in parts_by(selection, by, redactor)[1])
        parts += [(text, selection.within(mask)) for text, mask in masks if mask.any()]
    results = [each.judged(part, Link(text, redactor)) for text, part in parts for each in requirements]
    names = watched or [each.metric for each in requirements] or selection.scored.headline[:2]
    results += _drops(parts, redactor, names, resamples)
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
    values = {"passed": passed, "results": results}
    return Output(values, lambda: [_table(results)], warnings, with_queries=True, has_failed=not passed)


def _failure(requirement: str, selection: Selection) -> Judged:
    return {"requirement": requirement, "query": "", "n": selection.n, "value": None, "passed": False}


def _drops(
    parts: Sequence[tuple[str, Selection]], redactor: Redactor, names: Sequence[str], resamples: int
) -> Iterator[Judged]:
    """The tests are corrected together, so that watching more metrics or groups brings no more false alarms."""
    # A bootstrap's p cannot fall under 2 / resamples, which must leave room for the correction.
    resamples = max(resamples, 200 * len(parts) * len(names) * len(compared_runs(parts[0][1]).runs))
    tests = [
        (text, side, found, name, found["metrics"][name])
        for text, part in parts
        for side in against_each(part)
        for found in [comparison(side, redactor, names, resamples, Progress())]
        for name in found["metrics"]
    ]
    corrected = holm([1.0 if each["p"] is None else each["p"] for *_, each in tests])
    for (text, _, found, name, each), p in zip(tests, corrected, strict=True):
        has_dropped = each["verdict"] == B_BETTER and p < LEVEL
        yield {
            "requirement": f"no significant drop in {name} from {found['name']}",
            "query": Link(text, redactor),
            "n": found["n"],
            "value": each["a"],
            "baseline": each["b"],
            "p": p,
            "passed": each["delta"] is not None and not has_dropped,
        }


def _table(results: Sequence[Judged]) -> Table:
    rows = []
    for each in sorted(results, key=lambda each: each["passed"]):
        verdict = Cell("pass", palette.GOOD) if each["passed"] else Cell("FAIL", palette.WORST)
        value: str = metric_value("", each["value"], 4)
        if "baseline" in each:
            value += f" (was {metric_value('', each['baseline'], 4)}, p {each['p']:.2g})"
        rows.append(Row([verdict, each["requirement"], each["query"] or "all", f"{each['n']:,}", value]))
    return Table(["", "requirement", "on", "n", "value"], rows, left=(0, 1, 2, 4))
