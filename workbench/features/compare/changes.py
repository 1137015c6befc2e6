"""How many examples another run fixes and breaks."""

from typing import TypedDict, cast

from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.features.compare.compared_runs import Uncompared
from workbench.features.compare.pairing import pairing_of, sides_of
from workbench.redaction import Redactor, SafeText

_SETS = {
    "fixed": "is:fixed",
    "broken": "is:broken",
    "both_wrong": "is:both-wrong",
    "same_wrong": "is:both-wrong is:same-answer",
    "better": "is:better",
    "worse": "is:worse",
}


class Margin(TypedDict):
    score: str
    size: float


class Changes(Uncompared):
    name: SafeText
    filter: SafeText | None
    n: int
    groups: int | None
    thresholds: SafeText | None  # whose each run has, under --tune-on
    fixed: int
    broken: int
    both_wrong: int
    same_wrong: int
    better: int
    worse: int
    margin: Margin | None
    queries: dict[str, Link]


def changes(selection: Selection, redactor: Redactor) -> Changes:
    pairing = pairing_of(selection)
    a, tuned = sides_of(selection)[0], selection.task.tuning_beside(pairing.compared.workspace.task)
    found = {
        "name": redactor.text(pairing.compared.name),
        "filter": selection.shown_filter(redactor),
        "n": a.n,
        "groups": None if a.group_codes is None else a.independent,
        "thresholds": tuned and tuned.render(redactor),
        **pairing.compared.uncompared,
        **{name: int(selection.matching(text).sum()) for name, text in _SETS.items()},
        "margin": pairing.margin and Margin(score=pairing.margin[0], size=pairing.margin[1]),
        "queries": {name: Link(text, redactor) for name, text in _SETS.items()},
    }
    return cast(Changes, found)
