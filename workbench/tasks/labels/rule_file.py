"""A decision rule as a TOML file: all that turns scores into answers, and what it was picked on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.config import parse_toml
from workbench.core.identity import Identity
from workbench.core.run import Run
from workbench.errors import Notices, WorkbenchError, nearest
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.encoding import as_utf8
from workbench.readers.source import read_source
from workbench.tasks import TASKS

VERSION = 1
PROBABILITIES, RAW_SCORES = "probabilities", "raw"
Origin = dict[str, Any]  # the table `tuned_on`
_KINDS: dict[str, type | tuple[type, ...]] = {
    "rule_version": int,
    "task": str,
    "labels": list,
    "scores": str,
    "merge": list,
    "positive": (str, int),
    "threshold": (int, float),
    "band": list,
    "floor": (int, float),
    "fallback": (str, int),
    "thresholds": dict,
    "temperature": (int, float),
    "costs": dict,
    "beta": (int, float),
    "tuned_on": dict,
}
_AS_OPTIONS = {
    "positive": "positive",
    "band": "band",
    "fallback": "fallback",
    "costs": "cost",
    "beta": "beta",
}


@dataclass(frozen=True)
class SavedRule:
    path: Path
    options: Options  # which ask for the same decisions
    document: Mapping[str, Any]

    @property
    def origin(self) -> Origin:
        return dict(self.document.get("tuned_on", {}))

    def was_picked_on(self, run: Run) -> bool:
        is_same_part = "split" not in run.columns or self.origin.get("split") == run.split
        return is_same_part and self.origin.get("sha256") == Identity(run).digest()


def origin_in(run: Run, objective: str, examples: int, where: str = "") -> Origin:
    found = {
        "run": run.name,
        "split": run.split,
        "where": where,
        "examples": examples,
        "weight": "weight" in run.columns and run.columns["weight"].name,
        "objective": objective,
    }
    return {key: value for key, value in found.items() if value}


def read_rule(path: Path, task: str) -> SavedRule:
    document = parse_toml(as_utf8(read_source(path, Progress()), Notices()).stream().read(), path)
    _check(document, path)
    if document.get("task", task).lower() != task:
        cause = "This rule is for a {theirs} run, and this is a {task} run."
        raise WorkbenchError(cause, file=path, theirs=document["task"], task=task)
    values = {option: document.get(key) for key, option in _AS_OPTIONS.items()}
    overall = [document[key] for key in ("threshold", "floor") if key in document]
    values["threshold"] = [*overall, document.get("thresholds", {})]
    values["merge"] = ["+".join(map(str, group)) for group in document.get("merge", ())]
    return SavedRule(path, TASKS.parse(values, path), document)


def _check(document: Mapping[str, Any], path: Path) -> None:
    if "rule_version" not in document:
        raise WorkbenchError("This is not a saved rule.", "workbench rule RUN -o FILE writes one.", file=path)
    if isinstance(document["rule_version"], int) and document["rule_version"] > VERSION:
        raise WorkbenchError(
            "It was written for a later version of workbench.", "Upgrade to open it.", file=path
        )
    for key, value in document.items():
        if key not in _KINDS:
            raise WorkbenchError(
                "A rule has no key {key}.", "{hint}", file=path, key=key, hint=nearest(key, _KINDS)
            )
        is_unfit = (
            not isinstance(value, _KINDS[key])
            or (key == "merge" and not all(isinstance(group, list) for group in document[key]))
            or (key == "temperature" and not 0 < document[key] < math.inf)
        )
        if is_unfit:
            raise WorkbenchError("{key} cannot be {value}.", file=path, key=key, value=str(value))
    if len(both := [key for key in ("threshold", "band", "floor") if key in document]) > 1:
        raise WorkbenchError("A rule has only one of {keys}.", file=path, keys=both)


def with_rule(run: Run) -> tuple[Options, SavedRule | None]:
    """The run's options, with the rule of --use-rule over those of `run.toml` and under those that were typed."""
    typed, options = run.given.given, run.options
    if (path := options.given.get("use_rule")) is None:
        return options, None
    if "tune_on" in typed and "use_rule" in typed:
        raise WorkbenchError("--tune-on picks a rule, and --use-rule loads one.", "Give one of them.")
    if "tune_on" in typed:
        return options.but(use_rule=None), None
    rule = read_rule(path, run.task)
    # A rule is whole, so what it does not set is unset.
    changes: dict[str, Any] = dict.fromkeys(("threshold", "band", "merge", "tune_on")) | rule.options.given
    if typed.keys() & {"threshold", "band"}:
        changes |= {"threshold": None, "band": None}
    changes |= {name: typed[name] for name in changes if name in typed}
    return options.but(**changes, objective=typed.get("objective")), rule
