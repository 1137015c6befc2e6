"""A few rules side by side, each the best for one goal, with what it would do to the selection."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from workbench.core.display import palette
from workbench.core.display.numbers import amount, metric_value, share
from workbench.core.display.tables import Cell, Row, Table
from workbench.core.selection import Selection
from workbench.core.task.analysis import Values
from workbench.core.task.capabilities import RULES, Candidate
from workbench.core.task.scored import Scored, Settings
from workbench.core.task.subset import Subset
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted

NOW = "now"
_GOAL_TITLES = {"f1": "best F1", "macro_f1": "best macro F1", "cost": "least cost"}
_BOUNDS = {
    "review_load<=": "review at most {}",
    "covered_accuracy>=": "answers {} right",
    "fpr<=": "{} false alarms",
    "flagged<=": "flag at most {}",
    "precision>=": "precision of {}",
    "recall>=": "recall of {}",
}
_BOUND = re.compile(rf"({'|'.join(_BOUNDS)})(\d*\.?\d+)")
_COUNTS = {
    "flagged": "flagged",
    "right": "right",
    "wrong": "wrong",
    "false_positives": "false",
    "misses": "missed",
}
_COUNTS["referred"] = "review"
_SHARES = {"precision": "prec", "recall": "recall"}
_SCORES = {"covered_accuracy": "accuracy", "cost": "cost"}


class Point(TypedDict):
    goal: SafeText
    at: str
    is_met: bool
    values: Values


class Offer(NamedTuple):
    candidate: Candidate
    point: Point


def point_of(
    selection: Selection, settings: Settings, label: int | None, goal: SafeText, is_met: bool = True
) -> Point:
    rules = selection.task.need(RULES)
    subset: Subset[Scored] = selection
    if settings != selection.state.settings:
        subset = Subset(selection.task.score(settings), len(selection.workspace.run), None, selection.weights)
        subset.mask = selection.mask
    values = rules.counts_at(subset, label)
    return {"goal": goal, "at": rules.cut_at(settings, label), "is_met": is_met, "values": values}


def offers(
    selection: Selection, label: int | None, asked: Sequence[str], redactor: Redactor, progress: Progress
) -> Iterator[Offer]:
    rules = selection.task.need(RULES)
    for goal in rules.usual_goals(selection.state.settings, label, asked) if selection.weight else ():
        found = rules.tuner(goal, label)(selection, selection.state.filter, progress)
        yield Offer(found, point_of(selection, found.settings, label, redactor.line(goal), found.is_met))


def goal_in_words(goal: SafeText) -> SafeText:
    """For the screen, where a key adopts it. A command prints the goal as `--objective` takes it."""
    bound = _BOUND.fullmatch(goal)
    return trusted(_BOUNDS[bound[1]].format(f"{100 * float(bound[2]):g}%")) if bound else goal


def points_table(now: Point, points: Sequence[Point], keys: Sequence[str] = ()) -> Table:
    """`keys` adopt the points. One that is the rule in force is marked."""
    names = [
        name
        for name in (*_COUNTS, *_SHARES, *_SCORES)
        if any(name in each["values"] for each in (now, *points))
    ]

    def written(name: str, value: float | None) -> str:
        if value is None:
            return "n/a"
        return (
            amount(value)
            if name in _COUNTS
            else share(value)
            if name in _SHARES
            else metric_value(name, value)
        )

    def row(point: Point, key: str) -> Row:
        is_now = (point["at"], point["values"]) == (now["at"], now["values"])
        style = palette.STRONG if is_now and point["is_met"] else palette.PLAIN
        # Some labels of many may meet a bound, and the rule for those is still worth a look.
        numbers = [written(name, point["values"][name]) if name in point["values"] else "" for name in names]
        cells = [point["at"], *numbers] if point["is_met"] or not is_now else ["out of reach"]
        title = _GOAL_TITLES.get(point["goal"], point["goal"]) + (
            "" if point["is_met"] or is_now else " (part)"
        )
        return Row(
            [*([Cell(key, palette.KEY)] if keys else []), *(Cell(each, style) for each in (title, *cells))]
        )

    titles = _COUNTS | _SHARES | _SCORES
    header = [*([""] if keys else []), "rule", "at", *(titles[name] for name in names)]
    rows = [row(now, ""), *(row(each, keys[i] if keys else "") for i, each in enumerate(points))]
    return Table(header, rows, left=(0, 1) if keys else (0,))
