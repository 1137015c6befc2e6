"""Tasks that were tried several times: how often all of K trials pass, and how often at least one does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio
from workbench.core.column import Column, encode
from workbench.core.column_names import plain
from workbench.core.metrics.metric import Card, Metric
from workbench.core.metrics.statistics import Additive, ByUnit, sparse_by_unit
from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message

FAMILY = "trials"
TASK_COLUMN = re.compile(
    r"(?:task|problem|instance|scenario|case|question|sample|prompt)(?:_(?:id|name|index))?"
)
_NAME = re.compile(r"pass_(all|at)_([1-9][0-9]{0,3})")


def tasks_of(groups: Column, same: Column | None) -> Ints | None:
    """Each example's task, if the groups are trials and not, say, speakers. An example without one is alone."""
    codes = encode(groups.strings)[0].astype(np.int64)
    _, first, codes = np.unique(
        np.where(groups.blank, -1 - np.arange(len(codes)), codes), return_index=True, return_inverse=True
    )
    sizes = np.bincount(codes)
    if same is None:
        are_trials = bool(TASK_COLUMN.fullmatch(plain(groups.name))) or np.ptp(sizes) == 0
    else:
        texts = encode(same.strings)[0]
        are_trials = (texts == texts[first][codes]).all()
    return codes if are_trials and np.median(sizes) >= 2 else None


@dataclass(frozen=True)
class Trials(Additive):
    """The totals are each task's passes and then its trials, so a filter scores just the trials that it keeps."""

    is_by_group = True

    tasks: Ints
    passed: Mask
    width: int  # with room for one more task, which an interval allows for

    @classmethod
    def of(cls, tasks: Ints, passed: Mask) -> Self:
        return cls(tasks, passed, int(tasks.max()) + 2)

    def total(self, mask: Mask | None) -> Floats:
        kept = self if mask is None else self.take(np.flatnonzero(mask))
        sums = (np.bincount(kept.tasks, each, self.width) for each in (kept.passed, None))
        return np.concatenate([*sums], dtype=np.float64)

    def by_unit(self, units: Ints) -> ByUnit:
        places = np.concatenate([self.tasks, self.tasks + self.width])
        values = np.concatenate([self.passed, np.ones(len(units))])
        return sparse_by_unit(np.tile(units, 2), places, values, 2 * self.width)


def trials_in(name: str) -> int:
    """The K of a metric's name, or 0."""
    return int(found[2]) if (found := _NAME.fullmatch(name)) else 0


def _all_drawn(count: int, of_passes: bool, totals: Floats) -> Floats:
    """The mean over tasks of the chance that this many of its trials, drawn at random, all pass or all fail."""
    passes, sizes = np.split(totals, 2, axis=-1)
    alike, has_enough, chance = passes if of_passes else sizes - passes, sizes >= count, np.ones(sizes.shape)
    for drawn in range(count):
        chance *= np.maximum(alike - drawn, 0) / np.maximum(sizes - drawn, 1)
    return ratio((chance * has_enough).sum(axis=-1), has_enough.sum(axis=-1))


def _with_one_more(count: int, totals: Floats) -> Floats:
    more = np.stack([totals, totals])
    more[:, -1], more[1, len(totals) // 2 - 1] = count, count
    return more


@cache
def pass_metric(name: str) -> Metric | None:
    if not (count := trials_in(name)):
        return None
    unseen = partial(_with_one_more, count)
    if name.startswith("pass_all"):
        card = Card(
            f"Passing a task every time in {count} trials, which is what a user can rely on. It is also called pass^k.",
            "It falls as more trials are asked for, so two runs compare only at the same number.",
        )
        return Metric(
            name, f"passes all {count}", FAMILY, partial(_all_drawn, count, True), card, unseen=unseen
        )
    card = Card(
        f"Passing a task at least once in {count} trials. It is also called pass@k.",
        "It takes for granted that someone can tell which trial is the good one.",
    )
    return Metric(
        name,
        f"passes any of {count}",
        FAMILY,
        lambda totals: 1 - _all_drawn(count, False, totals),
        card,
        unseen=unseen,
    )


def too_few(totals: Floats, names: Sequence[str]) -> list[Message]:
    sizes, found = np.split(totals, 2)[1], []
    for count in dict.fromkeys(map(trials_in, names)):
        if short := int(np.count_nonzero((sizes > 0) & (sizes < count))):
            text = "{short:,} task(s) (has|have) fewer than {count} trials here, and (is|are) left out of {names}."
            found.append(
                Message(text, short=short, count=count, names=[n for n in names if trials_in(n) == count])
            )
    return found


def flaky_tasks(request: Request[Any]) -> Iterator[Finding]:
    subset, scored = request.subset, request.scored
    flaky = subset.among(scored.states(None)["flaky"]())
    if flaky.any() and flaky.sum() < subset.n:
        count, tasks = (len(np.unique(scored.task.tasks[rows])) for rows in (flaky, subset.rows))
        text = "{count:,} of {tasks:,} tasks pass in some trials and fail in others, with {errors:,} of the errors."
        message = Message(text, count=count, tasks=tasks, errors=int((flaky & scored.errors).sum()))
        yield Finding("flaky", 0.65, message, "is:flaky")
