"""The examples by how many runs get them wrong."""

from typing import TypedDict

import numpy as np

from workbench.core.display import palette
from workbench.core.display.lines import bar
from workbench.core.display.numbers import counted, percent
from workbench.core.display.tables import Cell, Row, Table, note
from workbench.core.selection import Selection
from workbench.features.compare.agreement import ALWAYS_WRONG, RUNS_WRONG, SAME_MISTAKE
from workbench.features.compare.pairing import agreement_of, compared_runs

_MOST_ROWS, _BAR = 12, 20


class Difficulty(TypedDict):
    by_runs_wrong: list[int]  # from none of the runs to all
    same_mistake: int
    judged_by_own_gold: int


def difficulty(selection: Selection) -> Difficulty:
    agreement = agreement_of(selection)
    is_counted = selection.among(~np.isnan(agreement.runs_wrong))
    shared = np.logical_and.reduce([each.shared for each in compared_runs(selection).runs])
    return {
        "by_runs_wrong": np.bincount(
            agreement.runs_wrong[is_counted].astype(int), None, agreement.size + 1
        ).tolist(),
        "same_mistake": int(selection.among(agreement.same_mistake()).sum()),
        "judged_by_own_gold": int((is_counted & ~shared).sum()),
    }


def difficulty_table(found: Difficulty) -> Table:
    """The examples that every run misses come first. With many runs, the counts between none and all are pooled."""
    counts, runs = found["by_runs_wrong"], len(found["by_runs_wrong"]) - 1
    between = np.array_split(np.arange(1, runs), min(runs - 1, _MOST_ROWS - 3))
    parts = [(f"all {runs}", counts[-1], f"is:{ALWAYS_WRONG}")]
    if found["same_mistake"] < counts[-1]:  # With two classes there is only one wrong answer.
        parts.append(("  in the same way", found["same_mistake"], f"is:{SAME_MISTAKE}"))
    for low, high in ((each[0], each[-1]) for each in reversed(between)):
        if low == high:
            parts.append((str(low), counts[low], f"{RUNS_WRONG}={low}"))
        else:
            parts.append(
                (f"{low} to {high}", sum(counts[low : high + 1]), f"{RUNS_WRONG}>={low} {RUNS_WRONG}<={high}")
            )
    parts.append(("none", counts[0], f"{RUNS_WRONG}=0"))
    total, largest = sum(counts), max(count for _, count, _ in parts)
    rows = [
        Row(
            [title, f"{count:,}", percent(count / total), Cell(bar(count / largest, _BAR), palette.QUIET)],
            text,
            key=text,
        )
        for title, count, text in (parts if total else ())
    ]
    said = (
        f"This also counts the {counted(found['judged_by_own_gold'], 'example')} whose gold differs, "
        "by each run's own."
    )
    notes = [note(said, palette.QUIET)] if found["judged_by_own_gold"] else []
    return Table(
        ["runs that are wrong", "examples", "share", ""], rows, notes, "No example is in every run.", (0, 3)
    )
