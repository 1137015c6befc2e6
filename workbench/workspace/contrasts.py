"""Where two runs differ: in which cells, words, slices and tagged kinds of error."""

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench import query
from workbench.errors import Message
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Decisions
from workbench.workspace import discovering, wording
from workbench.workspace.comparison import LEVEL, sides_of
from workbench.workspace.links import Link, Result, any_of
from workbench.workspace.selection import Selection

_CLEARLY = 3  # standard errors


def cells(selection: Selection, door: Door) -> list[Result]:
    """Those of the confusion matrix that any example has entered or left, the most changed first."""
    sides = [side.outcome for side in sides_of(selection)]
    moved = selection.matching("is:compared not is:same-answer")
    counts: list[Counter[tuple[str, str]]] = []
    for side in sides:
        assert isinstance(side, Decisions) and isinstance(sides[0], Decisions)
        found, ours = side.cells.confusion(moved), sides[0].task
        names = [name if (at := ours.find(name)) is None else ours.columns[at] for name in side.task.columns]
        counts.append(
            Counter(
                {
                    (names[i], names[j]): int(n)
                    for i, j, n in zip(found.gold, found.pred, found.counts, strict=True)
                }
            )
        )
    left, entered = counts

    def link(gold: str, pred: str) -> Link:
        there = [
            any_of(field, [pred]) for field, held in (("pred", left), ("b.pred", entered)) if held[gold, pred]
        ]
        return Link(
            f"{any_of('gold', [gold])} not is:same-answer "
            + (f"({' or '.join(there)})" if there[1:] else there[0]),
            door,
        )

    changed = sorted(left | entered, key=lambda cell: (cell[0] == cell[1], -abs(entered[cell] - left[cell])))
    return [
        {
            "gold": door.name(cell[0]),
            "pred": door.name(cell[1]),
            "entered": entered[cell],
            "left": left[cell],
            "delta": entered[cell] - left[cell],
            "query": link(*cell),
        }
        for cell in changed
    ]


def words(selection: Selection, door: Door, top: int, field: str) -> list[Result]:
    """The n-grams that are `missed`, or `extra`, in one run and not the other, by how far beyond chance the gap is."""
    import pandas as pd

    sides, found = sides_of(selection), []
    held = [getattr(wording.words_of(side), field) for side in sides]
    totals = [each.totals(sides[0].mask) for each in held]
    codes = [np.flatnonzero(each) for each in totals]
    series = [
        pd.DataFrame({"count": n[at], "code": at}, each.names.take(at).to_pylist())
        for each, n, at in zip(held, totals, codes, strict=True)
    ]
    both = (
        series[0]
        .add_suffix("_a")
        .join(series[1].add_suffix("_b"), how="outer")
        .fillna({"count_a": 0, "count_b": 0})
    )
    both["surprise"] = (both.count_b - both.count_a).abs() / np.sqrt(both.count_a + both.count_b + 1)
    for name, a, code_a, b, code_b, _ in both[both.surprise > 0].nlargest(top, "surprise").itertuples():
        (holders,) = held[int(b > a)].holders(np.array([code_b if b > a else code_a], np.int64))
        (shown,) = wording.cleared(sides[int(b > a)], door, [name], [holders])
        ours, theirs = (
            wording.link_to(each, name, shown is not None, door).raw for each in (field, f"b.{field}")
        )
        link = Link(f"{theirs} not {ours}" if b > a else f"{ours} not {theirs}", door)
        found.append(
            {
                "ngram": shown or wording.HIDDEN,
                "kind": field,
                "a": int(a),
                "b": int(b),
                "query": link,
            }
        )
    return found


def side_by_side(selection: Selection, door: Door) -> Result:
    """Recall by word frequency, and edits by position."""
    a, b = sides_of(selection)
    tables = {
        "by_frequency": (wording.by_frequency, "frequency", "recall"),
        "by_position": (wording.by_position, "fifth", "rate"),
    }
    found: Result = {}
    for name, (table, key, value) in tables.items():
        theirs = {each[key]: each[value] for each in table(b, door)}
        found[name] = [
            {
                key: each[key],
                "n": each["n"],
                "a": each[value],
                "b": theirs.get(each[key]),
                "query": Link(f"{each['query']} or b.{each['query']}", door),
            }
            for each in table(a, door)
        ]
    return found


def slices(selection: Selection, door: Door, progress: Progress) -> tuple[list[Result], list[Message]]:
    """Those that hold more than their share of the gap, and then those that go against it."""
    a, b = sides_of(selection)
    ours, theirs = discovering.burden_of(a), discovering.burden_of(b)
    gap, name = np.subtract(theirs.values, ours.values, dtype=np.float64), a.headline[0]
    found, remarks = [], dict[str, Message]()
    for sign in (1, -1):
        part, said = discovering.search(
            a, replace(ours, values=sign * gap), door, [name], progress, LEVEL / 2
        )
        # The rest of the run always holds less than its share. That is no finding unless it goes the other way.
        for each in part:
            inside = sign * gap[a.matching(each["query"].raw)]
            found += [each] * bool(inside.sum() > _CLEARLY * np.linalg.norm(inside))
        remarks |= {each.template: each for each in said}
    compared = [
        {
            **{key: each[key] for key in ("query", "n", "share", "size_share", "size_unit", "p")},
            "metric": name,
            "a": each["metrics"][name],
            "b": b.within(a.matching(each["query"].raw)).metric(name),
        }
        for each in found
    ]
    return sorted(compared, key=lambda each: -(each["share"] or 0)), list(remarks.values())


def tags(selection: Selection, door: Door) -> list[Result]:
    """How many of each tag's errors the other run gets right."""
    found = []
    for tag in selection.workspace.annotations.tagged:
        term = query.term("tag", tag)
        errors, fixed, better = (
            int(selection.matching(f"{term} is:compared is:error {more}").sum())
            for more in ("", "is:fixed", "is:better")
        )
        if errors:
            found.append(
                {
                    "tag": door.text(tag),
                    "errors": errors,
                    "fixed": fixed,
                    "better": better,
                    "query": Link(f"{term} is:error", door),
                }
            )
    return found
