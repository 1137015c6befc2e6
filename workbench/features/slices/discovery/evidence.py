"""How surely some rows stand above the rest."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio

# What is summed over each candidate's rows. A binary sample has no squares, and one without weights no weights.
COUNT, VALUE, SQUARE, WEIGHT = range(4)
_MOST_KINDS = 8


class _Kinds(NamedTuple):
    values: Floats
    masks: list[Mask]
    codes: Ints  # each row's place among the values


@dataclass(frozen=True)
class Sample:
    """The rows that a slice is compared with, its own among them."""

    values: Floats
    weights: Floats
    groups: Ints | None
    is_binary: bool
    copies: Floats | None = None  # how many equal rows each stands for

    def take(self, rows: Ints | Mask) -> "Sample":
        groups = None if self.groups is None else self.groups[rows]
        return Sample(self.values[rows], self.weights[rows], groups, self.is_binary)

    @cached_property
    def _is_unweighted(self) -> bool:
        return bool((self.weights == 1).all())

    @cached_property
    def _kinds(self) -> _Kinds | None:
        """The rows of each value, if there are few values and nothing else tells rows apart."""
        if self.groups is not None or not self._is_unweighted:
            return None
        values, masks, left = list[float](), list[Mask](), np.ones(len(self.values), bool)
        while left.any():
            if len(values) == _MOST_KINDS:
                return None
            values.append(self.values[left.argmax()])
            masks.append(self.values == values[-1])
            left &= ~masks[-1]
        codes = sum((mask * np.int8(i) for i, mask in enumerate(masks)), np.zeros(len(left), np.int8))
        return _Kinds(np.array(values), masks, codes)

    def _counted(self, *parts: Mask) -> "Sample | None":
        """One row for each value in each of these parts. Counting a mask is far quicker than summing under it."""
        if (kinds := self._kinds) is None:
            return None
        copies = np.array([np.count_nonzero(part & each) for part in parts for each in kinds.masks], float)
        return Sample(np.tile(kinds.values, len(parts)), np.ones(len(copies)), None, self.is_binary, copies)

    def _sum(self, terms: Floats | Mask, rows: Ints | slice = slice(None)) -> float:
        return float(terms[rows].sum() if self.copies is None else terms[rows] @ self.copies[rows])

    def sums(self, inside: Mask) -> tuple[float, float, float]:
        """These rows' values, weights and residuals."""
        own = self._counted(inside) or self.take(np.flatnonzero(inside))
        return own._sum(own.values), own._sum(own.weights), own._sum(own.values - self.rate * own.weights)

    @cached_property
    def rate(self) -> float:
        return float(ratio(self._sum(self.values), self._sum(self.weights)))

    def rate_of(self, inside: Mask) -> float:
        return float(ratio(*self.sums(inside)[:2]))

    @cached_property
    def residuals(self) -> Floats:
        return self.values - self.rate * self.weights

    @cached_property
    def terms(self) -> Floats:
        """(terms, rows), whose sums are all that `screen` needs."""
        terms = [np.ones(len(self.values)), self.values]
        if not self.is_binary:
            terms += [
                self.residuals**2 - self._usual_square,
                *([] if self._is_unweighted else [self.weights]),
            ]
        return np.stack(terms)

    @property
    def _usual_square(self) -> float:
        """The squared residual of a row of 0. Without it, the term is 0 in most rows, which sums then skip."""
        return self.rate * self.rate if self._is_unweighted else 0.0

    def screen(self, sums: Floats, whole: Floats) -> tuple[Floats, Floats]:
        """For (terms, candidates) sums inside `whole`: a z-score of how well each fits, and a cautious one.

        Both are quick approximations that choose what `p` is asked about. They never decide a finding.
        """
        weight = COUNT if self._is_unweighted else WEIGHT
        share = ratio(sums[weight], whole[weight])
        excess = sums[VALUE] - share * whole[VALUE]
        if self.is_binary:
            rest = whole[:, None] - sums
            gain = _likelihood(sums) + _likelihood(rest) - _likelihood(whole)
            fit = np.sign(excess) * np.sqrt(2 * gain.clip(0))
            return fit, fit
        squares, all_squares = (each[SQUARE] + self._usual_square * each[COUNT] for each in (sums, whole))
        pooled = all_squares * share * (1 - share)
        inside = squares - ratio((sums[VALUE] - self.rate * sums[weight]) ** 2, sums[COUNT])
        unpooled = (1 - share) ** 2 * inside + share**2 * (all_squares - squares)
        fit, cautious = (
            ratio(excess, np.sqrt(each.clip(0))) for each in (pooled, np.maximum(pooled, unpooled))
        )
        return np.nan_to_num(fit), np.nan_to_num(cautious)

    def p(self, inside: Mask, among: Mask | None = None) -> float:
        """The one-sided p-value of these rows having a higher rate than the others `among` some rows, or all."""
        parts = (inside, ~inside) if among is None else (inside & among, ~inside & among)
        if counted := self._counted(*parts):
            return counted._p(np.arange(size := len(counted.values)) < size // 2)
        if among is None:
            return self._p(inside)
        rows = np.flatnonzero(among)
        return self.take(rows)._p(inside[rows])

    def _p(self, inside: Mask) -> float:
        from scipy import special

        rows, size, others = np.flatnonzero(inside), self._sum(inside), self._sum(~inside)
        weight, whole = self._sum(self.weights, rows), self._sum(self.weights)
        if not 0 < weight < whole or not others:
            return 1.0
        share, excess = weight / whole, self._sum(self.residuals, rows)
        # Rounding leaves a trace of excess where every row has the same rate.
        if excess <= 1e-9 * self._sum(np.abs(self.values), rows):
            return 1.0
        if self.is_binary:
            counts = self._sum(self.values, rows), size, self._sum(self.values), size + others
            exact = hypergeometric_tail(*map(round, counts))
            if self.groups is None:
                return exact
            pooled = -special.ndtri(exact)
        else:
            pooled = excess / np.sqrt(self._sum(np.square(self.residuals)) * share * (1 - share))
        # The pooled score flatters a slice that is merely noisy, and its own flatters one that is merely even.
        unpooled, freedom = self._unpooled_score(inside, share, excess)
        pooled /= np.sqrt(self._design_effect(inside, share))
        if freedom < 1:
            return 1.0
        p = float(special.stdtr(freedom, -min(pooled, unpooled)))
        return min(p, self._binomial_p(inside)) if self.is_binary else p

    def beyond(self, inside: Mask, strata: Ints) -> tuple[float, float]:
        """The share of these rows' excess that their strata do not explain, and a rough p-value of it."""
        if (kinds := self._kinds) is None:
            return self._beyond(inside, strata, 1.0)
        width = 2 * len(kinds.values)
        copies = np.bincount(strata * width + (2 * kinds.codes + inside)).astype(np.float64)
        stratum, rest = np.divmod(np.arange(len(copies)), width)
        counted = Sample(kinds.values[rest // 2], np.ones(len(copies)), None, self.is_binary, copies)
        return counted._beyond(rest % 2 == 1, stratum, copies)

    def _beyond(self, inside: Mask, strata: Ints, copies: Floats | float) -> tuple[float, float]:
        from scipy import special

        weights, own, values = (
            np.bincount(strata, each * copies) for each in (self.weights, self.weights * inside, self.values)
        )
        left = self.values - np.nan_to_num(ratio(values, weights))[strata] * self.weights
        shares = np.nan_to_num(ratio(own, weights))
        variance = np.bincount(strata, left**2 * copies) @ (shares * (1 - shares))
        variance *= self._design_effect(inside, own.sum() / weights.sum())
        if not variance > 0:
            return 0.0, 1.0
        rows = np.flatnonzero(inside)
        excess = self._sum(left, rows)
        return float(ratio(excess, self._sum(self.residuals, rows))), float(
            special.ndtr(-excess / np.sqrt(variance))
        )

    def _binomial_p(self, inside: Mask) -> float:
        """The binomial tail at the number of independent rows that these are worth.

        Welch's t has little power over a dozen groups, since errors vary most where half of the rows are wrong.
        """
        from scipy import special

        assert self.groups is not None
        own, sizes = self.take(inside), np.bincount(self.groups[inside])
        bunching = np.square(sizes).sum() / sizes.sum()
        worth = sizes.sum() / (1 + max(self._likeness, own._likeness) * (bunching - 1))
        tail = special.betainc(own.rate * worth, (1 - own.rate) * worth + 1, self.rate)
        # A few groups are never rarer than drawing as many groups that are as bad, or wholly wrong.
        rates = ratio(np.bincount(self.groups, self.values), np.bincount(self.groups))[self.groups]
        as_bad = max(self.rate, float(np.mean(rates >= own.rate)))
        return float(max(tail, as_bad ** (sizes.sum() / bunching)))

    def _unpooled_score(self, inside: Mask, share: float, excess: float) -> tuple[float, float]:
        """Welch's t and its degrees of freedom, with each group as one observation."""
        lift = excess / self._sum(self.weights) / np.where(inside, share, share - 1)
        parts = (inside - share) * (self.residuals - lift * self.weights)
        if self.groups is None:
            units = min(self._sum(inside), self._sum(~inside))
        else:
            parts = np.asarray(np.bincount(self.groups, parts), np.float64)
            # A side that one group dominates counts as little more than one group.
            sizes = [np.bincount(self.groups[side]).astype(np.float64) for side in (inside, ~inside)]
            units = min(size.sum() ** 2 / np.square(size).sum() for size in sizes)
        spread = np.sqrt(self._sum(np.square(parts)) * units / max(units - 1, 1))
        return excess / spread if spread else np.inf, units - 1

    def _design_effect(self, inside: Mask, share: float) -> float:
        """By how much the likeness of a group's rows widens the variance of this comparison."""
        if self.groups is None:
            return 1.0
        contrast = inside - share
        bunching = np.square(np.bincount(self.groups, contrast)).sum() / np.square(contrast).sum()
        return max(1.0, float(1 + self._likeness * (bunching - 1)))

    @cached_property
    def _likeness(self) -> float:
        """The correlation between two rows of one group."""
        assert self.groups is not None
        sizes, squares = np.bincount(self.groups), np.square(self.residuals)
        products = np.square(np.bincount(self.groups, self.residuals)).sum() - squares.sum()
        return float(np.nan_to_num(ratio(products, (sizes * (sizes - 1)).sum() * squares.mean())).clip(0, 1))


def hypergeometric_tail(errors: int, size: int, all_errors: int, whole: int) -> float:
    """The chance of this many errors or more in `size` rows, where that is more than their share.

    It equals SciPy's `hypergeom.sf`, whose module takes half a second to import.
    """

    def log_choose(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    right = whole - all_errors
    first = log_choose(all_errors, errors) + log_choose(right, size - errors) - log_choose(whole, size)
    # Past 40 standard deviations, the terms are too small to count.
    more = np.arange(errors, min(size, all_errors, errors + 200 + 20 * math.isqrt(size)), dtype=np.float64)
    steps = (all_errors - more) * (size - more) / ((more + 1) * (right - size + more + 1))
    return min(1.0, math.exp(first) * float(1 + steps.cumprod().sum()))


def _likelihood(sums: Floats) -> Floats:
    from scipy.special import xlogy

    count, errors = sums[COUNT], sums[VALUE]
    return np.asarray(xlogy(errors, errors) + xlogy(count - errors, count - errors) - xlogy(count, count))
