"""Each metric's difference between two runs, with its one p-value and its one interval."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypedDict

import numpy as np

from workbench.arrays import Floats, Ints, factorize
from workbench.core.metrics import marks
from workbench.core.metrics.jackknife import hull, left_out
from workbench.core.metrics.metric import Metric
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.metrics.weights import weighted
from workbench.core.selection import Selection
from workbench.features.compare.scorers import scored_in_all
from workbench.features.compare.significance import (
    agreeing,
    fewest_units,
    mcnemar,
    sign_flip,
    sign_flip_of_mix,
)
from workbench.progress import Progress

MCNEMAR, SIGN_FLIP = "McNemar", "sign-flip"


class Difference(TypedDict):
    a: float | None
    b: float | None
    delta: float | None
    interval: list[float] | None
    p: float | None  # of this difference alone
    test: str | None
    corrected_p: float | None  # for the others that it is judged with
    verdict: str | None


class Differences:
    """Between two runs on the same examples. Nothing here depends on what else is asked for."""

    def __init__(
        self, a: Selection, b: Selection, resamples: int, progress: Progress, with_intervals: bool = True
    ) -> None:
        self.a, self.b = a, b
        self._resamples, self._progress, self._with_intervals = resamples, progress, with_intervals

    def repeated(self, name: str) -> str:
        return self.a.repeated(name) if self.a.repeated(name) == self.b.repeated(name) else name

    def of(self, names: Sequence[str], slow_too: bool = True) -> Iterator[dict[str, Difference]]:
        """A family of statistics at a time, with no verdicts yet."""
        families = defaultdict(list)
        for name in names:
            families[self.a.definition(name).statistics].append(name)
        for members in families.values():
            for side in (self.a, self.b):
                side.scored.score_ahead(members[0], self._progress)
            pair = self.having(members[0])
            found = {name: pair._untested(name) for name in map(self.repeated, members)}
            metrics = (self.a.definition(name) for name, each in found.items() if each["delta"] is not None)
            pair._test([each for each in metrics if self.a.n and (slow_too or each.resampled_unasked)], found)
            yield {name: found[self.repeated(name)].copy() for name in members}

    def p_of_mix(self, weights: Mapping[str, float]) -> float | None:
        """Both runs must have each of these metrics for every example."""
        metrics = [self.a.definition(name) for name in weights]
        if not metrics[1:]:
            return next(self.of(list(weights)))[next(iter(weights))]["p"]
        if not self._resamples:
            return None
        pairs = [
            self._weighted(self.a.scored.paired(each.statistics, self.b.scored, self._rows))
            for each in metrics
        ]
        return sign_flip_of_mix(pairs, metrics, np.array([*weights.values()]), self._groups, self._progress)

    def having(self, name: str) -> "Differences":
        """On the examples that have a value of this metric in both runs."""
        if (both := scored_in_all((self.a, self.b), name)) is None:
            return self
        a, b = (side.within(side.among(both)) for side in (self.a, self.b))
        a.picked = self.a.picked
        return Differences(a, b, self._resamples, self._progress, self._with_intervals)

    def _untested(self, name: str) -> Difference:
        a, b = self.a.metric(name), self.b.metric(name)
        delta = None if a is None or b is None else 0.0 if abs(b - a) <= 1e-13 * abs(a) else b - a
        return Difference(
            a=a, b=b, delta=delta, interval=None, p=None, test=None, corrected_p=None, verdict=None
        )

    @cached_property
    def _rows(self) -> Ints:
        """By ID, so that the same flips are drawn whichever of the two files is a."""
        order = self.a.workspace.identity.by_id
        return order if self.a.mask is None else order[self.a.mask[order]]

    @cached_property
    def _groups(self) -> Ints | None:
        groups = self.a.groups
        return None if groups is None or self.a.group_codes is None else factorize(groups[self._rows])[0]

    def _test(self, metrics: Sequence[Metric], found: dict[str, Difference]) -> None:
        if self.a.picked.by_answer:
            return
        others = []
        for metric in metrics:
            a, b = self.a.marks(metric), self.b.marks(metric)
            if a is None or b is None or np.isnan(a + b).any():
                others.append(metric)
            else:
                self._test_share(metric, a, b, found)
        if others and self._resamples:
            paired = self.a.scored.paired(others[0].statistics, self.b.scored, self._rows)
            sides = self._weighted(paired)
            self._flip(sides, others, found)
            self._find_intervals(sides, others, found, others)

    def _test_share(self, metric: Metric, a: Floats, b: Floats, found: dict[str, Difference]) -> None:
        """From the marks alone, so that accuracy, its cost and a grade that equals it get the same answer."""
        is_exact = self._groups is None and self.a.weights is None
        if is_exact:
            found[metric.name].update({"p": mcnemar(int((b > a).sum()), int((b < a).sum())), "test": MCNEMAR})
        if self._resamples and (self._with_intervals or not is_exact):
            order = self._rows if self.a.mask is None else (np.cumsum(self.a.mask) - 1)[self._rows]
            sides = self._weighted(
                Sums(np.stack([(each == 1)[order], np.ones(len(order), bool)]).T, few_kinds=True)
                for each in (a, b)
            )
            mean = replace(metric, compute=marks.mean)
            if not is_exact:
                self._flip(sides, [mean], found)
            self._find_intervals(sides, [mean], found, [replace(metric, unseen=None, is_rate=True)])

    def _weighted(self, sides: Iterable[Statistics]) -> list[Statistics]:
        return [weighted(each, self.a.task.weights_at(self._rows)) for each in sides]

    def _flip(
        self, sides: Sequence[Statistics], metrics: Sequence[Metric], found: dict[str, Difference]
    ) -> None:
        p_values = sign_flip(sides[0], sides[1], self._groups, metrics, self._resamples, self._progress)
        for metric, p in zip(metrics, p_values, strict=True):
            found[metric.name].update({"p": p, "test": SIGN_FLIP})

    def _find_intervals(
        self,
        sides: Sequence[Statistics],
        metrics: Sequence[Metric],
        found: dict[str, Difference],
        own: Sequence[Metric],
    ) -> None:
        """`metrics` read `sides`, and `own` are the same on each run's own totals."""
        if not self._with_intervals or self.a.independent < fewest_units():
            return
        passes = left_out(sides, self.a.n, self._groups, metrics, self._progress)
        for i, metric in enumerate(own):
            each = found[metric.name]
            if each["delta"] is None or each["p"] is None:
                continue
            totals, sizes = zip(*(side.observed(metric.statistics) for side in (self.a, self.b)), strict=True)
            a, b = (np.append(metric.moves(each, sizes[0]), 0) for each in totals)
            # One more example could go well in one run and badly in the other.
            moves = np.array([np.nanmin(b) - np.nanmax(a), np.nanmax(b) - np.nanmin(a)])
            low, high = metric.bounds.low, metric.bounds.high
            span = np.inf if low is None or high is None else high - low
            ends = hull([one.difference(i).interval(each["delta"], moves) for one in passes], None, None)
            if ends is not None:
                up, down = (metric.excess(each) if metric.excess else 0 for each in totals)
                ends = max(ends[0] - down, -span), min(ends[1] + up, span)
                each["interval"] = list(agreeing(ends, each["delta"], each["p"]))
