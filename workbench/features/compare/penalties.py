"""Two runs' weighted scores, on the examples that reviewers have rated in both."""

from typing import TypedDict

import numpy as np

from workbench.arrays import factorize
from workbench.core.display import palette
from workbench.core.display.numbers import counted, difference, p_value
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.metrics import marks
from workbench.core.metrics.jackknife import hull, left_out
from workbench.core.metrics.metric import UNBOUNDED, Card, Metric
from workbench.core.metrics.statistics import Sums
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.features.compare.pairing import sides_of
from workbench.features.compare.significance import LEVEL, agreeing, fewest_units, sign_flip
from workbench.features.compare.verdicts import A_BETTER, B_BETTER, NO_EVIDENCE
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText

_PENALTY = Metric(
    "penalty",
    "penalty",
    "penalty",
    marks.mean,
    Card("Few tagged errors, and slight ones.", "It is of the examples that someone chose to rate."),
    higher_is_better=False,
    bounds=UNBOUNDED,
)


class TagPenalty(TypedDict):
    tag: SafeText
    a: float
    b: float


class PenaltyGap(TypedDict, total=False):
    """With no example that is rated in both, it has only `n`."""

    n: int
    a: float
    b: float
    delta: float
    interval: list[float] | None
    p: float | None
    verdict: str | None
    tags: list[TagPenalty]
    query: Link


def penalty_gap(
    selection: Selection, redactor: Redactor, resamples: int, progress: Progress
) -> PenaltyGap | None:
    """None unless one of the runs has tagged parts."""
    a, b = sides_of(selection)
    if not (a.workspace.tagged_parts or b.workspace.tagged_parts):
        return None
    sides, order = (a.workspace.penalties, b.workspace.penalties), a.workspace.identity.by_id
    rated = np.array(sorted(sides[0].keys() & sides[1].keys()), np.int64)
    rows = order[np.isin(order, np.intersect1d(rated, a.rows))]
    if not len(rows):
        return {"n": 0}
    held = [[side[row] for row in rows.tolist()] for side in sides]
    values = [np.array([sum(each.values()) for each in side], float) for side in held]
    delta = float(values[1].mean() - values[0].mean())
    tags: list[TagPenalty] = []
    for tag in dict.fromkeys(tag for side in held for each in side for tag in each):
        ours, theirs = (sum(each.get(tag, 0) for each in side) / len(rows) for side in held)
        tags.append({"tag": redactor.text(tag), "a": ours, "b": theirs})
    found: PenaltyGap = {
        "n": len(rows),
        "a": float(values[0].mean()),
        "b": float(values[1].mean()),
        "delta": delta,
    }
    found |= {
        "interval": None,
        "p": None,
        "verdict": None,
        "query": Link("penalty>=0 b.penalty>=0", redactor),
    }
    found["tags"] = sorted(tags, key=lambda each: -abs(each["b"] - each["a"]))
    if not resamples or a.picked.by_answer:
        return found
    groups = None if a.groups is None else factorize(a.groups[rows])[0]
    if (len(rows) if groups is None else groups.max() + 1) < fewest_units():
        return found | {"verdict": a.too_few}
    pair = [Sums(marks.with_counts(each)) for each in values]
    (p,) = sign_flip(pair[0], pair[1], groups, [_PENALTY], resamples, progress)
    passes = left_out(pair, len(rows), groups, [_PENALTY], progress)
    ends = hull([each.difference(0).interval(delta, np.zeros(1)) for each in passes], None, None)
    verdict = NO_EVIDENCE if p >= LEVEL else B_BETTER if delta < 0 else A_BETTER
    return found | {"interval": ends and list(agreeing(ends, delta, p)), "p": p, "verdict": verdict}


def penalties_table(found: PenaltyGap | None) -> Table:
    if not found or not found["n"]:
        empty = "No example is rated in both runs. Open each run, and tag parts of the same examples with _."
        return Table([], [], empty=empty)

    def row(name: Cell, a: float, b: float) -> Row:
        change = Cell(difference("", b - a), palette.GOOD if b < a else palette.BAD) if a != b else ""
        return Row([name, f"{a:.3f}", f"{b:.3f}", change], found["query"], key=name.text)

    said = f"Of {counted(found['n'], 'example')} rated in both. Lower is better."
    if found["p"] is not None:
        ends = " to ".join(difference("", end) for end in found["interval"] or ())
        said += f" Verdict: {found['verdict']} ({f'95% interval {ends}, ' if ends else ''}p {p_value(found['p'])})."
    elif found["verdict"]:
        said += f" There are {found['verdict']}."
    rows = [row(Cell(each["tag"], palette.TAG), each["a"], each["b"]) for each in found["tags"]]
    return Table(
        ["penalty", "a", "b", "b − a"],
        [row(Cell("(all)", palette.STRONG), found["a"], found["b"]), *rows],
        [note(said)],
    )
