"""Requirements that a run must meet, for CI."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.errors import WorkbenchError
from workbench.metrics.paired import holm
from workbench.metrics.registry import METRICS
from workbench.options import number
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace import comparison, slices
from workbench.workspace.links import Link, Result
from workbench.workspace.selection import Selection

_FORM = re.compile(r"\s*(?P<metric>\w+)\s*(?P<side>[<>]=?)\s*(?P<bound>[-+\d.,e]+)\s*(?P<percent>%?)\s*")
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
        (name,) = selection.workspace.metric_names([match["metric"]])
        is_rate = name in ("wer", "cer") or bool(re.search(r"\bto 1\b(?! for)", METRICS[name].card.bounds))
        if is_rate and bound > 1 and not match["percent"]:
            raise WorkbenchError(
                "{name} is a rate, so a bound of {bound:g} may not be what is meant.",
                "Write {bound:g}%.",
                name=name,
                bound=bound,
            )
        return cls(text.strip(), name, match["side"], bound)

    def is_met(self, value: float | None) -> bool:
        """Rounded, or a mean of ten 0.8s would miss 0.8."""
        return value is not None and _HOLDS[self.side](round(value, _ROUNDING), round(self.bound, _ROUNDING))


def judged(
    selection: Selection, door: Door, required: Sequence[str], by: str, watched: Sequence[str], resamples: int
) -> Result:
    workspace, requirements = selection.workspace, [Requirement.parse(each, selection) for each in required]
    if not requirements and not workspace.rivals:
        raise WorkbenchError("Nothing was asked for.", "Pass --require 'METRIC>=X' or --against BASELINE.")
    parts = [("", selection)]
    if by:
        masks = ((text, selection.matching(text)) for text, _ in slices.parts_by(selection, by, door)[1])
        parts += [(text, selection.within(mask)) for text, mask in masks if mask.any()]
    results: list[Result] = [
        {
            "requirement": each.text,
            "query": Link(text, door),
            "n": part.n,
            "value": (value := part.metric(each.metric)),
            "passed": each.is_met(value),
        }
        for text, part in parts
        for each in requirements
    ]
    results += _drops(
        parts, door, watched or [each.metric for each in requirements] or selection.headline[:2], resamples
    )
    if not selection.n:
        results.append(_failure("there are examples to judge", selection))
    if workspace.run.notices.is_unfinished or any(each.is_unfinished for each in workspace.rivals):
        results.append(_failure("the files are whole", selection))
    results += [
        _failure(f"{door.text(each.name)} has the same examples and gold", selection)
        for each in workspace.rivals
        if any(each.uncompared.values())
    ]
    return {"passed": all(each["passed"] for each in results), "results": results}


def _failure(requirement: str, selection: Selection) -> Result:
    return {"requirement": requirement, "query": "", "n": selection.n, "value": None, "passed": False}


def _drops(
    parts: Sequence[tuple[str, Selection]], door: Door, names: Sequence[str], resamples: int
) -> Iterator[Result]:
    """The tests are corrected together, so that watching more metrics or groups brings no more false alarms."""
    # A bootstrap's p cannot fall under 2 / resamples, which must leave room for the correction.
    resamples = max(resamples, 200 * len(parts) * len(names) * len(parts[0][1].workspace.rivals))
    tests = [
        (text, side, found, name, found["metrics"][name])
        for text, part in parts
        for side in comparison.against_each(part)
        for found in [comparison.compared(side, door, names, resamples, Progress())]
        for name in found["metrics"]
    ]
    corrected = holm([1.0 if each["p"] is None else each["p"] for *_, each in tests])
    for (text, _, found, name, each), p in zip(tests, corrected, strict=True):
        has_dropped = each["verdict"] == comparison.B_BETTER and p < comparison.LEVEL
        yield {
            "requirement": f"no significant drop in {name} from {found['name']}",
            "query": Link(text, door),
            "n": found["n"],
            "value": each["a"],
            "baseline": each["b"],
            "p": p,
            "passed": each["delta"] is not None and not has_dropped,
        }
